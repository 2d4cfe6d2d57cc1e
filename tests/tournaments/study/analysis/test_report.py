import json
import shlex

import pytest

import tournaments
from evaluator import InputError
from tournaments.study.analysis.report import report

CALLER = """
from harness import Bot
class Mine(Bot):
    def act(self, spot):
        return spot.call()
"""
FICKLE = """
import secrets
from harness import Bot
class Mine(Bot):
    def act(self, spot):
        return spot.call() if secrets.randbelow(2) else spot.fold()
"""


def play_mine(folder, source, **options):
    (folder / "mine.py").write_text(source)
    mine = {"bot": str(folder / "mine.py"), "name": "mine"}
    return tournaments.cash(mine, "bob", hands=300, workers=1, out=folder / "run", **options)


def test_json_is_the_playing_commands_with_more_keys(railbird, cash_run):
    printed = json.loads(railbird("report", cash_run.run, "--json", "--sample", "120").stdout)
    played = json.loads(json.dumps(cash_run.to_json()))
    assert {key: printed[key] for key in played} == played
    assert printed["sample"] == {"games": 3, "hands": 150}
    assert printed["breakdowns"]["random"]["overall"]["hands"] == 300


def test_the_printed_command_replays_the_costliest_hand(railbird, cash_run):
    lines = railbird("report", cash_run.run, "--bot", "station", "--sample", "1k").stdout.split(
        "\n"
    )
    assert "a sample, the first 20 of 40 games (1,000 hands)" in "".join(lines)
    assert all(len(line) <= 80 for line in lines if str(cash_run.run) not in line)
    costly, command = lines[lines.index("Costliest hands") + 1 :][:2]
    lost, _, position, *hole = costly.split()[:5]
    story = railbird(*shlex.split(command)[1:]).stdout
    assert [position, "station", *hole] in [line.split()[:4] for line in story.split("\n")]
    chips = round(2 * float(lost))
    assert f"station {30 + chips} ({chips})" in story
    assert story.count("Preflop") == 1
    worst = railbird("replay", cash_run.run, "--worst", "--bot", "station", "--sample", "1k").stdout
    assert worst.partition("\n")[2] == story.partition("\n")[2]


@pytest.mark.parametrize("reason", ["has changed", "no bot file"])
def test_standings_outlive_the_bot(railbird, tmp_path, reason):
    played = play_mine(tmp_path, CALLER)
    (tmp_path / "mine.py").write_text(FICKLE)
    if reason == "no bot file":
        (tmp_path / "mine.py").unlink()
    done = railbird("report", played.run)
    assert done.returncode == 0
    assert f"{played['mine'].details['chips']:+,}" in done.stdout
    assert "no breakdowns" in done.stderr
    assert reason in done.stderr


def test_a_bot_that_does_not_repeat_needs_a_record(tmp_path_factory):
    made = report(play_mine(tmp_path_factory.mktemp("plain"), FICKLE).run)
    assert not made.breakdowns
    assert "--record" in made.remarks[0]
    played = play_mine(tmp_path_factory.mktemp("recorded"), FICKLE, record=True)
    overall = report(played.run).breakdowns["mine"].overall
    assert 2 * overall.big_blinds == pytest.approx(played["mine"].details["chips"])


def test_a_run_that_is_still_going(tmp_path):
    seen = []

    def look(result):
        if (made := report(result.run, sample=200)).games:
            seen.append(made)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tournaments.match("bob", "station", games="1e9", workers=1, out=tmp_path, watch=look)
    assert not seen[0].result.complete
    assert "so far" in seen[0].source
    assert seen[0].breakdowns["bob"].overall.hands == seen[0].hands


def test_a_leagues_sample_is_whole_rounds(tmp_path):
    bots = "bob", "station", "folder", "random"
    run = tournaments.league(*bots, hands=50, game_hands=10, workers=1, out=tmp_path).run
    made = report(run, sample=70)
    assert [row.hands for row in made.breakdowns["random"].opponent.values()] == [20, 20, 20]
    assert "some pairings are missing" in report(run, sample=1).remarks[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bot": "stasion"}, "station"),
        ({"sample": "lots"}, "sample"),
        ({"sample": 5, "all_games": True}, "not both"),
    ],
)
def test_bad_input(cash_run, options, message):
    with pytest.raises(InputError, match=message):
        report(cash_run.run, **options)
