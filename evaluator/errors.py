"""The error for bad input, shared by every package."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and stands alone."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' for the nearest known word, or '' when none is near."""
    by_folded = {each.lower(): each for each in known}
    nearest = difflib.get_close_matches(word.lower(), list(by_folded), n=1, cutoff=0.55)
    return f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
