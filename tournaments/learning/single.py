"""One Gymnasium environment, for libraries that make their own vectors."""

from typing import Any

import gymnasium

from evaluator.support.errors import InputError
from tournaments.learning.vector import VectorEnv


class HandEnv(gymnasium.Env[Any, Any]):
    """A `VectorEnv` of one, which holds its next hand back until `reset`."""

    def __init__(self, vector: VectorEnv) -> None:
        self.vector = vector
        self.observation_space = vector.single_observation_space
        self.action_space = vector.single_action_space
        self._next_hand: Any = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        observation, self._next_hand = self._next_hand, None
        if observation is None or seed is not None:
            observation = self.vector.reset(seed=seed)[0][0]
        return observation, {"action_mask": self.action_masks()}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._next_hand is not None:
            raise gymnasium.error.ResetNeeded("The hand is over: call reset.")
        (observation,), (reward,), (over,), _, infos = self.vector.step([action])
        info = {key: infos[key][0] for key in ("action_mask", "unplayed", "hands")}
        if over:
            self._next_hand, observation = observation, infos["final_obs"][0].copy()
        return observation, float(reward), bool(over), False, info

    def action_masks(self) -> Any:
        """By the name that MaskablePPO looks for."""
        return self.vector.action_masks()[0].copy()

    def close(self) -> None:
        self.vector.close()


def gym_env(opponents: Any = ("tag",), **options: Any) -> HandEnv:
    """The learner against bots, with the options of `VectorEnv`."""
    if not opponents:
        raise InputError("gym_env needs opponents. For self-play, use VectorEnv or aec_env.")
    return HandEnv(VectorEnv(1, opponents, **options))
