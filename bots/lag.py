from .tag import Tag


class Lag(Tag):
    """Loose and aggressive: plays many hands, bets thinly, and bluffs often."""

    opens: float = 0.65
    defends: float = 0.28
    reraises: float = 0.4
    push_below: float = 14.0
    value: float = 0.64
    bluffs: float = 0.5
    bluff_raises: float = 0.1
    respect: float = 3.0
    bet_size: float = 0.75
