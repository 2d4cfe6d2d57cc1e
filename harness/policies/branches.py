"""Letting seated bots play a hand on in another way, and then forget that they did.

A kernel saves the `state_bytes` of each entry. A Python bot plays on copies of its attributes and
of the globals that it remembers in, so the real ones are never touched.
"""

import contextlib
import copy
import functools
import pickle
from collections.abc import Callable
from typing import Any, cast

from evaluator.jit.masks import each
from evaluator.jit.records import layout
from harness.bot.base import Bot, is_compiled
from harness.bot.pushfold import plays_from_table
from harness.compiler.state import State
from harness.seats.generators import NOBODYS
from harness.seats.lineup import Lineup
from harness.seats.privacy import Private
from harness.seats.pushfold import Draw
from harness.seats.python import Callables
from harness.seats.survey import MISSING, Survey

Values = dict[Any, Any]
_LARGE_BYTES, _LONG = 10_000, 128  # the latter counts decisions


def state_bytes(lineup: Lineup, place: int) -> int:
    bot: Any = lineup.bots[place]
    if lineup.is_in_python(place):
        return layout(Callables).itemsize
    if plays_from_table(type(bot)):
        return layout(Draw).itemsize
    return State.of(bot).changing if is_compiled(type(bot)) else 0


class _EntryMemory:
    """Of one entry of a Python bot. Values are by an attribute's name, or a global's number."""

    def __init__(self, survey: Survey, private: Private) -> None:
        self._variables, self._private = list(enumerate(survey.variables)), private
        self._is_private = bool(survey.variables or survey.draws or survey.calls_libraries)
        self._bot: Any = None  # while it is on a branch
        self._decisions, self._large, self._shared = 0, dict[Any, bytes](), set[Any]()

    def branch(self, bot: Bot) -> None:
        if self._is_private:
            self._private.use()
        if self._bot is None:
            self._bot, self._attributes, self._decisions = bot, vars(bot), self._decisions + 1
            self._real = vars(bot) | {at: it.get() for at, it in self._variables}
            self._generators = copy.copy(NOBODYS.use()) if self._is_private else None
            if self._decisions.bit_count() == 1:
                self._find_models()
            self._copy = _copier({k: it for k, it in self._real.items() if k not in self._shared})
        bot.__dict__ = self._put_globals(self._real | self._copy())

    def go_back(self) -> None:
        if self._is_private:
            self._private.use()
            vars(NOBODYS.use()).update(vars(self._generators))
        self._put_globals(self._real)
        self._bot.__dict__, self._bot = self._attributes, None

    def _put_globals(self, values: Values) -> Values:
        for at, variable in self._variables:
            if (value := values.pop(at)) is not variable.get():
                variable.put(value)
        return values

    def _find_models(self) -> None:
        """What is large, and has stayed the same for long, is not worth copying."""
        self._shared.clear()
        for key, value in self._real.items():
            with contextlib.suppress(Exception):
                if len(now := pickle.dumps(value)) > _LARGE_BYTES:
                    if self._large.setdefault(key, now) != now:
                        self._large[key] = b""
                    elif self._decisions >= _LONG:
                        self._shared.add(key)


def _copier(values: Values) -> Callable[[], Values]:
    """Pickling is far quicker. What cannot be copied at all, as a connection, is left out."""
    kept = {key: it for key, it in values.items() if it is not MISSING}
    with contextlib.suppress(Exception):
        pickle.loads(frozen := pickle.dumps(kept))
        return functools.partial(pickle.loads, frozen)
    for key in list(kept):
        try:
            copy.deepcopy(kept[key])
        except Exception:
            del kept[key]
    return functools.partial(copy.deepcopy, kept)


class Branches:
    def __init__(self, lineup: Lineup) -> None:
        self._context, self._ids = lineup.context, lineup.table.hand.id
        self._bot_of, self._branched = lineup.bot_of.tolist(), dict[int, _EntryMemory]()
        surveys, bots = lineup.context.shared.privacy.surveys, cast(list[Bot], lineup.bots)
        survey = functools.cache(lambda place: surveys.get(place) or Survey(bots[place]))
        self._memory = functools.cache(
            lambda entry: _EntryMemory(survey(self._bot_of[entry]), lineup.context.privates[entry])
        )

    def serve(self, seats: int) -> int:
        """Give the Python bots in these seats a new branch. With none, put all of them back."""
        for entry in [int(self._ids[seat]) for seat in each(seats)]:
            if (bot := self._context.instances.get(entry)) is not None:
                memory = self._branched[entry] = self._memory(entry)
                self._context.shared.call(
                    self._bot_of[entry], functools.partial(memory.branch, bot)
                )
        while self._branched and not seats:
            self._branched.popitem()[1].go_back()
        return 0
