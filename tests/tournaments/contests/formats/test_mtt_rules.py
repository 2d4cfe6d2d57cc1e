"""The tournament rules, checked from outside: each hand as it is recorded, and each round's end."""

import collections
import itertools
import math
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import Bot
from harness.engine.faults import MAX_STRIKES, Fault
from tournaments.running.spec import Spec
from tournaments.study.analysis.rounds import play_rounds

FIELD = ("random", "shover(range='12%')", "station", "caller", "bob")


@dataclass
class Hand:
    seats: dict  # the entry in each seat that was dealt in
    button: int
    small: int
    big: int
    stakes: tuple
    players_left: int
    total_chips: int


def mixed(entrants):
    counts = collections.Counter(itertools.islice(itertools.cycle(FIELD), entrants))
    return [f"{bot}@{count}" for bot, count in counts.items()]


class Observed:
    """`hands[r][number]` is the hand that led from `rounds[r]` to the next at that table."""

    def __init__(self, bots, game=0, forced=(), strikes=None, **options):
        self.spec = Spec({"format": "mtt", "bots": bots, "seed": 1, **options})
        self.mtt, lineup, played = self.spec.format, self.spec.lineup(), []
        self.seats, table = self.mtt.contest.seats, lineup.table.hand

        def record(_):
            seats = {seat: int(entry) for seat, entry in enumerate(table.id) if entry >= 0}
            blinds = table.button, table.small_blind_seat, table.big_blind_seat
            stakes = table.small_blind, table.big_blind, table.ante
            played.append(Hand(seats, *blinds, stakes, table.players_left, table.total_chips))
            return 0

        lineup.table.recorder = lineup.context.hold(record)
        lineup.force(forced, strikes or [0] * len(bots))
        self.rounds, self.hands = [], []
        for now in play_rounds(self.mtt, lineup, game):
            if self.rounds:
                at = where(self.rounds[-1])
                self.hands.append({at[hand.seats[hand.big]][0]: hand for hand in played})
                assert len(self.hands[-1]) == len(played), "a table played twice in a round"
            played.clear()
            self.rounds.append(now)
        self.finishes = {it.entry: it for now in self.rounds for it in now.finishes}
        self.lineup = lineup

    def clockwise(self, after):
        return [(after + step) % self.seats for step in range(1, self.seats + 1)]

    def consecutive_hands(self):
        """(seats before, a hand, seats after, the next hand) of each table that was not redrawn."""
        for index, (earlier, later) in enumerate(itertools.pairwise(self.hands)):
            before, after = self.rounds[index].tables, self.rounds[index + 1].tables
            if len(after) > 1 or len(before) == 1:
                for number in earlier.keys() & later.keys():
                    yield before[number], earlier[number], after[number], later[number]


def where(now):
    return {
        entry: (number, seat)
        for number, plan in now.tables.items()
        for seat, entry in enumerate(plan)
        if entry is not None
    }


