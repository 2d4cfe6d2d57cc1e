import gzip
import json
from pathlib import Path

import numpy as np
import pytest

import evaluator
import tournaments
from evaluator import CLASS_NAMES, InputError
from harness.strategy.file import read_strategy
from tournaments.learning import checkpoints

TINY = {"stack": "6bb", "flop": "none", "turn": "none", "river": "0.5", "deals": 640}


def test_the_file_is_the_same_on_any_workers_and_after_an_interruption(tmp_path, monkeypatch):
    def stop(done, total):
        if done == 256:
            raise KeyboardInterrupt

    whole = tournaments.train(tmp_path / "whole.npz", workers=1, **TINY).file.read_bytes()
    assert tournaments.train(tmp_path / "three.npz", workers=3, **TINY).file.read_bytes() == whole
    assert tournaments.train(tmp_path / "other.npz", seed=1, **TINY).file.read_bytes() != whole
    monkeypatch.setattr(checkpoints, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        tournaments.train(file := tmp_path / "cut.npz", watch=stop, **TINY)
    with pytest.raises(InputError, match="other options"):
        tournaments.train(file, **TINY | {"stack": "7bb"})
    assert tournaments.train(file, **TINY).resumed_at == 256
    assert file.read_bytes() == whole
    assert not list(tmp_path.glob("*.npz.*"))


def test_a_kept_checkpoint_trains_on_to_the_longer_trainings_file(tmp_path):
    tournaments.train(file := tmp_path / "on.npz", keep_checkpoint=True, **TINY | {"deals": 100})
    assert read_strategy(file).recipe.deals == 128
    whole = tournaments.train(tmp_path / "whole.npz", **TINY).file.read_bytes()
    assert tournaments.train(file, **TINY).file.read_bytes() == whole


@pytest.mark.slow
def test_against_its_own_shoves_it_calls_by_exact_pot_odds(tmp_path):
    """With an ante, which the big blind's price must count."""
    game = {"stack": 700, "blinds": "50/100", "ante": 25, "deals": "20k"}
    file = tournaments.train(tmp_path / "mine.npz", **TINY | game).file
    shoves = np.array(tournaments.strategy(file).actions["all-in"])
    calls = tournaments.strategy(file, after="all-in").actions["call"]
    shoved = ",".join(f"{name}:{it}" for name, it in zip(CLASS_NAMES, shoves, strict=True) if it)
    checked = 0
    for name, chance in list(zip(CLASS_NAMES, calls, strict=True))[::4]:
        edge = evaluator.equity(name, shoved).players[0].equity - 575 / 1400
        if abs(edge) > 0.02:
            assert (chance > 0.5) == (edge > 0), name
            checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"flop": "0,1"}, "flop takes"),
        ({"turn": "half"}, "turn"),
        ({"river": "1,2,3,4,5,6,7,8"}, "up to 7"),
        ({"stack": 1}, "nobody has a decision"),
        ({"stack": "1m"}, "up to 10,000 big blinds"),
        ({"flops": "1"}, "Did you mean 'flop'"),
        ({"stack": "500bb", "preflop": "/".join(["0.001"] * 70)}, "too large a tree"),
        ({"to": "no/such/folder.npz"}, "folder that exists"),
        ({"to": "precious.npz"}, "exists already"),
        ({"to": "broken.npz"}, "checkpoint broken.npz.checkpoint is damaged"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(options, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("precious.npz", "broken.npz.checkpoint"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=words):
        tournaments.train(**{"to": "new.npz"} | TINY | options)
    assert [it.read_text() for it in tmp_path.iterdir()] == ["mine", "mine"]


def test_the_commands_train_a_bot_and_show_it(railbird):
    trained = railbird("train", "--stack", "5bb", "--deals", 128, "--to", "mine.npz")
    assert """It plays as 'blueprint("mine.npz")'""" in trained.stdout, trained.stderr
    shown = railbird(
        "strategy", "mine.npz", "--after", "call, check", "--board", "Ks7d2c", "--json"
    )
    grids = json.loads(shown.stdout)
    assert grids["title"] == "The big blind on Ks7d2c, after call, check, with 5 big blinds"
    assert sum(grids["shares"].values()) == pytest.approx(1)
    chances = np.sum(list(grids["actions"].values()), axis=0)
    assert chances == pytest.approx(np.sign(grids["reach"]))
    assert "AKs" in railbird("strategy").stdout


@pytest.mark.parametrize(
    ("after", "words"),
    [
        ("call, check", "board of 3"),
        ("fold", "over"),
        ("limp", "limp: That is no action"),
        ("raise 3", "raise 3"),
    ],
)
def test_a_point_that_no_hand_has_is_refused(after, words):
    with pytest.raises(InputError, match=words):
        tournaments.strategy(after=after)


def test_a_kept_strategy_plays_and_its_checkpoint_goes_on(tmp_path):
    """A release made these two files. Never remake them."""
    kept, file = Path(__file__).with_name("kept.npz"), tmp_path / "kept.npz"
    game = dict.fromkeys(("preflop", "flop", "turn", "river"), "none") | {"stack": "2bb"}
    assert tournaments.strategy(kept, after="all-in").actions["call"][0] == pytest.approx(5 / 6)
    checkpoint = gzip.decompress(kept.with_suffix(".npz.checkpoint.gz").read_bytes())
    checkpoints.checkpoint_of(file).write_bytes(checkpoint)
    assert tournaments.train(file, deals=256, **game).resumed_at == 128
    assert (
        file.read_bytes()
        == tournaments.train(tmp_path / "new.npz", deals=256, **game).file.read_bytes()
    )
