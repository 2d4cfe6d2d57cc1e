from .tag import Tag


class Rock(Tag):
    """Very tight: waits for strong hands, believes every bet, and hardly bluffs."""

    opens: float = 0.22
    defends: float = 0.1
    open_size: float = 3.0
    push_below: float = 10.0
    value: float = 0.85
    bluffs: float = 0.05
    bluff_raises: float = 0.0
    respect: float = 5.0
    bet_size: float = 0.6
