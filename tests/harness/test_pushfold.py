import math
import random

import pytest

from evaluator import InputError
from harness import RAISE, Bot, PushFoldBot
from harness.bot.facts import FACTS
from harness.bot.pushfold import check_purity
from harness.rules.stakes import Stakes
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


def test_the_table_stays_right_when_it_fills_up():
    def outcomes(bot):
        spec, lineup = seat(bot, "random", format="match", stack=100_000, blinds="101/203")
        return spec.format.play(lineup, 0, 3000).tolist()

    assert outcomes(Curious) == outcomes(Untabled)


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
