import itertools
from collections import Counter

import numpy as np
import pytest

from evaluator.errors import InputError
from tests.tournaments.contests.formats.newcomer import Newcomer
from tests.tournaments.contests.formats.playing import near, outcomes_of, played, spec_of
from tournaments.contests.games.knockouts import first_round
from tournaments.predicting import brackets
from tournaments.predicting.brackets import title_chances


def naive_title_chances(beats, counts):
    """Every order of the entries, played round by round."""
    field = [kind for kind, count in enumerate(counts) for _ in range(count)]

    def meet(left, right):
        through = Counter()
        for (one, here), (other, there) in itertools.product(left.items(), right.items()):
            through[one] += here * there * beats[one, other]
            through[other] += here * there * beats[other, one]
        return through

    titles, orders = Counter(), set(itertools.permutations(field))
    for order in orders:
        places = iter({kind: 1.0} for kind in order)
        left = [
            meet(next(places), next(places)) if size == 2 else next(places)
            for size in first_round(len(field))
        ]
        while len(left) > 1:
            left = [meet(*left[at : at + 2]) for at in range(0, len(left), 2)]
        titles.update(left[0])
    return [titles[kind] / len(orders) / count for kind, count in enumerate(counts)]


def some_chances(kinds):
    upper = np.triu(np.random.default_rng(kinds).uniform(-0.45, 0.45, (kinds, kinds)), 1)
    return 0.5 + upper - upper.T


@pytest.mark.parametrize("counts", [(1, 1), (1, 1, 1), (2, 3), (1,) * 6, (3, 1, 3), (1, 2, 6)])
def test_title_chances_are_the_mean_over_every_draw(counts):
    beats = some_chances(len(counts))
    assert title_chances(beats, counts) == pytest.approx(naive_title_chances(beats, counts))


def test_one_odd_entry_in_a_large_field_must_win_every_round():
    beats = np.array([[0.5, 0.3], [0.7, 0.5]])
    assert title_chances(beats, [1, 1023])[0] == pytest.approx(0.3**10, rel=1e-6)
    # Of 1,000, 24 have a bye.
    assert title_chances(beats, [1, 999])[0] == pytest.approx(0.976 * 0.3**10 + 0.024 * 0.3**9)


def test_sampled_draws_come_close_to_all_draws(monkeypatch):
    beats, counts = some_chances(11), [1] * 11
    exact = title_chances(beats, counts)
    monkeypatch.setattr(brackets, "MOST_EXACT_TERMS", 0)
    assert 0 < abs(title_chances(beats, counts) - exact).max() < 0.002


@pytest.mark.parametrize("entries", [2, 3, 5, 8, 11, 181])
def test_byes_fill_the_first_round_to_a_power_of_two(entries):
    slots = first_round(entries)
    assert sum(slots) == entries
    assert set(slots) <= {1, 2}
    assert 2 * len(slots) == 1 << (entries - 1).bit_length()


@pytest.mark.parametrize("entries", [2, 3, 7])
def test_identical_bots_win_equally_often(entries):
    result = played("bracket", *["bob"] * entries, stack=6, games=20_000, predict=True)
    for row in result.standings:
        assert row.predicted == pytest.approx(1 / entries)
        assert near(row.value, 1 / entries, 20_000)
    assert sum(row.details["matches_won"] for row in result.standings) == 20_000 * (entries - 1)
    assert sum(row.details["finals"] for row in result.standings) == 40_000


@pytest.mark.parametrize(("alices", "rounds"), [(7, {3: 1}), (5, {3: 4 / 6, 2: 2 / 6})])
def test_bobs_titles_against_alices_match_the_prediction(alices, rounds):
    result = played("bracket", "bob", f"alice@{alices}", stack=30, games=20_000, predict=True)
    heads_up = played("match", "bob", "alice", stack=30, games=1, predict=True)["bob"].predicted
    expected = sum(share * heads_up**count for count, share in rounds.items())
    assert result["bob"].predicted == pytest.approx(expected)
    assert near(result["bob"].value, expected, 20_000)
    assert result["bob"].value + alices * result["alice"].value == pytest.approx(1)


def test_at_the_cap_the_chips_decide():
    result = played("bracket", "folder", "bob", max_hands=3, games=50, predict=True)
    assert (result["bob"].value, result.details["capped"]) == (1, 50)
    assert result["bob"].predicted is None


@pytest.mark.parametrize("max_hands", [1, 2], ids=["the first button is drawn", "level: a coin"])
def test_neither_seat_is_favoured(max_hands):
    result = played("bracket", "folder", "folder", max_hands=max_hands, games=4000)
    assert near(result["folder"].value, 0.5, 4000)


def test_each_match_has_fresh_instances():
    result = played("bracket", (Newcomer, 8), max_hands=2, games=5)
    assert (result.hands, result.standings[0].faults) == (5 * 7 * 2, 0)


def test_a_bracket_depends_on_its_number_alone():
    bots, options = ("bob@2", 'shover("30%")@3'), {"stack": 20, "games": 9}
    spec = spec_of("bracket", *bots, **options)
    alone = spec.format.play(spec.lineup(), 7, 1)
    assert alone.tobytes() == outcomes_of("bracket", *bots, **options)[7:8].tobytes()


def test_one_entry_is_refused():
    with pytest.raises(InputError, match="bots: bracket takes 2 to"):
        spec_of("bracket", "bob")
