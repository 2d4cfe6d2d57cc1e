from .environments.aec import aec_env as aec_env
from .environments.vector import VectorEnv as VectorEnv
from .environments.vector import gym_env as gym_env
