"""What runs in an isolated bot's own processes."""

import faulthandler
import functools
import json
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np
import psutil

from evaluator.cards import CLASSES
from evaluator.errors import InputError, masked
from evaluator.jit.records import record_address
from evaluator.rules.actions import Action
from evaluator.rules.chance import random_stream
from evaluator.rules.stakes import Stakes
from harness.bot import clock
from harness.bot.base import Bot
from harness.bot.batch import BadAnswer, BatchBot
from harness.bot.facts import FACTS
from harness.bot.fields import Extras
from harness.bot.payouts import payouts_address
from harness.bot.pushfold import PushFoldBot, PushFoldSpot, ask, check_purity, plays_from_table
from harness.bot.spot import Spot
from harness.engine.asking import DONE
from harness.engine.faults import own_traceback
from harness.processes.launching import Forks, run_and_exit
from harness.programs.guests.guest import Guest
from harness.programs.isolation.calls import calls_in, make_calls
from harness.seats.batched import in_one_batch
from harness.seats.generators import seed_generators
from harness.seats.lanes import TENTATIVE_LANES
from harness.seats.lineup import decides_in_batches, is_async, waits
from harness.seats.python import NO_EXTRAS
from harness.seats.standalone import StandaloneBot
from harness.seats.survey import is_self_contained

Message = dict[str, Any]
# From a bot's name to the bot, and a function that gives the news of its files since it last did.
# That function looks at the disk only if it is told to.
Load = Callable[[str], tuple[Bot, Callable[[bool], dict[str, str]]]]

_MAX_TEXT, _MAX_BATCH_NOTE = 4_000, 1_000


class _Clock:
    """Stands for the run's table in `off_the_clock`, and passes the news on."""

    def __init__(self, link: socket.socket) -> None:
        self._link, self._depth, self.steps = link, 0, 0

    @property
    def off_the_clock(self) -> int:
        return self._depth

    @off_the_clock.setter
    def off_the_clock(self, depth: int) -> None:
        self._depth = depth
        self._link.sendall(b"off the clock\n" if depth else b"on the clock\n")


def _messages(link: socket.socket, fds: list[int]) -> Iterator[Message]:
    """Descriptors that come are added to `fds`. One with a `size` has that much `data`."""
    unread = b""
    while True:
        more, descriptors, _, _ = socket.recv_fds(link, 120_000, 2)
        if not more:
            return
        fds.extend(descriptors)
        line, ended, data = (unread := unread + more).partition(b"\n")
        if ended and len(data) >= (message := json.loads(line.decode())).get("size", 0):
            unread, message["data"] = b"", data
            yield message


