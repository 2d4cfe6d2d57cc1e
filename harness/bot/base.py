"""The class that every bot extends, its parameters, and the `@compiled` mark."""

import collections
import copy
import functools
import inspect
import numbers
import re
from abc import ABCMeta, abstractmethod
from typing import Any, TypeVar, cast, dataclass_transform

import numpy as np

from evaluator.errors import InputError, suggestion
from evaluator.rules.actions import Action, Turn, unpack_turn
from harness.bot.spot import Spot
from harness.bot.view import HandResult, HandView

HAND_START, ACTION_SEEN, GAME_END = 1, 2, 4
HOOKS = {HAND_START: "on_hand_start", ACTION_SEEN: "on_action_seen", GAME_END: "on_game_end"}

_MUTABLE = (list, dict, set, bytearray, collections.deque, np.ndarray)
_REQUIRED = inspect.Parameter.empty
_ACCEPTED: dict[str, tuple[type, str]] = {
    "bool": (bool, "True or False"),
    "int": (numbers.Integral, "a whole number"),
    "float": (numbers.Real, "a number"),
    "str": (str, "text in quotes"),
}


class _Builder(ABCMeta):
    """Sets the parameters before a bot's own `__init__` runs, so that it needs no `super()`."""

    def __call__(cls, **arguments: Any) -> Any:
        bot: Any = super().__call__() if inspect.isabstract(cls) else object.__new__(cast(Any, cls))
        kind: Any = type(bot)
        for name in _own_copies(kind):
            setattr(bot, name, copy.deepcopy(getattr(cls, name)))
        for name in _required(kind):
            if name not in arguments:
                raise InputError(f"{cls.__name__} needs a value for its parameter '{name}'.")
        for_init = {}
        for name, value in arguments.items():
            if name in _annotations(kind):
                setattr(bot, name, _checked(kind, name, value))
            else:
                for_init[name] = _for_init(kind, name, value)
        bot._arguments = arguments
        bot.__init__(**for_init)
        bot.prepare()
        return bot


@dataclass_transform(kw_only_default=True)
class Bot(metaclass=_Builder):
    """A player. Annotated class attributes are its parameters, and may hold state.

    Each game gets a fresh instance, with its own copy of every mutable default.
    """

    @abstractmethod
    def act(self, spot: Spot) -> Action:
        """Decide."""

    def prepare(self) -> None:
        """Set up a new instance, after its parameters are set. This is always plain Python."""

    def hand_ended(self, result: HandResult) -> None:
        """Hear how a hand that you were dealt into ended, and what was shown."""

    def on_hand_start(self, view: HandView) -> None:
        """Hear of a new hand, once the blinds are posted and your cards are dealt."""

    def on_action_seen(self, view: HandView, turn: Turn) -> None:
        """Hear of each action in your hands, your own too, before any more cards are dealt."""

    def on_game_end(self) -> None:
        """Hear that this instance's game is over."""

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in arguments_of(self).items())
        return f"{type(self).__name__}({given})"


BotClass = TypeVar("BotClass", bound=type[Bot])


def compiled(bot_class: BotClass) -> BotClass:
    """Run this class's `act` and its hooks in the jitted loop. It stays a plain class too."""
    if not (isinstance(bot_class, type) and issubclass(bot_class, Bot)):
        raise TypeError("@compiled goes on a class that extends Bot")
    setattr(bot_class, "_compiled", True)  # noqa: B010
    return bot_class


def is_compiled(bot_class: type) -> bool:
    """A subclass that only changes parameters keeps the mark; one with methods needs its own."""
    for ancestor in bot_class.__mro__:
        if "_compiled" in vars(ancestor):
            return True
        if any(isinstance(m, property) or inspect.isfunction(m) for m in vars(ancestor).values()):
            return False
    return False


def listens(bot_class: type[Bot]) -> bool:
    return bot_class.hand_ended is not Bot.hand_ended


