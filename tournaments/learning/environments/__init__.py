"""Environments for reinforcement learning, on the engine's own rules and bots."""

try:
    import gymnasium  # noqa: F401
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    message = f'The environments need {error.name}. In a clone: pip install ".[learning]"'
    raise ModuleNotFoundError(message, name=error.name) from None
