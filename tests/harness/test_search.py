"""Imagined hands, ranges and observations, in plain and in compiled bots."""

import collections
import itertools
import math
import random

import numpy as np
import pytest

import evaluator
from bots import Bob, Lag, Shark, Tag
from evaluator import COMBOS, InputError, Range, combo_index, parse_cards
from harness import OBSERVATION_FIELDS, Bot, HandState, compiled
from harness.testing import make_spot
from tests.harness.seating import play, seat
from tests.harness.test_state import any_action, any_state

WIDE = Range("22+,A2+,K7+,QTs+:0.5,76s").weights


def within(count, chance, trials):
    return abs(count - chance * trials) <= 4.5 * math.sqrt(chance * (1 - chance) * trials)


def test_deals_that_differ_only_in_hidden_cards_are_imagined_and_observed_alike():
    def seen(rivals, later):
        state = HandState([90] * 3, holes=["7h7d", *rivals], board=f"2c9dKs{later}", seed=4)
        while state.street == 0:
            state.apply(state.spot.call())
        hands = [state.spot.imagine(), state.spot.imagine(WIDE)]
        for hand in hands:
            hand.play_out()
        return list(map(str, hands)), state.spot.observation().tolist()

    assert seen(["AsAh", "3c4c"], "5d5h") == seen(["QcJc", "KdKh"], "7c7s")


def test_an_imagined_hand_keeps_all_that_the_seat_knows():
    draws = random.Random(2)
    for _ in range(200):
        state = any_state(draws)
        while not state.over:
            spot = state.spot
            assert spot.imagine().spot._public == spot._public
            (imagined := spot.imagine()).play_out()
            assert sum(imagined.winnings) == 0
            dealt = [imagined.hole(it) for it, chips in enumerate(spot.starting_stacks) if chips]
            cards = [*itertools.chain(*dealt), *imagined.board]
            assert len(set(cards)) == len(cards)
            state.apply(any_action(spot, draws))


def test_each_unseen_card_is_as_likely_in_every_place():
    spot, trials = make_spot("2c2d", "2h3cAs", players=3), 20_000
    counts = collections.Counter()
    for _ in range(trials):
        (state := spot.imagine()).play_out()
        counts.update(enumerate([*state.hole(1), *state.hole(2), *state.board[3:]]))
    assert len(counts) == 6 * 47
    assert all(within(count, 1 / 47, trials) for count in counts.values())


def test_ranges_are_dealt_jointly_by_their_weights():
    spot, trials = make_spot("AsKd", players=3), 20_000
    ranges = {0: Range("AA,KK:0.5"), 1: Range("AhKh,AcKc:0.3,QhQd")}
    exact = {
        (a, b): ranges[0].weights[a] * ranges[1].weights[b]
        for a in np.flatnonzero(ranges[0].weights)
        for b in np.flatnonzero(ranges[1].weights)
        if len({*COMBOS[a], *COMBOS[b], *spot.hole}) == 6
    }
    states = (spot.imagine(ranges) for _ in range(trials))
    counts = collections.Counter(tuple(combo_index(*it.hole(n)) for n in (0, 1)) for it in states)
    assert counts.keys() == exact.keys()
    assert all(within(counts[key], it / sum(exact.values()), trials) for key, it in exact.items())


def test_ranges_that_nearly_always_clash_are_still_dealt_and_no_seat_is_favoured():
    spot, trials = make_spot("2c2d", players=9), 3000
    aces = collections.Counter()
    for _ in range(trials):
        state = spot.imagine("AA,KK:0.2,QQ:0.2,JJ:0.2")
        holes = {it: state.hole(it) for it in range(9) if it != spot.seat}
        assert sorted(itertools.chain(*holes.values())) == list(range(36, 52))
        aces.update(seat for seat, hole in holes.items() if hole[0] >= 48)
    assert all(within(count, 2 / 8, trials) for count in aces.values())


