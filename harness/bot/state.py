"""A stored pickle of a `HandState` may name this module."""

from harness.bot.spot import _restored  # noqa: F401
