import functools

from evaluator import PREFLOP_EQUITY
from evaluator.solvers import solve_shover
from harness import Chart, ChartBot, PushFoldSpot, off_the_clock

from ._solved import Blinds, freezeout, like_stack, narrowed


class Alice(ChartBot):
    """The best reply to Bob heads-up. At fuller tables she tightens with each opponent."""

    def chart(self, spot: PushFoldSpot) -> Chart:
        if spot.in_freezeout:
            on_button = spot.has_blinds and spot.on_button  # without blinds the seats are alike
            return _in_freezeout(*freezeout(spot), on_button)
        if spot.in_cash and spot.players == 2:
            return _with_the_odds(spot)
        return _at_a_table(like_stack(spot.m_ratio), spot.opponents, spot.facing_shove)


@functools.lru_cache(maxsize=1 << 14)
def _in_freezeout(stack: int, total: int, blinds: Blinds, on_button: bool) -> Chart:
    with off_the_clock():
        return solve_shover(None, *blinds, total_chips=total).calls(stack, on_button)


def _with_the_odds(spot: PushFoldSpot) -> Chart:
    """In cash, the hands that make more chips against a random hand than a fold keeps."""
    dead = spot.ante if spot.big_blind_ante else 0
    risked = spot.stack - dead if spot.on_button else spot.stack
    return risked < PREFLOP_EQUITY * (2 * spot.effective_stack - dead)


@functools.cache
def _at_a_table(stack: int, opponents: int, facing_shove: bool) -> Chart:
    heads_up = _in_freezeout(stack, 2 * stack, (1, 2, 0), not facing_shove)
    return narrowed(heads_up, PREFLOP_EQUITY, opponents)
