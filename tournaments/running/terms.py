"""What a guest's own engine would tell it of the game, and no view of a hand does."""

from typing import Any

from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.options.structures import read_structure

_MOST_LEVELS = 200  # the terms travel in the bot's name


def terms_of(resolved: dict[str, Any]) -> dict[str, Any]:
    """From a spec's options, in the form that `PyPokerEngineGuest.terms` has."""
    caps = (resolved.get(it.name) for it in (declared.GAME_HANDS, declared.MAX_HANDS))
    terms = {"max_round": (rounds := next(filter(None, caps), 1))}
    if declared.STRUCTURE.name not in resolved:
        return terms
    structure = read_structure(Options(resolved))
    later = structure.levels[structure.start + 1 :][:_MOST_LEVELS].tolist()
    starts = range(1 + structure.level_hands, rounds + 1, structure.level_hands)
    rows = [(at, small, ante) for at, (small, _, ante) in zip(starts, later, strict=False)]
    return terms | {"blind_structure": rows}
