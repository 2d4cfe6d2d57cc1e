"""A spec packed with its bots' files, for a machine that does not have them."""

import ast
import contextlib
import dataclasses
import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from evaluator.errors import InputError
from harness.processes.output import Levels, log_levels
from tournaments.contests.entrants.files import GONE, digest_of_file, is_library, path_of
from tournaments.running.batches import Batch
from tournaments.running.sources import Digests, Sources
from tournaments.running.spec import Spec
from tournaments.running.worker import Worker, WorkerSetup

MAX_PARCEL_BYTES = 100_000_000
_MOST_UNREAD = 10_000


@dataclasses.dataclass(frozen=True)
class Parcel:
    options: dict[str, Any]
    working_folder: Path
    sources: dict[str, Digests]
    files: dict[Path, tuple[bytes, int]]  # each with its content and its permissions
    withheld: dict[Path, tuple[str, str]]  # each with its hash, and why it is not sent
    unread: list[Path]  # near the bots. Each is sent empty, so that a read of it is noticed
    levels: Levels = dataclasses.field(default_factory=log_levels)

    @classmethod
    def of(cls, worker: Worker) -> Self:
        """The worker plays one game, to show which files the bots read in play, and is closed."""
        spec, sources = worker.setup.spec, worker.setup.sources
        with contextlib.closing(worker):
            worker.ask(Batch(0, 0, 1, (0,) * len(spec.entrants)))
        texts: dict[str, bytes] = {}
        for entrant in spec.entrants:
            texts |= entrant.files.sources
            named = {it for each in entrant.files.sources.items() for it in _named_in(*each)}
            sources.hear(
                entrant.name, {file: digest_of_file(file) for file in named - texts.keys()}
            )
        known = sources.to_json(spec.entrants)
        digests = {Path(file): it for each in known.values() for file, it in each.items()}
        files, withheld, room = {}, {}, MAX_PARCEL_BYTES
        for path in sorted(filter(Path.is_file, digests), key=lambda it: it.stat().st_size):
            if (room := room - path.stat().st_size) < 0:
                withheld[path] = digests[path], f"the bots' files exceed {MAX_PARCEL_BYTES:,} bytes"
            elif worker.reader.finds_a_key(content := texts.get(str(path)) or path.read_bytes()):
                withheld[path] = digests[path], "it holds a key"
            else:
                files[path] = content, path.stat().st_mode & 0o777
        users = [it.bot_name.source for it in spec.entrants if it.is_users_python]
        folders = [Path(it).resolve().parent for it in users if it.lower().endswith(".py")]
        seen = {Path(file) for each in sources._known.values() for file in each}
        nearby = (it for it in _files_under(folders + [Path.cwd()] * bool(users)) if it not in seen)
        unread = list(itertools.islice(nearby, _MOST_UNREAD))
        return cls(spec.options, Path.cwd(), known, files, withheld, unread)

    def explain(self, change: str) -> str:
        """Why a run must stop at this `Sources.change`, if it is a read of a file left behind."""
        for path in self.unread:
            if f"{path}, " in change:
                return (
                    f"A bot read {path}, which was not sent to the cluster. Name it, or its "
                    "folder, with data_file as the bot is imported."
                )
        return ""

    def unpack(self, root: Path) -> WorkerSetup:
        """Lay the files out under `root` as they lay at home, and work from there."""

        def here(path: str | Path) -> Path:
            copy = root / Path(path).relative_to("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            return copy

        for path, (content, mode) in self.files.items():
            here(path).write_bytes(content)
            here(path).chmod(mode)
        for path, (digest, why) in self.withheld.items():
            if digest_of_file(path) != digest:
                raise InputError(
                    f"{path} is not sent, since {why}. "
                    "Put a copy of it at that same path on every machine."
                )
            here(path).symlink_to(path)
        for path in self.unread:
            here(path).touch()
        here(self.working_folder).mkdir(exist_ok=True)
        os.chdir(here(self.working_folder))
        entrants = [each.moved(here) for each in Spec(self.options).entrants]
        # A bot that opens a file by its full path gets this machine's own, which must be the same.
        unread = {str(here(path)): GONE for path in self.unread}
        known = {
            name: unread
            | digests
            | {str(here(at)): it for at, it in digests.items() if at == path_of(at)}
            for name, digests in self.sources.items()
        }
        return WorkerSetup(Spec(self.options | {"bots": entrants}), sources=Sources(known))


def _files_under(folders: list[Path]) -> Iterator[Path]:
    """The nearest first, apart from those of hidden folders and libraries."""
    waiting = list(dict.fromkeys(folders))
    for folder in waiting:
        with contextlib.suppress(OSError):
            for path in sorted(folder.iterdir()):
                if path.is_file():
                    yield path
                elif not (path.name.startswith(".") or path.is_symlink() or is_library(path)):
                    waiting += [path] * (path not in folders and len(waiting) < _MOST_UNREAD)


def _named_in(file: str, text: bytes) -> Iterator[str]:
    """The files, beside this module or in the working folder, that a string in it names."""
    with contextlib.suppress(SyntaxError, ValueError):
        nodes = (it for it in ast.walk(ast.parse(text)) if isinstance(it, ast.Constant))
        names = [it.value for it in nodes if isinstance(it.value, str) and it.value[:1] != "/"]
        for name, folder in itertools.product(names, (Path(file).parent, Path.cwd())):
            path = os.path.normpath(folder / name)
            inside = Path(path).is_relative_to(folder) and not is_library(path)
            if inside and os.path.isfile(path):  # noqa: PTH113
                yield path
