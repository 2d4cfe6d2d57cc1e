from .tag import Tag


class Maniac(Tag):
    """Raises most hands, overbets the pot, and seldom believes anyone."""

    opens: float = 1.6
    defends: float = 0.8
    reraises: float = 0.7
    open_size: float = 4.0
    push_below: float = 20.0
    value: float = 0.45
    bluffs: float = 0.9
    bluff_raises: float = 0.4
    respect: float = 1.0
    bet_size: float = 1.25
