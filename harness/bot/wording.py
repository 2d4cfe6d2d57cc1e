"""Streets and actions in words."""

from evaluator.rules.actions import Action, Kind, Turn

STREET_NAMES = ("preflop", "flop", "turn", "river")
ON_STREETS = ("before the flop", "on the flop", "on the turn", "on the river")


def in_words(action: Action | Turn) -> str:
    """As in "fold", "call 20" or "raise to 1,200"."""
    verb = "raise to" if action.kind == Kind.RAISE else Kind(action.kind).name.lower()
    return f"{verb} {action.amount:,}" if action.amount else verb
