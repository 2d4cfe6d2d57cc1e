"""What runs in an isolated bot's own processes."""

import faulthandler
import json
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import psutil

from evaluator.cards import CLASSES
from evaluator.errors import InputError, masked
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
from harness.engine.faults import own_traceback
from harness.processes.forking import Forks, run_and_exit
from harness.programs.guests.guest import Guest
from harness.seats.batched import in_one_batch
from harness.seats.generators import seed_generators
from harness.seats.lineup import decides_in_batches, is_async, waits
from harness.seats.standalone import StandaloneBot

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
    """Descriptors that come are added to `fds`."""
    line = b""
    while True:
        data, more, _, _ = socket.recv_fds(link, 65_536, 2)
        if not data:
            return
        fds.extend(more)
        if (line := line + data).endswith(b"\n"):
            yield json.loads(line.decode())
            line = b""


class _Server:
    """Answers for a host, and for an entry."""

    _bot: Bot
    _standalone: StandaloneBot

    def __init__(self, load: Load) -> None:
        self._load_bot, self._forks = load, Forks()
        self._file_news: Callable[[bool], dict[str, str]] = lambda look: {}
        self._fds: list[int] = []
        self._notes: dict[int, str] = {}
        self._extras: dict[int, Extras] = {}  # of each seat that a BatchBot serves
        self._has_new_seats = False

    def serve(self, descriptor: int) -> None:
        """Until the other side hangs up."""
        self._link = link = socket.socket(fileno=descriptor)
        for message in _messages(link, self._fds):
            clock.tables[:] = [_Clock(link)]
            try:
                reply = self._answer(message)
            except InputError as error:
                reply = {"refusal": masked(str(error))}
            look = message["type"] in ("begin", "chart") or self._has_new_seats
            if news := self._file_news(look):
                reply["files"] = news
            link.sendall(json.dumps({"id": message["id"], **reply}).encode() + b"\n")

    def _answer(self, message: Message) -> Message:
        match message["type"], getattr(self, "_bot", None):
            case "load", _:
                return self._load(message["bot"], message["plain"])
            case "fork", _:
                (link, news), self._fds[:] = self._fds, []
                return {"pid": self._forks.fork(link, news, self._serve_in_fork)}
            case "chart", PushFoldBot() as bot:
                return _chart(bot, message["facts"], message["payouts"])
            case "check", PushFoldBot() as bot:
                check_purity(bot, message["stack"], Stakes(**message["stakes"]))
            case "batch", BatchBot() as bot:
                return self._batch(bot, message["rows"], tuple(message["payouts"]))
            case "begin" | "act" | "hand_ended" | "hook", _:
                return self._play(message)
        return {}

    def _load(self, name: str, plain: bool) -> Message:
        before = _holdings()
        self._bot, self._file_news = self._load_bot(name)
        about: Message = {"class": type(self._bot).__name__}
        if plays_from_table(type(self._bot)):
            return about | {"push_fold": True}
        can_fork = _holdings() == before
        with clock.off_the_clock():
            self._standalone = StandaloneBot(self._bot, plain=plain)
        self._standalone.lineup.context.notes = self._notes
        return about | {
            "push_fold": False,
            "extends_push_fold": isinstance(self._bot, PushFoldBot),
            "can_fork": can_fork,
            "listens": self._standalone.listens,
            "hooks": self._standalone.hooks,
            "in_batches": decides_in_batches(self._bot),
            "concurrent": waits(self._bot),
            "awaits": is_async(self._bot),
            "guest": isinstance(self._bot, Guest),
        }

    def _serve_in_fork(self, descriptor: int) -> None:
        self._link.close()
        self.serve(descriptor)

    def _play(self, message: Message) -> Message:
        bot, lineup = self._standalone, self._standalone.lineup
        reply: Message = {}
        if message["type"] == "act":
            reply["code"] = code = bot.reply(bytes.fromhex(message["public"]))
            if choices := bot.choices(code):
                reply["mix"] = choices
            if self._notes:
                reply["note"] = masked(self._notes.popitem()[1])[:_MAX_TEXT]
        elif message["type"] == "hand_ended":
            bot.hand_ended(bytes.fromhex(message["public"]))
        elif message["type"] == "hook":
            bot.tell_of(message["hook"], bytes.fromhex(message["public"]))
        else:
            lineup.set_payouts(message["payouts"])
            clock.limit.seconds, clock.limit.bank = message["limit"]
            lineup.context.overtime.clear()
            bot.begin(message["key"])
        if lineup.first_faults:
            fault = lineup.take_faults()[1][0]
            reply["fault"] = fault.kind, fault.message, fault.traceback[-_MAX_TEXT:]
        return reply

    def _batch(self, bot: BatchBot, rows: list[Any], payouts: tuple[float, ...]) -> Message:
        """Each row's answer is an action, or the place of its fault among the faults."""
        keys = {seat: key for seat, key, _ in rows if key is not None}
        self._extras |= {seat: Extras(random_stream(key), payouts) for seat, key in keys.items()}
        self._has_new_seats = bool(keys)
        if keys:
            seed_generators(max(keys.values()))
        idle = Extras(iter(()), payouts)
        spots = [Spot._of(bytes.fromhex(it), self._extras.get(seat, idle)) for seat, _, it in rows]
        actions = in_one_batch(bot, spots)
        errors = list(dict.fromkeys(it for it in actions if isinstance(it, BaseException)))
        places = {error: place for place, error in enumerate(errors)}
        answers = [places[it] if isinstance(it, BaseException) else _sent(it) for it in actions]
        return {"answers": answers, "faults": list(map(_fault, errors))}


def _sent(action: Action) -> Message:
    mix = [(choice._code, chance) for choice, chance in action.choices]
    note = {"note": masked(action.note)[:_MAX_BATCH_NOTE]} if action.note else {}
    return ({"mix": mix} if mix else {"code": action._code}) | note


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
