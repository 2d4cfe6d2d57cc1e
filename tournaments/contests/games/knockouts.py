"""The shape of a knockout."""


def halves(entries: int) -> tuple[int, int]:
    """Each part of the draw splits as evenly as it can, which spreads the byes."""
    return entries - entries // 2, entries // 2


def first_round(entries: int) -> list[int]:
    """The entries in each slot of the first round: two for a match, one for a bye."""
    slots = [entries]
    while max(slots) > 2:
        slots = [half for slot in slots for half in halves(slot)]
    return slots
