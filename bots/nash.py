import functools

from evaluator.solvers import (
    Stakes,
    Strategy,
    equities_against,
    hand_equilibrium,
    solve_freezeout,
)
from harness import Chart, ChartBot, PushFoldSpot, off_the_clock

from ._solved import Blinds, freezeout, heads_up_blinds, like_stack, narrowed


class Nash(ChartBot):
    """The heads-up push/fold equilibrium, tighter at fuller tables. For prizes, see icm."""

    def chart(self, spot: PushFoldSpot) -> Chart:
        if spot.in_freezeout:
            return _in_freezeout(*freezeout(spot), spot.on_button, spot.facing_shove)
        if spot.in_cash and spot.players == 2:
            hand = _one_hand(spot.effective_stack, heads_up_blinds(spot))
            chart: Chart = (hand.calls if spot.facing_shove else hand.shoves)[int(spot.on_button)]
            return chart
        if spot.facing_shove:  # on average the shover had half of the table to get past
            return _calls(like_stack(spot.m_ratio), max(spot.opponents, spot.players // 2))
        return _shoves(like_stack(spot.m_ratio), spot.opponents)


@functools.lru_cache(maxsize=1 << 12)
def _in_freezeout(
    stack: int, total: int, blinds: Blinds, on_button: bool, facing_shove: bool
) -> Chart:
    with off_the_clock():
        solution = solve_freezeout(None, *blinds, total_chips=total)
        return (solution.calls if facing_shove else solution.shoves)(stack, on_button)


@functools.lru_cache(maxsize=256)
def _one_hand(stack: int, blinds: Blinds) -> Strategy:
    with off_the_clock():
        return hand_equilibrium(stack, Stakes(*blinds))


@functools.cache
def _shoves(stack: int, opponents: int) -> Chart:
    hand = _one_hand(stack, (1, 2, 0))
    return narrowed(hand.shoves[1], equities_against(hand.calls[0]), opponents)


@functools.cache
def _calls(stack: int, opponents: int) -> Chart:
    hand = _one_hand(stack, (1, 2, 0))
    return narrowed(hand.calls[0], equities_against(hand.shoves[1]), opponents)
