from typing import TYPE_CHECKING, Annotated, Any

import typer

import tournaments
from tournaments.cli.contests import EITHER_GAME, FIELD
from tournaments.cli.playing import NEW_RUN, VENUE, Text, option, plays

if TYPE_CHECKING:
    from tournaments.results import Result

PANEL = "The test"
TEST = {
    "margin": Annotated[
        Text, option("X", "A smaller difference counts as none.", "2 bb/100, or 1%", PANEL)
    ],
    "alpha": Annotated[Text, option("RATE", "Of a false better or worse.", "5%", PANEL)],
    "beta": Annotated[Text, option("RATE", "Of missing a difference of the margin.", "5%", PANEL)],
    "require": Annotated[
        Text, option("VERDICT", "For exit status 0: no-worse or better.", "no-worse", PANEL)
    ],
    "hands": Annotated[Text, option("N", "Give up after this many a table.", "20,000,000", PANEL)],
    "games": Annotated[Text, option("N", "Or after this many games.", "200,000 freezeouts", PANEL)],
}


@plays("compare new.py old.py --against tag@5", FIELD, TEST, EITHER_GAME, NEW_RUN, VENUE)
def compare(
    new: Annotated[str, typer.Argument(metavar="NEW", help="The changed bot.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot that it should beat.")],
    **options: Any,
) -> "Result":
    """Play two bots on the same cards until it is known which is better.

    Without a field they play each other.

    Exit status: 0 better, or no difference beyond the margin; 1 worse; 2 bad input; 3 undecided.
    """
    return tournaments.compare(new, old, **options)
