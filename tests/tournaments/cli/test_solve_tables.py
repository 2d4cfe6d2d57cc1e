"""`solve table`, `solve freezeout --players 3`, and Alice's chart."""

import csv
import io

import pytest
from rich.console import Console

from evaluator import InputError, Range
from evaluator.solvers import Stakes, solve_shover, solve_table
from tests.tournaments.cli.test_solve import PUZZLE, facts, printed
from tournaments.views.answers.tables import positions
from tournaments.views.terminal.progress import progress_bar

BUBBLE = "table 1000 1500 800 2000 --blinds 50/100 --prizes 50/30/20"
TEN = "table 1m 2m 3m 4m 5m 6m 7m 8m 9m 10m --blinds 100k/200k --deals 10k"
THREE = "freezeout --players 3 --stack 5 --prizes 50/30/20"


def test_a_tables_json_is_the_python_solution():
    answer = facts(f"{BUBBLE} --seat btn --shove 15%")
    solved = solve_table([1000, 1500, 800, 2000], 50, 100, prizes=[50, 30, 20])
    assert [it["value"] for it in answer["players"]] == solved.values.tolist()
    assert [it["icm"] for it in answer["players"]] == pytest.approx(
        [it["equity"] for it in facts("icm 1000 1500 800 2000 --prizes 50/30/20")["players"]]
    )
    assert answer["exploitability_low"] <= answer["exploitability"] == solved.exploitability
    assert answer["price"]["cost"] == solved.price(1, "15%").cost > 0
    big_blind = answer["players"][3]
    assert big_blind["shoves"] is None
    against_small = big_blind["calls"][2]
    assert against_small["against"] == ["SB"]
    assert Range(against_small["range"]).class_weights == pytest.approx(solved.calls(3, 2))
    walks = 1 - sum(it["reached"] for it in big_blind["calls"])
    folds = [1 - it["shoves"]["share"] for it in answer["players"][:3]]
    assert walks == pytest.approx(folds[0] * folds[1] * folds[2], abs=0.015)


def test_stacks_may_be_in_big_blinds():
    value = facts("table 10bb 10bb --blinds 50/100")["players"][0]["value"]
    assert value == pytest.approx(1000 + 100 * facts("pushfold --stack 10")["value"])


@pytest.mark.parametrize(
    ("players", "stakes", "names"),
    [
        (2, Stakes(ante=1), "UTG BTN"),
        (3, Stakes(1, 2), "BTN SB BB"),
        (4, Stakes(ante=1), "UTG HJ CO BTN"),
        (5, Stakes(1, 2), "HJ CO BTN SB BB"),
        (6, Stakes(1, 2), "UTG HJ CO BTN SB BB"),
        (9, Stakes(1, 2), "UTG UTG+1 UTG+2 LJ HJ CO BTN SB BB"),
    ],
)
def test_positions(players, stakes, names):
    assert positions(players, stakes) == names.split()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (BUBBLE, "CO 1,000 21.667 22.1"),
        (f"{BUBBLE} --seat 4 --call QQ+ --against CO,SB", "less than the solver's range"),
        (f"{TEN} --ante 200k --big-blind-ante", "BB calls UTG+3 with"),
        ("table 20 1", "BB has no decision"),
        (f"{THREE} --at 1/7/7", "The hand with stacks 1/7/7"),
        (PUZZLE, "0.5% AA 1,002–"),
        ("shover --stack 20 --calls 22+,AK:0.5", "off the button: a row wherever"),
    ],
)
def test_what_a_person_reads_fits_80_columns(command, words):
    text = printed(command)
    assert words in " ".join(text.split())
    assert max(map(len, text.splitlines())) <= 80


def test_every_three_handed_state_is_listed():
    answer, rows = facts(THREE), list(csv.DictReader(io.StringIO(printed(f"{THREE} --csv"))))
    assert len(rows) == len(answer["states"]) == 91
    errors = [
        abs(float(row[f"{seat}_icm"]) - float(row[f"{seat}_value"]))
        for row in rows
        for seat in ("btn", "sb", "bb")
    ]
    assert answer["icm_error"] == pytest.approx({"mean": sum(errors) / 273, "largest": max(errors)})


def test_alices_chart_as_csv():
    rows = list(csv.DictReader(io.StringIO(printed("shover --stack 30 --csv"))))
    solution = solve_shover(30, 1, 2)
    assert len(rows) == len(solution.chart(True)) + len(solution.chart(False))
    for row in rows:
        last, on_button = int(row["last_stack"]), row["seat"] == "on_button"
        assert Range(row["range"]) == Range.from_classes(solution.calls(last, on_button))
        assert float(row["last_wins"]) == solution.value(last, on_button)


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_terminal_gets_the_progress_bar(terminal):
    screen = Console(file=io.StringIO(), force_terminal=terminal, _environ={"TERM": "xterm"})
    with progress_bar(screen, "Solving") as watch:
        watch(1, 4)
    assert ("25%" in screen.file.getvalue()) == terminal


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("table 10 0 10", "stacks: stack 2 must be at least 1"),
        ("table 10", "stacks: a table has 2 to 10"),
        (f"table {'9 ' * 11}", "stacks: a table has 2 to 10"),
        ("table 10 10 --prizes 50/30/20", "prizes has 3 places, for only 2 players"),
        ("table 10 10 --deals 1e9", "deals"),
        ("table 10 10 --shove AA", "need --seat"),
        ("table 10 10 --seat CO", "--seat must be BTN, BB or a number"),
        ("table 10 10 --seat BB --against BTN", "--against needs --call"),
        ("freezeout --players 4", "--players"),
        ("freezeout --players 3", "needs --prizes"),
        ("freezeout --prizes 2/1", "needs --players 3"),
        ("freezeout --players 3 --prizes 1 --stack 0", "--stack"),
        ("freezeout --players 3 --prizes 1 --stack 200", "stack is too large"),
        ("freezeout --players 3 --prizes 4/3/2/1", "prizes has 4 places"),
        ("freezeout --players 3 --prizes 1 --at 10/10/10", "--at must be three stacks"),
        ("shover --csv --json", "not both"),
    ],
)
def test_bad_input_names_the_field(command, cause):
    with pytest.raises(InputError, match=cause):
        printed(command)
