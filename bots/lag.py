from .tag import Tag


class Lag(Tag):
    """Loose and aggressive: plays many hands, bets thinly, and bluffs often."""

    opens: float = 0.65
    defends: float = 0.34
    reraises: float = 0.33
    push_below: float = 14.0
    value: float = 0.68
    bluffs: float = 0.5
    bluff_raises: float = 0.1
    respect: float = 2.6
    bet_size: float = 0.75
