"""The post-flop solver, against known answers and a slow twin."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from evaluator import InputError, Range, card_text, combo_index, parse_cards
from evaluator.solvers import open_spot, solve_spot
from tests.evaluator.solvers.postflop.twin import Twin

PAIRED = (
    "JhJd6c3sTh",
    "TT+,AJs+,A5s,A4s,KQs,AKo",
    "QQ-77,AQs-ATs,KJs+,QJs,JTs,T9s,98s,AQo",
    400,
    800,
    "0.5/1/1/1/1",
)
TURN = "Jc8c4c2d", "TT+,AJs+,KQs:0.5,76s", "JJ-77,AQo,T9s:0.75,A5s", 200, 500, "0.75/1"
POLAR = "2c2d7h9sKd", "AA,43s,53s", "QQ"  # the nuts or nothing, against a hand between


def test_the_paired_river_has_the_value_of_a_linear_program():
    solution = solve_spot(*PAIRED, accuracy="0.001%")
    assert solution.exploitability == pytest.approx(solution.accuracy * 800)
    assert solution.accuracy <= 1e-5
    assert solution.value == pytest.approx(177.9788, abs=solution.exploitability)


@pytest.mark.parametrize("number", [0, 1, *(pytest.param(it, marks=pytest.mark.slow) for it in range(2, 6))])  # fmt: skip
def test_the_values_of_another_solver(outside_data, number):
    spot = json.loads((outside_data / "postflop-spots.json").read_text())[number]
    names = "board", "oop", "ip", "pot", "stack", "menu", "flop", "turn", "river", "all_in"
    accuracy = 1e-4 if number < 4 else 0.003
    solution = solve_spot(**{it: spot[it] for it in names if it in spot}, accuracy=accuracy)
    low, high = spot["value_between"]
    assert low - solution.exploitability <= solution.value <= high + solution.exploitability
    decisions = solution._game.tree.streets["decisions"].sum(axis=1).tolist()
    assert decisions == [it for it in spot["decisions_flop_turn_river"] if it]


@pytest.mark.parametrize("bet", [0.5, 1, 2])
def test_the_game_that_is_worked_by_hand(bet):
    solution = solve_spot(*POLAR, 100, int(100 * bet), "none", accuracy=1e-5)
    assert solution.at("all in").shares["call"] == pytest.approx(1 / (1 + bet), abs=2e-3)
    first = solution.at()
    bets = first.chances[1] * first.reach
    bluffs = bets @ Range("43s,53s").weights / bets.sum()
    assert bluffs == pytest.approx(bet / (1 + 2 * bet), abs=2e-3)


def random_spot(seed, cards):
    """Even seeds have ranges of whole classes, on which some suits are alike."""
    draw = random.Random(seed)
    deck = [card for card in range(52) if seed % 2 or card % 4 < 1 + seed % 4 // 2]
    hands = ["AA", "KK", "99", "55", "AKs", "QJs", "T9s", "65s", "A2s", "KQo"]
    if seed % 2:
        hands += ["".join(map(card_text, draw.sample(range(52), 2))) for _ in range(10)]
    ranges = [
        ",".join(f"{it}:{draw.choice([0.3, 1])}" for it in draw.sample(hands, 4)) for _ in "ab"
    ]
    board = "".join(map(card_text, draw.sample(deck, cards)))
    if cards == 3:
        return board, *ranges, 50, 30, "1", True
    menu = draw.choice(
        ["0.5/0.45", "0.33,1.5"] if cards == 4 else ["0.01,0.7/0.2,1/0.5", "0.55/1/1"]
    )
    return board, *ranges, draw.randrange(20, 90), draw.randrange(30, 250), menu, seed % 3 > 0


@pytest.mark.parametrize(
    ("seed", "cards"),
    [(it, 5) for it in range(12)]
    + [(3, 4), (6, 4)]
    + [pytest.param(*it, marks=pytest.mark.slow) for it in ((0, 4), (1, 4), (0, 3), (2, 3))],
)
def test_a_slow_twin_finds_the_same_value_and_best_responses(seed, cards):
    *spot, all_in = random_spot(seed, cards)
    solution, twin = solve_spot(*spot, all_in=all_in), Twin(*spot, all_in)
    value, gain = twin.figures(solution)
    assert solution.value == pytest.approx(value, abs=1e-3)
    assert solution.exploitability == pytest.approx(gain, abs=1e-3)
    assert gain <= 2 * 0.003 * spot[3] + 1e-3
    for player in range(2):
        twin.values(player, best=False)
        for line, worths in twin.worths.items():
            shown = twin.shown[line].worths[:, twin.hands[player]]
            known = ~np.isnan(shown)
            assert known.any() or len(line) > 1
            assert shown[known] == pytest.approx(worths[known], abs=0.01 * spot[3])


def test_any_number_of_threads_gives_the_same_bits(tmp_path):
    spot = "Ks7d2c9h", "22+,A2s+,KT+", "30%", 200, 900, "0.5,1/1"
    saved = []
    for workers in (1, 2, 5):
        solution = solve_spot(*spot, iterations=12, workers=workers)
        solution.save(file := tmp_path / f"{workers}.npz")
        with np.load(file) as arrays:
            saved.append([solution.figures[:4], *(arrays[it].tobytes() for it in ("turn_ip", "river_oop"))])  # fmt: skip
    assert saved[0] == saved[1] == saved[2]


def test_it_tells_its_memory_first_and_then_its_progress():
    told = []
    solution = solve_spot(
        *TURN, on_start=lambda it: told.append(it.memory), watch=lambda *it: told.append(it)
    )
    assert told[0] == solution.memory > solution._game.played.nbytes
    assert told[-1][0] == solution.iterations
    assert all(done <= total for done, total in told[1:])


def test_what_will_not_fit_is_refused():
    with pytest.raises(InputError, match=r"needs about [\d,.]+ GB"):
        solve_spot("Ks7d2c", "random", "random", 10, 5000, "0.3,0.7,1.5/0.5,1/1")
    with pytest.raises(InputError, match="over 200,000 nodes"):
        solve_spot("Ks7d2c", "AA", "KK", 10, 10**9, "/".join(["0.1,0.2,0.3,0.5"] * 9))


def test_a_lock_is_kept_and_met_by_its_best_response():
    solution = solve_spot(*POLAR, 100, 100, "none", lock={"all-in": "AA"}, accuracy=1e-4)
    assert solution.at().hand("4h3h")["check"]["chance"] == 1
    assert solution.at("all-in").shares["fold"] > 0.99
    assert solution.value == pytest.approx(
        100 * 6 / 14, abs=0.05
    )  # six of its 14 hands win the pot
    loose = solve_spot(*POLAR, 100, 100, "none", lock={"all-in, call": "random"}, accuracy=1e-4)
    assert loose.value == pytest.approx(200 * 6 / 14, abs=0.05)


def test_a_lock_on_one_card_leaves_the_like_cards_free():
    spot = "Jc8c4c2c", "AhAd,AsAd,AsAh,33", "QQ,77", 100, 60, "1"
    lock = {"check, check, 9h, all-in": "AhAd:0.25,33"}
    solution = solve_spot(*spot, lock=lock)
    assert solution.at("check, check, 9h").hand("AhAd")["all-in"]["chance"] == pytest.approx(0.25)
    assert solution.at("check, check, 9h").hand("AsAd")["all-in"]["chance"] == 0
    assert solution.at("check, check, 9d").hand("3h3s")["all-in"]["chance"] < 0.99
    assert Twin(*spot).figures(solution)[0] == pytest.approx(solution.value, abs=1e-3)


def same_decisions(first, second):
    assert first.figures == second.figures
    for line in ("", "check, bet 150", "bet 150, call, 7h, check"):
        one, other = first.at(line), second.at(line)
        assert (one.title, one.actions) == (other.title, other.actions)
        assert other.chances == pytest.approx(one.chances, abs=1e-6)
        assert other.worths == pytest.approx(one.worths, abs=0.01, nan_ok=True)


def test_a_saved_solution_opens_the_same(tmp_path):
    solution = solve_spot(*TURN, lock={"check, bet 150": "JJ,AhQd:0.5"})
    solution.save(tmp_path / "spot.npz")
    same_decisions(solution, open_spot(tmp_path / "spot.npz"))
    with np.load(tmp_path / "spot.npz", allow_pickle=False) as saved:
        hands = np.flatnonzero(saved["ranges"][0])
        assert saved["turn_oop"][0, :3] == pytest.approx(solution.at().chances[:, hands])
        assert saved["river_cards"].shape == (len(saved["river_ip"]), 1)


def test_the_kept_solution_opens():
    """Never make it again."""
    kept = open_spot(Path(__file__).with_name("kept.npz"))
    value, gain = Twin("Jc8c4c2d", "AA,76s", "QQ,AcQd", 200, 300, "0.75").figures(kept)
    assert (value, gain) == pytest.approx((kept.value, kept.exploitability), abs=1e-3)


def test_other_files_are_refused(tmp_path):
    solve_spot(*PAIRED).save(file := tmp_path / "spot.npz")
    with np.load(file) as saved:
        arrays = dict(saved)
    later = arrays["about"].tobytes().replace(b'"railbird_spot": 1', b'"railbird_spot": 2')
    for change, why in (
        ({"river_ip": arrays["river_ip"][:, 1:]}, "damaged"),
        ({"river_ip": arrays["river_ip"] * np.nan}, "damaged"),
        ({"about": np.frombuffer(later, np.uint8)}, "later version"),
        ({"about": np.frombuffer(b"{}", np.uint8)}, "not a solved spot"),
    ):
        np.savez(other := tmp_path / "other.npz", **arrays | change)
        with pytest.raises(InputError, match=why):
            open_spot(other)
    for content, why in ((file.read_bytes()[:-99], "damaged"), (b"", "not a solved spot")):
        other.write_bytes(content)
        with pytest.raises(InputError, match=why):
            open_spot(other)
    with pytest.raises(InputError, match="Cannot read"):
        open_spot(tmp_path / "none.npz")


def test_a_line_is_read_as_people_write_it():
    solution = solve_spot("Ks7d2c9h", "AA,43s", "QQ", 2000, 9000, iterations=2)
    wanted = "IP on Ks7d2c9hTh, after bet 1,000, raise to 5,000, call, Th, all-in"
    for line in (
        "Bet 1,000,raise 5000,CALL,10h,All In",
        ["bet 1000", "raise to 5,000", "call", "T♥", "bet 4000"],
    ):
        assert solution.at(line).title == wanted
    assert "gradient" in solution.at()._repr_html_()
    assert solution.at().chances[:, combo_index(*parse_cards("AhAd"))].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("bet 7", "'bet 7' is not one of check; bet 150; all-in"),
        ("check, check", "a card such as 7h comes next"),
        ("check, check, check", "a new card such as 7h comes next"),
        ("check, check, Jc", "a new card such as 7h comes next"),
        ("all-in, call", "the betting is over"),
        ("all-in, fold, check", "the hand is over before 'check'"),
    ],
)
def test_a_wrong_line_is_named(line, why):
    with pytest.raises(InputError, match=why):
        solve_spot(*TURN, iterations=1).at(line)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"board": "AhKh"}, "3, 4 or 5 cards"),
        ({"oop": "JcJd"}, "oop has no hand left"),
        ({"oop": "AhKh", "ip": "AhQh"}, "cannot meet"),
        ({"pot": 0}, "pot must be at least 1"),
        ({"accuracy": 0.3}, "as in 0.3%"),
        ({"menu": "0"}, "above 0"),
        ({"menu": "1/" * 30}, "up to 20"),
        ({"lock": {"check": "AA", "all-in": "AA:0.5"}}, "add up to more than 1"),
        ({"lock": {"": "AA"}}, "must end with the action"),
    ],
)
def test_bad_input_is_refused(change, why):
    given = dict(zip(("board", "oop", "ip", "pot", "stack", "menu"), TURN, strict=True))
    with pytest.raises(InputError, match=why):
        solve_spot(**given | change)
