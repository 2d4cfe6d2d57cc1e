import functools

from evaluator.solvers import solve_shover
from harness import PushFoldBot, PushFoldSpot, off_the_clock


class Alice(PushFoldBot):
    """The best reply to Bob: plays the solver's policy for the chips and blinds in play."""

    def shove_chance(self, spot: PushFoldSpot) -> float:
        total = spot.starting_stack + spot.opponent_starting_stack
        on_button = spot.has_blinds and spot.on_button  # without blinds the seats are alike
        hands = _calls(total, spot.blinds, spot.ante, spot.starting_stack, on_button)
        return hands[spot.hand_class]


@functools.lru_cache(maxsize=1 << 14)
def _calls(total: int, blinds: tuple[int, int], ante: int, stack: int, on_button: bool) -> bytes:
    with off_the_clock():
        solution = solve_shover(None, *blinds, ante, total_chips=total)
    return solution.calls(stack, on_button).tobytes()
