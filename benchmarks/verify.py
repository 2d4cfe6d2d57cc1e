"""`verify` beside pokerkit, its memory, 10,000 exported hands through both, and a site's text
at two sizes: `python -m benchmarks.verify [FILE.phhs]`. The file is by default the Pluribus hands.

`--speed` measures only the first two.
"""

import collections
import os
import sys
import tempfile
import tracemalloc
from pathlib import Path

from benchmarks.commands import railbird
from benchmarks.rates import median_seconds, require
from harness.histories import read_histories, verify
from harness.histories.writing import write_stars

PLURIBUS = Path(__file__).resolve().parents[2] / "shared" / "data" / "phh" / "pluribus.phhs"
EXPORTED = 10_000
COPIES = 10
SIZES = 100_000, 1_000_000


def speed(path: Path) -> None:
    import pokerkit

    def peer() -> int:
        agree = 0
        with path.open("rb") as file:
            for history in pokerkit.HandHistory.load_all(file):
                *_, state = history
                pairs = zip(state.stacks, history.finishing_stacks or (), strict=True)
                agree += all(abs(theirs - recorded) < 1 for theirs, recorded in pairs)
        return agree

    (ours, found), (theirs, agree) = median_seconds(lambda: verify(path), peer, rounds=3)
    require(found.agree == found.hands == agree, f"not every hand of {path.name} agrees")
    for name, seconds in ("pokerkit", theirs), ("verify", ours):
        print(
            f"{name:10}{agree / seconds:10,.0f} hands a second {theirs / seconds:6.1f} x pokerkit"
        )


def memory(path: Path, folder: Path) -> None:
    longer = folder / "longer.phhs"
    longer.write_text((path.read_text() + "\n") * COPIES)
    peaks = []
    for file in path, longer:
        tracemalloc.start()
        hands = verify(file).agree
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        print(f"{hands:10,} hands are verified in {peaks[-1] / 1e6:.1f} MB")
    require(peaks[1] < 1.25 * peaks[0], "memory grows with the number of hands")


def exported(folder: Path) -> None:
    from tests.tournaments.study.analysis.second_opinion import (
        export_awkward_hands,
        kinds,
        opinion,
        opinion_of_text,
    )

    hands = export_awkward_hands(folder, EXPORTED, seed=2)
    require(verify(folder / "hands.phhs").agree == EXPORTED, "an exported hand fails verify")
    counts, opinions = kinds(hands), collections.Counter(map(opinion, hands))
    require(min(counts.values()) > 0, "the exported hands lack one of the awkward kinds")
    require(None not in opinions, "pokerkit differs for a reason that is not a known one")
    print(f"{EXPORTED:,} exported hands pass verify, with {_listed(counts)}.")
    print(f"In pokerkit: {_listed(opinions)}.")
    with (folder / "hands.txt").open("w") as file:
        write_stars(hands, file)
    require(
        list(read_histories(folder / "hands.txt")) == hands, "they come back from a site's text"
    )
    opinions = collections.Counter(map(opinion_of_text, hands))
    require(None not in opinions, "pokerkit reads that text alike, but for the known reasons")
    print(f"As a site's text they come back the same. In pokerkit: {_listed(opinions)}.")


def site_text(folder: Path) -> None:
    """Processor time for a hand, and the most memory, of six-seat cash as PokerStars' text."""
    railbird(folder, "cash", "tag@3", "lag@3", "--hands", SIZES[-1], "--seed", 1, "--out", "run")
    costs = collections.defaultdict(list)
    for size in SIZES:
        export = f"export run --to six.txt --hands {size}"
        for command in export, "verify six.txt", "report six.txt":
            before = sum(os.times()[2:4])
            done = railbird(folder, *command.split(), "--json")
            seconds, name = sum(os.times()[2:4]) - before, command.split()[0]
            hands = done.result.get("sample", done.result)["hands"]
            require(hands == done.result.get("agree", size) == size, f"{name} takes every hand")
            costs[name].append((seconds / size, max(done.megabytes) / size))
            rate, most = size / seconds, max(done.megabytes)
            print(f"{name:7}{size:10,} hands {rate:8,.0f} a second {most:6,.0f} MB", flush=True)
    for name, (few, many) in costs.items():
        require(many[0] < 1.5 * few[0] and many[1] < few[1], f"{name} is linear")


def _listed(counts: collections.Counter[str]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())


def main(*words: str) -> None:
    path = next((Path(it) for it in words if it != "--speed"), PLURIBUS)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "--speed" not in words:
            exported(folder)
            site_text(folder)
        if not path.is_file():
            print(f"There is no {path}, so speed and memory are not measured.")
            return
        speed(path)
        memory(path, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
