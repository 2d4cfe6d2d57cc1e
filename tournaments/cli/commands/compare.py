from typing import TYPE_CHECKING, Annotated, Any

import tournaments
from tournaments.cli.arguments import bot_argument
from tournaments.cli.contests import EITHER_GAME, FIELD, TEST, TEST_PANEL
from tournaments.cli.playing import NEW_RUN, VENUE, Text, option, plays

if TYPE_CHECKING:
    from tournaments.results import Result

LENGTH = {
    "hands": Annotated[
        Text, option("N", "Give up after this many a table.", "20,000,000", TEST_PANEL)
    ],
    "games": Annotated[
        Text, option("N", "Or after this many games.", "200,000 freezeouts", TEST_PANEL)
    ],
}


@plays(
    "compare 'mine.py(threshold=0.5)' mine.py --against tag@5",
    FIELD,
    TEST,
    LENGTH,
    EITHER_GAME,
    NEW_RUN,
    VENUE,
)
def compare(
    new: Annotated[str, bot_argument("NEW", "The changed bot.")],
    old: Annotated[str, bot_argument("OLD", "The bot that it should beat.")],
    **options: Any,
) -> "Result":
    """Play two bots on the same cards until it is known which is better.

    Without a field they play each other.

    Exit status: 0 better, or no difference beyond the margin; 1 worse; 2 bad input; 3 undecided.
    """
    return tournaments.compare(new, old, **options)
