"""Keeps a copy from remembering the hands that it was only asked about."""

import contextlib
import ctypes
import pickle
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from harness.bot.base import Bot, is_compiled
from harness.compiler.state import State
from harness.seats.lineup import Lineup

# What a kernel asks of `CopyMemory.serve`.
NEW_GAME, LEND, TAKE_BACK, SAVE, RESTORE, HAS_CHANGED = range(6)
_GENERATORS = random.Random, np.random.Generator, np.random.RandomState


class _Bytes:
    """The memory of a compiled bot."""

    def __init__(self, read: Callable[[], bytes], write: Callable[[bytes], object]) -> None:
        self._read, self._write, self._saved = read, write, b""

    def save(self) -> None:
        self._saved = self._read()

    def restore(self) -> None:
        self._write(self._saved)

    def has_changed(self) -> bool:
        return self._read() != self._saved


class _Attributes:
    """The memory of a plain bot. Only attributes that have been seen to change are put back, since
    another may be a large model. Its generators run on, so that each answer has a new draw."""

    def __init__(self, bot: Bot) -> None:
        self._own, self._saved, self._changing = vars(bot), dict[str, bytes](), set[str]()

    def _pickled(self) -> dict[str, bytes]:
        found = {}
        for name, value in list(self._own.items()):
            with contextlib.suppress(Exception):  # such as a file or a connection
                if not isinstance(value, _GENERATORS):
                    found[name] = pickle.dumps(value)
        return found

    def save(self) -> None:
        self._saved = self._pickled()

    def restore(self) -> None:
        for name in self._changing:
            with contextlib.suppress(Exception):
                if name in self._saved:
                    self._own[name] = pickle.loads(self._saved[name])
                else:
                    del self._own[name]

    def has_changed(self) -> bool:
        changed = {name for name, it in self._pickled().items() if it != self._saved.get(name)}
        self._changing |= changed
        return bool(changed)


# A bot in another process has a memory that we can neither read nor put back.
_UNKNOWN = _Bytes(lambda: b"", lambda saved: None)


class CopyMemory:
    """Saves and restores the memory of the copy, which is the lineup's entry `entry`."""

    def __init__(self, lineup: Lineup, entry: int) -> None:
        self._lineup, self._entry, self._bot = lineup, entry, int(lineup.bot_of[entry])
        self._memory: _Bytes | _Attributes = _UNKNOWN
        self._recording: tuple[Any, Any] = None, None

    def serve(self, request: int) -> int:
        lineup, context, memory = self._lineup, self._lineup.context, self._memory
        if request == NEW_GAME:
            self._memory = self._new_memory()
        elif request == LEND:  # the copy's notes and faults are no part of the real hand
            self._recording = context.notes, lineup.on_every_fault
            context.notes = lineup.on_every_fault = None
        elif request == TAKE_BACK:
            context.notes, lineup.on_every_fault = self._recording
        else:
            job = (memory.save, memory.restore, memory.has_changed)[request - SAVE]
            if not isinstance(memory, _Attributes):
                return bool(job())
            with context.blamed(self._bot):  # pickling runs the bot's own code
                return bool(context.shared.call(self._bot, job))
        return 0

    def _new_memory(self) -> _Bytes | _Attributes:
        bot = self._lineup.bots[self._bot]
        instance = self._lineup.context.instances.get(self._entry)
        if bot is None or not is_compiled(type(bot)):
            return _UNKNOWN if instance is None else _Attributes(instance)
        state, address = State.of(bot), int(self._lineup.players[self._entry].state)
        if instance is not None:  # a compiled bot that plays as plain Python, as in a replay
            return _Bytes(
                lambda: state.changed_in(instance), lambda saved: state.copy_into(instance, saved)
            )
        return _Bytes(
            lambda: ctypes.string_at(address, state.changing),
            lambda saved: ctypes.memmove(address, saved, len(saved)),
        )
