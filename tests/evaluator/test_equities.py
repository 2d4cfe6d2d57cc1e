import numpy as np
import pytest

from evaluator import InputError, Range, cards_text, equity, evaluate, parse_cards
from evaluator.cards import COMBINATIONS
from tests.evaluator import naive


def table(result):
    return np.array([[player.equity, player.win, player.tie] for player in result.players])


def as_dict(text):
    pairs = zip(COMBINATIONS.tolist(), Range(text).weights, strict=True)
    return {tuple(hole): weight for hole, weight in pairs if weight}


@pytest.mark.parametrize(
    ("players", "board", "known"),
    [
        (("AhAs", "KdKc"), "", 0.812555),
        (((50, 46), ["Qs", "Qc"]), "", 0.462145),
        (("QQ+,AK", "22+,A2s+,KTs+,ATo+,KQo"), "", 0.669677),
        (("AhKh", "random"), "2h7dQh", 0.726439),
        (("AhAs", Range("random")), "", 0.852037),
    ],
)
def test_known_equities(players, board, known):
    result = equity(*players, board=board)
    first, second = result.players
    assert result.exact
    assert (first.equity, second.equity) == pytest.approx((known, 1 - known), abs=5e-7)
    assert first.low == first.equity == first.high
    assert first.win + second.win + first.tie == pytest.approx(1)


@pytest.mark.parametrize(
    ("players", "board", "dead", "value"),
    [
        (("AhKh", "QsQc", "JhTh"), "Qh9h2c", "", naive.hand_value),
        (("AKs,QQ:0.3", "AQs:0.5,KhJh"), "Qh9h2c3d", "As", naive.hand_value),
        (("AK,22:0.1", "AKs,99", "KK+"), "QhJh9c3dTh", "", naive.hand_value),
        (("AKs,88:0.5", "JTs,AhAc"), "7h8h9h", "", evaluate),
        (("AKs", "QJs:0.2,AsQs", "55"), "2h2d9h9d", "5c", evaluate),
    ],
)
def test_agreement_with_dealing_everything(players, board, dead, value):
    ranges = [as_dict(text) for text in players]
    expected = naive.equities(ranges, parse_cards(board), parse_cards(dead), value)
    assert table(equity(*players, board=board, dead=dead)) == pytest.approx(np.array(expected))


def test_dead_cards_before_the_flop():
    live = parse_cards("AhAdKhKdKsQhQd JhTh9h2h JdTd3d 2c2s5s")
    dead = sorted(set(range(52)) - set(live))
    players = "AA,KK:0.5", "AQs,QQ"
    expected = naive.equities([as_dict(text) for text in players], (), dead, evaluate)
    assert table(equity(*players, dead=dead)) == pytest.approx(np.array(expected))


def test_the_class_table_agrees_with_the_table_of_suits():
    by_class = equity("QQ+:0.3,AK", "JTs,AQ:0.6,KK")
    by_combination = equity("QQ+:0.3,AK,7h2c:0.000000000001", "JTs,AQ:0.6,KK")
    assert table(by_class) == pytest.approx(table(by_combination), abs=1e-9)


CASES = [
    (("QQ+:0.2,AK", "22+:0.5,A2s+"), "", ""),
    # Dealing these in turn without weights would be far off.
    (("AA,KK:0.3", "AA,QQ", "AA:0.1,AKs,32s"), "", "2c"),
    (("AhKh", "random"), "2h7dQh", "3h4h"),
    (("A2s+", "AK,55:0.1", "KQs,AA", "JJ+"), "Kh5h2h9c", ""),
    (("random", "AK"), "Kh5h2h9c9d", ""),
    (tuple(cards_text([card, card + 21]) for card in range(10, 20)), "", ""),
]


@pytest.mark.parametrize(("players", "board", "dead"), CASES)
def test_sampling_agrees_with_counting(players, board, dead):
    exact = equity(*players, board=board, dead=dead, exact=True)
    sampled = equity(*players, board=board, dead=dead, trials=2_000_001, seed=1)
    assert not sampled.exact
    for ours, truth in zip(sampled.players, exact.players, strict=True):
        error = (ours.high - ours.low) / 2 / 1.96
        assert abs(ours.equity - truth.equity) <= 4 * error < 0.06
        assert ours.win <= ours.equity + 1e-12 <= ours.win + ours.tie / 2 + 2e-12
    assert table(sampled)[:, 0].sum() == pytest.approx(1)


def test_sampled_wins_and_ties():
    players = "AK", "AK,QQ", "AQs+"
    sampled = equity(*players, trials=1_000_000, seed=1)
    assert table(sampled) == pytest.approx(table(equity(*players)), abs=0.01)


@pytest.mark.parametrize(("players", "board", "dead"), CASES[:2])
def test_intervals_cover_the_truth_95_times_in_100(players, board, dead):
    truth = equity(*players, board=board, dead=dead).players[0].equity
    runs = [equity(*players, dead=dead, trials=20_000, seed=seed).players[0] for seed in range(400)]
    covered = sum(run.low <= truth <= run.high for run in runs)
    assert abs(covered - 380) <= 4 * (400 * 0.95 * 0.05) ** 0.5


@pytest.mark.parametrize("text", ["random", "5%", "TT+"])
def test_ten_equal_ranges_share_equally_however_tight(text):
    for player in equity(*[text] * 10, trials=200_000, seed=1).players:
        assert abs(player.equity - 0.1) <= 4 * (player.high - player.equity) / 1.96


def test_what_is_too_large_to_count_is_sampled_and_repeats():
    first = equity("AhKh", "random", "random")
    assert (first.exact, first.trials) == (False, 10_000_000)
    assert equity("AhKh", "random", "random", seed=first.seed) == first


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        (["AA"], {}, "2 to 10 hands or ranges, not 1"),
        (["random"] * 11, {}, "not 11"),
        (["AhKh", "AhQd"], {}, "Ah is used twice: in hand 1 and in hand 2"),
        (["QQ", "AhKh"], {"board": "Kh2c3c"}, "Kh is used twice: on the board and in hand 2"),
        (["QQ", "KK"], {"board": "2c3c4c", "dead": "2c"}, "2c is used twice"),
        (["QQ", "KK"], {"board": "2c3c"}, "3, 4 or 5 cards"),
        (["QQ", "KK:0"], {}, "Range 2 is empty"),
        (["QQ", "KK"], {"board": "KcKdKh"}, "Range 2, 'KK', is empty once"),
        (["AA", "AA", "AK"], {}, "'AA', 'AA' and 'AK' cannot be dealt together"),
        (["AA", "AA", "AK"], {"trials": 1000}, "cannot be dealt together"),
        (["JJ+"] * 9, {"trials": 1000}, "cannot be dealt together"),
        (["random"] * 2, {"dead": range(44)}, "44 dead cards leave too few"),
        (["random"] * 3, {"exact": True}, "too many deals"),
        (["QQ", "KK"], {"exact": True, "trials": 1000}, "not both"),
        (["QQ", "KK"], {"trials": 0}, "Trials must be from 1,000"),
        (["QQ", "KK"], {"seed": -1}, "seed"),
    ],
)
def test_bad_input_names_the_cause(players, options, cause):
    with pytest.raises(InputError, match=cause):
        equity(*players, **options)
