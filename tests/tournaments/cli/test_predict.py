import json

import pytest

from evaluator.errors import InputError
from tournaments import exploit, predict

CHATTY = """
from harness import PushFoldBot

print("loaded")


class Tight(PushFoldBot):
    def shove_chance(self, spot):
        return spot.preflop_equity > 0.64
"""


def test_predict_prints_one_object(railbird):
    result = railbird("predict", "alice", "bob", "--json")
    answer = json.loads(result.stdout)
    assert answer["first_wins"] == pytest.approx(0.686022894, abs=1e-9)
    assert answer["second_wins"] == pytest.approx(1 - 0.686022894, abs=1e-9)


def test_predict_says_why_there_is_no_answer(railbird):
    result = railbird("predict", "station", "bob")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Station is not a PushFoldBot" in result.stderr


def test_exploit_names_mistakes_in_plain_words_within_80_columns(railbird, tmp_path):
    (tmp_path / "mine.py").write_text(CHATTY)
    result = railbird("exploit", "mine.py", "--stack", "12bb", "--mistakes", 3, "--at", 10)
    lines = result.stdout.splitlines()
    assert sum(line.endswith("points of win chance") and "folds" in line for line in lines) == 3
    assert "The response, with 10 chips:" in lines
    assert "loaded" not in lines
    assert max(map(len, lines)) <= 80


def test_exploit_in_cash_as_json(railbird):
    answer = json.loads(railbird("exploit", "folder", "--cash", "--stack", 20, "--json").stdout)
    assert answer["response_bb_per_100"] == pytest.approx(75)
    assert answer["response"][0]["share"] == 1
    assert answer["mistakes"][0]["text"].startswith("folds AA in the big blind at 10 bb: costs")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: exploit("alice@2"), "only one entry"),
        (lambda: predict("alice", "bob", stak=5), "no option 'stak'"),
        (lambda: predict("alice", "bob", max_hands=10), "cap of 10 hands matters"),
        (lambda: predict("alice", "bob", cash=True, max_hands=10), "no option 'max_hands'"),
        (lambda: exploit("bob", stack="1m"), "possible stacks"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
