import json
import shlex
import time
from pathlib import Path

import numpy as np
import pytest

import tournaments
from bots.tag import Tag
from evaluator import InputError
from harness.seats import compiled
from tests.command import started
from tournaments.learning.tuning import api
from tournaments.learning.tuning.search import Generation, ParameterSearch
from tournaments.learning.tuning.trials import _play
from tournaments.running.batches import Batch
from tournaments.running.spec import Spec
from tournaments.running.worker import Seated

BOTS = """
import os
import numpy as np
from harness import BatchBot, Bot, PushFoldBot

class Six(PushFoldBot):
    shove_pair: float = 0.8
    shove_suited: float = 0.7
    shove_offsuit: float = 0.3
    call_pair: float = 0.8
    call_suited: float = 0.3
    call_offsuit: float = 0.7

    def shove_chance(self, spot):
        row, column = divmod(spot.hand_class, 13)
        kind = "pair" if row == column else "suited" if row < column else "offsuit"
        name = f"{'call' if spot.facing_shove else 'shove'}_{kind}"
        return float(spot.preflop_equity >= getattr(self, name))

class Plain(Bot):
    percent: int = 80
    idle: float = 0.5
    name: str = ""
    breaks: str = ""

    def act(self, spot):
        if self.breaks == "raises" and spot.hand_class == 0:
            raise KeyError("aces")
        if self.breaks == "dies" and self.idle > 0.95:
            os._exit(1)
        return spot.all_in() if 100 * spot.preflop_equity >= self.percent else spot.fold()

class Batched(BatchBot):
    shoves: float = 0.0

    def act_batch(self, observations, masks):
        return np.full(len(masks), int(self.shoves > 0.5) * (masks.shape[1] - 1))

class Paid(Plain):
    async def act(self, spot):
        return spot.call()
"""
PLAIN = "own.py::Plain(percent=?, idle=?)"
QUICK = {"between": ["20:90", "0:1"], "against": "bob", "stack": 20, "hands": 60_000, "seed": 1}
SIX = [f"{act}_{kind}" for act in ("shove", "call") for kind in ("pair", "suited", "offsuit")]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.py").write_text(BOTS)


def figures(tuning):
    found = tuning if isinstance(tuning, dict) else json.loads(json.dumps(tuning.to_json()))
    return {key: it for key, it in found.items() if key not in ("run", "seconds", "play_seconds")}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_six_thresholds_come_within_a_bb_of_the_exact_best_reply(seed):
    def exact(bot):
        return tournaments.predict(bot, "bob", stack=20, cash=True).first_bb_per_100

    between = dict.fromkeys(SIX, (0.2, 0.9))
    made = tournaments.tune(
        "own.py::Six", between=between, against="bob", stack=20, seed=seed, workers=1
    )
    assert exact(made.winner.name) > exact("alice") - 1
    true_gain, half = (
        exact(made.winner.name) - exact("own.py::Six"),
        made.gain.high - made.gain.value,
    )
    assert made.gain.value == pytest.approx(true_gain, abs=1.5 * half)


def test_a_whole_parameter_stays_whole_and_an_idle_one_does_not_matter():
    made = tournaments.tune(PLAIN, workers=1, **QUICK)
    percent = made.winner.parameters["percent"]
    assert isinstance(percent, int)
    assert 42 <= percent <= 50  # the pot odds are 45% and 47.5%
    assert [(it.parameter, it.mattered) for it in made.effects] == [
        ("percent", True),
        ("idle", False),
    ]
    assert made.effects[1].value == 0
    assert made.winner.confirmed
    assert 0.9 * 60_000 < made.hands <= 60_000
    assert figures(tournaments.tune(PLAIN, workers=2, **QUICK)) == figures(made)


def test_candidates_share_deals_that_the_winner_is_not_measured_on(monkeypatch):
    asked, play = [], api.TrialPool.play
    monkeypatch.setattr(
        api.TrialPool, "play", lambda *given: asked.append(given[2]) or play(*given)
    )
    tournaments.tune(PLAIN, workers=1, **QUICK)
    *generations, gain, effects = asked
    assert [game for it in generations for game in it] == list(range(gain.start))
    assert effects.start == gain.start
    assert len(generations[0]) < len(generations[-2])


def test_candidates_get_more_games_only_once_luck_hides_their_order():
    def games_after(spread):
        search, luck = (
            ParameterSearch({"a": [0.0, 1.0]}, {"a": 0.5}, 520, 1),
            np.random.default_rng(1),
        )
        for _ in range(8):
            shape = len(search.candidates), len(search.next_games)
            scores = spread * np.arange(shape[0])[:, None] + luck.normal(size=shape)
            search.tell(Generation.of(search.points, scores + 100 * luck.normal(size=shape[1])))
        return len(search.next_games)

    assert games_after(10) == 10 < games_after(0) / 3