def test_ranges_go_by_opponent_or_by_seat():
    spot = make_spot("2c2d", actions="fold, call, call, call", players=5)
    assert spot.seat == 1
    for ranges in (
        ["AA", "KK", "QQ"],
        ["AA", None, "72o", "KK", "QQ"],
        {0: "AA", 3: "KK", 4: "QQ"},
    ):
        state = spot.imagine(ranges)
        assert [state.hole(it)[0] // 4 for it in (0, 3, 4)] == [12, 11, 10]


def boards(count):
    draws = random.Random(3)
    for number in range(count):
        deck = [it for it in range(52) if number % 3 != 1 or it % 4 == 1 or it > 40]
        deck = [it for it in deck if number % 3 != 2 or it < 16]
        yield draws.sample(deck, 7)


def test_strengths_are_those_of_each_hand_alone():
    for number, cards in enumerate(boards(45)):
        board = cards[2 : 5 + number // 15]
        expected = [
            0 if {*hole} & {*board} else evaluator.evaluate([*hole, *board])
            for hole in COMBOS.tolist()
        ]
        assert make_spot(cards[:2], board).strengths.tolist() == expected
    assert not make_spot("AhKh").strengths.any()


@pytest.mark.parametrize("size", [4, 5])
def test_equity_against_one_is_exact_on_the_turn_and_river(size):
    for number, cards in enumerate(boards(24)):
        weights = np.random.default_rng(number).random(1326) * (WIDE if number % 2 else 1)
        hole, board = cards[:2], cards[2 : 2 + size]
        exact = evaluator.equity(
            evaluator.cards_text(hole), Range.from_weights(weights), board=board
        )
        found = make_spot(hole, board).equity_against(weights)
        assert found == pytest.approx(exact.players[0].equity, abs=1e-12)


@pytest.mark.parametrize(
    ("board", "ranges"),
    [("", ["QQ+,AK"]), ("2h7dQh", ["QQ+,AK,77:0.3"]), ("2h7dQh3cAc", ["AK,AQs", "AK,22,T9s"])],
)
def test_sampled_equity_agrees_with_the_exact_and_repeats(board, ranges):
    spot, trials = make_spot("AhKh", board, players=1 + len(ranges)), 100_000
    exact = evaluator.equity("AhKh", *ranges, board=board).players[0].equity
    assert abs(spot.equity_against(ranges, trials) - exact) < 4 * 0.5 / math.sqrt(trials)
    assert spot.equity_against(ranges) == spot.equity_against(ranges)


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        (np.ones(169), "1,326 weights"),
        (-WIDE, "negative"),
        (WIDE * np.nan, "not a number"),
        (np.zeros(1326), "no hand left"),
        ("AhKh", "no hand left"),
        (["QhQd", "QhQc"], "need the same cards"),
        ([WIDE] * 4, "one for each opponent"),
        ({7: "AA"}, "seat 7"),
    ],
)
def test_a_range_that_cannot_be_used_says_why(ranges, message):
    spot = make_spot("AhKd", players=3)
    for use in spot.imagine, spot.equity_against:
        with pytest.raises(ValueError, match=message):
            use(ranges)


def test_an_observation_field_by_field():
    actions = "raise 6, call, fold / bet 10, raise 30"
    spot = make_spot("AhKh", "2h7hQd", actions, stacks=[200, 0, 50, 400], ante=1)
    observed = {name: spot.observation()[at] for name, at in OBSERVATION_FIELDS.items()}
    cards = {name: np.flatnonzero(observed.pop(name)).tolist() for name in ("hole", "board")}
    assert cards == {"hole": sorted(parse_cards("AhKh")), "board": sorted(parse_cards("2h7hQd"))}

    def by_street(*rows):
        return np.concatenate([np.pad(it, (0, 10 - len(it))) for it in rows])

    chips = {"pot": [57], "to_call": [20], "min_raise_to": [50], "max_raise_to": [193]}
    chips |= {"stacks": [183, 47, 363], "bets": [10, 0, 30]}
    chips["put_in"] = by_street([7, 3, 7], [10, 0, 30])
    expected = {name: np.array(it) / 200 for name, it in chips.items()}
    expected |= {"street": [0, 1], "preflop_equity": [0.670446], "ahead": [spot.ahead]}
    expected |= {"outs": [9 / 20], "position": [2 / 9], "opponents": [1 / 9], "pot_odds": [20 / 77]}
    expected |= {"dealt": [1, 1, 1], "live": [1, 0, 1], "all_in": [0], "button": [0, 0, 1]}
    expected |= {"raises": by_street([0, 0, 1], [1, 0, 1]), "calls": [1]}
    assert expected.keys() == observed.keys()
    for name, numbers in observed.items():
        padded = np.pad(np.array(expected[name], float), (0, len(numbers) - len(expected[name])))
        assert numbers == pytest.approx(padded, abs=1e-6), name