class _Server:
    """Answers for a host, and for an entry."""

    _bot: Bot

    def __init__(self, load: Load) -> None:
        self._load_bot, self._forks = load, Forks()
        self._file_news: Callable[[bool], dict[str, str]] = lambda look: {}
        self._fds: list[int] = []
        self._notes: dict[int, str] = {}
        self._extras: dict[int, Extras] = {}  # of each lane that a BatchBot serves
        self._keys: dict[int, int] = {}  # of those that it has yet to hear from
        self._lanes: dict[int, StandaloneBot] = {}
        self._tables, self._replies = np.zeros((2, 1 + TENTATIVE_LANES), np.int64)

    def serve(self, descriptor: int) -> None:
        """Until the other side hangs up."""
        self._link = link = socket.socket(fileno=descriptor)
        own_clock = _Clock(link)
        for message in _messages(link, self._fds):
            clock.tables[:] = [own_clock]
            try:
                reply = self._answer(message)
            except InputError as error:
                reply = {"refusal": masked(str(error))}
            if news := self._file_news(message["type"] in ("begin", "chart")):
                reply["files"] = news
            link.sendall(json.dumps({"id": message["id"], **reply}).encode() + b"\n")

    def _answer(self, message: Message) -> Message:
        match message["type"], getattr(self, "_bot", None):
            case "calls", BatchBot() as bot:
                return self._batch(bot, list(calls_in(message["data"])))
            case "calls", _:
                return self._make_calls(message["data"])
            case "load", _:
                return self._load(message["bot"], message["plain"])
            case "fork", _:
                (link, news), self._fds[:] = self._fds, []
                return {"pid": self._forks.fork(link, news, self._serve_in_fork)}
            case "chart", PushFoldBot() as bot:
                return _chart(bot, message["facts"], message["payouts"])
            case "check", PushFoldBot() as bot:
                check_purity(bot, message["stack"], Stakes(**message["stakes"]))
            case "begin", BatchBot():
                self._keys[message["lane"]] = key = message["key"]
                self._extras[message["lane"]] = Extras(random_stream(key), (*message["payouts"],))
                return {"answers": [DONE]}
            case "begin", _:
                return self._begin(message)
        return {}

    def _load(self, name: str, plain: bool) -> Message:
        before = _holdings()
        self._bot, self._file_news = self._load_bot(name)
        about: Message = {"class": type(self._bot).__name__}
        if plays_from_table(type(self._bot)):
            return about | {"push_fold": True}
        can_fork = _holdings() == before
        with clock.off_the_clock():
            standalone = self._add_lane(0, StandaloneBot(self._bot, plain=plain))
            make_calls(self._tables, 0, 0, self._replies, 0, 0)  # to compile it off the clock
        return about | {
            "push_fold": False,
            "extends_push_fold": isinstance(self._bot, PushFoldBot),
            "can_fork": can_fork,
            "listens": standalone.listens,
            "hooks": standalone.hooks,
            "in_batches": decides_in_batches(self._bot),
            "concurrent": waits(self._bot),
            "awaits": is_async(self._bot),
            "guest": isinstance(self._bot, Guest),
            "self_contained": not isinstance(self._bot, Guest) and is_self_contained(self._bot),
        }

    def _serve_in_fork(self, descriptor: int) -> None:
        self._link.close()
        self.serve(descriptor)

    def _add_lane(self, number: int, bot: StandaloneBot) -> StandaloneBot:
        self._lanes[number], bot.lineup.context.notes = bot, self._notes
        self._tables[number] = record_address(bot.lineup.table)
        return bot

    def _begin(self, message: Message) -> Message:
        if not (bot := self._lanes.get(lane := message["lane"])):
            bot = self._add_lane(lane, StandaloneBot(self._lanes[0].lineup.add_lane()))
        bot.lineup.set_payouts(message["payouts"])
        clock.limit.seconds, clock.limit.bank = message["limit"]
        bot.lineup.context.overtime.clear()
        bot.begin(message["key"])
        return _with_faults([self._in_full(bot, DONE)])

    def _make_calls(self, calls: bytes) -> Message:
        at, replies = id(calls) + bytes.__basicsize__ - 1, self._replies
        end, answers = at + len(calls), list[Any]()
        while at < end:
            at, count, lane = make_calls(self._tables, at, end, replies, id(len), id(self._notes))
            answers += replies[:count].tolist()
            if lane >= 0:
                answers[-1] = self._in_full(self._lanes[lane], answers[-1])
        return _with_faults(answers) if tuple in map(type, answers) else {"answers": answers}

    def _in_full(self, bot: StandaloneBot, code: int) -> Any:
        note = masked(self._notes.popitem()[1])[:_MAX_TEXT] if self._notes else ""
        for fault in bot.lineup.take_faults()[1]:
            return fault.kind, fault.message, fault.traceback[-_MAX_TEXT:]
        return _coded(code, bot.choices(code), note)

    def _batch(self, bot: BatchBot, calls: list[tuple[int, bytes]]) -> Message:
        if keys := [self._keys.pop(lane) for lane, _ in calls if lane in self._keys]:
            seed_generators(max(keys))
        spots = [Spot._of(public, self._extras.get(lane, NO_EXTRAS)) for lane, public in calls]
        fault = functools.cache(_fault)
        actions = in_one_batch(bot, spots)
        return _with_faults([_sent(it) if isinstance(it, Action) else fault(it) for it in actions])


def _coded(code: int, mix: list[tuple[int, float]], note: str) -> Any:
    return {"code": code, "mix": mix, "note": note} if mix or note else code


def _sent(action: Action) -> Any:
    mix = [(choice._code, chance) for choice, chance in action.choices]
    return _coded(action._code, mix, action.note and masked(action.note)[:_MAX_BATCH_NOTE])


def _with_faults(answers: list[Any]) -> Message:
    """Those that are tuples. Each is sent once, since all of a batch may have the same."""
    faults = list(dict.fromkeys(it for it in answers if type(it) is tuple))
    sent = [{"fault": faults.index(it)} if type(it) is tuple else it for it in answers]
    return {"answers": sent, "faults": faults}


def _fault(error: BaseException) -> tuple[str, str, str]:
    if isinstance(error, BadAnswer):
        return error.kind, masked(str(error)), ""
    message, frames = masked(str(error)), masked(own_traceback(error))
    return type(error).__name__, message[:1000], frames[-_MAX_TEXT:]


def _holdings() -> tuple[int, ...]:
    """What a fork would lose, or share with the others."""
    process = psutil.Process()
    return process.num_threads(), process.num_fds(), len(process.children())


def _chart(bot: PushFoldBot, facts: list[int], payouts: list[float]) -> Message:
    facts[FACTS.index("payouts")] = payouts_address(payouts)  # as this process knows them
    chances: list[float | None] = []
    reads, faults = [], {}
    for hand_class in range(CLASSES):
        spot = PushFoldSpot(hand_class, facts)
        try:
            chances.append(ask(bot, spot))
        except BaseException as error:
            chances.append(None)
            faults[hand_class] = _fault(error)
        reads.append(spot._read)
    return {"chances": chances, "reads": reads, "faults": faults}


def main(load: Load) -> NoReturn:
    """The whole life of an interpreter that a `Host` has started."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.enable(all_threads=False)
    run_and_exit(lambda: _Server(load).serve(int(sys.argv[1])))
