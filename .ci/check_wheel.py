"""Builds the wheel, installs it in a clean environment, and uses it from an empty folder."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        wheels, environment, home = (Path(scratch, name) for name in ("dist", "env", "home"))
        home.mkdir()
        variables = {key: it for key, it in os.environ.items() if key != "PYTHONPATH"}
        variables["RAILBIRD_CACHE"] = str(Path(scratch, "cache"))

        def run(*command: object) -> str:
            words = list(map(str, command))
            return subprocess.check_output(words, cwd=home, env=variables, text=True)

        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", wheels, ROOT)
        venv.create(environment, with_pip=True)
        run(environment / "bin/pip", "install", "--quiet", *wheels.glob("*.whl"))
        railbird = environment / "bin/railbird"
        print(run(railbird, "--version"), end="")
        alice = json.loads(run(railbird, "run", "alice-vs-bob", "--games", "2k", "--json"))
        assert round(alice["standings"][0]["predicted"], 5) == 0.82818, alice
        run(railbird, "new", "mine.py")
        mine = json.loads(run(railbird, "match", "mine.py", "bob", "--games", "100", "--json"))
        assert mine["complete"], mine
        assert not any(row["faults"] for row in mine["standings"]), mine
        assert "mine.py" in run(railbird, "report", mine["run"])
        for package in ("evaluator", "harness", "bots", "tournaments"):
            assert list(environment.glob(f"lib/*/site-packages/{package}/py.typed")), package
    print("The wheel works.")


if __name__ == "__main__":
    main()
