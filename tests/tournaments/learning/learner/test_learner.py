"""The learner: its arithmetic against NumPy's, and what it learns against known answers."""

import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import tournaments
from evaluator import InputError, nets
from evaluator.jit.records import layout
from harness import RAISE, read_net
from harness.bot.wording import STREET_NAMES
from harness.strategy.net import ACTIONS, net_file
from tests.tournaments.running.processes import write_bot
from tournaments.learning.learner import practice
from tournaments.learning.learner.experience import Transition
from tournaments.learning.learner.gradient import first_weights, gradient_of

SHORT = {"hands": 20_000, "stack": 20}
ANY_TABLE = {"seats": 10, "any_table": True, "stack": None}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def slow_forward(weights, inputs):
    values = np.asarray(inputs, float)
    for place, layer in enumerate(nets.layers_of(weights)):
        values = (np.maximum(values, 0) if place else values) @ layer[:-1] + layer[-1]
    return values


def test_the_net_gives_what_numpy_gives():
    generator = np.random.default_rng(1)
    weights = generator.normal(0, 0.2, nets.WEIGHTS).astype(np.float32)
    inputs = generator.normal(size=nets.INPUTS) * (generator.random(nets.INPUTS) < 0.5)
    nets.forward(weights, values := np.resize(inputs, nets.VALUES).astype(np.float32))
    assert values[nets.OUTPUTS_AT :] == pytest.approx(slow_forward(weights, inputs), abs=1e-4)


def test_the_gradient_is_that_of_the_policys_objective():
    generator, weights = np.random.default_rng(2), first_weights(2)
    decisions = np.zeros(30, layout(Transition))
    inputs = generator.normal(size=(30, nets.INPUTS)).astype(np.float32)
    decisions["allowed"][:, :ACTIONS], decisions["action"] = 1, generator.integers(ACTIONS, size=30)
    decisions["outcome"] = generator.normal(size=30)

    def chances(weights):
        scores = np.exp(slow_forward(weights, inputs)[:, :ACTIONS])
        return scores[np.arange(30), decisions["action"]] / scores.sum(axis=1)

    decisions["chance"], decisions["weight"] = chances(weights), 1
    gradient = gradient_of(weights, decisions, inputs, 0.0)
    direction = 1e-6 * np.sign(gradient)
    rise = decisions["outcome"] @ np.log(
        chances(weights + direction.astype(float)) / chances(weights)
    )
    assert gradient @ direction == pytest.approx(rise, rel=0.02)
    values = np.pad(inputs, ((0, 0), (0, nets.VALUES - nets.INPUTS)))
    for row in values:
        nets.forward(weights, row)
    assert (gradient_of(weights, decisions, values, 0.0) == gradient).all()


def test_it_learns_to_take_every_blind_of_a_bot_that_always_folds():
    tournaments.train("mine.npz", against="folder", hands=100_000)
    result = tournaments.cash('mine=regular("mine.npz")', "folder", hands=2000, raw=True, seed=1)
    assert result["mine"].value == 75


@pytest.mark.slow
def test_against_a_bot_that_always_shoves_it_comes_near_the_exact_best_response():
    exact = tournaments.exploit("bob", cash=True, stack=20).response.value
    learned = tournaments.exploit("bob", stack=20, train_hands=1_000_000, seed=1)["exploiter"]
    assert 0.9 * exact < learned.high
    assert learned.low < exact


@pytest.mark.slow
def test_it_learns_to_play_for_prizes():
    game = {"stacks": "30,20,10", "blinds": "1/2", "payouts": "65/35"}
    tournaments.train("mine.npz", against="bob@2", mtt=True, hands=2_000_000, **game)
    rivals = ["bob@2"]
    roi = [
        tournaments.mtt(bot, *rivals, **game, games=20_000, seed=1)["hero"].details["roi"]
        for bot in ('hero=regular("mine.npz")', "hero=nash")
    ]
    assert roi[0]["low"] > roi[1]["high"]


@pytest.mark.parametrize("field", [{"against": "tag"}, {"against": "bob", "seats": 4}, {"seats": 3}, ANY_TABLE], ids=str)  # fmt: skip
def test_any_number_of_workers_give_the_same_file(field):
    for workers in (1, 3):
        tournaments.train(f"{workers}.npz", workers=workers, **SHORT | field)
    assert Path("1.npz").read_bytes() == Path("3.npz").read_bytes() != net_file(first_weights(0))


