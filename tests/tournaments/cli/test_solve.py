import json

import pytest
from typer.testing import CliRunner

from evaluator.errors import InputError
from tests.evaluator.solvers import naive
from tournaments.cli.commands.solve import solve

MIXED = "--raise-call 22+,A8o+,A2s+,KT+ --raise-fold 45s-QJs,68s-QTs,89o-QJo,T8o-QTo"
PUZZLE = "shover --stack 1,000 --blinds 0/0 --ante 1"


def printed(command):
    result = CliRunner().invoke(
        solve, command.split(), catch_exceptions=False, env={"COLUMNS": "80"}
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def facts(command):
    return json.loads(printed(f"{command} --json"))


def test_the_real_command_prints_one_object(railbird):
    result = railbird("solve", *PUZZLE.split(), "--folds", "kk", "--json")
    answer = json.loads(result.stdout)
    assert answer["caller_wins"] == pytest.approx(0.8281814882, abs=1e-10)
    assert answer["shover_wins"] == pytest.approx(0.1718185118, abs=1e-10)
    assert answer["folds"]["kk"]["on_button"] == [[975, 1001]]


@pytest.mark.parametrize(
    ("command", "key", "figure"),
    [
        ("shover", "caller_wins", 0.686022894),
        ("shover --stack 75bb --blinds 10/20", "caller_wins", 0.660172338),
        (f"{PUZZLE} --calls AA", "caller_wins", 0.7570748467),
        ("pushfold --stack 15bb", "value", -0.127227),
        ("pushfold --ante 0.125", "exploitability", 0),
        ("freezeout --stack 4000 --blinds 300/600", "exploitability", 0),
        ("shortstack --stack 20 --raise-to 3 --dead 1.5", "value", 0.423465),
        (f"shortstack {MIXED}", "value", 0.315242),
        (f"shortstack {MIXED} --simplified", "value", 0.315489),
        (f"shortstack {MIXED} --shove 22+,A9o+,A5s+,KQo,KJs+", "value", 0.315504),
        ("shortstack --shove none", "value", 1.5),
    ],
)
def test_figures(command, key, figure):
    assert facts(command)[key] == pytest.approx(figure, abs=5e-7)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"{PUZZLE} --folds KK", "She folds KK at the stacks 975 to 1,001."),
        (f"{PUZZLE} --growth", "limit 85.39612509% 14.60387491%"),
        ("shover --at 2", "off the button she has no decision"),
        ("pushfold", "The big blind calls 37.4%"),
        ("freezeout --stack 10 --blinds 0/0 --ante 1", "checks and calls"),
        ("freezeout --most-stacks 50", "Approximate: solved at"),
        ("shortstack", "the cutoff makes +0.423465"),
        (f"shortstack {MIXED} --simplified", "f = 0.356021. So a shove needs equity e > 0.421981"),
        ("shortstack --shove 15%", "A call needs equity e > 0.409639"),
        ("icm 50 30 20 --prizes 70/30 --trials 1k", "95% interval"),
    ],
)
def test_what_a_person_reads_fits_80_columns(command, words):
    text = printed(command)
    assert words in " ".join(text.split())
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    "lists",
    [
        "5000 3000 2000 --prizes 50/30/20",
        "5,000 3,000 2,000 --prizes 50%,30%,20%",
        "5k/3k/2k --prizes 50,30,20",
        "5000,3000,2000 --prizes $50;$30;$20",
    ],
)
def test_lists_of_amounts(lists):
    equities = [player["equity"] for player in facts(f"icm {lists}")["players"]]
    assert equities == pytest.approx([38.3929, 32.75, 28.8571], abs=5e-5)


def test_fractions_are_shares_of_the_pool():
    found = facts("icm 5000 3000 2000 1000 --prizes 1/3,1/3,1/3")["players"]
    expected = naive.icm([5000, 3000, 2000, 1000], [1 / 3] * 3)
    assert [player["equity"] for player in found] == pytest.approx(expected)


def test_a_file_of_hands(tmp_path):
    path = tmp_path / "hands.csv"
    path.write_text("Hand;Chance;Win\nStrong;10%;0,75\nWeak;90%;0,25\n")
    answer = facts(f"{PUZZLE} --hands {path} --folds weak")
    assert answer["delta"] == 0.25
    assert answer["caller_wins"] == pytest.approx(0.75, abs=0.02)
    assert answer["calls"]["on_button"] == ["Strong"]
    assert facts(f"{PUZZLE} --hands {path} --calls strong,weak")["caller_wins"] == pytest.approx(
        0.3
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("shover --stack 0", "--stack"),
        ("shover --blinds 0/0", "ante"),
        ("shover --at 400", "--at"),
        ("shover --folds AK", "AKs or AKo"),
        ("shover --hands absent.csv", "absent.csv"),
        ("pushfold --stack ten", "--stack"),
        ("freezeout --most-stacks 2", "From 10"),
        ("shortstack --raise-to 25", "below the stack"),
        ("shortstack --shove AhKh", "--shove"),
        ("shortstack --simplified", "needs a range"),
        ("icm 5,000,3,000 --prizes 1", "slashes"),
    ],
)
def test_bad_input_names_the_cause(command, cause):
    with pytest.raises(InputError, match=cause):
        printed(command)


RIVER = "spot --board 2c2d7h9sKd --oop AA,43s,53s --ip QQ --pot 100 --stack 100 --menu none"


def test_a_spot_is_solved_saved_and_opened(tmp_path):
    solved = facts(f"{RIVER} --accuracy 0.01% --to {tmp_path}/it.npz")
    assert solved["value"] == pytest.approx(150 * 6 / 14, abs=solved["exploitability"])
    assert solved["exploitability"] / 200 == pytest.approx(solved["accuracy"])
    assert solved["accuracy"] <= 1e-4
    assert solved["actions"]["all-in"][0] == pytest.approx(1, abs=0.01)  # AA
    opened = facts(f"spot {tmp_path}/it.npz --after all-in --hole QhQd")
    assert opened["iterations"] == solved["iterations"]
    assert opened["hole"]["call"] == pytest.approx({"chance": 0.5, "worth": 0}, abs=0.2)
    assert "IP on 2c2d7h9sKd, after all-in" in printed(f"spot {tmp_path}/it.npz --after all-in")
    with pytest.raises(InputError, match="must be a new file"):
        printed(f"{RIVER} --to {tmp_path}/it.npz")
    with pytest.raises(InputError, match="--pot is for a new solution"):
        printed(f"spot {tmp_path}/it.npz --pot 5")


def test_a_spots_switch_and_lock():
    assert list(facts(f"{RIVER} --no-all-in")["shares"]) == ["check"]
    assert facts(f"{RIVER} --lock all-in=AA --after all-in")["shares"]["fold"] > 0.99


@pytest.mark.parametrize(
    ("more", "why"),
    [("--after bet", "not one of"), ("--hole KhKs", "of oop's range"), ("--lock AA", "a line, =")],
)
def test_what_cannot_be_shown_is_refused_before_a_spot_is_solved(more, why, monkeypatch):
    facts(RIVER)
    monkeypatch.delattr("evaluator.solvers.postflop.solving.iterate")
    with pytest.raises(InputError, match=why):
        printed(f"{RIVER} {more}")
