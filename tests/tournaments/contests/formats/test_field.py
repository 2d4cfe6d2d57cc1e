import json

import numpy as np
import pytest

from evaluator.errors import InputError
from tournaments.contests.formats.field import against_knockout
from tournaments.predicting import formats
from tournaments.running.spec import Spec
from tournaments.stats import Sample


def record(wins, trials):
    return Sample.of_record(wins, trials - wins)


def compared(bots, games, **options):
    spec = Spec({"format": "field", "bots": bots, "seed": 1, **options})
    field = spec.format
    totals = field.tally(field.play(spec.lineup(), 0, games))
    return field.parts(totals, formats.predict(field), False)[0].comparisons


def test_a_trial_is_the_tournament_that_mtt_plays():
    options = {"seed": 3, "seats": 6, "stack": 300}
    field = Spec({"format": "field", "bots": ["bob", "caller", "random"], "sizes": 20, **options})
    mtt = Spec({"format": "mtt", "bots": ["bob", "random@19"], **options})
    trials = field.format.play(field.lineup(), 0, 200)[3::4]
    whole = mtt.format.play(mtt.lineup(), 0, 200)[3::4]
    assert set(zip(trials["field"], trials["entrants"], strict=True)) == {(2, 20)}
    assert trials["place"].tolist() == whole["place"][:, 0].tolist()
    assert trials["won"].tolist() == (whole["place"][:, 0] == 1).tolist()
    assert trials["rounds"].sum() < whole["rounds"].sum()


def test_among_his_own_copies_bob_wins_one_in_n_either_way():
    for row in compared(["bob", "bob"], 30_000, sizes=[4, 16]):
        true = 1 / row.entrants
        assert abs(row.tournament.value - true) < 4 * np.sqrt(true / row.trials)
        assert row.knockout.beside.value == pytest.approx(true, rel=0.15)


def test_at_fixed_blinds_the_knockout_is_exact():
    (row,) = compared(["bob", "alice"], 0, sizes=[8], blinds="10/20")
    assert row.knockout.exact
    assert row.knockout.beside.low == pytest.approx((1 - 0.660172338) ** 3, abs=1e-8)


def test_the_ratios_interval_carries_the_error_of_the_heads_up_chance():
    generator, chance = np.random.default_rng(1), 0.6
    covered = 0
    for _ in range(300):
        wins = record(generator.binomial(10**6, chance**6), 10**6)
        row = against_knockout(
            "tag", wins, 64, record(generator.binomial(500, chance), 500), None, False
        )
        covered += row.ratio.low <= 1 <= row.ratio.high
        assert (row.verdict == "unsettled") == (row.ratio.low <= 1 <= row.ratio.high)
    assert covered >= 0.95 * 300


@pytest.mark.parametrize(("wins", "verdict"), [(90, "less"), (125, "unsettled"), (160, "more")])
def test_verdicts(wins, verdict):
    assert against_knockout("tag", record(wins, 1000), 8, Sample(), 0.5, False).verdict == verdict


def test_no_wins_give_a_bound():
    row = against_knockout("tag", record(0, 10_000), 512, Sample(), 0.34, False)
    assert row.too_rare
    exact = 1 - 0.025 ** (1 / 10_000)  # Clopper-Pearson's
    assert row.tournament.high == pytest.approx(exact, rel=0.001)
    assert row.ratio.value is None
    assert row.verdict == "unsettled"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bots": ["bob"]}, "bots: field takes a bot, then"),
        ({"bots": ["bob", "tag@8"]}, "leave out the @ of tag"),
        ({"sizes": [2]}, "sizes must be at least 3"),
        ({"sizes": []}, "sizes must list"),
        ({"precision": 0.01}, "precision"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        Spec.read("bob-vs-the-field", **options)


def test_the_preset_answers_for_three_sizes_and_two_fields_and_resumes(railbird):
    done = railbird("run", "bob-vs-the-field", "--games", 8, "--seed", 1, "--out", "run")
    assert "too rare to count" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80
    result = json.loads(railbird("resume", "run", "--games", 16, "--json").stdout)
    assert {row["bot"] for row in result["standings"]} == {"bob", "alice", "tag"}
    assert [(row["field"], row["entrants"], row["trials"]) for row in result["comparisons"]] == [
        (field, size, 2) for field in ("alice", "tag") for size in (8, 64, 512)
    ]
