import math
from typing import NamedTuple

import numpy as np

from harness import ACTIVE, ALL_IN, EMPTY, PREFLOP, RIVER, Action, Bot, HandResult, Spot, compiled

from . import _opponents as read
from ._opponents import Floats, SeenMove
from ._prizes import bubble_factor, utility

REMEMBERED = 16  # rows of counts. Row 0 stays empty, for strangers.
ALL = 1e9
SIZES = (0.5, 1.0, 2.0, ALL)  # of the pot


class Outlook(NamedTuple):
    """What the rest of the hand holds, whatever it does now."""

    room: int  # the chips that it can still lose
    streets: int
    edge: float  # the equity that it expects to gain on them
    caution: float


class Reading(NamedTuple):
    """What it makes of a spot."""

    ranges: Floats  # by seat, for the opponents still in
    equities: Floats  # its own, against each slice of a range
    overall: Floats  # and against each seat's whole range
    acted: int  # the seats that have acted on this street, as bits
    barrel: bool  # whether an earlier street after the flop was bet
    outlook: Outlook


@compiled
class Shark(Bot):
    """Learns each opponent's habits, reads their ranges, and takes the action worth the most."""

    doubt: float = 4.0  # its guess at a habit counts as this many decisions seen
    memory: float = 0.998  # what is left of an observation after each hand
    noise: float = 0.28  # how often a stranger's action says nothing of the cards
    patience: float = 1.4  # how far it prefers a safe edge to a gamble, outside cash games
    growth: float = 0.48  # the pots that each later street is expected to add to a bet
    skill: float = 0.08  # the equity that it expects to gain by playing the later streets
    position: float = 0.035  # and by acting late on them
    margin: float = 0.02  # the part of its cost by which a raise must beat calling
    overbet_margin: float = 0.05  # the same, for what is beyond the pot

    def prepare(self) -> None:
        if not (self.doubt > 0 and 0 <= self.memory <= 1 and 0 <= self.noise <= 1):
            raise ValueError("doubt must be above 0, and memory and noise from 0 to 1")
        self._ids = np.full(REMEMBERED, -1)
        self._last_seen = np.full(REMEMBERED, -1)
        self._counts = np.zeros((REMEMBERED, *read.COUNTS_SHAPE))
        self._income = 0.2  # big blinds a hand of late, in small pots
        self._shoved_on = 0.0  # the share of recent hands in which an opponent shoved

    def act(self, spot: Spot) -> Action:
        crowded = spot.street == PREFLOP and spot.opponents > 3
        if crowded and spot.pot_odds > 0.3 and spot.top_share > 0.5:
            return spot.fold()
        reading = self.reading(spot)
        best, most = spot.call(), self.worth(spot, reading, spot.high_bet)
        if most < 0:
            best, most = spot.fold(), 0.0
        to = spot.high_bet
        for size in SIZES:
            if not spot.can_raise or to == spot.max_raise_to:
                break
            chips = max(spot.high_bet + size * (spot.pot + spot.to_call), spot.min_raise_to)
            to = int(chips) if chips < 0.6 * spot.max_raise_to else spot.max_raise_to
            risked = min(to, spot.effective_stack) - spot.high_bet
            worth = self.worth(spot, reading, to) - self.margin * min(risked, spot.pot)
            worth -= self.overbet_margin * max(risked - spot.pot, 0)
            if worth > most:
                best, most = spot.raise_to(to), worth
        return best

    def reading(self, spot: Spot) -> Reading:
        """All that it needs to weigh an action, and that is the same for each."""
        beaten, draws = 0.0, 0
        if spot.street != PREFLOP:
            beaten, draws = 1 - spot.ahead, spot.outs
        equities = read.slice_equities(spot.hand_class, spot.street, beaten, draws)
        moves, acted, barrel = read.moves(spot), 0, False
        for move in moves:
            acted |= (move.street == spot.street) << move.seat
            barrel |= PREFLOP < move.street < spot.street and move.choice <= read.RAISES
        ranges, overall = np.empty((spot.seats, 169)), np.empty(spot.seats)
        for seat in range(spot.seats):
            if seat != spot.seat and spot.status(seat) >= ALL_IN:
                self.read_range(spot, moves, seat, ranges[seat])
                if spot.street == PREFLOP and not acted >> seat & 1:
                    overall[seat] = read.AGAINST_ANY_HAND[spot.hand_class]
                else:
                    overall[seat] = read.equity_against(ranges[seat], equities, 1.0)
        caution = self.caution(spot)
        if spot.players > 2 and 1 < len(spot.payouts) >= spot.players_left / 2:
            caution += math.log(bubble_factor(spot)) / spot.effective_stack
        room = spot.effective_stack - spot.starting_stack + spot.stack
        edge = self.skill + (self.position if 2 * spot.position < spot.players else -self.position)
        outlook = Outlook(room, RIVER - spot.street, edge, caution)
        return Reading(ranges, equities, overall, acted, barrel, outlook)

    def read_range(self, spot: Spot, moves: list[SeenMove], seat: int, hands: Floats) -> None:
        """Set `hands` to what an opponent holds, going by its moves and its own habits."""
        counts, street = self._counts[self.row_of(spot.ids[seat])], PREFLOP
        for place in range(169):
            hands[place] = read.ANY_HAND[place]
        for move in moves:
            if move.seat == seat:
                read.blur(hands, street, move.street)
                street = move.street
                chances = read.responses(counts, move.situation, move.pressure, self.doubt)
                start = chances[read.RAISES] if move.choice == read.CALLS else 0.0
                noise = read.noise(counts, street, self.noise)
                read.narrow(hands, start, chances[move.choice], noise)
        read.blur(hands, street, spot.street)

    def caution(self, spot: Spot) -> float:
        """Why gamble, while small pots come in, or while an opponent will shove again?"""
        if spot.players_left == 0:
            return 0.0
        patience = self.patience * max(math.exp(self._income), 0.95 * math.sqrt(self._shoved_on))
        return patience / max(100 * spot.big_blind, spot.effective_stack)

    def worth(self, spot: Spot, reading: Reading, to: int) -> float:
        """What calling or raising to this total gains over folding, given the likely replies."""
        ranges, equities, overall, acted, barrel, outlook = reading
        cost, caution = max(min(to - spot.bet, outlook.room), spot.to_call), outlook.caution
        pot = spot.pot
        for paid in spot.paid:
            pot -= max(paid - spot.starting_stack, 0)
        raises = spot.raises + (to > spot.high_bet)
        quiet = all_fold = unbeaten = 1.0  # the chances that nobody raises, calls, or wins
        called = if_raised = raisers = 0.0
        last_owed, pressure, giving_up = 0, 1.0, utility(-float(cost), caution)
        for seat in range(spot.seats):
            if seat == spot.seat or spot.status(seat) < ALL_IN:
                continue
            counts, hands = self._counts[self.row_of(spot.ids[seat])], ranges[seat]
            owed = max(min(spot.bet + cost - spot.bets[seat], spot.stacks[seat]), 0)
            shoves, reraises, stays = 0.0, 0.0, 1.0
            if spot.status(seat) == ACTIVE and (owed or not acted >> seat & 1):
                where = read.facing(spot, seat, raises, owed, barrel)
                if owed != last_owed:
                    last_owed, pressure = owed, read.pressure(raises, owed, pot + cost)
                shoves, reraises, stays = read.responses(counts, where, pressure, self.doubt)
            noise = read.noise(counts, spot.street, self.noise)
            at_random = noise * overall[seat]
            if_shoves, if_reraises, if_stays = read.equities_against(
                hands, equities, shoves, reraises, reraises if stays == 1 else stays
            )
            equity = at_random + (1 - noise) * (overall[seat] if stays == 1 else if_stays)
            calls, wins = stays, stays * equity
            behind = min(spot.stack - cost, spot.stacks[seat] - owed)
            replies = (shoves, if_shoves, ALL), (reraises - shoves, if_reraises, 0.8)
            for chance, against, size in replies:
                if chance > 0 and behind > 0:
                    equity = at_random + (1 - noise) * against
                    more = min(size * (pot + cost + owed), behind)
                    on = self.played_out(outlook, equity, pot + owed + more, cost + more)
                    if_raised += chance * max(on, giving_up)
                    raisers, calls, wins = raisers + chance, calls - chance, wins - chance * equity
            passive = max(1 - stays + calls, 1e-9)
            quiet *= passive
            all_fold *= (1 - stays) / passive
            unbeaten *= (1 - stays + wins) / passive
            called += owed * calls / passive
        contested = max(1 - all_fold, 1e-9)
        equity = min(max((unbeaten - all_fold) / contested, 0.0), 1.0)
        if_called = self.played_out(outlook, equity, pot + called / contested, float(cost))
        if_quiet = all_fold * utility(float(pot), caution) + contested * if_called
        return quiet * if_quiet + (1 - quiet) * if_raised / max(raisers, 1e-9)

    def played_out(self, outlook: Outlook, equity: float, gain: float, loss: float) -> float:
        """The worth of going on. Later streets add chips, mostly when the hand is a good one."""
        room, streets, edge, caution = outlook
        behind, pot = max(room - loss, 0.0), gain + loss
        equity += edge * min(behind / pot, streets) / RIVER * 4 * equity * (1 - equity)
        later = equity * min(self.growth * streets * pot, behind)
        won, lost = utility(gain + later, caution), utility(-loss - later, caution)
        return equity * won + (1 - equity) * lost

    def hand_ended(self, result: HandResult) -> None:
        for seat in range(result.seats):
            if seat != result.seat and result.status(seat) != EMPTY:
                self.meet(result.ids[seat], result.hand_number)
        shoved = False
        for move in read.moves(result):
            if move.seat == result.seat:
                continue
            counts = self._counts[self.row_of(result.ids[move.seat])]
            read.count(counts, move)
            shoved |= move.choice == read.SHOVES
            if move.choice <= read.RAISES and move.street != PREFLOP and result.showed(move.seat):
                counts[read.SHOWN, int(result.shown_ahead(move.seat, move.street) < 0.5)] += 1
        self._income += 0.05 * (min(max(result.won / result.big_blind, -3.0), 3.0) - self._income)
        self._shoved_on += 0.1 * (shoved - self._shoved_on)

    def row_of(self, player: int) -> int:
        for row in range(1, REMEMBERED):
            if self._ids[row] == player:
                return row
        return 0

    def meet(self, player: int, hand_number: int) -> None:
        """Let what is known of a player fade. A new one replaces the one unseen for longest."""
        row, kept = self.row_of(player), self.memory
        if row == 0:
            row, kept = 1, 0.0
            for other in range(2, REMEMBERED):
                if self._last_seen[other] < self._last_seen[row]:
                    row = other
        self._ids[row], self._last_seen[row] = player, hand_number
        for line in range(read.COUNTS_SHAPE[0]):
            for column in range(read.COUNTS_SHAPE[1]):
                self._counts[row, line, column] *= kept
