"""Which bots have exact predictions, and the error that says why one does not exist."""

from evaluator.errors import InputError, masked
from harness.bot.base import Bot
from harness.bot.pushfold import PushFoldBot, plays_from_table


class NoPrediction(InputError):
    """There is no exact answer. The message says why."""

    def __init__(self, why: str) -> None:
        super().__init__(masked(why))  # it may quote a bot


def is_predictable(bot: Bot) -> bool:
    """Whether all of the bot's play comes from `shove_chance`."""
    return isinstance(bot, PushFoldBot) and plays_from_table(type(bot))


def predictable(bot: Bot) -> PushFoldBot:
    name = type(bot).__name__
    if not (isinstance(bot, PushFoldBot) or getattr(bot, "extends_push_fold", False)):
        raise NoPrediction(f"{name} is not a PushFoldBot, so its play cannot be read off exactly.")
    if not (isinstance(bot, PushFoldBot) and is_predictable(bot)):
        raise NoPrediction(
            f"{name} has its own act or hand_ended, or a hook, so shove_chance does not tell all "
            "of its play."
        )
    return bot
