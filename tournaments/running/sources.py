"""What each of a run's bots is made of. All its processes must agree, as must a resumed run."""

from collections.abc import Sequence
from pathlib import Path

from evaluator.errors import InputError
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.files import WRITTEN, digest_of_file, path_of

Digests = dict[str, str]  # each file's hash


class Sources:
    """By each bot's name: its code, its programs and its data. What it writes is no part of it."""

    def __init__(self, known: dict[str, Digests] | None = None) -> None:
        self._known = {name: dict(digests) for name, digests in (known or {}).items()}
        self._changed: dict[tuple[str, str], None] = {}
        self.has_news = False  # since its owner last cleared this

    def to_json(self, entrants: Sequence[Entrant]) -> dict[str, Digests]:
        known = {it.name: self._known.get(it.name, {}).items() for it in entrants}
        return {name: {file: it for file, it in known[name] if it != WRITTEN} for name in known}

    def hear(self, name: str, digests: Digests) -> None:
        """What one process has found."""
        known = self._known.setdefault(name, {})
        for file, digest in digests.items():
            if file not in known or digest == WRITTEN != known[file]:
                known[file], self.has_news = digest, True
                self._changed.pop((name, file), None)
            elif known[file] not in (digest, WRITTEN):
                self._changed[name, file] = None

    @property
    def change(self) -> str:
        """Words for the first file that has been seen in two versions, if any has."""
        changes = (f"{path_of(it)}, a file of {name}, has changed" for name, it in self._changed)
        return next(changes, "")

    def match(self, stored: dict[str, Digests], entrants: Sequence[Entrant], run: Path) -> None:
        """Refuse bots, just loaded, that are not those of a stored run. Take on its other files.

        A built-in bot is known by the version of play, and not by its file.
        """
        for name in (entrant.name for entrant in entrants if not entrant.is_built_in):
            loaded = self._known.setdefault(name, {})
            elsewhere = {file: it for file, it in loaded.items() if file not in stored[name]}
            for file, digest in stored[name].items():
                if file.startswith("bots/") or digest in elsewhere.values():  # ours, or moved
                    continue
                replaced = file not in loaded and any(_alike(file, it) for it in elsewhere)
                if file not in loaded:
                    loaded[file] = digest_of_file(file)
                if replaced or loaded[file] not in (digest, WRITTEN):
                    raise InputError(
                        f"A file of {name} has changed since {run} began: {path_of(file)}. "
                        "Put it back, or start a new run."
                    )


def _alike(file: str, other: str) -> bool:
    return Path(file).name == Path(other).name != "__init__.py"
