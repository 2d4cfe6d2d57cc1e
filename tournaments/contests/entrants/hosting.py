"""The program that an isolated bot's processes run."""

import sys
from collections.abc import Callable

import numpy as np

from evaluator import COMBOS, equity
from harness import Action, Bot, HandResult, HandView, Spot, Turn, off_the_clock
from harness.programs.isolation.caches import export_cache_files
from harness.programs.isolation.calls import make_calls
from harness.programs.isolation.host import inherit_masks_and_logging
from harness.programs.isolation.serving import main
from harness.seats.standalone import StandaloneBot
from harness.seats.survey import solves
from harness.testing import make_spot
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.files import notice_files
from tournaments.contests.entrants.roster import built_in
from tournaments.contests.entrants.scopes import activate, running_bots_files


def _load(name: str) -> tuple[Bot, Callable[[bool], dict[str, str]]]:
    stop = export_cache_files(int(sys.argv[2])) if sys.argv[2:] else None
    notice_files(running_bots_files)
    entrant = Entrant.of(name)
    bot = entrant.bot
    if solves(bot):  # to compile it now, while the clock may still stop
        with off_the_clock():
            make_spot("As Kd", board="2c 7d Jh 9s 3c").solve(None, 1)
    activate(entrant.scope)

    def news(look: bool) -> dict[str, str]:
        if stop:  # the first reply is about to go, so loading is over
            stop()
        return entrant.files.news(look)

    return bot, news


class _Thorough(Bot):
    """Calls for each kernel that a plain bot is likely to."""

    def act(self, spot: Spot) -> Action:
        weights = np.ones(len(COMBOS))
        for name in dir(Spot):
            if not name.startswith("_"):
                getattr(spot, name)
        spot.equity(), spot.equity_against(weights), spot.observation(), spot.action_mask()
        spot.imagine().play_out()
        spot.imagine(weights).copy().apply(spot.call())
        return spot.call()

    def hand_ended(self, result: HandResult) -> None:
        pass

    def on_action_seen(self, view: HandView, turn: Turn) -> None:
        pass


def warm_up() -> None:
    """What a sandbox's compile cache is seeded with."""
    StandaloneBot(bot := _Thorough()).begin(0)
    make_calls(nothing := np.zeros(1, np.int64), 0, 0, nothing, 0, 0)
    bot.act(make_spot("As Kd"))
    bot.act(make_spot("As Kd", board="2c 7d Jh"))
    make_spot("As Kd", actions="call").ranges(built_in("station")())
    equity("AsKd", "random", trials=1000, seed=0)


if __name__ == "__main__":
    inherit_masks_and_logging()
    main(_load)
