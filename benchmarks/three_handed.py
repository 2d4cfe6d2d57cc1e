"""Solves the standard three-handed game from an empty cache. It takes minutes, so it runs alone."""

from benchmarks.tables import MOST_BYTES, PAID, measured

PUBLISHED = {"exploitability": 0.0488, "mean": 0.37, "largest": 2.99}


def main() -> None:
    from evaluator.solvers import solve_three_handed

    # Nothing is warmed up: the time includes building the three-way showdowns, and any compiling.
    solution, cost = measured(lambda: None, lambda: solve_three_handed(15, 1, 2, prizes=PAID))
    errors, gain = abs(solution.icm - solution.values), solution.exploitability
    print(f"{len(solution.states)} states: {cost}")
    found = {"exploitability": gain, "mean": errors.mean(), "largest": errors.max()}
    for name, figure in found.items():
        label = name if name == "exploitability" else f"ICM's {name} error"
        print(f"{label:<22}{figure:.4f}  published: {PUBLISHED[name]}")
        if name != "exploitability" and abs(figure / PUBLISHED[name] - 1) > 0.1:
            raise SystemExit(f"{label} is far from the published figure")
    for most, minutes in (PUBLISHED["exploitability"], 5), (0.01, 30):
        met = gain < most and cost.wall < 60 * minutes and cost.peak_bytes < MOST_BYTES
        print(f"under {most} in {minutes} minutes and 1 GB: {'yes' if met else 'NO'}")


if __name__ == "__main__":
    main()
