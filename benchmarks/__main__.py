"""`make bench`: the speed benchmarks in turn. `python -m benchmarks.NAME` runs any one alone."""

import subprocess
import sys
import time

start = time.monotonic()
for name in (
    "engine",
    "seats",
    "ranking",
    "equity",
    "solvers",
    "tables",
    "predictions",
    "learning",
    "mtt",
    "verify",
    "report",
    "improving",
    "programs",
    "guests",
    "in_flight",
    "doors",
    "ladder",
    "blueprint",
    "scaling",
    "startup",
    "cold",
):
    print(f"\n== {name}, at {time.monotonic() - start:.0f} s", flush=True)
    # A process each, since some set the cache folder or time what a first call costs.
    if status := subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        sys.exit(status)
print(f"\nAll done in {(time.monotonic() - start) / 60:.1f} minutes.")
