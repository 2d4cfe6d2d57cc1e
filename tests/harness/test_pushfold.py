import math
import random

import numpy as np
import pytest

from evaluator import InputError
from evaluator.rules.stakes import Stakes
from harness import RAISE, Bot, ChartBot, PushFoldBot
from harness.bot.facts import FACTS, PLAIN_FACTS, facts_of
from harness.bot.pushfold import PushFoldSpot, check_purity
from harness.testing import make_spot
from tests.harness.seating import play, seat


class Curious(PushFoldBot):
    """Reads more facts as hands get better, and lets each one change its answer."""

    def shove_chance(self, spot):
        facts = tuple(getattr(spot, name) for name in FACTS[: spot.hand_class % 13])
        return hash((spot.hand_class, facts)) % 3 == 0


class Untabled(Curious):
    def act(self, spot):
        return super().act(spot)


@pytest.mark.parametrize(("entries", "opponent"), [(1, "random"), (4, "random"), (3, "station")])
def test_the_table_plays_what_the_method_says(entries, opponent):
    tabled, faults, _ = play((Curious, entries), opponent, hands=3000, ante=1, stack=37)
    assert not faults
    assert tabled == play((Untabled, entries), opponent, hands=3000, ante=1, stack=37)[0]


class Charted(ChartBot):
    """Its chart has a cell that is no chance, and may depend on the hand, as it should not."""

    peeks: bool = False

    def chart(self, spot):
        ASKED.append(spot.position)
        chart = (np.arange(169) + spot.position + (self.peeks and spot.hand_class)) % 3 / 2
        chart[168] = 2
        return chart


class ChartedByClass(Charted):
    def shove_chance(self, spot):
        return super().shove_chance(spot)


ASKED = []


@pytest.mark.parametrize("peeks", [False, True])
def test_a_chart_is_asked_for_once_and_plays_as_each_class_would(peeks):
    played, questions = [], []
    for bot in Charted, ChartedByClass:
        ASKED.clear()
        played.append(play(bot(peeks=peeks), "random", hands=3000)[:2])
        questions.append(len(ASKED))
    assert played[0] == played[1]
    assert played[0][1], "the cell that is no chance is a fault"
    assert questions[1] - questions[0] >= (0 if peeks else 300)


def test_the_table_stays_right_when_it_fills_up():
    def outcomes(bot):
        spec, lineup = seat(bot, "random", format="match", stack=100_000, blinds="101/203")
        return spec.format.play(lineup, 0, 3000).tolist()

    assert outcomes(Curious) == outcomes(Untabled)


TABLE_FIELDS = [
    "players_left",
    "payouts",
    "table_all_in",
    "table_folded",
    "table_place",
    "small_blind_dead",
    "icm_odds",
    "table_stacks",
]


class Worldly(PushFoldBot):
    """As `Curious`, for the table's facts."""

    fields: int = len(TABLE_FIELDS)

    def shove_chance(self, spot):
        names = TABLE_FIELDS[: spot.hand_class % (self.fields + 1)]
        return hash((spot.hand_class, *(getattr(spot, name) for name in names))) % 5 == 0


class WorldlyUntabled(Worldly):
    def act(self, spot):
        return super().act(spot)


@pytest.mark.parametrize("fields", [2, 6, 8])
def test_the_table_plays_what_the_method_says_of_the_whole_table(fields):
    def places(bot):
        options = {"format": "mtt", "structure": "turbo", "seats": 6, "payouts": [5, 3, 2]}
        spec, lineup = seat((bot(fields=fields), 7), "random@4", **options)
        outcomes = spec.format.play(lineup, 0, 30)
        assert not lineup.first_faults
        return outcomes["place"].tolist()

    assert places(Worldly) == places(WorldlyUntabled)


