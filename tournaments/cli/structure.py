"""The options for rising blinds."""

from typing import Annotated

from tournaments.cli.playing import Text, option

STRUCTURE = {
    "structure": Annotated[
        Text,
        option("LEVELS", "Rising blinds: standard, turbo, no-ante, 10/20,15/30/5 or a CSV file."),
    ],
    "level_hands": Annotated[Text, option("N", "Hands at each level.", "10")],
}
