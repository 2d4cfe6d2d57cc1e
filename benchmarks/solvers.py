"""Times each solver against its target, from an empty cache, and checks what it answers."""

import os
import tempfile
import time
from collections.abc import Callable
from typing import Any


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result, and the CPU seconds that it took."""
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def report(name: str, seconds: float, target: float | None = None, right: bool = True) -> None:
    if not right:
        raise SystemExit(f"{name}: the answer is wrong")
    verdict = "" if target is None else f"under {target:g} s: {'yes' if seconds < target else 'NO'}"
    print(f"{name:<50}{seconds:9.4f} s  {verdict}")


def time_shover() -> None:
    from evaluator.solvers import solve_shover

    report("shover, compiling", timed(lambda: solve_shover(2, ante=1))[1])
    for stack, wins, target in ((1_000, 0.8281814882, None), (100_000, 0.8539610447, 3)):
        solution, seconds = timed(lambda stack=stack: solve_shover(stack, ante=1))
        report(f"shover, {stack:,} chips", seconds, target, abs(solution.caller_wins - wins) < 1e-9)


def time_one_hand_games() -> None:
    from evaluator.solvers import solve_pushfold, solve_shortstack

    for name, solve, value in (
        ("pushfold, 10 bb, with SciPy's import", lambda: solve_pushfold(10), -0.045371),
        ("pushfold, 20 bb", lambda: solve_pushfold(20), -0.183190),
        ("shortstack", solve_shortstack, 0.423465),
    ):
        solution, seconds = timed(solve)
        right = abs(solution.value - value) < 1e-6 and solution.exploitability < 1e-6
        report(name, seconds, 2, right)


def time_freezeouts() -> None:
    from evaluator.solvers import solve_freezeout
    from evaluator.solvers.pushfold import freezeout

    for name, game, target in (
        ("4,000 at 300/600, with compiling", (4_000, 300, 600), 30),
        ("200 at 1/2", (200, 1, 2), None),
        ("1,500 at 10/20", (1_500, 10, 20), None),
        ("200 at ante 1", (200, 0, 0, 1), None),
    ):
        solution, seconds = timed(lambda game=game: solve_freezeout(*game))
        report(f"freezeout, {name}", seconds, target, solution.exploitability < 1e-4)
    freezeout._solution.cache_clear()
    solution, seconds = timed(lambda: solve_freezeout(4_000, 300, 600))
    report("freezeout, 4,000 at 300/600, from disk", seconds, None, solution.exploitability < 1e-4)


def time_simplex_beside_highs() -> None:
    """Hands a tenth of a blind apart, each guessed from the one before."""
    from evaluator.solvers.pushfold.one_hand import OneHand

    hands = [OneHand(5 + step / 10, 0.5, 1) for step in range(51)]
    peer, peer_seconds = timed(lambda: [hand.equilibrium(hand.endings) for hand in hands])
    pairs = list(zip(hands[1:], peer, strict=False))
    ours, seconds = timed(lambda: [hand.equilibrium(hand.endings, guess) for hand, guess in pairs])
    right = all(
        abs((hand.chances(mine) - hand.chances(theirs)) @ hand.endings) < 1e-8
        for hand, mine, theirs in zip(hands[1:], ours, peer[1:], strict=True)
    )
    ratio = (peer_seconds / len(peer)) / (seconds / len(ours))
    report(f"one hand from a guess, {ratio:.0f} times HiGHS", seconds / len(ours), None, right)


def time_icm() -> None:
    from evaluator.solvers import solve_icm

    solve_icm([1, 2], [1])
    for players in (15, 20, 180):
        prizes = range(min(players, 27), 0, -1)
        solution, seconds = timed(lambda n=players, p=prizes: solve_icm(range(1, n + 1), p))
        right = abs(solution.equities.sum() - sum(prizes)) < 1e-6
        report(
            f"icm, {players} players, {'exact' if solution.exact else 'sampled'}",
            seconds,
            None,
            right,
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # Both are read when first needed, which is why the imports above are inside functions.
        os.environ["RAILBIRD_CACHE"] = folder
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        time_shover()
        time_one_hand_games()
        time_freezeouts()
        time_simplex_beside_highs()
        time_icm()


if __name__ == "__main__":
    main()
