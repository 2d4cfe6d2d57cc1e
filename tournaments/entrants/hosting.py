"""The program that an isolated bot's processes run."""

from collections.abc import Callable

from harness import Bot
from harness.programs.isolation.serving import main
from tournaments.entrants.entrant import Entrant
from tournaments.entrants.files import notice_files
from tournaments.entrants.scopes import activate, running_bots_files


def _load(name: str) -> tuple[Bot, Callable[[bool], dict[str, str]]]:
    notice_files(running_bots_files)
    entrant = Entrant.of(name)
    bot = entrant.bot
    activate(entrant.scope)
    return bot, entrant.files.news


if __name__ == "__main__":
    main(_load)
