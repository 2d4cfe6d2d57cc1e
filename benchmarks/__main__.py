"""`make bench`: the speed benchmarks in turn. `python -m benchmarks.NAME` runs any one alone."""

import importlib

for name in (
    "engine",
    "release",
    "ranking",
    "equity",
    "solvers",
    "mtt",
    "verify",
    "report",
    "programs",
    "scaling",
    "startup",
):
    print(f"\n== {name}", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
