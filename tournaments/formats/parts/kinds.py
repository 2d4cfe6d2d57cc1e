"""Which entrants are one bot under several names, so that a solver meets each pairing once."""

from tournaments.entrants.entrant import Entrant


def kinds_of(entrants: list[Entrant]) -> list[int]:
    """For each entrant, the first that has its class and arguments. This loads the bots."""
    firsts: dict[tuple[type, str], int] = {}
    return [
        firsts.setdefault((type(entrant.bot), str(entrant.bot_name)), place)
        for place, entrant in enumerate(entrants)
    ]
