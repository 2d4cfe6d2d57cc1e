"""The environments, against their libraries' own checks, `verify` and games in the engine."""

import copy
import random
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from pettingzoo.test import api_test, seed_test

from evaluator import InputError
from harness import OBSERVATION_FIELDS, OBSERVATION_SIZE, Bot
from harness.histories import HandHistory
from harness.seats.generators import NOBODYS
from tests.command import ROOT
from tests.harness.test_state import agreeing
from tests.tournaments.contests.formats.playing import played
from tournaments import FaultWarning
from tournaments.learning import VectorEnv, aec_env, gym_env

TABLES = [
    {"opponents": ["tag"]},
    {"opponents": ["shark", "bob", "random@3"], "ante": 1, "stack": 61, "game_hands": 3},
    {"opponents": None, "players": 10, "blinds": "0/0", "ante": 2, "bet_sizes": [0.3]},
    {"opponents": [], "ante": 2, "big_blind_ante": True, "bet_sizes": []},
]


def at_random(masks, draws):
    return (masks * draws.random(masks.shape)).argmax(axis=1)


def run(env, steps, choose=at_random, seed=1):
    """Each step's observations, masks and seats before it, then its actions and its results."""
    draws, (observations, info) = np.random.default_rng(0), env.reset(seed=seed)
    for _ in range(steps):
        before = observations, info["action_mask"], info["seat"]
        actions = choose(info["action_mask"], draws)
        observations, rewards, over, _, info = env.step(actions)
        yield *before, actions, rewards, over, info


@pytest.mark.parametrize("players", [2, 3, 10])
@pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask")
def test_pettingzoos_checks_pass(players):
    api_test(aec_env(players), num_cycles=300)
    seed_test(lambda: aec_env(players), num_cycles=300)


@pytest.mark.parametrize("opponents", [["tag"], ["folder@5"]])
def test_gymnasiums_checks_pass(opponents):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym_env(opponents), skip_render_check=True)


def test_gymnasium_can_split_the_infos_by_environment():
    env = gymnasium.wrappers.vector.DictInfoToList(VectorEnv(3, Dicer))
    env.reset(seed=1)
    *_, over, _, infos = env.step(np.array([5, 0, 1]))
    assert ["final_obs" in info for info in infos] == over.tolist()
    assert [info["action_mask"].tolist() for info in infos] == env.env.action_masks().tolist()


def test_an_old_gymnasium_is_refused_until_the_mode_is_given(monkeypatch):
    monkeypatch.setattr(gymnasium, "__version__", "1.2.3")
    with pytest.raises(InputError, match=r"Gymnasium 1\.2\.3 miscount"):
        VectorEnv(2)
    assert VectorEnv(2, autoreset_mode="NextStep").metadata["autoreset_mode"].value == "NextStep"
    assert gym_env(["tag"]).reset(seed=1)[0].any()


@pytest.mark.parametrize("mode", [None, "NextStep"])
def test_gymnasiums_own_wrapper_counts_the_same_episodes(mode):
    bare = VectorEnv(8, record=True, autoreset_mode=mode)
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(bare, buffer_length=10_000)
    steps = list(run(env, 100, lambda *_: np.full(8, 5)))  # so every episode has ended
    assert len(env.return_queue) == sum(step[5].sum() for step in steps)
    assert sum(env.return_queue) == sum(hand.seats[0].won for hand in bare.take_hands()) / 2
    assert all(step[0] in env.observation_space for step in steps)


def test_a_later_reset_puts_one_idle_step_after_each_hand_and_changes_nothing_else():
    def turns(mode):
        env = VectorEnv(1, ["lag", "rock"], autoreset_mode=mode)
        steps = run(env, 200, lambda masks, _: np.ones(1, int))
        return [(seen[0].tolist(), reward[0], over[0]) for seen, *_, reward, over, _ in steps]

    idle, expected = ([0] * OBSERVATION_SIZE, 0, False), []
    for turn in turns(None):
        expected += [turn, *[idle] * int(turn[2])]
    assert turns(AutoresetMode.NEXT_STEP) == expected[:200]


