"""One Gymnasium environment, for libraries that make their own vectors."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

from evaluator.errors import InputError
from tournaments.learning.environments.vector import VectorEnv


class HandEnv(gymnasium.Env[Any, Any]):
    """A `VectorEnv` of one, which holds its next hand back until `reset`.

    The bots' state cannot be copied, so a copy has bots of its own play the current game again.
    """

    def __init__(self, opponents: Any, options: dict[str, Any]) -> None:
        self._given = opponents, options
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

    def _new_vector(self) -> VectorEnv:
        opponents, options = self._given
        return VectorEnv(1, opponents, autoreset_mode=AutoresetMode.SAME_STEP, **options)


def gym_env(opponents: Any = ("tag",), **options: Any) -> HandEnv:
    """The learner against bots, with the options of `VectorEnv`."""
    if not opponents:
        raise InputError("gym_env needs opponents. For self-play, use VectorEnv or aec_env.")
    if "autoreset_mode" in options:
        raise InputError("gym_env has no option 'autoreset_mode', as it waits for reset.")
    return HandEnv(opponents, options)
