"""What the lineup needs from each kind of bot."""

import contextlib
import copy
import ctypes
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from signal import SIG_IGN, SIGINT, getsignal
from typing import Any, Self

from evaluator.errors import InputError, Outage, masked
from evaluator.jit.records import offset, record_address
from evaluator.rules.actions import MIX, Action
from evaluator.rules.hand import Hand
from harness.bot.base import Bot
from harness.bot.batch import BadAnswer
from harness.bot.decision import check_mix
from harness.bot.spot import Spot
from harness.engine.asking import mix_reply
from harness.engine.faults import EXCEPTION, NO_ACTION, SeatError, Strike, failure
from harness.engine.table import TABLE_BYTES, Player, Table
from harness.seats.generators import Generators
from harness.seats.privacy import Privacy, Private, Seatings

Callback = Callable[[Any], int]  # what a kernel calls, for a seat's reply
# Takes a bot's index and one of its callbacks, and gives the callback to call in its place.
Wrapper = Callable[[int, Callback], Callback]

MAX_LANES = 4096
# Places in `Context.words`.
HOOK, _CALLED, _GAME, _CALLS = (
    offset(Table, it) // 8 for it in ("hook", "called", "game", "calls")
)
_HAND = offset(Hand, "hand_number") // 8


class Abandoned(BaseException):
    """Unwinds a game that was in flight when another stopped the batch."""


class SharedByLanes:
    """What a lineup shares with its lanes."""

    privacy: Privacy

    def __init__(self, main: "Context") -> None:
        self.main = self.running = main
        self.wrappers: tuple[Wrapper, ...] = ()
        self.queues: list[Any] = []  # of the games that wait for each BatchBot
        # While there are lanes, one of these is the greenlet to which they switch to wait.
        self.in_step: Any = None
        self.overlapping: Any = None

    def wrapped(self, bot: int, function: Callback) -> Callback:
        for wrapper in self.wrappers:
            function = wrapper(bot, function)
        return function

    def call(self, bot: int, job: Callable[[], Any]) -> Any:
        """Run some of a bot's code through the wrappers, as its seat functions are."""
        return self.wrapped(bot, lambda _: job())(None)


