"""A bot that decides for many tables in one call, and the checking of what it answers."""

import functools
import inspect
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from evaluator.errors import InputError, masked
from evaluator.rules.actions import Action
from harness.bot.base import Bot, has_memory, is_compiled
from harness.bot.decision import MAX_MIX, checked_sizes
from harness.bot.observation import BET_SIZES
from harness.bot.spot import Spot

MAX_BET_SIZES = MAX_MIX - 3
_EXACT = 1e-6  # as a mix must add up, and the chance that a masked action may have
_ROUNDED = 1e-2  # a row of half-precision chances adds up no better


class BatchBot(Bot):
    """One instance serves every table of a worker, so it should keep nothing between calls.

    `bet_sizes` are the shares of the pot behind its action numbers, as in the environments.
    """

    bet_sizes = cast(Sequence[float], BET_SIZES)

    @abstractmethod
    def act_batch(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> Any:
        """An action number for each row, or a row of chances for each.

        With a further parameter named `spots` it gets each row's `Spot` too, and may then return
        a list of actions.
        """

    def act(self, spot: Spot) -> Action:
        """A batch of one."""
        rows = spot.observation()[None], spot.action_mask(self.bet_sizes)[None]
        action = ask_batch(self, *rows, [spot]).action(0, spot, self.bet_sizes)
        if isinstance(action, BaseException):
            raise action
        return action


class BadAnswer(ValueError):
    """What `act_batch` returned cannot be played. `kind` names the fault."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Answers(NamedTuple):
    """One of the first three is set, unless every row is a fault."""

    numbers: NDArray[np.int64] | None
    chances: NDArray[np.float64] | None
    actions: Sequence[Action] | None
    faults: dict[int, BaseException]  # by row

    def action(self, row: int, spot: Spot, bet_sizes: Sequence[float]) -> Action | BaseException:
        if row in self.faults:
            return self.faults[row]
        if self.actions is not None:
            return self.actions[row]
        if self.numbers is not None:
            return spot.numbered_action(self.numbers[row], bet_sizes)
        assert self.chances is not None
        numbers = self.chances[row].nonzero()[0].tolist()
        choices = [spot.numbered_action(number, bet_sizes) for number in numbers]
        return spot.mix(choices, self.chances[row, numbers].tolist())


@functools.cache
def wants_spots(bot_class: type[BatchBot]) -> bool:
    return "spots" in inspect.signature(bot_class.act_batch).parameters


def check_batch_bot(bot: BatchBot) -> None:
    """Refuse one that could not be played as its author meant."""
    kind, name = type(bot), type(bot).__name__
    if has_memory(kind):
        raise InputError(
            f"{name} is a BatchBot, whose one instance serves many games at once. So it cannot "
            "have hand_ended or the other hooks."
        )
    if is_compiled(kind) or inspect.iscoroutinefunction(kind.act_batch):
        raise InputError(f"{name} is a BatchBot, so it can be neither @compiled nor async.")
    if kind.act is not BatchBot.act:
        raise InputError(f"{name} is a BatchBot, so games call act_batch. Remove its act.")
    try:
        fits = len(checked_sizes(bot.bet_sizes)) <= MAX_BET_SIZES
    except (TypeError, ValueError):
        fits = False
    if not fits:
        raise InputError(
            f"{name}'s bet_sizes must be up to {MAX_BET_SIZES} rising shares of the pot, as "
            f"(0.5, 1, 2), not {bot.bet_sizes!r}."
        )


def ask_batch(bot: BatchBot, observations: Any, masks: Any, spots: Sequence[Spot]) -> Answers:
    """Whatever the bot raises is a fault of every row. It gets a copy of the masks."""
    more = {"spots": list(spots)} if wants_spots(type(bot)) else {}
    try:
        return _checked(bot.act_batch(observations, masks.copy(), **more), masks)
    except BaseException as error:
        return Answers(None, None, None, dict.fromkeys(range(len(masks)), error))


def _checked(answer: Any, masks: Any) -> Answers:
    rows, width = masks.shape
    listed = isinstance(answer, list | tuple) and len(answer) == rows
    if listed and any(isinstance(each, Action) for each in answer):
        stray = BadAnswer("no action", "act_batch returned actions, but none for this row")
        strays = [row for row, each in enumerate(answer) if not isinstance(each, Action)]
        return Answers(None, None, answer, dict.fromkeys(strays, stray))
    if hasattr(answer, "detach"):  # a tensor, perhaps with a gradient or on another device
        answer = answer.detach().cpu().double()
    try:
        array = np.asarray(answer)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "iuf" or array.shape not in ((rows,), (rows, width)):
        given = f"shape {array.shape}" if array.dtype.kind in "iuf" else masked(repr(answer))[:60]
        wanted = f"numbers of shape ({rows},) or ({rows}, {width})"
        raise BadAnswer("wrong shape", f"act_batch returned {given}, not {wanted}")
    array = np.array(array, np.float64, order="C")
    return _numbers(array, masks) if array.ndim == 1 else _chances(array, masks)


def _numbers(given: Any, masks: Any) -> Answers:
    numbers = np.where((given >= 0) & (given < masks.shape[1]), given, 0).astype(np.int64)
    faults: dict[int, BaseException] = {}
    for row in np.flatnonzero((numbers != given) | ~masks[np.arange(len(given)), numbers]).tolist():
        if numbers[row] == given[row]:
            faults[row] = _masked(f"action {numbers[row]}", masks[row])
        else:
            kind = "NaN" if np.isnan(given[row]) else "no action"
            wanted = f"an action number from 0 to {masks.shape[1] - 1}"
            faults[row] = BadAnswer(kind, f"act_batch returned {given[row]:g}, not {wanted}")
    return Answers(numbers, None, None, faults)


def _chances(given: Any, masks: Any) -> Answers:
    chances = np.where(masks, given, 0.0)
    with np.errstate(all="ignore"):
        totals = chances.sum(axis=1)
        allowed = (given >= 0) & (masks | (given <= _EXACT))
        off = abs(totals - 1)
        if allowed.all() and off.max() <= _EXACT:
            return Answers(None, chances, None, {})
        chances[off > _EXACT] /= totals[off > _EXACT, None]
    bad = np.flatnonzero(~(allowed.all(axis=1) & (off <= _ROUNDED))).tolist()
    return Answers(None, chances, None, {row: _why(given[row], masks[row]) for row in bad})


def _why(chances: Any, mask: Any) -> BadAnswer:
    if np.isnan(chances).any():
        return BadAnswer("NaN", "act_batch returned NaN among a row's chances")
    if chances.min() < 0 or not abs(chances.sum() - 1) <= _ROUNDED:
        shown = ", ".join(f"{chance:.3g}" for chance in chances)
        return BadAnswer("bad chances", f"chances must be 0 or more and add up to 1, not {shown}")
    number = int(np.where(mask, 0, chances).argmax())
    return _masked(f"a chance of {chances[number]:.3g} for action {number}", mask)


def _masked(what: str, mask: Any) -> BadAnswer:
    legal = ", ".join(map(str, np.flatnonzero(mask)))
    return BadAnswer("masked action", f"act_batch returned {what}, where only {legal} are legal")
