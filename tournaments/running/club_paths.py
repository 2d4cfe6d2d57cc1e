"""A club's runs name their bots by whole paths. These follow the club when it is moved."""

from pathlib import Path
from typing import Any

from tournaments.contests.entrants.entrant import Entrant

CLUB_FILE, VERSIONS = "club.sqlite", "versions"


def club_of(run: Path) -> Path | None:
    """Where the run is a club's `runs/NUMBER` or `trials/ENTRY/VERSION`."""
    for folder, name in zip(run.resolve().parents, ("runs", "trials"), strict=False):
        if folder.name == name and (folder.parent / CLUB_FILE).is_file():
            return folder.parent
    return None


def in_club(fact: str, stored: Any, club: Path) -> Any:
    """A run's "spec" or "sources", with the copies that this club has."""

    def here(path: Path) -> Path:
        parts = path.parts
        starts = [at for at, it in enumerate(parts[:-2]) if it == VERSIONS]
        own = (at for at in starts if club.joinpath(*parts[at : at + 3]).is_dir())
        return next((club.joinpath(*parts[at:]) for at in own), path)

    if fact == "sources":
        return {
            bot: {str(here(Path(file))): digest for file, digest in files.items()}
            for bot, files in stored.items()
        }
    bots = stored["bots"]
    return stored | {
        "bots": [Entrant.of(it).moved(here).to_options() if "folder" in it else it for it in bots]
    }
