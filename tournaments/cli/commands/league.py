from typing import TYPE_CHECKING, Annotated, Any

import tournaments
from tournaments.cli.arguments import Bots
from tournaments.cli.contests import EITHER_GAME
from tournaments.cli.playing import NEW_RUN, PRECISION, VENUE, Flag, Text, option, plays, switch

if TYPE_CHECKING:
    from tournaments.results import Result


@plays("league mine.py alice bob station --games 2000", EITHER_GAME, PRECISION, NEW_RUN, VENUE)
def league(
    bots: Bots,
    games: Annotated[Text, option("N", "Games for each pairing.", "1,000")] = None,
    gauntlet: Annotated[Flag, switch("--gauntlet", "The first bot alone meets the rest.")] = None,
    cash: Annotated[Flag, switch("--cash/--match", "Cash, or freezeouts (the default).")] = None,
    hands: Annotated[Text, option("N", "Hands for each pairing, in cash.", "100,000")] = None,
    **options: Any,
) -> "Result":
    """Play a round robin or a gauntlet, with ratings and a cross-table."""
    return tournaments.league(
        *bots, games=games, gauntlet=gauntlet, cash=cash, hands=hands, **options
    )
