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
