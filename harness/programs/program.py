"""A bot that is a command line, whichever protocol it speaks, and its driver."""

import contextlib
import os
import shlex
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

from evaluator.errors import InputError
from evaluator.rules.actions import Action
from harness.bot.clock import off_the_clock
from harness.bot.spot import Spot
from harness.bot.view import HandResult
from harness.engine.asking import DONE
from harness.engine.faults import SeatError, Strike
from harness.engine.table import Player
from harness.processes.launching import launch
from harness.processes.mounts import installed, interpreter_at, lies_in
from harness.processes.output import ending_of, last_printed
from harness.processes.process import Process
from harness.processes.sandbox import PATH, Confinement, Sandbox
from harness.programs.lines import Link, Linked
from harness.seats.driver import Abandoned, Callback, Context, Driver, RemoteBot
from harness.seats.lanes import is_tentative
from harness.seats.python import NO_EXTRAS, seat_in_python

_GRACE_SECONDS = 1.0  # for a process that cancels its own late calls


class Remote(Linked[Link], ABC):
    """One entry's process."""

    def __init__(self, program: Any) -> None:
        self._program = program

    @abstractmethod
    def begin(self, key: int, payouts: tuple[float, ...]) -> None:
        """A new game, with the entry's own seed."""

    @abstractmethod
    def act(self, spot: Spot) -> Action: ...

    @abstractmethod
    def hand_ended(self, result: HandResult) -> None: ...


class RemoteDriver(Driver):
    """Each entry has a process, which is replaced before it could be dealt one hand twice."""

    def __init__(self, bot: RemoteBot, context: Context, new: Callable[[Any], Remote[Any]]) -> None:
        super().__init__(context)
        self._bot, self._new_remote, self._remotes = bot, new, list[Remote[Any]]()

    def equip(self, player: Player) -> None:
        context, table = self._context, self._context.table
        self._remotes.append(remote := self._new_remote(self._bot))
        game = hand = -1  # the latest that the process has been shown

        def renew(_: bytes) -> int:
            nonlocal game, hand
            if is_tentative(context):
                raise Abandoned
            if (int(table.game), int(table.hand.hand_number)) <= (game, hand):
                remote.close()
            game, hand = int(table.game), int(table.hand.hand_number) - 1
            remote.begin(int(player.key), context.payouts)
            return DONE

        def act(spot: Spot) -> int:
            nonlocal hand
            hand = spot.hand_number
            action = remote.act(spot)
            return action._code if action._plain else context.reply_for(action)

        def hand_ended(public: bytes) -> int:
            nonlocal hand
            result = HandResult._of(public, NO_EXTRAS)
            hand = result.hand_number
            remote.hand_ended(result)
            return DONE

        terms = context, self._place, self._bot, remote.close
        calls = {it.__name__: guarded(*terms, it) for it in (renew, act, hand_ended)}
        context.call_back(seat_in_python(player, context, self._bot.listens, 0), **calls)

    def close(self) -> None:
        for remote in self._remotes:
            remote.close()


def guarded(
    context: Context, place: int, bot: RemoteBot, close: Callable[[], None], call: Callback
) -> Callback:
    """After anything but an ordinary fault a process is in no known state, and is closed."""

    def on_its_own_clock(argument: Any) -> int:
        from harness.seats.waiting import timed  # asyncio is slow to import

        with timed(context, place, _GRACE_SECONDS * bot.awaits, close):
            return call(argument)

    inner = on_its_own_clock if getattr(bot, "concurrent", False) else call

    def outer(argument: Any) -> int:
        try:
            return inner(argument)
        except BaseException as error:
            if isinstance(error, Strike) or not isinstance(error, SeatError):
                close()
            return context.caught(error)

    return outer


