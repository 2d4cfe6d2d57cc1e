"""A quick estimate of one push/fold decision at a table, for bots to call as they play.

It solves a smaller game, in which every other player's range is the best so many hands and a shove
gets at most one caller, who is charged for the risk of an overcall. The last seat's game is solved
first, since it is what folding leads to.

Nothing is sampled or timed. The `icm` bot's play is frozen, and so these figures are too.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, float64
from numpy.typing import NDArray

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASSES
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.linked import linked
from evaluator.jit.masks import each, holds, only
from evaluator.preflop import TIES, TOP_SHARE, WINS
from evaluator.prizes import showdown_worth
from evaluator.rules.hand import MAX_SEATS
from evaluator.solvers.icm import Amounts

_WIN, _TIE, _LOSS = range(3)

# The ranks of hands at a showdown. A seat that has folded has 0.
_WORST, _WORSE, _BETTER, _BEST = 1.0, 2.0, 3.0, 4.0

# How often a seat that posting has put all in beats both a shover and a caller.
_UPSET = 0.25


def _chances_by_range() -> tuple[Floats, Floats]:
    """The chance that a rival has one of the best so many classes, and that a showdown goes so.

    Both are [own, result, the rival's range], where own is a class's place in the order of hands,
    and then the size of a range. They are counted in whole numbers, alike on every machine.
    """
    order = np.argsort(TOP_SHARE)
    counts = np.stack([it[np.ix_(order, order)] for it in (WINS, TIES, WINS.T)], axis=1)
    by_class = np.pad(counts.cumsum(axis=2), ((0, 0), (0, 0), (1, 0)))
    by_range = np.pad(by_class.cumsum(axis=0), ((1, 0), (0, 0), (0, 0)))
    first, second = (
        it / np.maximum(it[:, :, -1:].sum(axis=1, keepdims=True), 1) for it in (by_class, by_range)
    )
    return linked("with_class", first), linked("with_range", second)


_WITH_CLASS, _WITH_RANGE = _chances_by_range()
_PLACE_OF = np.argsort(np.argsort(TOP_SHARE))
_RANGE_SHARE = np.append(0.0, np.sort(TOP_SHARE))
_CLASS_SHARE = np.diff(_RANGE_SHARE)


class _Hand(NamedTuple):
    """The first four are as `showdown_worth` takes them."""

    stacks: Floats
    most: Floats
    posted: Floats
    prizes: Floats
    forced: int  # the mask of the seats that posting has put all in
    walker: int  # the last of those that have posted most, who need not act if all fold


class _Shove(NamedTuple):
    """The game that follows one seat's shove. A worth has a figure for each seat."""

    uncalled: Floats  # by the shover's result against the seats that are forced in, a worth
    called: Floats  # by [caller, the shover's result], a worth
    calls: Integers  # by seat, the size of its calling range
    after_fold: Floats  # by seat, a worth: once that seat has folded, and those before it
    # By [seat, own place in the order of hands]: what callers cost that seat's own first-in shove.
    risks: NDArray[float32]


@inline
def move_in_gain(
    stacks: Amounts,
    posted: Amounts,
    big_blind_ante: int,
    prizes: Amounts,
    seat: int,
    moved_in: int,
    hand_class: int,
) -> float:
    """About what moving in gains over folding, in the prizes' unit, or in chips if there are none.

    `stacks` are before posting, in order of action. `posted` is each seat's blind and ante, apart
    from the `big_blind_ante` that the last has paid. `moved_in` has a bit for each seat before
    `seat` that has, and the rest of those have folded. Compiled bots can call it.
    """
    players = len(stacks)
    if not (2 <= players <= MAX_SEATS and len(posted) == players and len(prizes) <= players):
        raise ValueError("move_in_gain needs 2 to 10 stacks, as many posted, and no more prizes")
    if not (0 <= seat < players and 0 <= moved_in < only(seat) and 0 <= hand_class < CLASSES):
        raise ValueError("move_in_gain needs a seat, a mask of earlier seats, and a hand class")
    chips, most = scratch().view(float64)[:players], scratch().view(float64)[:players]
    blinds, paid = scratch().view(float64)[:players], scratch().view(float64)[:players]
    for place in range(players):
        chips[place], blinds[place] = stacks[place], posted[place]
        most[place] = stacks[place] - (big_blind_ante if place == players - 1 else 0)
        paid[place] = prizes[place] if place < len(prizes) else 0.0
        if not (0 <= blinds[place] <= most[place] <= chips[place] and chips[place] > 0):
            raise ValueError("move_in_gain needs stacks above 0, which cover what they have posted")
    places = players if len(prizes) else 0
    return _gain(chips, most, blinds, paid[:places], seat, moved_in, hand_class)


@kernel
def _gain(
    stacks: Floats,
    most: Floats,
    posted: Floats,
    prizes: Floats,
    seat: int,
    moved_in: int,
    hand_class: int,
) -> float:
    players, forced, first, walker = len(stacks), 0, seat, len(stacks) - 1
    for other in range(players - 1, -1, -1):
        forced |= (most[other] == posted[other]) << other
        first = other if holds(moved_in & ~forced, other) else first
        walker = other if posted[other] > posted[walker] else walker
    hand, held = _Hand(stacks, most, posted, prizes, forced, walker), _PLACE_OF[hand_class]
    called = scratch().view(float64)[: players * 3 * players].reshape(players, 3, players)
    after_fold = scratch().view(float64)[: players * players].reshape(players, players)
    uncalled = scratch().view(float64)[: 3 * players].reshape(3, players)
    risks = scratch().view(float32)[: players * CLASSES].reshape(players, CLASSES)
    risks[:] = 0
    shove = _Shove(uncalled, called, scratch(), after_fold, risks)
    folding = scratch().view(float64)

    _walk(hand, folding)
    for shover in range(players - 1, first, -1):
        if shover != walker and not holds(forced, shover):
            _solve_earlier(hand, shove, shover, folding)

    size = _solve_shove(hand, shove, first, folding[first])
    if first == seat:
        return _shove_worth(hand, shove, seat, held) - float(folding[seat])
    risk = _exposure(hand, first, seat) * float64(risks[seat, held])
    if count_bits(moved_in & ~forced) == 1:
        return _call_gain(shove, seat, held, size) + risk
    shove.calls[first] = size
    return _overcall_gain(hand, moved_in & ~forced, shove.calls, seat, held) + risk


@kernel
def _ending(
    hand: _Hand, shover: int, caller: int, result: int, moves_in: bool, worth: Floats
) -> None:
    """Fill `worth`. With a `caller` of -1, the `result` is against the seats that are forced in."""
    players, rivals = len(hand.stacks), hand.forced if caller < 0 else only(caller)
    paid, ranks, upset = scratch().view(float64), scratch().view(float64), scratch().view(float64)
    for seat in range(players):
        paid[seat], ranks[seat] = hand.posted[seat], _WORST * holds(hand.forced, seat)
    for seat in each(rivals):
        paid[seat], ranks[seat] = hand.most[seat], _WORSE if result == _WIN else _BETTER
    ranks[shover] = _WORSE if result == _LOSS else _BETTER
    if moves_in:
        paid[shover] = hand.most[shover]
    showdown_worth(hand.stacks, hand.most, paid, ranks, hand.prizes, worth)
    if hand.forced and caller >= 0:
        for seat in each(hand.forced):
            ranks[seat] = _BEST
        showdown_worth(hand.stacks, hand.most, paid, ranks, hand.prizes, upset)
        for seat in range(players):
            worth[seat] += _UPSET * (upset[seat] - worth[seat])


@inline
def _walk(hand: _Hand, worth: Floats) -> None:
    """Fill `worth` for the hand in which all fold who need to."""
    losing = scratch().view(float64)
    _ending(hand, hand.walker, -1, _WIN, False, worth)
    _ending(hand, hand.walker, -1, _LOSS, False, losing)
    for seat in range(len(hand.stacks)):
        worth[seat] = (worth[seat] + losing[seat]) / 2


@inline
def _callers(hand: _Hand, shover: int) -> int:
    return only(len(hand.stacks)) - only(shover + 1) & ~hand.forced


@inline
def _solve_earlier(hand: _Hand, shove: _Shove, shover: int, worth: Floats) -> None:
    """Turn the `worth` once `shover` has folded into the worth when its turn comes, first in."""
    size, shoving = _solve_shove(hand, shove, shover, worth[shover]), shove.after_fold[shover]
    for seat in range(len(hand.stacks)):
        worth[seat] += _RANGE_SHARE[size] * (shoving[seat] - worth[seat])
    for held in range(CLASSES):
        uncalled = _change(_WITH_CLASS[held], CLASSES, shove.uncalled, shover, 0.0)
        shove.risks[shover, held] = min(_shove_worth(hand, shove, shover, held) - uncalled, 0.0)


@kernel
def _solve_shove(hand: _Hand, shove: _Shove, shover: int, folding: float) -> int:
    """The size of a range that is its own best reply, by bisection. `shove` is left facing it."""
    for result in range(3):
        _ending(hand, shover, -1, result, True, shove.uncalled[result])
        for caller in each(_callers(hand, shover)):
            _ending(hand, shover, caller, result, True, shove.called[caller, result])
    low, high = 1, CLASSES
    while True:
        size = (low + high) // 2
        _choose_calls(hand, shove, shover, size)
        if low == high:
            return size
        if _best_shoves(hand, shove, shover, folding) > size:
            low = size + 1
        else:
            high = size


@inline
def _choose_calls(hand: _Hand, shove: _Shove, shover: int, size: int) -> None:
    """Each caller's best range against a shove of this `size`, from the last seat back."""
    players, chances = len(hand.stacks), _WITH_RANGE[size]
    for seat in range(players):
        shove.after_fold[players - 1, seat] = _change(chances, CLASSES, shove.uncalled, seat, 0.0)
    for caller in range(players - 1, shover, -1):
        called, folded, calls = shove.called[caller], shove.after_fold[caller], 0
        if not holds(hand.forced, caller):
            exposed, most, risk = _exposure(hand, shover, caller), 0.0, 0.0
            for wider in range(1, CLASSES + 1):
                risk += _CLASS_SHARE[wider - 1] * shove.risks[caller, wider - 1]
                gain = _change(chances, wider, called, caller, folded[caller]) + exposed * risk
                calls, most = (wider, gain) if gain > most else (calls, most)
        shove.calls[caller] = calls
        for seat in range(players):
            change = _change(chances, calls, called, seat, folded[seat]) if calls else 0.0
            shove.after_fold[caller - 1, seat] = folded[seat] + change


@inline
def _exposure(hand: _Hand, shover: int, caller: int) -> float:
    """The part of its `risks` that a caller runs. Few overcall a shove of many big blinds."""
    bet, blind = min(hand.most[shover], hand.most[caller]), hand.posted[hand.walker]
    return float(blind / bet if bet > blind else 1.0)


@inline
def _change(chances: Floats, calls: int, called: Floats, seat: int, otherwise: float) -> float:
    """What a calling range of this size adds to a seat's worth."""
    return float(
        chances[_WIN, calls] * (called[_WIN, seat] - otherwise)
        + chances[_TIE, calls] * (called[_TIE, seat] - otherwise)
        + chances[_LOSS, calls] * (called[_LOSS, seat] - otherwise)
    )


@inline
def _best_shoves(hand: _Hand, shove: _Shove, shover: int, folding: float) -> int:
    best, most, gain = 0, 0.0, 0.0
    for held in range(CLASSES):
        gain += _CLASS_SHARE[held] * (_shove_worth(hand, shove, shover, held) - folding)
        best, most = (held + 1, gain) if gain > most else (best, most)
    return best


@inline
def _shove_worth(hand: _Hand, shove: _Shove, shover: int, held: int) -> float:
    chances = _WITH_CLASS[held]
    worth = _change(chances, CLASSES, shove.uncalled, shover, 0.0)
    for caller in range(len(hand.stacks) - 1, shover, -1):
        if shove.calls[caller]:
            worth += _change(chances, shove.calls[caller], shove.called[caller], shover, worth)
    return worth


@inline
def _call_gain(shove: _Shove, caller: int, held: int, shoves: int) -> float:
    """Here the chances are the caller's own, so that its win is the shover's loss."""
    total = worth = 0.0
    for result in range(3):
        chance = _WITH_CLASS[held, result, shoves]
        total, worth = total + chance, worth + chance * shove.called[caller, _LOSS - result, caller]
    return float(worth / total - shove.after_fold[caller, caller])


@kernel
def _overcall_gain(hand: _Hand, rivals: int, sizes: Integers, seat: int, held: int) -> float:
    """Against two or more, with ranges of these `sizes`. Those still to act are taken to fold.

    A rival's strength is its odds of beating this hand alone, whose own strength is 1.
    """
    strengths = scratch().view(float64)
    strengths[seat] = 1.0
    for rival in each(rivals | hand.forced):
        size = max(sizes[rival], 1) if holds(rivals, rival) else CLASSES
        chances = _WITH_CLASS[held, :, size]
        strengths[rival] = (chances[_LOSS] + chances[_TIE] / 2) / (
            chances[_WIN] + chances[_TIE] / 2
        )
    others = rivals | hand.forced
    calling = _crowded_worth(hand, others | only(seat), strengths, seat)
    return calling - _crowded_worth(hand, others, strengths, seat)


@kernel
def _crowded_worth(hand: _Hand, all_in: int, strengths: Floats, seat: int) -> float:
    """The best two hands are drawn in proportion to `strengths`, and the rest tie."""
    paid, ranks, worth = scratch().view(float64), scratch().view(float64), scratch().view(float64)
    total = mean = 0.0
    for other in range(len(hand.stacks)):
        paid[other] = hand.most[other] if holds(all_in, other) else hand.posted[other]
        total += strengths[other] if holds(all_in, other) else 0.0
    for best in each(all_in):
        for second in each(all_in & ~only(best)):
            for other in range(len(hand.stacks)):
                ranks[other] = _WORST * holds(all_in, other)
            ranks[best], ranks[second] = _BEST, _BETTER
            showdown_worth(hand.stacks, hand.most, paid, ranks, hand.prizes, worth)
            chance = strengths[best] / total * strengths[second] / (total - strengths[best])
            mean += chance * worth[seat]
    return mean
