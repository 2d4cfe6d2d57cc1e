"""Which bots have exact predictions, and the error that says why one does not exist."""

from collections.abc import Callable
from typing import TypeVar

from evaluator.errors import InputError, masked
from harness.bot.base import Bot
from harness.bot.pushfold import PushFoldBot, plays_from_table
from tournaments.contests.entrants.entrant import Entrant

Answer = TypeVar("Answer")


class NoPrediction(InputError):
    """There is no exact answer. The message says why."""

    def __init__(self, why: str) -> None:
        super().__init__(masked(why))  # it may quote a bot


class Attempts:
    """Asks for a format's predictions, and keeps the first reason for which one is refused."""

    def __init__(self) -> None:
        self.why_not: dict[str, str] = {}  # to join the predictions, for a note to show

    def answer(self, predict: Callable[..., Answer], *entrants: Entrant) -> Answer | None:
        """`predict` is given their bots."""
        try:
            return predict(*(entrant.bot for entrant in entrants))
        except NoPrediction as why:
            first, *others = (entrant.name for entrant in entrants)
            note = f"There is no prediction for {first} against {' and '.join(others)}. {why}"
            self.why_not.setdefault("why_not", note)
            return None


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