def test_a_training_that_is_stopped_goes_on_to_the_same_file(monkeypatch):
    def stop(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(practice, "CHECKPOINT_SECONDS", 0)
    tournaments.train("whole.npz", against="tag", **SHORT)
    with pytest.raises(KeyboardInterrupt):
        tournaments.train("parts.npz", against="tag", watch=stop, **SHORT)
    with pytest.raises(InputError, match="other options or bots"):
        tournaments.train("parts.npz", against="lag", **SHORT)
    assert tournaments.train("parts.npz", against="tag", **SHORT).to_json()["resumed_at"] > 9000
    assert Path("parts.npz").read_bytes() == Path("whole.npz").read_bytes()
    assert not Path("parts.npz.checkpoint").exists()


def test_a_kept_checkpoint_goes_on():
    kept = Path(__file__).with_name("kept.npz.checkpoint.gz")
    Path("kept.npz.checkpoint").write_bytes(gzip.decompress(kept.read_bytes()))
    trained = tournaments.train("kept.npz", against="tag", **SHORT).to_json()
    assert 9000 < trained["resumed_at"] < trained["hands"]
    assert tournaments.cash('regular("kept.npz")', "tag", hands=10).complete


def test_it_practises_alike_against_a_bot_in_its_own_process():
    write_bot(Path(), "if spot.to_call > 4 and spot.random() < 0.5: return spot.fold()")
    for isolate in (False, True):
        tournaments.train(
            f"{isolate}.npz", against="mine.py", hands=640, isolate=isolate, workers=1
        )
    assert Path("False.npz").read_bytes() == Path("True.npz").read_bytes()


def test_a_rival_that_keeps_crashing_is_named():
    write_bot(Path(), "if spot.street == 3: os._exit(1)")
    with pytest.raises(tournaments.RunError, match=r"mine\.py keeps failing"):
        tournaments.train("mine.npz", against="mine.py", hands=5000, workers=1)


def test_a_bot_that_waits_is_not_trained_against_until_the_length_is_given():
    Path("paid.py").write_text(
        "from harness import Bot\nclass Paid(Bot):\n    async def act(self, spot): return spot.call()"
    )
    with pytest.raises(InputError, match=r"may cost money.*--train-hands"):
        tournaments.exploit("paid.py", seats=3)
    assert tournaments.train("mine.npz", against="paid.py", hands=320, workers=1).file.exists()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:5000], "damaged"),
        (lambda content: content[:9000] + b"?" * 4 + content[9004:], "damaged"),
        (lambda content: net_file(np.zeros(5, np.float32)), "damaged"),
        (lambda content: net_file(np.full(nets.WEIGHTS, np.nan, np.float32)), "damaged"),
        (lambda content: b"weights", "is not a net"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_by_name(spoil, cause):
    Path("mine.npz").write_bytes(spoil(net_file(read_net())))
    with pytest.raises(InputError, match=cause) as refusal:
        tournaments.cash('regular("mine.npz")', "bob", hands=10)
    assert "mine.npz" in str(refusal.value)


def test_an_exploit_with_other_options_leaves_a_stopped_ones_checkpoint(monkeypatch):
    def stop(done, total, rate):
        if done > total / 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(practice, "CHECKPOINT_SECONDS", 0)
    options, seen = {"seats": 3, "train_hands": 20_000, "hands": 100, "workers": 1}, []
    with pytest.raises(KeyboardInterrupt):
        tournaments.exploit("rock", on_practice=stop, **options)
    tournaments.exploit("rock", **options | {"stack": 40})
    tournaments.exploit("rock", on_practice=lambda done, *_: seen.append(done), **options)
    assert seen[0] > 10_000
    assert not list(Path("runs").glob("*.checkpoint"))


def test_any_table_takes_no_table_of_its_own():
    with pytest.raises(InputError, match="takes no stack"):
        tournaments.train("mine.npz", seats=6, any_table=True, stack=20)


def test_exploit_at_a_full_table_is_a_run_that_holds_its_weights(railbird):
    words = (
        "exploit",
        "rock",
        "--seats",
        4,
        "--train-hands",
        "100k",
        "--hands",
        2000,
        "--seed",
        1,
        "--json",
    )
    found = json.loads(railbird(*words, "--out", "run").stdout)
    assert found["method"] == "learned"
    assert 0 < found["low"] < found["response_bb_per_100"] < found["high"]
    assert [it["entries"] for it in found["standings"]] == [1, 3]
    shutil.move("run", "moved")
    leak = found["leaks"][0]
    hand = list(tournaments.hands("moved", leak["game"]))[leak["hand"]]
    assert "folds" in leak["text"]
    assert [hand.seats[seat].name for seat in hand.live] == ["exploiter"]
    raw = sum(it.won for each in tournaments.hands("moved") for it in each.seats.values() if it.name == "exploiter")  # fmt: skip
    assert sum(it["bb_per_100"] for it in found["leaks"]) == pytest.approx(raw / 2 / 20)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"seats": 3, "bets": "fcpa"}, "bets is for local"), ({"seats": 11}, "at most 10")],
)
def test_options_that_do_not_go_together_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        tournaments.exploit("tag", **options)


@pytest.mark.parametrize(("rate", "method"), [(10_000.0, "learned"), (-10_000.0, "local")])
def test_heads_up_the_exploiter_that_won_more_is_confirmed(rate, method, monkeypatch):
    practised = practice.Practised(read_net(), 1000, 0, [rate] * 10)
    monkeypatch.setattr("tournaments.study.exploiting.practise_against", lambda *_: practised)
    found = tournaments.exploit("rock", hands=480, seed=1).to_json()
    assert (found["method"], len(found["trials"]["settings"])) == (method, 8)
    assert found["hands"] == 480


def test_each_leak_has_a_hand_that_shows_it():
    found = tournaments.exploit("tag", seats=3, train_hands=640, hands=2000, seed=1, out="run")
    leaks = [it for it in found.details["leaks"] if None not in it.values()]  # after a bet
    assert len(leaks) > 3
    for leak in leaks:
        (hand,) = (it for it in tournaments.hands("run", leak["game"]) if it.number == leak["hand"])
        (own,) = (seat for seat in hand.seats.values() if seat.name == "exploiter")
        bets = [it for it in hand.turns if it.seat == own.number and it.kind == RAISE]
        assert own.won > 0
        assert STREET_NAMES[bets[-1].street] == leak["street"]
