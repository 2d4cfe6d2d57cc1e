from typing import TYPE_CHECKING, Annotated, Any

import tournaments
from tournaments.cli.arguments import Bots
from tournaments.cli.luck import GAME_HANDS, LUCK
from tournaments.cli.playing import NEW_RUN, PRECISION, STAKES, VENUE, Text, option, plays

if TYPE_CHECKING:
    from tournaments.results import Result

Hands = Annotated[Text, option("N", "How many hands, as 5000, 100k or 1e6.", "1,000,000")]


@plays(
    "cash mine.py station random --hands 1m", GAME_HANDS, STAKES, PRECISION, LUCK, NEW_RUN, VENUE
)
def cash(bots: Bots, hands: Hands = None, **options: Any) -> "Result":
    """Play hands at one table of 2 to 10, with the stacks reset for each."""
    return tournaments.cash(*bots, hands=hands, **options)