@dataclass
class Context:
    """What all the seats of a lineup share on the Python side."""

    table: Table
    players: Any
    supervised: bool = False  # by a parent process, which counts strikes
    payouts: tuple[float, ...] = ()
    # What went wrong in a Python seat, kept until the engine reports the fault.
    error: BaseException | None = None
    # The notes of this hand by their place among its actions; None unless hands are recorded.
    notes: dict[int, str] | None = None
    bot: int = 0  # the index of the one that is being seated, or -1
    callbacks: list[tuple[int, object, str, Callback]] = field(default_factory=list)
    keep_alive: dict[int, list[object]] = field(default_factory=dict)  # by bot
    instances: dict[int, Bot] = field(default_factory=dict)  # of Python bots, by entry
    privates: dict[int, Private] = field(default_factory=dict)  # and their generators and globals
    compiled: dict[Any, dict[str, int]] = field(default_factory=dict)  # seat functions, by shape
    # For each bot that keeps its own time: a game, and how much of the time bank it took there.
    overtime: dict[int, tuple[int, float]] = field(default_factory=dict)
    batches: int = 0  # how many it has begun
    common_generators: Generators = field(default_factory=Generators)  # for bots that never draw
    waiting_entry: Private | None = None  # the generators and globals of the one whose bot waits
    resume: Any = None  # the way back into a lane's game

    def __post_init__(self) -> None:
        self.shared = SharedByLanes(self)

    def seating(self, seatings: Seatings) -> int:
        """The number of the seating that an entry is beginning in this game."""
        return seatings.next(self.batches, self.words[_GAME], self.words[_HAND])

    def caught(self, error: BaseException) -> int:
        """The reply for a bot that raised. Only the user's own Ctrl-C is not the bot's fault."""
        if isinstance(error, KeyboardInterrupt) and getsignal(SIGINT) is not SIG_IGN:
            raise error
        if isinstance(error, Abandoned | Outage) or (isinstance(error, Strike) and self.supervised):
            raise error
        self.error = SeatError(error.kind, str(error)) if isinstance(error, BadAnswer) else error
        return failure(EXCEPTION)

    def reply_for(self, action: object) -> int:
        """For whatever a Python bot has returned: also a mix, a note, or no action at all."""
        table = self.table
        if not isinstance(action, Action):
            shown = repr(action) if isinstance(action, str | float | int | None) else None
            what = masked(shown)[:60] if shown else f"a {type(action).__name__}"
            self.error = SeatError("no action", f"act returned {what}, not an Action")
            return failure(NO_ACTION)
        if self.notes is not None and action.note:
            self.notes[int(table.hand.actions_dropped + table.hand.action_count)] = action.note
        if action.kind != MIX:
            return action._code
        actions, chances = [it for it, _ in action.choices], [it for _, it in action.choices]
        check_mix(actions, chances)
        if any(choice.kind == MIX for choice in actions):
            raise ValueError("a mix cannot hold another mix")
        offered_actions, offered_chances = self._offered
        offered_actions[: len(actions)] = [choice._code for choice in actions]
        offered_chances[: len(actions)] = chances
        return mix_reply(0, len(actions))

    @contextlib.contextmanager
    def blamed(self, bot: int, *, outside: bool = False) -> Iterator[None]:
        """A hang or a crash in this block is the bot's, at the call that this game is waiting in.

        `outside` puts that on the main table, which counts only while no lane is in a call.
        """
        shared = self.shared
        shown = shared.main if outside else self
        words = shown.words
        for place in (_GAME, _CALLS, _HAND) if shown is not self else ():
            words[place] = self.words[place]
        before = words[_CALLED], shared.running
        words[_CALLED], shared.running = bot, shown
        try:
            yield
        except Strike:
            if self.supervised:  # the table goes on saying whose it was
                before = bot, shown
            raise
        finally:
            words[_CALLED], shared.running = before

    @functools.cached_property
    def words(self) -> Any:
        """The table as 64-bit words, which are far quicker to reach than a record's fields."""
        return (ctypes.c_int64 * (TABLE_BYTES // 8)).from_address(record_address(self.table))

    @functools.cached_property
    def _offered(self) -> tuple[Any, Any]:
        return self.table.offered_action, self.table.offered_chance

    def hold(self, function: object) -> int:
        """The address by which a kernel may call `function` for as long as its bot is seated."""
        self.keep_alive.setdefault(self.bot, []).append(function)
        return id(function)

    def call_back(self, record: object, **functions: Callback) -> None:
        """Put the address of each function that runs the bot in the record's field of that name."""
        for name, function in functions.items():
            self.callbacks.append((self.bot, record, name, function))
            setattr(record, name, id(function))


class Driver(ABC):
    """Runs every entry of one bot."""

    def __init__(self, context: Context) -> None:
        self._context, self._place = context, context.bot

    @abstractmethod
    def equip(self, player: Player) -> None:
        """Set an entry's `renew`, `act`, `hand_ended`, `on_hook`, `hooks` and `state`."""

    def for_lane(self, context: Context) -> Self:
        """A copy that seats the bot in another lane, and shares all else with this one."""
        other = copy.copy(self)
        other._context = context
        return other

    def error_of(self, player: Player, public: bytes) -> BaseException | None:
        """What compiled code has just raised. Python seats leave theirs in the context."""
        return None

    def start_batch(self) -> None:  # noqa: B027
        """Some games are about to be played."""

    def close(self) -> None:  # noqa: B027
        """End any processes that it has started."""


class RemoteBot(Bot):
    """A bot that plays from another process, and so brings its own kind of driver.

    If it has `concurrent` set, the games in flight wait for its processes side by side.
    """

    listens = False  # it hears how hands end
    hooks = 0
    in_batches = False  # the bot in that process is a BatchBot
    awaits = False  # it is async, so its own process cancels its late calls

    def act(self, spot: Spot) -> Action:
        raise InputError(f"{type(self).__name__} plays from another process: seat it in a game.")

    @abstractmethod
    def driver(self, context: Context, plain: bool) -> Driver: ...
