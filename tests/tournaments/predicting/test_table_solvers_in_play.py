"""The strategies of `solve table` and of the three-handed game earn their values in the engine."""

import functools

import numpy as np
import pytest

from evaluator.cards import hand_class
from evaluator.jit.kernels import kernel
from evaluator.rules.actions import FOLD, RAISE, encode
from evaluator.rules.betting import apply_action, give_turn
from evaluator.rules.hand import PREFLOP
from evaluator.rules.stakes import Stakes
from evaluator.rules.streets import advance, start_hand
from evaluator.solvers import solve_freezeout, solve_icm, solve_table, solve_three_handed
from evaluator.solvers.pushfold.three_handed.states import AFTER_A_BUST
from harness import Bot
from harness.bot.spot import record_of, state_with
from harness.engine.asking import nearest_legal
from tests.spying import Notes
from tests.tournaments.contests.formats.playing import outcomes_of
from tournaments.contests.options.payouts import Finishes

HANDS = 300_000


@kernel
def play_hands(hand, stacks, chances, draws, after):
    for number in range(len(after)):
        for seat in range(len(stacks)):
            hand.stack[seat] = stacks[seat]
        hand.hand_number, moved_in, turn = number, 0, 0
        start_hand(hand, np.uint64(1))
        while advance(hand):
            seat, reply = give_turn(hand), FOLD
            if hand.street == PREFLOP:
                held = hand_class(hand.first_card, hand.second_card)
                if draws[number, turn] < chances[seat, moved_in, held]:
                    reply, moved_in = encode(RAISE, hand.max_raise_to), moved_in | 1 << seat
                turn += 1
            kind, amount = nearest_legal(hand, reply)
            apply_action(hand, seat, kind, amount)
        for seat in range(len(stacks)):
            after[number, seat] = hand.stack[seat]


def worth(before, after, prizes):
    """Written apart from the solver's: the tournament's own placing, then `solve_icm`."""
    if prizes is None:
        return after
    left = after > 0
    standing = np.where(left, np.inf, before)
    places = 1 + (standing > standing[:, None]).sum(axis=1)
    won = Finishes(places[None]).score(prizes)[0]
    won[left] = solve_icm(after[left], prizes[: left.sum()]).equities
    return won


def played(solved, stakes, own=None):
    """Each seat's mean worth and its standard error. `own` is a seat and its shoving range."""
    players, stacks = len(solved.stacks), np.array(solved.stacks)
    chances = np.full((players, 1 << players, 169), np.nan)
    for seat in range(players):
        for rivals in solved.spots(seat):
            chances[seat, sum(1 << it for it in rivals)] = solved.calls(seat, rivals)
    if own:
        chances[own[0], 0] = own[1]
    button = max(players - 3, 0) if stakes.big_blind else players - 1
    hand = record_of(state_with(stacks, stakes, button=button, seed=0))
    after = np.zeros((HANDS, players), np.int64)
    play_hands(hand, stacks, chances, np.random.default_rng(1).random((HANDS, 2 * players)), after)
    codes = after @ np.random.default_rng(2).integers(1 << 50, size=players)
    _, rows, counts = np.unique(codes, return_index=True, return_counts=True)
    won = np.array([worth(stacks, after[row], solved.prizes) for row in rows])
    mean = counts @ won / HANDS
    return mean, np.sqrt(counts @ (won - mean) ** 2) / HANDS


@pytest.mark.parametrize(
    ("stacks", "stakes", "prizes"),
    [
        ([31, 18], Stakes(2, 5, 5, big_blind_ante=True), None),
        ([7, 3, 4], Stakes(1, 2), None),
        ([41, 17, 17, 56], Stakes(2, 5, 1), [50, 30, 20]),
        ([23, 3, 40, 31, 7], Stakes(2, 5, 5, big_blind_ante=True), [1, 1, 1]),
        ([9, 14, 3, 21], Stakes(ante=2), [65, 35]),
        ([15, 9, 22], Stakes(3, 3, 1), None),
        ([19, 33, 8, 27, 5, 41, 12, 2, 25], Stakes(1, 3, 1), [50, 30, 20]),
    ],
    ids=str,
)
def test_a_table_earns_its_values(stacks, stakes, prizes):
    forced = stakes.small_blind, stakes.big_blind, stakes.ante
    solved = solve_table(
        stacks, *forced, big_blind_ante=stakes.big_blind_ante, prizes=prizes, deals=200_000
    )
    mean, error = played(solved, stakes)
    assert (abs(mean - solved.values) < 4 * np.hypot(error, solved.errors)).all()


