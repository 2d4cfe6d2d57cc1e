"""Times predictions against their targets, each in a new process with no solution cached."""

from typing import Any

from benchmarks.tables import MOST_BYTES, Cost, in_new_process, measured

PAID = {"payouts": "50/30/20"}

# A name, the bots, the game, and the target in seconds.
GAMES: list[tuple[str, list[str], dict[str, Any], float]] = [
    ("rising, alice and bob", ["alice", "bob"], {"structure": "standard", "stack": 1500}, 5),
    ("rising, nash and bob", ["nash", "bob"], {"structure": "turbo", "stack": 1500}, 5),
    ("three, 20 chips", ["alice", "bob", "nash"], {"stack": "10bb"} | PAID, 20),
    (
        "three, 1,500 chips",
        ["alice", "bob", "nash"],
        {"stack": "10bb", "blinds": "75/150"} | PAID,
        20,
    ),
]


def time_prediction(bots: list[str], game: dict[str, Any]) -> tuple[float, Cost]:
    import tournaments

    found, cost = measured(
        lambda: tournaments.predict("alice", "nash", structure="1/2,2/4", stack=5),
        lambda: tournaments.predict(*bots, **game),
    )
    return found.error, cost


def main() -> None:
    for name, bots, game, seconds in GAMES:
        error, cost = in_new_process(time_prediction, bots, game)
        verdict = "yes" if cost.wall < seconds and cost.peak_bytes < MOST_BYTES else "NO"
        print(f"{name:<23}±{100 * error:.3f} points  {cost}  under {seconds} s: {verdict}")


if __name__ == "__main__":
    main()
