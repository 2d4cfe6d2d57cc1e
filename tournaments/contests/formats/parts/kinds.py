"""Which entrants are one bot under several names, so that a solver meets each pairing once."""

from tournaments.contests.entrants.entrant import Entrant


def kinds_of(entrants: list[Entrant]) -> list[int]:
    """For each entrant, the first that has its class and arguments."""
    firsts: dict[tuple[object, str], int] = {}
    return [
        firsts.setdefault((it.handed_over and type(it.bot), str(it.bot_name)), place)
        for place, it in enumerate(entrants)
    ]
