"""Gymnasium environments: a vector, whose hands are all stepped in one jitted call, and one."""

import contextlib
import functools
import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from evaluator.errors import InputError
from evaluator.inputs import parse_count
from evaluator.jit.records import new_record, new_records, record_address
from evaluator.rules.chance import seed_words
from evaluator.rules.posting import use_stakes
from harness.bot.observation import OBSERVATION_SIZE, OBSERVATION_VERSION
from harness.engine.faults import Fault
from harness.histories.hand import HandHistory, history_of
from harness.seats.driver import RemoteBot
from harness.seats.generators import Generators
from harness.seats.lineup import Lineup, runs_natively
from tournaments.contests.entrants.entrant import read_entrants
from tournaments.contests.entrants.scopes import active
from tournaments.contests.entrants.supervising import switching_scopes
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.learning.environments.game import PLAYERS, LearningGame
from tournaments.learning.environments.tables import NO_ACTION, EnvTerms, Parked, Steps, play_on
from tournaments.running.errors import FaultWarning

MOST_ENVS, MOST_PROCESSES = 1 << 18, 64

_MODES = {it.value: it for it in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)}
_NO_ACTIONS = np.zeros(0, np.int64)


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """An episode is a hand of cash, and rewards are in big blinds.

    The next hand starts in the step in which one ends, or by `autoreset_mode` in the next step.

    `opponents` are named as for `cash`; with none, the learner plays all `players` seats. The other
    options are `stack`, `blinds`, `ante`, `big_blind_ante`, `bet_sizes`, `game_hands` and `record`.
    """

    def __init__(
        self,
        num_envs: int,
        opponents: Any = ("tag",),
        *,
        autoreset_mode: AutoresetMode | str | None = None,
        **given: Any,
    ) -> None:
        self.num_envs = parse_count(num_envs, "num_envs", low=1, high=MOST_ENVS)
        mode = _read_mode(autoreset_mode)
        self._resets_later = mode == AutoresetMode.NEXT_STEP
        named = opponents or ()
        named = list(named) if isinstance(named, list | tuple) else [named]
        options, self._entrants = Options(given), read_entrants(named) if named else []
        self._names = ["learner", *(it.name for it in self._entrants for _ in range(it.entries))]
        self.game = game = _read_game(options, len(self._names) - 1)
        self._terms = terms = new_record(EnvTerms)
        terms.players, terms.stack, terms.self_play = game.players, game.stack, not named
        terms.game_hands = options.count(declared.GAME_HANDS)
        self._recorded: list[HandHistory] | None = [] if options.flag(declared.RECORD) else None
        options.refuse_the_rest("VectorEnv")

        self.metadata = {"autoreset_mode": mode, "render_modes": []}
        self.metadata["observation_version"] = OBSERVATION_VERSION
        self.single_observation_space = game.observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(game.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._parked = new_records(Parked, self.num_envs)
        self._masks: Any = None
        self._seat_the_bots()
        records = record_address(self._lineup.table), record_address(terms)
        self._addresses = *records, int(self._parked.ctypes.data)
        self._everywhere = np.broadcast_to(True, self.num_envs)
        self._zeros = np.broadcast_to(np.float32(0), (self.num_envs, OBSERVATION_SIZE))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Hands in progress are given up. Without a seed, the next one follows from the last."""
        if options and not np.all(options.get("reset_mask", True)):
            raise InputError("The environments reset themselves, so reset takes no reset_mask.")
        super().reset(seed=seed)
        return self._begin(int(self.np_random.integers(2**63)), 0)

    @property
    def _place(self) -> tuple[int, int]:
        """What `_begin` takes to start the first environment's game again."""
        return self._seed, int(self._parked[0].game)

    def _begin(self, seed: int, first_game: int) -> tuple[Any, dict[str, Any]]:
        table, self._seed, self._terms.first_game = self._lineup.table, seed, first_game
        self._ended = np.zeros(self.num_envs, bool)
        table.seed[:] = seed_words(seed)
        table.hand.entrants = self.game.players
        table.hand.total_chips = self.game.players * self.game.stack
        use_stakes(table.hand, self.game.stakes)
        steps = self._play_on(_NO_ACTIONS)
        return steps.observations, self._infos(steps)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """A masked action plays the nearest legal one."""
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        numbers = np.asarray(actions)
        if numbers.shape != (self.num_envs,) or numbers.dtype.kind not in "iu":
            raise InputError(
                f"step takes {self.num_envs:,} whole numbers, one for each environment."
            )
        if not 0 <= numbers.min() <= numbers.max() < self.game.actions:
            raise InputError(f"An action is a number from 0 to {self.game.actions - 1}.")
        steps = self._play_on(np.where(self._ended, NO_ACTION, numbers.astype(np.int64)))
        over = steps.terminated
        infos = self._infos(steps, "winnings", "unplayed", "hands")
        if self._resets_later:  # the next hand is dealt already, and is shown a step later
            self._ended, steps.observations[over] = over.copy(), 0
        else:
            infos |= {"final_obs": self._zeros, "_final_obs": over}
            infos |= {"final_info": {}, "_final_info": over}
        return steps.observations, steps.rewards, over, np.zeros(self.num_envs, bool), infos

    def action_masks(self) -> Any:
        """For the latest observations, as [environment, action]."""
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("Call reset before action_masks.")
        return self._masks

    def take_hands(self) -> list[HandHistory]:
        """The hands that have ended since this was last called."""
        if self._recorded is None:
            raise InputError("Hands are kept only with record=True.")
        hands, self._recorded[:] = self._recorded[:], []
        return hands

    def close_extras(self, **_: Any) -> None:
        self._lineup.close()

    def _infos(self, steps: Steps, *more: str) -> dict[str, Any]:
        """Gymnasium has a mask beside each key, of the environments that it is for."""
        infos = {"action_mask": steps.masks, "seat": steps.seats}
        infos |= {key: getattr(steps, key) for key in more}
        return infos | dict.fromkeys([f"_{key}" for key in infos], self._everywhere)

    def _play_on(self, actions: Any) -> Steps:
        envs, game = self.num_envs, self.game
        steps = Steps(
            observations=np.empty((envs, OBSERVATION_SIZE), np.float32),
            masks=np.empty((envs, game.actions), bool),
            rewards=np.zeros(envs),
            terminated=np.zeros(envs, bool),
            seats=np.zeros(envs, np.int64),
            unplayed=np.zeros(envs),
            hands=np.zeros(envs, np.int64),
            winnings=np.zeros((envs, game.players)),
        )
        self._masks = None  # until the hands are whole again
        with self._keeping_learners_state() if self._calls_python else contextlib.nullcontext():
            play_on(self._addresses, game.bet_sizes, actions, *steps)
        self._masks = steps.masks
        return steps

    def _seat_the_bots(self) -> None:
        """Each environment has instances of its own."""
        bots = [entrant.bot for entrant in self._entrants]
        counts = [entrant.entries for entrant in self._entrants]
        remote = sum(n for bot, n in zip(bots, counts, strict=True) if isinstance(bot, RemoteBot))
        if remote * self.num_envs > MOST_PROCESSES:
            raise InputError(
                f"num_envs: each entry of a program is a process, and this would start "
                f"{remote * self.num_envs:,}. The most is {MOST_PROCESSES}."
            )
        self._lineup = lineup = Lineup([*bots, None], [*(n * self.num_envs for n in counts), 1])
        lineup.on_fault = self._warn
        lineup.wrap_calls(switching_scopes(self._entrants))
        players, own = lineup.players, self.game.players - sum(counts)
        addresses = players.ctypes.data + players.itemsize * np.arange(len(players))
        entries = self._parked.entries[:, : self.game.players]
        entries[:, :own] = addresses[-1]
        entries[:, own:] = addresses[:-1].reshape(-1, self.num_envs).T
        users = any(entrant.scope for entrant in self._entrants)
        self._calls_python = users or not all(map(runs_natively, bots))
        self._generators = Generators()
        if self._recorded is not None:
            lineup.table.recorder = lineup.context.hold(self._record)

    @contextlib.contextmanager
    def _keeping_learners_state(self) -> Iterator[None]:
        """Python bots have their own modules and seed the global generators: the learner's stay."""
        (learners := Generators()).use()
        self._generators.use()
        try:
            with active(None):
                yield
        finally:
            learners.use()

    def _record(self, _: bytes) -> int:
        table = self._lineup.table
        names = self._names if self._entrants else self._names * self.game.players
        if self._recorded is not None and not table.hand.waiting:
            self._recorded.append(history_of(table.hand, names, int(table.game)))
        return 0

    def _warn(self, fault: Fault, error: BaseException) -> None:
        name = self._entrants[fault.bot].name
        message = f"{name} has a fault, and checks or folds there: {fault.kind}: {fault.message}"
        warnings.warn(message, FaultWarning, stacklevel=4)


def _read_mode(given: AutoresetMode | str | None) -> AutoresetMode:
    if given is None and tuple(map(int, gymnasium.__version__.split(".")[:2])) < (1, 4):
        raise InputError(
            f"The wrappers of Gymnasium {gymnasium.__version__} miscount an episode that starts in "
            "the step in which the last one ends. Install 1.4 or newer, or give autoreset_mode."
        )
    mode = AutoresetMode.SAME_STEP if given is None else given
    if (name := getattr(mode, "value", str(mode))) not in _MODES:
        raise InputError(f"autoreset_mode must be {' or '.join(_MODES)}, not {given}.")
    return _MODES[name]


def _read_game(options: Options, opponents: int) -> LearningGame:
    game = LearningGame.read(options, PLAYERS.but(default=max(opponents + 1, 2)))
    if opponents and game.players != opponents + 1:
        raise InputError(
            f"players is {game.players}, but the learner and its opponents are {opponents + 1}. "
            "Write tag@5 for five of one bot."
        )
    return game


class HandEnv(gymnasium.Env[Any, Any]):
    """A `VectorEnv` of one, for libraries that make their own vectors.

    It holds its next hand back until `reset`. The bots' state cannot be copied, so a copy has
    bots of its own play the current game again.
    """

    def __init__(self, opponents: Any, options: dict[str, Any]) -> None:
        self._new_vector = functools.partial(
            VectorEnv, 1, opponents, autoreset_mode=AutoresetMode.SAME_STEP, **options
        )
        self.vector = vector = self._new_vector()
        self.observation_space = vector.single_observation_space
        self.action_space = vector.single_action_space
        self._next_hand: Any = None
        self._place: tuple[int, int] | None = None
        self._actions: list[int] = []  # of the current game
        self._seen: Any = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        observation, self._next_hand = self._next_hand, None
        if observation is None or seed is not None:
            observation = self.vector.reset(seed=seed)[0][0]
            self._place, self._actions, self._seen = self.vector._place, [], observation.copy()
        return observation, {"action_mask": self.action_masks().astype(np.int8)}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._next_hand is not None:
            raise gymnasium.error.ResetNeeded("The hand is over: call reset.")
        (observation,), (reward,), (over,), _, infos = self.vector.step([action])
        self._actions.append(int(action))
        self._seen = observation.copy()
        info = {key: infos[key][0] for key in ("unplayed", "hands")}
        info["action_mask"] = self.action_masks().astype(np.int8)
        if over:
            self._next_hand, observation = observation, infos["final_obs"][0].copy()
            if self._place != (place := self.vector._place):
                self._place, self._actions = place, []
        return observation, float(reward), bool(over), False, info

    def action_masks(self) -> Any:
        """By the name that MaskablePPO looks for."""
        return self.vector.action_masks()[0].copy()

    def close(self) -> None:
        self.vector.close()

    def __getstate__(self) -> dict[str, Any]:
        parked = self.vector._parked[0]
        return vars(self) | {"vector": (self.vector.np_random, parked.unplayed, parked.hands)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.vector = vector = self._new_vector()
        if self._place is not None:
            seen = vector._begin(*self._place)[0]
            for action in self._actions:
                seen = vector.step([action])[0]
            if not np.array_equal(seen[0], self._seen):
                raise InputError("The environment cannot be copied: a bot does not repeat itself.")
        parked = vector._parked[0]
        vector.np_random, parked.unplayed, parked.hands = state["vector"]


def gym_env(opponents: Any = ("tag",), **options: Any) -> HandEnv:
    """The learner against bots, with the options of `VectorEnv`."""
    if not opponents:
        raise InputError("gym_env needs opponents. For self-play, use VectorEnv or aec_env.")
    if "autoreset_mode" in options:
        raise InputError("gym_env has no option 'autoreset_mode', as it waits for reset.")
    return HandEnv(opponents, options)
