"""The program that an isolated bot's processes run."""

from pathlib import Path

from harness import Bot
from harness.programs.isolation.serving import main
from tournaments.entrants.entrant import Entrant


def _load(name: str) -> tuple[Bot, list[Path]]:
    entrant = Entrant.of(name)
    return entrant.bot, entrant.files


if __name__ == "__main__":
    main(_load)
