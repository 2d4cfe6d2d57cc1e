from typing import TYPE_CHECKING, Annotated, Any

import tournaments
from tournaments.cli.arguments import Bots
from tournaments.cli.playing import NEW_RUN, PRECISION, STAKES, VENUE, Text, option, plays
from tournaments.cli.structure import STRUCTURE

if TYPE_CHECKING:
    from tournaments.results import Result

Games = Annotated[Text, option("N", "How many whole brackets.", "10,000; 1,000 past 16 entries")]
MaxHands = Annotated[Text, option("N", "Then the chips decide a match, or a coin.", "100,000")]


@plays("bracket bob alice@7 --games 10k", STAKES, STRUCTURE, PRECISION, NEW_RUN, VENUE)
def bracket(
    bots: Bots, games: Games = None, max_hands: MaxHands = None, **options: Any
) -> "Result":
    """Play heads-up knockouts, with random draws and byes."""
    return tournaments.bracket(*bots, games=games, max_hands=max_hands, **options)
