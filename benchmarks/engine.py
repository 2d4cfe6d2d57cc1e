"""Hands a second on one core, beside OpenSpiel and ACPC, as `railbird cash --raw` plays them.

The store, the statistics, the watchdog and the coordinator are all on, and share that one core.
"""

import math
import statistics
import tempfile
import time

import tournaments
from benchmarks.peers import driven
from benchmarks.rates import one_core, require
from benchmarks.workloads import WORKLOADS, Workload, play_openspiel
from harness import Bot

ROUNDS = 5
# Hands for OpenSpiel, for Python seats and for compiled seats: about a second of each.
HANDS = {
    "W1": (100_000, 1_500_000, 20_000_000),
    "W2": (80_000, 1_000_000, 10_000_000),
    "W3": (30_000, 180_000, 2_000_000),
}


def ours(workload: Workload, bot: type[Bot], hands: int) -> tournaments.Result:
    with tempfile.TemporaryDirectory() as out:
        result = tournaments.cash(
            *[bot] * workload.seats, hands=hands, raw=True, seed=1, workers=1, out=out
        )
    require(result.hands == hands and not result.faults, "every hand was played, without a fault")
    require(sum(row.details["chips"] for row in result.standings) == 0, "chips are conserved")
    require(
        all(abs(row.value) < 1.5 * (row.high - row.low) for row in result.standings),
        "equal bots break even",
    )
    return result


def check_same_game(workload: Workload) -> None:
    """The plain and compiled seats play the same hands, and pots are as large as OpenSpiel's."""
    plain, fast = (ours(workload, bot, 5000) for bot in (workload.plain, workload.compiled))
    require(
        [row.value for row in plain.standings] == [row.value for row in fast.standings],
        "twins play alike",
    )
    with tempfile.TemporaryDirectory() as out:
        bots = [workload.compiled] * workload.seats
        tournaments.cash(*bots, hands=10_000, raw=True, seed=1, workers=1, out=out)
        won = [max(seat.won for seat in hand.seats.values()) for hand in tournaments.hands(out)]
    error = statistics.stdev(won) * (2 / len(won)) ** 0.5
    require(
        abs(statistics.mean(won) - play_openspiel(workload, len(won))) < 4 * error,
        "OpenSpiel plays the same game",
    )
    if in_c := driven("acpc", workload.name, len(won)):
        require(abs(statistics.mean(won) - in_c["value"]) < 4 * error, "ACPC plays the same game")


@one_core()
def main() -> None:
    print(
        f"{'hands a second':14}{'OpenSpiel':>11}{'Python':>11}{'ratio':>7}{'compiled':>13}{'ratio':>7}"
        f"{'ACPC in C':>13}{'ratio':>7}"
    )
    for workload in WORKLOADS:
        check_same_game(workload)
        peer_hands, plain_hands, compiled_hands = HANDS[workload.name]
        rounds = []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            play_openspiel(workload, peer_hands)
            peer = peer_hands / (time.perf_counter() - start)
            plain = plain_hands / ours(workload, workload.plain, plain_hands).play_seconds
            fast = compiled_hands / ours(workload, workload.compiled, compiled_hands).play_seconds
            in_c = driven("acpc", workload.name, compiled_hands // 2).get("seconds", math.nan)
            rounds.append((peer, plain, fast, compiled_hands // 2 / in_c))
        peer, plain, fast, in_c = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"{workload.name:14}{peer:11,.0f}{plain:11,.0f}{plain / peer:7.1f}{fast:13,.0f}{fast / peer:7.0f}"
            + (f"{in_c:13,.0f}{fast / in_c:7.1f}" if in_c > 0 else "")
        )


if __name__ == "__main__":
    main()