def test_the_tables_facts_are_in_order_of_action():
    whole = make_spot(
        "AhKd",
        actions="all in, fold",
        stacks=[900, 0, 700, 60, 500, 800],
        blinds="50/100",
        button=0,
        blind_seats=(-1, 3),
        payouts=[50, 30, 20],
        players_left=12,
    )
    spot = PushFoldSpot(whole.hand_class, facts_of(whole))
    assert (spot.table_stacks, spot.table_place) == ((500, 800, 900, 700, 60), 2)
    assert spot.table_all_in == (True, False, False, False, True)
    assert spot.table_folded == (False, True, False, False, False)
    assert (spot.players_left, spot.payouts, spot.small_blind_dead) == (12, (0.5, 0.3, 0.2), True)
    assert spot.icm_odds == whole.icm_odds > whole.pot_odds


def test_one_table_follows_a_change_of_prizes():
    class Greedy(PushFoldBot):
        SEEN = set()

        def shove_chance(self, spot):
            self.SEEN.add(spot.payouts)
            return 1.0

    spec, lineup = seat((Greedy, 3), format="mtt", payouts=[1])
    for first in (0.625, 0.75, 0.875):
        spec.format.contest.payouts = (first, 1 - first)
        spec.format.play(lineup, 0, 1)
    assert {(0.625, 0.375), (0.75, 0.25), (0.875, 0.125)} <= Greedy.SEEN


def test_prizes_that_were_not_set_are_not_taken_for_none():
    facts = list(facts_of(make_spot("AhKd", payouts=[1])))
    facts[FACTS.index("payouts")] = 0
    with pytest.raises(LookupError, match="not known"):
        _ = PushFoldSpot(0, facts).payouts


def test_only_a_bot_that_reads_the_tables_facts_has_room_for_them():
    spec, lineup = seat(Curious, Worldly, format="match")
    spec.format.play(lineup, 0, 20)
    widths = [driver._answers.width for driver in lineup._drivers.values()]
    assert widths == [len(PLAIN_FACTS), len(FACTS)]


def test_a_bot_that_reads_only_its_cards_is_asked_once_for_each_class():
    class Plain(PushFoldBot):
        ASKED = []

        def shove_chance(self, spot):
            self.ASKED.append(spot.hand_class)
            return spot.preflop_equity > 0.6

    play(Plain, "random", "random", hands=5000)
    assert sorted(Plain.ASKED) == list(range(169))


def test_one_number_is_drawn_for_a_hand_and_used_again():
    class Twice(PushFoldBot):
        def shove_chance(self, spot):
            return 0.5 if spot.facing_shove else 0.3

    class Shover(Bot):
        STORIES = []

        def act(self, spot):
            return spot.all_in()

        def hand_ended(self, result):
            if result.on_button:  # so that Twice was first, and could check
                self.STORIES.append((result.actions[0].kind == RAISE, result.showdown))

    play(Twice, Shover, hands=10_000, blinds="0/0", ante=1)
    for story, chance in (((True, True), 0.3), ((False, True), 0.2), ((False, False), 0.5)):
        error = math.sqrt(chance * (1 - chance) / 5000)
        assert Shover.STORIES.count(story) / 5000 == pytest.approx(chance, abs=4 * error)


def test_declining_bots_check_a_hand_down():
    assert (
        play("folder", "folder", blinds="0/0", ante=1)[0]
        == play("station", "station", blinds="0/0", ante=1)[0]
    )


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda spot: spot.pot > 3, r"cannot read spot\.pot"),
        (lambda spot: spot.random(), r"cannot read spot\.random"),
        (lambda spot: random.random(), "two answers"),
    ],
)
def test_an_impure_bot_is_refused(answer, message):
    class Impure(PushFoldBot):
        def shove_chance(self, spot):
            return answer(spot)

    with pytest.raises(InputError, match=message):
        check_purity(Impure(), 200, Stakes(1, 2))


@pytest.mark.parametrize("answer", [1.5, -0.1, math.nan, None, "1"])
def test_an_answer_that_is_no_chance_is_a_fault(answer):
    class Wrong(PushFoldBot):
        def shove_chance(self, spot):
            return answer

    records, counts, _ = play(Wrong, "bob")
    assert counts == {(0, "ValueError"): 200}
    assert records == play("folder", "bob")[0]