def test_the_mask_allows_each_different_legal_action_once():
    draws, sizes = random.Random(4), (0.1, 0.25, 1.0, 3.0)
    for _ in range(200):
        state = any_state(draws)
        while not state.over:
            spot = state.spot
            meant = [spot.fold(), spot.call(), *map(spot.raise_pot, sizes), spot.all_in()]
            assert [spot.numbered_action(number, sizes) for number in range(7)] == meant
            allowed = list(itertools.compress(meant, spot.action_mask(sizes)))
            assert len(allowed) == len(set(allowed)) == len(set(meant))
            state.apply(draws.choice(allowed))


@compiled
class Searcher(Bot):
    """Lets all that search gives into its decisions."""

    rival = Shark()
    other = Lag(bluffs=0.9)
    weights = WIDE.copy()
    coarse = (WIDE > 0).astype(np.float32)
    digest: float = 0.0

    def act(self, spot):
        for number in range(4):
            state = (spot.imagine(self.weights) if number else spot.imagine()).copy()
            kept = state.spot
            state.apply(kept.mix([kept.call(), kept.raise_pot(0.5)], [0.6, 0.4]))
            board = state.board
            if number == 0:
                state.play_out()
            elif number == 1 and spot.seats == 3:
                state.play_out((self.rival, self.other, self.rival))
            elif number == 2:
                state.play_out(self.other)
            while not state.over:
                state.apply(self.other.act(state.spot.imagine().spot))
            self.digest += state.winnings[0] + state.won(spot.seat) + state.hole(spot.seat)[1]
            self.digest += kept.pot + kept.random() + len(kept.actions) + sum(board) + state.pot
            self.digest += state.street + state.seat + len(state.actions) + max(state.stacks)
        self.digest += spot.equity_against(self.weights, 20) + spot.equity_against(self.coarse, 9)
        for number in spot.observation():
            self.digest += float(number)
        self.digest += int(spot.strengths[spot.hand_number]) + int(spot.action_mask((0.3, 4))[3])
        return spot.numbered_action(int(1000 * abs(self.digest)) % 5)


@pytest.mark.parametrize("rivals", ["tag", "station@2"])
def test_a_searching_bot_decides_the_same_plain_and_compiled(rivals):
    options = {"hands": 200, "ante": 2, "big_blind_ante": True}
    plain, fast = (play(Searcher, rivals, plain=it, **options) for it in (True, False))
    assert plain[1] == fast[1] == {}
    assert plain[0] == fast[0]


def test_a_compiled_bot_that_applies_an_illegal_action_has_that_fault():
    @compiled
    class Twice(Bot):
        def act(self, spot):
            state = spot.imagine()
            state.apply(spot.raise_to(1))
            return spot.call()

    *_, (fault,) = play(Twice, "station", hands=4)
    assert fault.kind == "IllegalAction"


def test_a_compiled_bot_is_told_that_ranges_are_arrays():
    @compiled
    class Writes(Bot):
        def act(self, spot):
            return spot.call() if spot.equity_against("QQ+") > 0.5 else spot.fold()

    with pytest.raises(InputError, match="equity_against takes arrays of weights"):
        seat(Writes, "tag")


def test_a_compiled_bot_cannot_ask_a_push_fold_bot():
    @compiled
    class Asks(Bot):
        model = Bob()

        def act(self, spot):
            return self.model.act(spot)

    with pytest.raises(InputError, match=r"self\.model is a push/fold bot"):
        seat(Asks, "tag")


def test_a_held_bot_plays_as_it_does_alone_and_is_fresh_in_each_game():
    class Counter(Bot):
        asked: int = 0

        def act(self, spot):
            self.asked += 1
            return spot.call() if self.asked % 7 else spot.all_in()

    @compiled
    class Holder(Bot):
        first, second = Counter(), Tag(opens=0.9)

        def act(self, spot):
            return self.first.act(spot) if spot.street else self.second.act(spot)

    class Twin(Bot):
        def prepare(self):
            self.first, self.second = Counter(), Tag(opens=0.9)

        act = Holder.act

    hands = [
        play(bot, "lag", plain=plain, hands=300)[0]
        for bot, plain in [(Twin, True), (Holder, True), (Holder, False)]
    ]
    assert hands[0] == hands[1] == hands[2]