@pytest.mark.parametrize(
    ("wrapper", "arguments"),
    [
        ("NormalizeObservation", ()),
        ("NormalizeReward", ()),
        ("FlattenObservation", ()),
        ("DtypeObservation", (np.float64,)),
        ("ReshapeObservation", ((2, 149),)),
        ("RescaleObservation", (-1, 1)),
        ("TransformObservation", (np.sqrt,)),
    ],
)
def test_it_works_under_gymnasiums_vector_wrappers(wrapper, arguments):
    inner, bare = (VectorEnv(4, autoreset_mode=AutoresetMode.NEXT_STEP) for _ in range(2))
    env = getattr(gymnasium.wrappers.vector, wrapper)(inner, *arguments)
    ends = [[step[5].tolist() for step in run(it, 30)] for it in (env, bare)]
    assert ends[0] == ends[1]


@pytest.mark.parametrize(
    "opponents",
    [["tag"], ["shark", "folder"], ["tests.tournaments.learning.test_environments::Dicer"]],
)
def test_a_copy_goes_on_as_the_single_environment_does(opponents):
    def go_on(env, steps):
        for _ in range(steps):
            mask = env.action_masks().astype(np.int8)
            seen, reward, over, _, info = env.step(env.action_space.sample(mask=mask))
            yield seen.tolist(), reward, env.action_space.sample(mask=info["action_mask"])
            if over:
                yield env.action_space.sample(mask=env.reset()[1]["action_mask"])

    env = copy.deepcopy(gym_env(opponents, game_hands=5))
    env.reset(seed=3)
    for _ in range(8):
        twin = copy.deepcopy(env)
        assert list(go_on(twin, 7)) == list(go_on(env, 7))
    assert twin.reset()[0].tolist() == env.reset()[0].tolist()


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_hands_pass_verify_and_a_seated_bot_would_see_the_same_numbers(table, tmp_path):
    env = VectorEnv(3, record=True, **table)
    steps, sizes = list(run(env, 150)), env.game.bet_sizes
    hands = env.take_hands()
    assert agreeing(hands, tmp_path) == len(hands) == sum(it[6]["hands"].sum() for it in steps)
    for index in range(3):
        own_steps = iter(steps)
        for hand in (it for it in hands if it.game % 3 == index):
            for number, turn in enumerate(hand.turns):
                if hand.seats[turn.seat].name == "learner":
                    spot = hand.to_state(number).spot
                    observations, masks, seats, actions, *_ = next(own_steps)
                    assert seats[index] == spot.seat
                    assert (observations[index] == spot.observation()).all()
                    assert observations[index] in env.single_observation_space
                    assert (masks[index] == spot.action_mask(sizes)).all()
                    action = spot.numbered_action(actions[index], sizes)
                    assert (action.kind, action.amount) == (turn.kind, turn.amount)


@pytest.mark.parametrize("opponents", [["folder"], ["rock@4"]])
def test_hands_that_end_before_the_learner_acts_are_paid(opponents):
    env = VectorEnv(16, opponents, record=True)
    steps, hands = list(run(env, 80)), env.take_hands()
    unplayed = [hand for hand in hands if all(turn.seat for turn in hand.turns)]
    assert sum(it[4].sum() for it in steps) == sum(hand.seats[0].won for hand in hands) / 2
    assert (
        sum(it[6]["unplayed"].sum() for it in steps) == sum(it.seats[0].won for it in unplayed) / 2
    )
    assert len(unplayed) > 20


def test_a_single_environment_pays_them_too():
    env, total, hands = gym_env("folder"), 0.0, 0
    env.reset(seed=0)
    for _ in range(100):
        _, reward, over, _, info = env.step(2)
        total, hands = total + reward, hands + info["hands"]
        assert over
        env.reset()
    assert hands in (200, 201)
    assert total == 100 + (hands - 100) / 2


@pytest.mark.slow
def test_always_calling_earns_what_station_earns_in_cash():
    steps = list(run(VectorEnv(1000, ["tag", "lag"]), 600, lambda masks, _: np.ones(1000, int)))
    won, hands = (
        np.sum(it, axis=0) for it in zip(*((it[4], it[6]["hands"]) for it in steps), strict=True)
    )
    rate = 100 * won.sum() / hands.sum()
    error = np.std(100 * won - rate * hands) / hands.mean() / np.sqrt(1000)
    station = played("cash", "station", "tag", "lag", hands=300_000, raw=True)["station"]
    assert abs(rate - station.value) < 4 * np.hypot(error, (station.high - station.low) / 4)


