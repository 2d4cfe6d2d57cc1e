"""The options of the commands that play either freezeouts or cash."""

from typing import Annotated

from tournaments.cli.luck import ADJUSTMENT, GAME_HANDS, PANEL
from tournaments.cli.playing import STAKES, Flag, Text, option, switch
from tournaments.cli.structure import STRUCTURE

EITHER_GAME = {
    **STAKES,
    **STRUCTURE,
    "max_hands": Annotated[Text, option("N", "A freezeout this long is a draw.", "100,000")],
    **GAME_HANDS,
    "duplicate": Annotated[
        Flag, switch("--duplicate/--no-duplicate", "Play each game from every seat.", PANEL)
    ],
    **ADJUSTMENT,
}
FIELD = {
    "against": Annotated[
        list[str] | None, option("BOT,...", "The field, as tag@5 or bob,station. May be repeated.")
    ],
    "heads_up": Annotated[Flag, switch("--heads-up", "Meet each of the field at its own table.")],
    "cash": Annotated[Flag, switch("--cash/--match", "Cash (the default), or freezeouts.")],
}
Values = Annotated[
    list[str] | None,
    option("LIST", "As 0.5,0.6,0.7 or first:last:step. Give it once for each ?, in order."),
]

TEST_PANEL = "The test"
TEST = {
    "margin": Annotated[
        Text, option("X", "A smaller difference counts as none.", "2 bb/100, or 1%", TEST_PANEL)
    ],
    "alpha": Annotated[Text, option("RATE", "Of a false better or worse.", "5%", TEST_PANEL)],
    "beta": Annotated[
        Text, option("RATE", "Of missing a difference of the margin.", "5%", TEST_PANEL)
    ],
    "require": Annotated[
        Text, option("VERDICT", "For exit status 0: no-worse or better.", "no-worse", TEST_PANEL)
    ],
}
