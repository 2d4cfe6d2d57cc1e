"""The options of a cash game, as groups for `@plays`."""

from typing import Annotated

from tournaments.cli.playing import Flag, Text, option, switch

PANEL = "Taking out the luck"

GAME_HANDS = {
    "game_hands": Annotated[Text, option("N", "Hands in a game; then bots start afresh.", "1,000")],
}
DUPLICATE = {
    "duplicate": Annotated[
        Flag, switch("--duplicate", "Play each deal from every seat. Each time is a hand.", PANEL)
    ],
}
ADJUSTMENT = {
    "raw": Annotated[Flag, switch("--raw", "Score the chips won, with no adjustment.", PANEL)],
    "adjust": Annotated[
        Text,
        option("METHOD", "all-ins, cards (each deal too) or full (mixes too).", "full", PANEL),
    ],
    "runouts": Annotated[
        Text, option("N", "Boards for a preflop all-in at 3 seats or more, or all.", "32", PANEL)
    ],
}
LUCK = DUPLICATE | ADJUSTMENT
