"""Entries for a ladder in the working folder."""

import tarfile
from pathlib import Path

import tournaments
from tests.tournaments.running.processes import write_bot
from tournaments.running.store import Store


def hand_in(name, body="pass", **how):
    return write_bot(Path("entries"), body, name, **how)


def shover(rank):
    """The body of a bot that is all in with a card of this rank or better, and otherwise out."""
    return f"return spot.all_in() if max(spot.hole) // 4 >= {rank} else spot.fold()"


def ladder(out="club", **options):
    """In this process's workers, which saves starting an interpreter for each entry."""
    return tournaments.ladder("entries", out, **{"isolate": False, "workers": 1} | options)


def unpack_kept(name):
    """A club that a release has stored, with its entries."""
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.gz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
        archive.extractall()


def runs(club="club"):
    """(spec, outcomes) of each, in order."""
    found = []
    for folder in sorted(Path(club, "runs").iterdir()):
        with Store.open(folder) as store:
            found.append((store.spec(), store.outcomes()))
    return found


def figures(result):
    return [(row.bot, row.value, row.low, row.high) for row in result]


def versions(result):
    return {row.bot: row.details["version"] for row in result}
