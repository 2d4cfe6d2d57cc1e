"""Amounts as bars one character wide."""

_BARS = "▁▂▃▄▅▆▇█"


def height_bar(amount: float, largest: float) -> str:
    """The height goes as the square root, so that one tall bar does not flatten the others."""
    return _BARS[round((len(_BARS) - 1) * (amount / largest) ** 0.5)] if amount else "·"
