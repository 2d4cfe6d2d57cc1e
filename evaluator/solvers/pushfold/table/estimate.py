"""A quick estimate of one push/fold decision at a table, for bots to call as they play.

It solves a smaller game, in which every other player's range is the best so many hands and a shove
gets at most one caller, who is charged for the risk of an overcall. The last seat's game is solved
first, since it is what folding leads to. Those of the latest hand are kept for its later seats.

Nothing is sampled or timed. The `icm` bot's play is frozen, and so these figures are too.
"""

from typing import Annotated

import numpy as np
from numpy import float32, float64, int64

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASSES
from evaluator.jit import records
from evaluator.jit.intrinsics import count_bits, lowest_bit, scratch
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

    The first is [the rival's range, result, own place in the order of hands], and the second is
    [own range, result, the rival's range]. They are counted in whole numbers, alike everywhere.
    """
    order = np.argsort(TOP_SHARE)
    counts = np.stack([it[np.ix_(order, order)] for it in (WINS, TIES, WINS.T)], axis=1)
    by_class = np.pad(counts.cumsum(axis=2), ((0, 0), (0, 0), (1, 0)))
    by_range = np.pad(by_class.cumsum(axis=0), ((1, 0), (0, 0), (0, 0)))
    first, second = (
        it / np.maximum(it[:, :, -1:].sum(axis=1, keepdims=True), 1) for it in (by_class, by_range)
    )
    return linked("with_class", first.T.copy()), linked("with_range", second)


_WITH_CLASS, _WITH_RANGE = _chances_by_range()
_PLACE_OF = np.argsort(np.argsort(TOP_SHARE))
_RANGE_SHARE = np.append(0.0, np.sort(TOP_SHARE))
_CLASS_SHARE = np.diff(_RANGE_SHARE)


class _Hand:
    """The arrays are as `showdown_worth` takes them. A `_Shove` for each seat lies after it."""

    players: int
    places: int
    stacks: Annotated[records.Floats, MAX_SEATS]
    most: Annotated[records.Floats, MAX_SEATS]
    posted: Annotated[records.Floats, MAX_SEATS]
    prizes: Annotated[records.Floats, MAX_SEATS]
    forced: int  # the mask of the seats that posting has put all in
    walker: int  # the last of those that have posted most, who need not act if all fold
    walk: Annotated[records.Floats, MAX_SEATS]  # the worth if they do
    solved: int  # the mask of the seats whose `_Shove` is filled


class _Shove:
    """The game that follows one seat's shove. A worth has a figure for each seat."""

    # Worths by the shover's result: against the seats that are forced in, and against each caller.
    uncalled: Annotated[records.Floats, 3, MAX_SEATS]
    called: Annotated[records.Floats, MAX_SEATS, 3, MAX_SEATS]
    sizes: Annotated[records.Ints, MAX_SEATS]  # of the shover's range, and of each caller's
    after_fold: Annotated[records.Floats, MAX_SEATS, MAX_SEATS]  # once all up to a seat have folded
    # By place in the order of hands: its worth to the shover, and what callers cost all up to it.
    shoving: Annotated[records.Floats, CLASSES]
    risks: Annotated[records.Floats, CLASSES]


_HAND_BYTES, _SHOVE_BYTES = (records.layout(it).itemsize for it in (_Hand, _Shove))
_hand_at, _shove_at = records.reader(_Hand), records.reader(_Shove)
_latest_hand = records.lasting(_HAND_BYTES + MAX_SEATS * _SHOVE_BYTES)


@inline
def _shove_of(hand: _Hand, seat: int) -> _Shove:
    return _shove_at(records.address_of(hand) + _HAND_BYTES + seat * _SHOVE_BYTES)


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
    `seat` that has, and the rest of those have folded. Compiled bots can call it, but no code
    that has released the GIL.
    """
    players = len(stacks)
    if not (2 <= players <= MAX_SEATS and len(posted) == players and len(prizes) <= players):
        raise ValueError("move_in_gain needs 2 to 10 stacks, as many posted, and no more prizes")
    if not (0 <= seat < players and 0 <= moved_in < only(seat) and 0 <= hand_class < CLASSES):
        raise ValueError("move_in_gain needs a seat, a mask of earlier seats, and a hand class")
    table = scratch().view(float64)[: 4 * players].reshape(4, players)
    chips, most, blinds, paid = table
    for place in range(players):
        chips[place], blinds[place] = stacks[place], posted[place]
        most[place] = stacks[place] - (big_blind_ante if place == players - 1 else 0)
        paid[place] = prizes[place] if place < len(prizes) else 0.0
        if not (0 <= blinds[place] <= most[place] <= chips[place] and chips[place] > 0):
            raise ValueError("move_in_gain needs stacks above 0, which cover what they have posted")
    return _gain(table, players if len(prizes) else 0, seat, moved_in, hand_class)


@kernel
def _gain(table: Floats, places: int, seat: int, moved_in: int, hand_class: int) -> float:
    hand, folding = _hand_at(_latest_hand()), scratch().view(float64)
    _take_up(hand, table, places)
    rivals, held = moved_in & ~hand.forced, _PLACE_OF[hand_class]
    first = lowest_bit(rivals | only(seat))
    for other in range(hand.players):
        folding[other] = hand.walk[other]
    for shover in range(hand.players - 1, first - 1, -1):
        shove, opens = _shove_of(hand, shover), shover > first and _opens(hand, shover)
        if (opens or shover == first) and not holds(hand.solved, shover):
            _solve_shove(hand, shove, shover, folding[shover])
        if opens:  # then the seat before it folds into a chance of its shove
            share = _RANGE_SHARE[shove.sizes[shover]]
            for other in range(hand.players):
                folding[other] += share * (shove.after_fold[shover, other] - folding[other])

    if first == seat:
        return float(shove.shoving[held] - folding[seat])
    risk = _exposure(hand, first, seat) * _risk(hand, seat, held)
    if count_bits(rivals) > 1:
        return _overcall_gain(hand, rivals, shove.sizes, seat, held) + risk
    if holds(hand.forced, seat):
        return 0.0
    return _call_gain(shove, seat, held, shove.sizes[first]) + risk


@inline
def _take_up(hand: _Hand, table: Floats, places: int) -> None:
    """Make this the latest hand. What is solved stays so, if it is the same one."""
    same = hand.players == table.shape[1] and hand.places == places
    hand.players, hand.places, hand.forced, hand.walker = table.shape[1], places, 0, 0
    for seat in range(hand.players):
        now = table[0, seat], table[1, seat], table[2, seat], table[3, seat]
        same &= now == (hand.stacks[seat], hand.most[seat], hand.posted[seat], hand.prizes[seat])
        hand.stacks[seat], hand.most[seat], hand.posted[seat], hand.prizes[seat] = now
        hand.forced |= (hand.most[seat] == hand.posted[seat]) << seat
        hand.walker = seat if hand.posted[seat] >= hand.posted[hand.walker] else hand.walker
    if not same:
        hand.solved, losing = 0, scratch().view(float64)
        _ending(hand, hand.walker, -1, _WIN, False, hand.walk[:])
        _ending(hand, hand.walker, -1, _LOSS, False, losing)
        for seat in range(hand.players):
            hand.walk[seat] = (hand.walk[seat] + losing[seat]) / 2


@inline
def _opens(hand: _Hand, seat: int) -> bool:
    """Whether it has a choice to make once all before it have folded."""
    return seat != hand.walker and not holds(hand.forced, seat)


@inline
def _showdown(hand: _Hand, paid: Floats, ranks: Floats, worth: Floats) -> None:
    stacks, prizes = hand.stacks[: hand.players], hand.prizes[: hand.places]
    showdown_worth(stacks, hand.most[:], paid, ranks, prizes, worth)


@kernel
def _ending(
    hand: _Hand, shover: int, caller: int, result: int, moves_in: bool, worth: Floats
) -> None:
    """Fill `worth`. With a `caller` of -1, the `result` is against the seats that are forced in."""
    players, rivals = hand.players, hand.forced if caller < 0 else only(caller)
    paid, ranks, upset = scratch().view(float64), scratch().view(float64), scratch().view(float64)
    for seat in range(players):
        paid[seat], ranks[seat] = hand.posted[seat], _WORST * holds(hand.forced, seat)
    for seat in each(rivals):
        paid[seat], ranks[seat] = hand.most[seat], _WORSE if result == _WIN else _BETTER
    ranks[shover] = _WORSE if result == _LOSS else _BETTER
    if moves_in:
        paid[shover] = hand.most[shover]
    _showdown(hand, paid, ranks, worth)
    if hand.forced and caller >= 0:
        for seat in each(hand.forced):
            ranks[seat] = _BEST
        _showdown(hand, paid, ranks, upset)
        for seat in range(players):
            worth[seat] += _UPSET * (upset[seat] - worth[seat])


@inline
def _risk(hand: _Hand, seat: int, held: int) -> float:
    """What callers cost the seat's own first-in shove with this hand, in single precision."""
    shove = _shove_of(hand, seat)
    uncalled = _change(_WITH_CLASS[CLASSES], held, shove.uncalled, seat, 0.0)
    return float(float32(min(shove.shoving[held] - uncalled, 0.0))) if _opens(hand, seat) else 0.0


@kernel
def _solve_shove(hand: _Hand, shove: _Shove, shover: int, folding: float) -> None:
    """Fill `shove` for a range that is its own best reply, whose size is found by bisection."""
    for result in range(3):
        _ending(hand, shover, -1, result, True, shove.uncalled[result])
        for caller in each(only(hand.players) - only(shover + 1) & ~hand.forced):
            _ending(hand, shover, caller, result, True, shove.called[caller, result])
    low, high, risk = 1, CLASSES, 0.0
    while True:
        shove.sizes[shover] = size = (low + high) // 2
        _choose_calls(hand, shove, shover, size)
        _value_shoves(hand, shove, shover)
        if low == high:
            break
        low, high = (size + 1, high) if _best_shoves(shove, folding) > size else (low, size)
    for held in range(CLASSES):
        risk += _CLASS_SHARE[held] * _risk(hand, shover, held)
        shove.risks[held] = risk
    hand.solved |= only(shover)


@inline
def _choose_calls(hand: _Hand, shove: _Shove, shover: int, size: int) -> None:
    """Each caller's best range against a shove of this `size`, from the last seat back."""
    players, chances, gains = hand.players, _WITH_RANGE[size], scratch().view(float64)
    for seat in range(players):
        shove.after_fold[players - 1, seat] = _change(chances, CLASSES, shove.uncalled, seat, 0.0)
    for caller in range(players - 1, shover, -1):
        called, folded, calls = shove.called[caller], shove.after_fold[caller], 0
        if not holds(hand.forced, caller):
            exposed = _exposure(hand, shover, caller) * _opens(hand, caller)
            risks, otherwise = _shove_of(hand, caller).risks, folded[caller]
            for last in range(CLASSES):
                change = _change(chances, last + 1, called, caller, otherwise)
                gains[last] = change + exposed * risks[last]
            calls = _best_size(gains)
        shove.sizes[caller] = calls
        for seat in range(players):
            change = _change(chances, calls, called, seat, folded[seat]) if calls else 0.0
            shove.after_fold[caller - 1, seat] = folded[seat] + change


@inline
def _exposure(hand: _Hand, shover: int, caller: int) -> float:
    """The part of its `risks` that a caller runs. Few overcall a shove of many big blinds."""
    bet, blind = min(hand.most[shover], hand.most[caller]), hand.posted[hand.walker]
    return float(blind / bet if bet > blind else 1.0)


@inline
def _change(chances: Floats, column: int, called: Floats, seat: int, otherwise: float) -> float:
    """What a call adds to a seat's worth, with the chances of each result in this column."""
    return float(
        chances[_WIN, column] * (called[_WIN, seat] - otherwise)
        + chances[_TIE, column] * (called[_TIE, seat] - otherwise)
        + chances[_LOSS, column] * (called[_LOSS, seat] - otherwise)
    )


@inline
def _best_shoves(shove: _Shove, folding: float) -> int:
    gains, gain = scratch().view(float64), 0.0
    for held in range(CLASSES):
        gain += _CLASS_SHARE[held] * (shove.shoving[held] - folding)
        gains[held] = gain
    return _best_size(gains)


@inline
def _best_size(gains: Floats) -> int:
    """The narrowest range that gains most, given each one's gain by its last place; or 0.

    Floats above 0 are in the order of their bits, and only a search of integers is vectorised.
    """
    most, best = 0, CLASSES
    for last in range(CLASSES):
        most = max(most, int(float64(gains[last]).view(int64)))
    for last in range(CLASSES):
        best = min(best, last + 1 if float64(gains[last]).view(int64) == most else CLASSES)
    return best if most else 0


@inline
def _value_shoves(hand: _Hand, shove: _Shove, shover: int) -> None:
    """Fill `shoving`, against the callers' ranges."""
    worth = shove.shoving
    for held in range(CLASSES):
        worth[held] = _change(_WITH_CLASS[CLASSES], held, shove.uncalled, shover, 0.0)
    for caller in range(hand.players - 1, shover, -1):
        if shove.sizes[caller]:
            chances, called = _WITH_CLASS[shove.sizes[caller]], shove.called[caller]
            for held in range(CLASSES):
                worth[held] += _change(chances, held, called, shover, worth[held])


@inline
def _call_gain(shove: _Shove, caller: int, held: int, shoves: int) -> float:
    """Here the chances are the caller's own, so that its win is the shover's loss."""
    total = worth = 0.0
    for result in range(3):
        chance = _WITH_CLASS[shoves, result, held]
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
        chances = _WITH_CLASS[size, :, held]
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
    for other in range(hand.players):
        paid[other] = hand.most[other] if holds(all_in, other) else hand.posted[other]
        total += strengths[other] if holds(all_in, other) else 0.0
    for best in each(all_in):
        for second in each(all_in & ~only(best)):
            for other in range(hand.players):
                ranks[other] = _WORST * holds(all_in, other)
            ranks[best], ranks[second] = _BEST, _BETTER
            _showdown(hand, paid, ranks, worth)
            chance = strengths[best] / total * strengths[second] / (total - strengths[best])
            mean += chance * worth[seat]
    return mean