def hooks_of(bot_class: type[Bot]) -> int:
    """The mask of the HOOKS that the class has its own form of."""
    return sum(bit for bit, it in HOOKS.items() if getattr(bot_class, it) is not getattr(Bot, it))


def has_memory(bot_class: type[Bot]) -> bool:
    """Whether it is told of anything beside its own turns."""
    return listens(bot_class) or bool(hooks_of(bot_class))


def call_hook(bot: Bot, hook: int, view: HandView) -> None:
    if hook == HAND_START:
        bot.on_hand_start(view)
    elif hook == ACTION_SEEN:
        bot.on_action_seen(view, unpack_turn(view._turns[-1]))
    else:
        bot.on_game_end()


def arguments_of(bot: Bot) -> dict[str, Any]:
    """What builds another instance like this one."""
    return dict(vars(bot).get("_arguments", {}))


def parameters(bot_class: type[Bot]) -> dict[str, Any]:
    """Each parameter with its default, which is `inspect.Parameter.empty` if it has none."""
    return {name: getattr(bot_class, name, _REQUIRED) for name in _annotations(bot_class)}


@functools.cache
def _annotations(bot_class: type) -> dict[str, str]:
    found = {}
    for ancestor in reversed(bot_class.__mro__):
        for name, hint in inspect.get_annotations(ancestor).items():
            found[name] = hint.__name__ if isinstance(hint, type) else str(hint)
    return {name: hint for name, hint in found.items() if not _is_shared(hint)}


def declared_type(bot_class: type, name: str) -> str:
    return _annotations(bot_class).get(name, "")


def _is_shared(hint: object) -> bool:
    return re.match(r"(\w+\.)?(ClassVar|Final)\b", str(hint)) is not None


@functools.cache
def _required(bot_class: type) -> list[str]:
    """A bare annotation declares state that `prepare` or `__init__` sets, if there is either."""
    if bot_class.prepare is not Bot.prepare or bot_class.__init__ is not Bot.__init__:  # type: ignore[attr-defined,misc]
        return []
    return [name for name in _annotations(bot_class) if not hasattr(bot_class, name)]


@functools.cache
def _own_copies(bot_class: type) -> list[str]:
    """The class attributes that one game could change for the next. Constants stay shared."""
    shared = {
        name
        for ancestor in bot_class.__mro__
        for name, hint in inspect.get_annotations(ancestor).items()
        if _is_shared(hint)
    }
    names = []
    for name, value in inspect.getmembers_static(bot_class):
        frozen = isinstance(value, np.ndarray) and not value.flags.writeable
        if name.startswith("__") or name.isupper() or name in shared or frozen:
            continue
        plain = isinstance(value, numbers.Number | str | None)
        held = isinstance(value, Bot) and is_compiled(bot_class)  # as machine code renews it
        if held or isinstance(value, _MUTABLE) or (name in _annotations(bot_class) and not plain):
            names.append(name)
    return names


def _checked(bot_class: type, name: str, value: Any) -> Any:
    declared = declared_type(bot_class, name)
    if declared not in _ACCEPTED:
        return copy.deepcopy(value)
    accepted, wanted = _ACCEPTED[declared]
    if not isinstance(value, accepted) or isinstance(value, bool) != (declared == "bool"):
        raise InputError(f"{bot_class.__name__}'s '{name}' must be {wanted}, not {value!r}.")
    return float(value) if declared == "float" else value  # type: ignore[arg-type]


def _for_init(bot_class: type[Bot], name: str, value: Any) -> Any:
    known = list(_annotations(bot_class))
    if bot_class.__init__ is not Bot.__init__:
        taken = list(inspect.signature(bot_class.__init__).parameters.values())[1:]
        if any(each.name == name or each.kind is each.VAR_KEYWORD for each in taken):
            return copy.deepcopy(value)
        known += [each.name for each in taken]
    has = f"It has: {', '.join(known)}." if known else "It has none."
    raise InputError(
        f"{bot_class.__name__} has no parameter '{name}'.{suggestion(name, known)} {has}"
    )
