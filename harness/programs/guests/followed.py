"""A hand as a guest has been told of it so far, which may lag behind the table."""

import functools
import operator

from evaluator.rules.actions import FOLD, RAISE, Turn, unpack_turn
from evaluator.rules.hand import NO_SEAT, PREFLOP
from harness.bot.seating import posted_in
from harness.bot.view import View

_turn_of = functools.lru_cache(4096)(unpack_turn)
_deal_of = operator.attrgetter("hand_number", "seat", "hole", "starting_stacks")


class FollowedHand:
    """It starts with the forced bets posted. The dicts are by seat, clockwise from seat 0."""

    def __init__(self, view: View) -> None:
        self.view = view  # the first that was seen, for what lasts the whole hand
        self.ids = {seat: id for seat, id in enumerate(view.ids) if view._dealt >> seat & 1}
        starting, posted = view.starting_stacks, posted_in(view)
        self.antes = {seat: ante for seat, (ante, _) in posted.items()}
        self.bets = {seat: blind for seat, (_, blind) in posted.items()}
        self.stacks = {seat: starting[seat] - sum(posted[seat]) for seat in self.ids}
        self.paid = dict(self.bets) if view.big_blind_ante else {n: sum(posted[n]) for n in posted}
        self.dead_money = sum(self.antes.values()) if view.big_blind_ante else 0
        self.folded: set[int] = set()
        self.street, self.turns = PREFLOP, 0
        self.high_bet = view.big_blind if view.has_blinds else 0
        self._deal, self._seen = _deal_of(view), tuple[int, ...]()

    def is_continued_by(self, view: View) -> bool:
        """It is not, where a bot is asked about spots without being told of their hands."""
        alike = bool(view._dropped) or view._turns[: len(self._seen)] == self._seen
        return alike and _deal_of(view) == self._deal

    def unseen(self, view: View) -> list[Turn]:
        self._seen = tuple(view._turns)
        return list(map(_turn_of, self._seen[max(self.turns - view._dropped, 0) :]))

    def next_street(self) -> None:
        self.street, self.high_bet = self.street + 1, 0
        self.bets = dict.fromkeys(self.ids, 0)

    def added_by(self, turn: Turn) -> int:
        """The chips that the next turn puts in."""
        return turn.amount - self.bets[turn.seat] if turn.kind == RAISE else turn.amount

    def apply(self, turn: Turn) -> None:
        if chips := turn.amount and min(self.added_by(turn), self.stacks[turn.seat]):
            self.stacks[turn.seat] -= chips
            self.bets[turn.seat] += chips
            self.paid[turn.seat] += chips
        self.turns += 1
        if turn.kind == FOLD:
            self.folded.add(turn.seat)
        elif turn.kind == RAISE:
            self.high_bet = turn.amount

    def can_act(self, seat: int) -> bool:
        return bool(self.stacks[seat]) and seat not in self.folded

    def left_of(self, seat: int) -> list[int]:
        """Those dealt in, clockwise from the one after this seat, which may be empty."""
        return sorted(self.ids, key=lambda it: it <= seat)

    @property
    def small_blind_seat(self) -> int:
        """The seat before the big blind's stands for a dead small blind."""
        seat = self.view.small_blind_seat
        return self.left_of(self.view.big_blind_seat)[-2] if seat == NO_SEAT else seat
