from typing import TYPE_CHECKING, Annotated, Any

import tournaments
from tournaments.cli.arguments import Bots
from tournaments.cli.playing import NEW_RUN, PRECISION, STAKES, VENUE, Text, option, plays
from tournaments.cli.structure import STRUCTURE

if TYPE_CHECKING:
    from tournaments.results import Result

Games = Annotated[Text, option("N", "How many games, as 1000, 100k or 1e6.", "10,000")]
MaxHands = Annotated[Text, option("N", "A game that lasts this long is a draw.", "100,000")]


@plays(
    "match mine.py bob --games 10k --out runs/mine", STAKES, STRUCTURE, PRECISION, NEW_RUN, VENUE
)
def match(bots: Bots, games: Games = None, max_hands: MaxHands = None, **options: Any) -> "Result":
    """Play heads-up freezeouts between two bots."""
    return tournaments.match(*bots, games=games, max_hands=max_hands, **options)
