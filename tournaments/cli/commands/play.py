from typing import Any

import tournaments
from tournaments.cli.arguments import Bots
from tournaments.cli.playing import plays
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option

_SIT_AND_GO = "In a sit-and-go"
_TOURNAMENT = declared.MTT_STRUCTURE, declared.LEVEL_HANDS, declared.START_LEVEL, declared.PAYOUTS


@plays(
    "play shark tag@4",
    Option("hands", "N", "In cash, stop after this many.", in_words="2,000, the most"),
    declared.STACK.but(in_words="200; 1,500 in a sit-and-go"),
    *(declared.BLINDS, declared.ANTE, declared.BIG_BLIND_ANTE, declared.CARRY),
    Option("sit_and_go", "", "Play a tournament at one table, not cash.", False, _SIT_AND_GO),
    *(option.but(panel=_SIT_AND_GO) for option in (*_TOURNAMENT, declared.STACKS)),
    declared.PACE.but(help="For each action."),
    *(declared.SEED, declared.OUT, *declared.LIMITS, *declared.ISOLATION),
)
def play(bots: Bots, **options: Any) -> "tournaments.Result":
    """Take a seat yourself, against 1 to 9 bots."""
    from tournaments.views.hands.sitting import sit

    del options["watch"]  # it has a screen of its own
    return sit(*bots, **options)