def check_chips_and_tables(seen):
    total = seen.mtt.size * seen.mtt.stack
    assert all(sum(now.chips) == total for now in seen.rounds)
    for now, hands in zip(seen.rounds[:-1], seen.hands, strict=True):
        sizes = {number: seen.seats - plan.count(None) for number, plan in now.tables.items()}
        assert sorted(where(now)) == [entry for entry, chips in enumerate(now.chips) if chips]
        assert sum(sizes.values()) == now.left
        assert len(sizes) == math.ceil(now.left / seen.seats)
        assert max(sizes.values()) - min(sizes.values()) <= 1
        assert hands.keys() == {number for number, size in sizes.items() if size > 1}
        structure = seen.mtt.contest.structure
        level = tuple(structure.levels[now.number // structure.level_hands])
        for hand in hands.values():
            assert (hand.stakes, hand.players_left, hand.total_chips) == (level, now.left, total)


def check_places_and_prizes(seen):
    lasted = {}
    for before, now in itertools.pairwise(seen.rounds):
        for entry, chips in enumerate(before.chips):
            if chips:
                lasted[entry] = now.number, now.chips[entry], chips
    places = {entry: 1 + sum(it > own for it in lasted.values()) for entry, own in lasted.items()}
    assert {entry: finish.place for entry, finish in seen.finishes.items()} == places
    for entry, place in places.items():
        tied = list(places.values()).count(place)
        due = sum(seen.mtt.contest.payouts[place - 1 : place - 1 + tied]) / tied
        assert seen.finishes[entry].prize == pytest.approx(due)
    assert sum(finish.prize for finish in seen.finishes.values()) == pytest.approx(1)


def check_blinds(seen):
    for before, hand, after, following in seen.consecutive_hands():
        if set(after) <= {*before, None}:  # nobody has arrived
            due = next(seat for seat in seen.clockwise(hand.big) if after[seat] is not None)
            assert following.big == due
            assert following.seats[following.big] != hand.seats[hand.big]
            assert len(following.seats) == seen.seats - after.count(None)
            if len(following.seats) > 2:
                assert following.small == (hand.big if after[hand.big] is not None else -1)
                assert hand.small in (following.button, -1)
        for seat, entry in enumerate(after):
            if entry is not None and seat not in following.seats:  # a newcomer waits one hand
                assert entry != before[seat]
                order = seen.clockwise(following.button)
                assert order.index(seat) < order.index(hand.big)
    for hand in (hand for hands in seen.hands for hand in hands.values()):
        order = [seat for seat in seen.clockwise(hand.button) if seat in hand.seats]
        if len(order) == 2:
            assert order == [hand.big, hand.small] == [hand.big, hand.button]
        else:
            blinds = [hand.big] if hand.small == -1 else [hand.small, hand.big]
            assert order[: len(blinds)] == blinds


def check_moves(seen):
    """Returns how many players were moved to balance tables."""
    moves = 0
    for index, (before, after) in enumerate(itertools.pairwise(seen.rounds[:-1])):
        if len(after.tables) == 1 < len(before.tables):
            continue
        was, now, hands = where(before), where(after), seen.hands[index]
        for entry, (target, seat) in now.items():
            source, old_seat = was[entry]
            if source == target:
                assert seat == old_seat
            elif source in after.tables:
                moves += 1
                order = seen.clockwise(hands[source].big)
                assert all(
                    after.tables[source][it] is None for it in order[: order.index(old_seat)]
                )
                assert seen.hands[index + 1][target].small != seat
                stayed = [it for it in after.tables[target] if was.get(it, (0,))[0] == target]
                if len(stayed) > 1:
                    order = seen.clockwise(hands[target].big)
                    assert None not in [
                        after.tables[target][it] for it in order[: order.index(seat)]
                    ]
    return moves


def check_heads_up(seen):
    for earlier, later in itertools.pairwise(seen.hands):
        hand = next(iter(later.values()))
        just_had_it = {it.seats[it.big] for it in earlier.values()}
        if hand.players_left == 2 and not set(hand.seats.values()) <= just_had_it:
            assert hand.seats[hand.big] not in just_had_it


def check_everything(seen):
    check_chips_and_tables(seen)
    check_places_and_prizes(seen)
    check_blinds(seen)
    check_heads_up(seen)
    return check_moves(seen)


@pytest.mark.parametrize("seats", [2, 3, 6, 9, 10])
@pytest.mark.parametrize("entrants", [2, 3, 10, 11, 19, 181])
def test_every_rule_holds(entrants, seats):
    games = 1 if entrants > 100 else 5
    options = {"seats": seats, "level_hands": 3}
    moves = sum(check_everything(Observed(mixed(entrants), it, **options)) for it in range(games))
    assert moves or entrants < 100 or seats == 2


@settings(max_examples=80)
@given(
    entrants=st.integers(2, 45),
    seats=st.integers(2, 10),
    game=st.integers(0, 10**9),
    stack=st.sampled_from([1, 35, 300]),
    structure=st.sampled_from(
        [
            {"structure": "turbo"},
            {"structure": "0/0/5"},
            {"structure": "10/20/20", "big_blind_ante": True},
        ]
    ),
)
def test_every_rule_holds_at_any_size(entrants, seats, game, stack, structure):
    options = {"seats": seats, "stack": stack, "level_hands": 2, **structure}
    check_everything(Observed(mixed(entrants), game, **options))


def test_when_the_big_blind_busts_the_small_blind_and_then_the_button_are_dead():
    met = 0
    for game in range(60):
        seen = Observed(mixed(6), game, stack=100)
        hands = [round_[1] for round_ in seen.hands]
        for first, second, third in zip(hands, hands[1:], hands[2:], strict=False):
            if first.big not in second.seats and first.small != -1 and len(third.seats) > 2:
                met += 1
                assert (second.button, second.small) == (first.small, -1)
                assert third.button == first.big
                assert third.button not in third.seats
    assert met > 5


def test_seats_and_first_buttons_are_drawn_evenly():
    from scipy.stats import chisquare

    spec = Spec({"format": "mtt", "bots": ["folder@7"], "seats": 4, "max_hands": 1, "seed": 1})
    lineup, seats, blinds = spec.lineup(), collections.Counter(), collections.Counter()
    for game in range(600):
        drawn, played = play_rounds(spec.format, lineup, game)
        seats[where(drawn)[0][1]] += 1
        blinds.update(entry for entry, chips in enumerate(played.chips) if chips < 1500)
    assert (len(seats), len(blinds)) == (4, 7)
    assert chisquare(list(seats.values())).pvalue > 1e-4
    assert chisquare(list(blinds.values())).pvalue > 1e-4


def test_the_final_table_is_redrawn():
    kept = finalists = 0
    for game in range(30):
        rounds = Observed(mixed(14), game, level_hands=2).rounds
        for before, after in itertools.pairwise(rounds):
            if len(after.tables) == 1 < len(before.tables):
                was, now = where(before), where(after)
                kept += sum(was[entry][1] == seat for entry, (_, seat) in now.items())
                finalists += len(now)
    assert finalists > 100
    assert kept < finalists / 4  # one in nine by chance; half or more without a redraw


def test_folders_at_fixed_blinds_end_at_the_cap_and_tie():
    seen = Observed(["folder@6"], seats=3, blinds="1/2", max_hands=30)
    assert seen.rounds[-1].number == 30
    assert {(it.place, it.tied) for it in seen.finishes.values()} == {(1, True)}
    assert [it.prize for it in seen.finishes.values()] == pytest.approx([1 / 6] * 6)


def test_at_the_cap_the_chips_decide():
    seen = Observed(mixed(30), max_hands=4)
    chips = seen.rounds[-1].chips
    left = [entry for entry in range(30) if chips[entry]]
    assert len(left) > 5
    for entry in left:
        assert seen.finishes[entry].place == 1 + sum(it > chips[entry] for it in chips)


def test_rising_blinds_end_a_tournament_of_folders():
    seen = Observed(["folder@12"], level_hands=1)
    assert max(seen.rounds[-1].chips) == 12 * 1500


def test_a_bot_that_has_struck_out_is_disqualified_before_the_first_hand():
    seen = Observed(["station@8", "bob@4"], seats=6, strikes=[0, MAX_STRIKES])
    assert [(it.place, it.disqualified) for it in seen.rounds[0].finishes] == [(9, True)] * 4
    assert {sum(now.chips) for now in seen.rounds} == {8 * 1500}
    assert {hand.total_chips for hands in seen.hands for hand in hands.values()} == {8 * 1500}


def test_a_third_strike_takes_a_bots_chips_out_of_play():
    crash = Fault(1, "crash", "", game=0, hand=0, call=60)
    seen = Observed(["folder@8", "folder@4"], forced=[crash], strikes=[0, MAX_STRIKES - 1], seats=6)
    (out,) = (now for now in seen.rounds if any(it.disqualified for it in now.finishes))
    assert out.number > 0
    assert sorted(it.entry for it in out.finishes) == [8, 9, 10, 11]
    assert sum(seen.rounds[-1].chips) == sum(out.chips) < 9 * 1500
    assert sum(it.prize for it in seen.finishes.values()) == pytest.approx(1)


def test_a_tournament_ends_when_everyone_is_disqualified():
    seen = Observed(["bob@5"], strikes=[MAX_STRIKES])
    assert [it.place for it in seen.finishes.values()] == [1] * 5


def test_a_round_at_a_time_is_the_game_that_a_run_plays():
    seen = Observed(mixed(40), game=3)
    outcome = seen.mtt.play(seen.spec.lineup(), 0, 5)[3]
    assert outcome["place"].tolist() == [seen.finishes[entry].place for entry in range(40)]
    assert outcome["rounds"] == seen.rounds[-1].number


def test_a_python_bot_is_told_of_the_tournament():
    told = []

    class Listener(Bot):
        def act(self, spot):
            told.append((spot.entrants, tuple(spot.payouts), spot.level, spot.players_left))
            return spot.fold()

    Observed([Listener, "random@19"], payouts="70/30", level_hands=1)
    entrants, payouts, levels, left = map(list, zip(*told, strict=True))
    assert (set(entrants), set(payouts)) == ({20}, {(0.7, 0.3)})
    assert np.all(np.diff(levels) >= 0)
    assert levels[0] < levels[-1]
    assert left[0] > left[-1]
