"""`make bench`: every benchmark behind docs/performance.md. Other pages name their own."""

import subprocess
import sys
import time

# Each part, and about how many seconds it takes on two quiet cores. They must add up to under 1,500.
PARTS = {
    "engine": 80,
    "seats": 80,
    "cold": 70,
    "doors": 250,
    "scaling": 45,
    "soak": 175,
    "mtt": 15,
    "report": 100,
    "verify --speed": 45,
    "programs": 35,
    "guests": 60,
    "blueprint --hands 3000": 20,
    "ladder": 200,
    "cluster": 100,
    "ranking": 10,
    "equity": 10,
    "solvers": 20,
    "postflop": 90,
}

start = time.monotonic()
for part, seconds in PARTS.items():
    print(f"\n== {part}, at {time.monotonic() - start:.0f} s, for about {seconds} s", flush=True)
    # A process each, since some set the cache folder or time what a first call costs.
    if status := subprocess.run([sys.executable, "-m", *f"benchmarks.{part}".split()]).returncode:
        sys.exit(status)
print(f"\nAll done in {(time.monotonic() - start) / 60:.1f} minutes.")
