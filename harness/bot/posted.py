"""What each seat has posted, which no hand keeps. The rules work it out again."""

import functools

from evaluator.jit.masks import only
from evaluator.jit.records import new_record
from evaluator.rules.hand import Hand
from evaluator.rules.posting import post_forced_bets
from harness.bot.view import View

Posted = dict[int, tuple[int, int]]  # by seat, its ante and its blind; shared, so never change one


def posted_in(view: View) -> Posted:
    stakes = view.small_blind, view.big_blind * view.has_blinds, view.ante, view.big_blind_ante
    stacks = {seat: it for seat, it in enumerate(view.starting_stacks) if view._dealt >> seat & 1}
    return posted(stakes, stacks, view.small_blind_seat, view.big_blind_seat)


def posted(stakes: tuple[int, ...], stacks: dict[int, int], small: int, big: int) -> Posted:
    """`stakes` are the fields of `Stakes`, and `small` and `big` the blinds' seats."""
    most = stakes[1] + stakes[2]  # no more of a stack can matter, so most hands share an answer
    short = tuple([min(chips, most) for chips in stacks.values()])
    return _posted(stakes, tuple(stacks), short, small, big)


@functools.lru_cache(maxsize=1 << 12)
def _posted(
    stakes: tuple[int, ...], seats: tuple[int, ...], stacks: tuple[int, ...], small: int, big: int
) -> Posted:
    hand = new_record(Hand)
    hand.small_blind, hand.big_blind, hand.ante, hand.big_blind_ante = stakes
    hand.small_blind_seat, hand.big_blind_seat = small, big
    hand.dealt, hand.stack[list(seats)] = sum(map(only, seats)), stacks
    post_forced_bets(hand)
    taken, bets = zip(seats, stacks - hand.stack[list(seats)], strict=True), hand.bet.tolist()
    return {seat: (int(chips) - bets[seat], bets[seat]) for seat, chips in taken}
