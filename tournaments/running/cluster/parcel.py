"""A spec packed with its bots' files, for a machine that does not have them."""

import dataclasses
import os
from pathlib import Path
from typing import Any, Self

from evaluator.support.errors import InputError
from tournaments.entrants import roster
from tournaments.running.spec import Spec

MAX_PARCEL_BYTES = 100_000_000


@dataclasses.dataclass(frozen=True)
class Parcel:
    options: dict[str, Any]
    working_folder: Path
    files: dict[Path, tuple[bytes, int]]  # each with its content and its permissions

    @classmethod
    def of(cls, spec: Spec) -> Self:
        paths = {file for entrant in spec.entrants for file in entrant.files}
        paths = {path for path in paths if path.parent != roster.FOLDER}
        if sum(path.stat().st_size for path in paths) > MAX_PARCEL_BYTES:
            raise InputError(f"cluster: the bots' files exceed {MAX_PARCEL_BYTES:,} bytes.")
        files = {path: (path.read_bytes(), path.stat().st_mode & 0o777) for path in paths}
        return cls(spec.options, Path.cwd(), files)

    def unpack(self, root: Path) -> Spec:
        """Lay the files out under `root` as they lay at home, and work from there."""

        def here(path: Path) -> Path:
            return root / path.relative_to(path.anchor)

        for path, (content, mode) in self.files.items():
            here(path).parent.mkdir(parents=True, exist_ok=True)
            here(path).write_bytes(content)
            here(path).chmod(mode)
        here(self.working_folder).mkdir(parents=True, exist_ok=True)
        os.chdir(here(self.working_folder))
        entrants = [each.moved(here) for each in Spec(self.options).entrants]
        return Spec(self.options | {"bots": entrants})
