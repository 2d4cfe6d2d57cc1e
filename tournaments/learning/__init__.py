"""Environments for reinforcement learning, on the engine's own rules and bots."""

try:
    from tournaments.learning.aec import aec_env
    from tournaments.learning.single import gym_env
    from tournaments.learning.vector import VectorEnv
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "pettingzoo"):
        raise
    message = f'The environments need {error.name}. In a clone: pip install ".[learning]"'
    raise ModuleNotFoundError(message, name=error.name) from None

__all__ = ["VectorEnv", "aec_env", "gym_env"]
