"""Which bots have exact predictions, and the error that says why one does not exist."""

from evaluator.errors import InputError
from harness.bot import Bot
from harness.pushfold import PushFoldBot, plays_from_table


class NoPrediction(InputError):
    """There is no exact answer. The message says why."""


def is_predictable(bot: Bot) -> bool:
    """Whether all of the bot's play comes from `shove_chance`."""
    return isinstance(bot, PushFoldBot) and plays_from_table(type(bot))


def predictable(bot: Bot) -> PushFoldBot:
    name = type(bot).__name__
    if not isinstance(bot, PushFoldBot):
        raise NoPrediction(f"{name} is not a PushFoldBot, so its play cannot be read off exactly.")
    if not is_predictable(bot):
        raise NoPrediction(
            f"{name} has its own act or hand_ended, so shove_chance does not tell all of its play."
        )
    return bot