def test_in_self_play_the_reward_is_the_actors_and_every_seats_is_given():
    for _, _, seats, _, rewards, over, info in run(VectorEnv(50, None, players=3), 50):
        assert (rewards == info["winnings"][np.arange(50), seats]).all()
        assert not info["winnings"].sum(axis=1).any()
        assert not info["winnings"][~over].any()


class Dicer(Bot):
    def act(self, spot):
        return spot.mix([spot.call(), spot.raise_pot(random.random())], [0.5, 0.5])


@pytest.mark.parametrize("opponents", [["shark"], [Dicer]])
def test_a_seed_repeats_and_leaves_the_learners_own_generators_alone(opponents):
    def seen(env, seed):
        return np.array([step[0] for step in run(env, 30, seed=seed)])

    NOBODYS.use()  # as games that were played in this process leave it
    env, before = VectorEnv(4, opponents), (random.getstate(), np.random.get_state()[1].tolist())
    assert (seen(env, 1) == seen(env, 1)).all()
    assert (seen(env, 1) == seen(VectorEnv(4, opponents), 1)).all()
    assert (seen(env, 1) != seen(env, 2)).any()
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


def test_an_opponents_fault_is_a_warning():
    class Broken(Bot):
        def act(self, spot):
            raise KeyError("oops")

    with pytest.warns(FaultWarning, match="Broken has a fault.*KeyError"):
        list(run(VectorEnv(4, [Broken]), 5))


def test_agents_see_their_own_cards_and_are_paid_what_the_hand_gives(tmp_path):
    env, draws, hands = aec_env(4, stack=37, ante=1), random.Random(0), []
    env.reset(seed=1)
    for _ in range(100):
        env.reset()
        paid = {}
        for agent in env.agent_iter():
            seen, paid[agent], over, _, _ = env.last()
            for seat, other in enumerate(env.possible_agents):
                hole = np.flatnonzero(env.observe(other)["observation"][OBSERVATION_FIELDS["hole"]])
                assert hole.tolist() == sorted(env.hand.hole(seat))
            assert over or (seen["observation"] == env.hand.spot.observation()).all()
            env.step(None if over else draws.choice(np.flatnonzero(seen["action_mask"])))
        assert [2 * paid[agent] for agent in env.possible_agents] == env.hand.winnings
        hands.append(HandHistory.from_state(env.hand))
    assert agreeing(hands, tmp_path) == 100
    assert {hand.button for hand in hands} == {0, 1, 2, 3}


def test_maskable_ppo_trains():
    env = gym_env("folder")
    model = pytest.importorskip("sb3_contrib").MaskablePPO("MlpPolicy", env, n_steps=256, seed=0)
    sys.modules["torch"].set_num_threads(1)
    observation = model.learn(3000).get_env().reset()
    assert model.predict(observation, action_masks=env.action_masks(), deterministic=True)[0] > 1


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: VectorEnv(0), "num_envs"),
        (lambda: VectorEnv(2, ["tag"], players=6), "tag@5"),
        (lambda: VectorEnv(2, ["tag@10"]), "players"),
        (lambda: VectorEnv(2, ["tagg"]), "tag"),
        (lambda: VectorEnv(2, stack=2), "stack must be more"),
        (lambda: VectorEnv(2, bet_sizes=[1, 0.5]), "bet_sizes must be rising"),
        (lambda: VectorEnv(2, stakc=5), "no option 'stakc'"),
        (lambda: VectorEnv(65, ['exec("cat")']), "The most is 64"),
        (lambda: VectorEnv(2).take_hands(), "record=True"),
        (lambda: list(run(VectorEnv(2), 1, lambda *_: [1, 6])), "from 0 to 5"),
        (lambda: list(run(VectorEnv(2), 1, lambda *_: [1.0, 1.5])), "2 whole numbers"),
        (lambda: VectorEnv(2, autoreset_mode=AutoresetMode.DISABLED), "NextStep or SameStep"),
        (lambda: aec_env(11), "players"),
        (lambda: gym_env([]), "needs opponents"),
    ],
)
def test_bad_input_names_its_cause(use, message):
    with pytest.raises(InputError, match=message):
        use()


def test_without_the_extra_the_error_says_what_to_install():
    code = (
        "import sys; sys.modules['pettingzoo'] = None; from tournaments.learning import VectorEnv"
    )
    failed = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert 'pip install ".[learning]"' in failed.stderr