def test_a_new_setting_plays_as_its_own_run_would_and_is_not_compiled(monkeypatch):
    game = {"format": "compare", "against": "lag", "game_hands": 50, "seed": 1}
    spec = Spec(game | {"bots": ["tag(opens=0.9)", "tag(value=0.5)"]})
    expected = spec.format.play(spec.lineup(), 3, 4)
    spec = Spec(game | {"bots": ["tag", "tag"]})
    seated = Seated(spec, spec.lineup())
    monkeypatch.delattr(compiled, "compile_bot")
    for settings in ([{"bluffs": 1.0}] * 2, [{"opens": 0.9}, {"value": 0.5}]):
        played, _ = _play(seated, settings, Batch(0, 3, 4, (0, 0, 0)))
    assert played.outcomes.tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    ("game", "metric"),
    [
        ({"cash": False, "against": "maniac", "stack": 40, "games": 3000}, "win_rate"),
        ({"seats": 3, "against": "rock@2", "structure": "hyper", "games": 3000}, "roi"),
        ({"cash": True, "seats": 3, "against": "rock,lag,bob", "hands": 100_000}, "bb_per_100"),
        ({"hands": 100_000}, "bb_per_100"),
    ],
)
def test_it_serves_every_game(game, metric):
    class Idle(Tag):
        opens: float = 0.0
        defends: float = 0.0

    between = {"opens": (0, 1), "defends": (0, 1)}
    made = tournaments.tune(Idle, between=between, seed=1, workers=1, **game)
    assert made.metric == metric
    assert made.gain.low > 0


def test_a_batch_bot_is_tuned():
    game = QUICK | {"between": "0:1", "against": "folder", "hands": 2000}
    assert tournaments.tune("own.py::Batched(shoves=?)", workers=1, **game).gain.value == 75


def test_faults_withhold_the_claim_and_a_setting_that_crashes_is_a_strike():
    made = tournaments.tune(PLAIN.replace("(", "(breaks='raises', "), workers=1, **QUICK)
    assert not made.winner.confirmed
    assert "the winner had faults: KeyError" in made.winner.withheld
    game = QUICK | {"hands": 3000, "between": ["20:90", "0:0.96"]}
    made = tournaments.tune(PLAIN.replace("(", "(breaks='dies', "), workers=1, **game)
    assert made.gain.value > 0


@pytest.mark.slow
def test_it_goes_on_after_a_kill_to_the_same_end(railbird, tmp_path):
    words = ["tune", PLAIN, "--between", "20:90", "--between", "0:1", "--against", "bob"]
    words += ["--hands", "1m", "--workers", "1", "--json"]
    with started(tmp_path, *words, "--out", "killed") as process:
        while '"generations": [[' not in (
            file.read_text() if (file := Path("killed/tuning.json")).exists() else ""
        ):
            assert process.poll() is None
            time.sleep(0.02)
    resumed = json.loads(railbird("resume", "killed", "--json").stdout)
    assert len(json.loads(file.read_text())["generations"]) == resumed["generations"]
    whole = json.loads(railbird(*words, "--seed", resumed["seed"]).stdout)
    assert figures(resumed) == figures(whole)
    assert figures(json.loads(railbird(*words, "--out", "killed").stdout)) == figures(whole)
    assert "other options" in railbird(*words, "--out", "killed", "--stack", "50").stderr
    Path("own.py").write_text(BOTS + "\n")
    assert "has changed" in railbird("resume", "killed").stderr


def test_a_tuning_that_a_release_kept_goes_on():
    Path("kept").mkdir()
    kept = Path(__file__).parents[2] / "running/format_1/tuning.json"
    Path("kept/tuning.json").write_bytes(kept.read_bytes())
    made = tournaments.tune(out="kept", workers=1)
    before, after = (json.loads(it.read_text()) for it in (kept, Path("kept/tuning.json")))
    assert after["generations"][:3] == before["generations"]
    assert made.generations == len(after["generations"]) > 3
    Path("kept/tuning.json").write_text("{}")
    with pytest.raises(InputError, match="damaged"):
        tournaments.tune(out="kept")


def test_the_printed_name_plays(railbird):
    words = "--between", "20:90", "--between", "0:1", "--against", "bob", "--stack", 20
    printed = railbird("tune", PLAIN, *words, "--hands", "30k", "--seed", 1).stdout
    (name,) = shlex.split(printed.splitlines()[0].partition("Winner: ")[2])
    assert name.startswith("own.py::Plain(percent=")
    assert "* percent=" in printed
    assert railbird("cash", name, "bob", "--hands", 10).returncode == 0


@pytest.mark.parametrize(
    ("bot", "changes", "words"),
    [
        ("own.py::Plain", {}, "name=\\? for each parameter"),
        (PLAIN, {"between": ["0:1"]}, "for each of percent, idle, in that order"),
        (PLAIN, {"between": ["90:20", "0:1"]}, "percent takes low:high with low first"),
        (PLAIN, {"between": ["0.5:20", "0:1"]}, "whole numbers"),
        (PLAIN, {"between": ["1:20", "0:nan"]}, "for idle"),
        ("own.py::Plain(name=?, idle=?)", {}, "no parameter 'name' with a number"),
        ("own.py::Plain(percnt=?, idle=?)", {}, "Did you mean 'percent'"),
        (PLAIN, {"hands": 100}, "needs at least"),
        (PLAIN, {"out": "."}, "already exists"),
        (PLAIN, {"sandbox": True}, "no option 'sandbox'"),
        (PLAIN.replace("Plain", "Paid"), {"hands": None}, "may cost money"),
    ],
)
def test_bad_input_is_refused(bot, changes, words):
    with pytest.raises(InputError, match=words):
        tournaments.tune(bot, **QUICK | changes)
    assert not Path("runs").exists()
