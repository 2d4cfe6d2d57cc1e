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
TOO_CLOSE = 1e-9  # of the chips at stake, which is far more than rounding changes a worth by

# The call and each raise have a row of numbers. It starts with the total bet, the chips that this
# adds, and the worth of losing them.
TO, COST, GIVING_UP = range(3)
# For one opponent at a time: its price, its `responses`, and the equity against each of those.
OWED, PRESSURE, SHOVES, RERAISES, STAYS, IF_SHOVES, IF_RERAISES, IF_STAYS = range(3, 11)
# For them all: the chances that nobody raises, calls or wins, and the chips that callers add.
QUIET, ALL_FOLD, UNBEATEN, CALLED = range(11, 15)
# The sums over their raises of the worth of facing each, by its chance, and of those chances.
IF_RAISED, RAISERS, COLUMNS = range(15, 18)


class Rival(NamedTuple):
    seat: int
    counts: Floats
    waits: bool  # whether it has yet to act on this street
    barrel: bool  # whether an earlier street after the flop was bet


class Outlook(NamedTuple):
    """What the rest of the hand holds, whatever it does now."""

    pot: int  # the part that it can win
    room: int  # the chips that it can still lose
    streets: int
    edge: float  # the equity that it expects to gain on them
    caution: float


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
        # Room to work in, since making an array takes as long as weighing a bet.
        self._bets, self._range = np.zeros((1 + len(SIZES), COLUMNS)), np.zeros(read.RANGE_SHAPE)
        self._put_in = np.zeros(REMEMBERED, np.int64)  # no table has more seats
        self._income = 0.2  # big blinds a hand of late, in small pots
        self._shoved_on = 0.0  # the share of recent hands in which an opponent shoved

    def act(self, spot: Spot) -> Action:
        crowded = spot.street == PREFLOP and spot.opponents > 3
        if crowded and spot.pot_odds > 0.3 and spot.top_share > 0.5:
            return spot.fold()
        outlook = self.outlook(spot)
        # Quick equities are rounded differently, which much caution would magnify. So they settle
        # only what rounding cannot change.
        if 0 <= outlook.caution * max(outlook.room, spot.to_call) < 7:
            best, lead = self.best_action(spot, outlook, True)
            if lead > TOO_CLOSE * (outlook.room + spot.pot):
                return best
        return self.best_action(spot, outlook, False)[0]

    def outlook(self, spot: Spot) -> Outlook:
        pot, caution = spot.pot, self.caution(spot)
        for paid in spot.paid:
            pot -= max(paid - spot.starting_stack, 0)
        if spot.players > 2 and 1 < len(spot.payouts) >= spot.players_left / 2:
            caution += math.log(bubble_factor(spot)) / spot.effective_stack
        room = spot.effective_stack - spot.starting_stack + spot.stack
        edge = self.skill + (self.position if 2 * spot.position < spot.players else -self.position)
        return Outlook(pot, room, RIVER - spot.street, edge, caution)

    def caution(self, spot: Spot) -> float:
        """Why gamble, while small pots come in, or while an opponent will shove again?"""
        if spot.players_left == 0:
            return 0.0
        patience = self.patience * max(math.exp(self._income), 0.95 * math.sqrt(self._shoved_on))
        return patience / max(100 * spot.big_blind, spot.effective_stack)

    def best_action(self, spot: Spot, outlook: Outlook, quick: bool) -> tuple[Action, float]:
        """The action worth the most, and its lead over the next."""
        bets = self.bets(spot, outlook)
        self.hear_replies(spot, outlook, bets, quick)
        uncalled, effective = utility(float(outlook.pot), outlook.caution), spot.effective_stack
        best, most = spot.call(), self.worth(outlook, bets[0], uncalled)
        lead = abs(most)
        if most < 0:
            best, most = spot.fold(), 0.0
        for bet in bets[1:]:
            risked = min(bet[TO], effective) - spot.high_bet
            worth = self.worth(outlook, bet, uncalled) - self.margin * min(risked, spot.pot)
            worth -= self.overbet_margin * max(risked - spot.pot, 0)
            if worth > most:
                best, most, lead = spot.raise_to(int(bet[TO])), worth, worth - most
            else:
                lead = min(lead, most - worth)
        return best, lead

    def bets(self, spot: Spot, outlook: Outlook) -> Floats:
        """The rows of the call and of each raise, before any reply."""
        bets, rows, to = self._bets, 1, spot.high_bet
        bets[0, TO] = to
        for size in SIZES:
            if spot.can_raise and to != spot.max_raise_to:
                chips = max(spot.high_bet + size * (spot.pot + spot.to_call), spot.min_raise_to)
                to = int(chips) if chips < 0.6 * spot.max_raise_to else spot.max_raise_to
                bets[rows, TO], rows = to, rows + 1
        for bet in bets[:rows]:
            bet[COST] = max(min(bet[TO] - spot.bet, outlook.room), spot.to_call)
            bet[GIVING_UP] = utility(-bet[COST], outlook.caution)
            bet[PRESSURE] = bet[QUIET] = bet[ALL_FOLD] = bet[UNBEATEN] = 1.0
            bet[OWED] = bet[CALLED] = bet[IF_RAISED] = bet[RAISERS] = 0.0
        return bets[:rows]

    def hear_replies(self, spot: Spot, outlook: Outlook, bets: Floats, quick: bool) -> None:
        """Add what each opponent is likely to do, and with which hands."""
        beaten, draws = 0.0, 0
        if spot.street != PREFLOP:
            beaten, draws = 1 - spot.ahead, spot.outs
        read.slice_equities(self._range[read.EQUITY], spot.hand_class, spot.street, beaten, draws)
        moves, acted, barrel = read.moves(spot, self._put_in), 0, False
        for move in moves:
            acted |= (move.street == spot.street) << move.seat
            barrel |= PREFLOP < move.street < spot.street and move.choice <= read.RAISES
        for seat in range(spot.seats):
            if seat == spot.seat or spot.status(seat) < ALL_IN:
                continue
            counts = self._counts[self.row_of(spot.ids[seat])]
            rival = Rival(seat, counts, not acted >> seat & 1, barrel)
            self.set_chances(spot, rival, bets, outlook.pot)
            overall = self.set_equities(spot, rival, bets, moves, quick)
            noise = read.noise(counts, spot.street, self.noise)
            for bet in bets:
                behind = min(spot.stack - bet[COST], spot.stacks[seat] - bet[OWED])
                self.add_reply(outlook, bet, behind, overall, noise)

    def set_chances(self, spot: Spot, rival: Rival, bets: Floats, pot: int) -> None:
        seat, counts, waits, barrel = rival
        where, habit = -1, read.Habit(0.0, 0.0, 0.0, 0.0, 0.0)
        for row, bet in enumerate(bets):
            cost, raises = int(bet[COST]), spot.raises + (row > 0)
            owed = max(min(spot.bet + cost - spot.bets[seat], spot.stacks[seat]), 0)
            if owed != bet[OWED]:
                bet[OWED], bet[PRESSURE] = owed, read.pressure(raises, owed, pot + cost)
            chances = 0.0, 0.0, 1.0
            if spot.status(seat) == ACTIVE and (owed or waits):
                now = read.facing(spot, seat, raises, owed, barrel)
                if now != where:
                    where, habit = now, read.habit(counts, now, self.doubt)
                chances = read.responses(habit, bet[PRESSURE])
            bet[SHOVES], bet[RERAISES], bet[STAYS] = chances

    def set_equities(
        self, spot: Spot, rival: Rival, bets: Floats, moves: list[SeenMove], quick: bool
    ) -> float:
        """Those against the hands that make each reply. Returns that against the whole range."""
        if quick and rival.waits and spot.street == PREFLOP:
            for bet in bets:
                for reply in range(3):
                    share = bet[SHOVES + reply]
                    bet[IF_SHOVES + reply] = read.against_any_hand(spot.hand_class, share)
            return read.against_any_hand(spot.hand_class, 1.0)
        self.read_range(spot, rival, moves)
        against, overall = self._range, read.add_up(self._range)
        for bet in bets:
            for reply in range(3):
                bet[IF_SHOVES + reply] = read.equity_against(against, bet[SHOVES + reply], quick)
        return overall if quick else read.equity_against(against, 1.0, False)

    def read_range(self, spot: Spot, rival: Rival, moves: list[SeenMove]) -> None:
        """Work out what an opponent holds, going by its moves and its own habits."""
        hands, counts, street = self._range[read.WEIGHT], rival.counts, PREFLOP
        for place in range(169):
            hands[place] = read.ANY_HAND[place]
        for move in moves:
            if move.seat == rival.seat:
                read.blur(hands, street, move.street)
                street = move.street
                habit = read.habit(counts, move.situation, self.doubt)
                chances = read.responses(habit, move.pressure)
                start = chances[read.RAISES] if move.choice == read.CALLS else 0.0
                noise = read.noise(counts, street, self.noise)
                read.narrow(hands, start, chances[move.choice], noise)
        read.blur(hands, street, spot.street)

    def add_reply(
        self, outlook: Outlook, bet: Floats, behind: float, overall: float, noise: float
    ) -> None:
        """Count in one opponent, against whom `behind` more chips can be played for."""
        pot, cost, owed, stays = outlook.pot, bet[COST], bet[OWED], bet[STAYS]
        at_random, shoves = noise * overall, bet[SHOVES]
        equity = at_random + (1 - noise) * (overall if stays == 1 else bet[IF_STAYS])
        calls, wins = stays, stays * equity
        raises = (shoves, bet[IF_SHOVES], ALL), (bet[RERAISES] - shoves, bet[IF_RERAISES], 0.8)
        for chance, against, size in raises:
            if chance > 0 and behind > 0:
                equity = at_random + (1 - noise) * against
                more = min(size * (pot + cost + owed), behind)
                on = self.played_out(outlook, equity, pot + owed + more, cost + more, -cost)
                bet[IF_RAISED] += chance * max(on, bet[GIVING_UP])
                bet[RAISERS] += chance
                calls, wins = calls - chance, wins - chance * equity
        passive = max(1 - stays + calls, 1e-9)
        bet[QUIET] *= passive
        bet[ALL_FOLD] *= (1 - stays) / passive
        bet[UNBEATEN] *= (1 - stays + wins) / passive
        bet[CALLED] += owed * calls / passive

    def worth(self, outlook: Outlook, bet: Floats, uncalled: float) -> float:
        """What a call or a raise gains over folding, given the likely replies."""
        quiet, all_fold = bet[QUIET], bet[ALL_FOLD]
        contested = max(1 - all_fold, 1e-9)
        equity = min(max((bet[UNBEATEN] - all_fold) / contested, 0.0), 1.0)
        if_called = self.played_out(
            outlook, equity, outlook.pot + bet[CALLED] / contested, bet[COST], -np.inf
        )
        if_quiet = all_fold * uncalled + contested * if_called
        return float(quiet * if_quiet + (1 - quiet) * bet[IF_RAISED] / max(bet[RAISERS], 1e-9))

    def played_out(
        self, outlook: Outlook, equity: float, gain: float, loss: float, floor: float
    ) -> float:
        """The worth of going on. Later streets add chips, mostly when the hand is a good one.

        It is not worked out where it surely is less than the worth of `floor` chips.
        """
        _, room, streets, edge, caution = outlook
        behind, pot = max(room - loss, 0.0), gain + loss
        equity += edge * min(behind / pot, streets) / RIVER * 4 * equity * (1 - equity)
        later = equity * min(self.growth * streets * pot, behind)
        mean = equity * (gain + later) - (1 - equity) * (loss + later)
        if mean < floor - 1 and caution >= 0 and 0 <= equity <= 1:
            return -np.inf
        won, lost = utility(gain + later, caution), utility(-loss - later, caution)
        return equity * won + (1 - equity) * lost

    def hand_ended(self, result: HandResult) -> None:
        for seat in range(result.seats):
            if seat != result.seat and result.status(seat) != EMPTY:
                self.meet(result.ids[seat], result.hand_number)
        shoved = False
        for move in read.moves(result, self._put_in):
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