class Program(RemoteBot):
    """Building one starts it once, to see that it answers, and leaves nothing running."""

    command: str  # split as a shell would, but not run by one
    folder: str = "."  # where it runs
    startup: float = 10.0  # seconds to answer the greeting
    files: Sequence[str] | None = None  # what it is made of; by default, those in the command
    concurrent: bool = False  # a process for each game in flight, all waited for side by side

    # Set on a subclass, to run it in a sandbox: with what it owns, beside the files that it names.
    _confined: ClassVar[tuple[Confinement, Sequence[Path]] | None] = None

    @classmethod
    def in_sandbox(cls, confinement: Confinement, own: Sequence[Path]) -> type["Program"]:
        return type(cls.__name__, (cls,), {"_confined": (confinement, own)})

    def prepare(self) -> None:
        self.directory = Path(self.folder).expanduser().absolute()
        self.words = self._split()
        if not self.startup > 0:
            raise InputError(f"startup must be above 0 seconds, not {self.startup:g}.")
        if not os.path.isdir(self.directory):  # noqa: PTH112
            raise InputError(f"There is no folder {self.directory} to run {self.command!r} in.")
        self.sources = self._sources(self._executable())
        with off_the_clock(), _trial(self.command) as errors:
            self.listens = self.try_out(errors)

    def launch(self, **how: Any) -> Process:
        if self._confined is None:
            return launch(self.words, cwd=self.directory, **how)
        confinement, own = self._confined
        first, shown = self.words[0], [*own, *map(Path.resolve, self.sources)]
        executable = self._executable()
        if "/" not in first and _is_script(executable):  # such as a version manager's shim
            executable = Path(shutil.which(first, path=PATH) or executable)
        beside = "/" in first and not Path(first).is_absolute()
        shown += [executable.resolve()] if beside else interpreter_at(executable)
        # A link's name may tell its program what to be, and the link must be there to be followed.
        there = lies_in(executable, installed())
        words = [str(executable if there else executable.resolve()), *self.words[1:]]
        sandbox = Sandbox(tuple(shown), self.directory)
        return sandbox.launch(words, env=confinement.environment(), **how)

    @abstractmethod
    def try_out(self, errors: int) -> bool:
        """Greet it, with its standard error on that descriptor. True if it hears how hands end."""

    def _split(self) -> list[str]:
        try:
            words = shlex.split(getattr(self, "command", ""))
        except ValueError as error:
            raise InputError(f"Cannot read the command {self.command!r}: {error}.") from None
        if not words or "\0" in self.command:
            name = type(self).__name__.lower()
            raise InputError(f"{name} needs a command, as in '{name}(\"./mybot\")'.")
        return [os.path.expanduser(word) for word in words]  # noqa: PTH111

    def _executable(self) -> Path:
        first = self.words[0]
        beside = self.directory / first
        if found := shutil.which(beside if "/" in first else first):
            return Path(found)
        if not os.path.isfile(beside):  # noqa: PTH113
            where = f"in {self.directory}" if "/" in first else "on the PATH"
            raise InputError(f"There is no program {first} {where}.")
        if "/" not in first:
            raise InputError(f"There is no program {first} on the PATH. Did you mean ./{first}?")
        raise InputError(f"{first} is not executable. Run chmod +x on it, or name its interpreter.")

    def _sources(self, executable: Path) -> list[Path]:
        """An interpreter that is installed elsewhere is no part of the bot."""
        if self.files is None:
            named = [self.directory / word for word in self.words[1:]]
            found = list(filter(os.path.isfile, named))
            beside = "/" in self.words[0] and not Path(self.words[0]).is_absolute()
            found[:0] = [executable] if beside or not found else []
        else:
            listed = self.files if isinstance(self.files, list | tuple) else [self.files]
            found = [self.directory / str(name) for name in listed]
            for missing in [file for file in found if not os.path.isfile(file)]:  # noqa: PTH113
                raise InputError(f"files: there is no file {missing}.")
        found = [Path(os.path.normpath(file)) for file in found]
        return [file for file in dict.fromkeys(found) if os.access(file, os.R_OK)]


def _is_script(file: Path) -> bool:
    with contextlib.suppress(OSError), file.open("rb") as stream:
        return stream.read(2) == b"#!"
    return False


@contextlib.contextmanager
def _trial(command: str) -> Iterator[int]:
    """Gives a descriptor for a child's standard error. A fault in this block is bad input."""
    with tempfile.TemporaryFile() as file:
        try:
            yield file.fileno()
        except SeatError as error:
            said = ending_of(last_printed(file))
            raise InputError(
                f"The program {command!r} failed at the greeting: {error}.{said}"
            ) from None
        print(last_printed(file), end="")