def test_a_priced_range_earns_its_price():
    solved = solve_table([41, 17, 17, 56], 2, 5, 1, prizes=[50, 30, 20], deals=200_000)
    price, (mean, error) = solved.price(0, "random"), played(solved, Stakes(2, 5, 1), (0, 1))
    allowed = 4 * np.hypot(error[0], solved.errors[0] + price.error)
    assert abs(mean[0] - price.value) < allowed < price.cost


class ThreeHanded(Bot):
    """Plays the solution at a real table, and notes who had which seat in the first hand."""

    GAME = None  # the solution, the heads-up one, and the list to take the notes

    def act(self, spot):
        solved, heads_up, first_hands = self.GAME
        if spot.street != PREFLOP:
            return spot.fold()
        if spot.players == 2:
            look_up = heads_up.calls if spot.raises else heads_up.shoves
            chances = look_up(spot.starting_stack, spot.on_button)
        else:
            order = [(spot.button + step) % 3 for step in range(3)]
            turns = spot.actions
            if spot.hand_number == 0 and not turns:
                first_hands.append([spot.ids[it] for it in order])
            stacks = tuple(spot.starting_stacks[it] for it in order)
            rivals = tuple(order.index(it.seat) for it in turns if it.kind != FOLD)
            chances = calls(solved, stacks, order.index(spot.seat), rivals)
        return spot.all_in() if spot.random() < chances[spot.hand_class] else spot.fold()


@functools.cache
def calls(solved, stacks, seat, rivals):
    return solved.ranges(stacks).calls(seat, rivals)


def three_handed_prizes(stack, ante, prizes, games):
    """(the solution, what each first seat won in real tournaments as [game, seat])."""
    solved, first_hands = solve_three_handed(stack, 1, 2, ante, prizes=prizes), Notes()
    heads_up = solve_freezeout(1, 1, 2, ante, total_chips=3 * stack)
    ThreeHanded.GAME = solved, heads_up, first_hands
    options = {"seats": 3, "stack": stack, "blinds": "1/2", "ante": ante, "games": games}
    won = Finishes(outcomes_of("mtt", *[ThreeHanded] * 3, **options)["place"]).score(prizes)
    return solved, np.take_along_axis(won, np.array(first_hands), axis=1)


def test_the_three_handed_game_earns_its_values_and_not_icms():
    solved, won = three_handed_prizes(5, 1, [65, 35], 12_000)
    start, allowed = solved.state([5, 5, 5]), 4 * won.std(axis=0) / np.sqrt(len(won))
    assert (abs(won.mean(axis=0) - solved.values[start]) < allowed).all()
    assert (abs(won.mean(axis=0) - solved.icm[start]) > allowed).any()


class ButtonWatcher(Bot):
    """Notes, for each hand that leaves two of three, the stacks and the two buttons."""

    SEEN = None
    last: tuple = ()

    def act(self, spot):
        return spot.all_in() if spot.random() < 0.4 else spot.fold()

    def hand_ended(self, result):
        if self.last and result.players == 2:
            self.SEEN.append((*self.last, result.button))
        self.last = (np.array(result.stacks), result.button) if result.players == 3 else ()


@pytest.mark.parametrize("blinds", ["1/2", "0/0"])
def test_the_button_moves_as_in_a_tournament(blinds, monkeypatch):
    monkeypatch.setattr(ButtonWatcher, "SEEN", seen := Notes())
    outcomes_of("mtt", *[ButtonWatcher] * 3, seats=3, stack=9, blinds=blinds, ante=1, games=100)
    assert {(int(stacks.argmin()) - before) % 3 for stacks, before, _ in seen} == {0, 1, 2}
    for stacks, before, after in seen:
        assert AFTER_A_BUST[(stacks.argmin() - before) % 3, 0] == (after - before) % 3
