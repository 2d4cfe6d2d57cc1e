"""A game with a person in it, played a step at a time and stored after every hand.

The run is an ordinary one of `cash` or `mtt`, in which the bot `person` makes the same choices.
It is as long as the hands so far, so it is complete whenever the person leaves.
"""

import contextlib
import dataclasses
import functools
import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import greenlet
import numpy as np

from evaluator.errors import InputError
from evaluator.rules.actions import Action
from evaluator.rules.hand import MAX_SEATS
from harness.bot.view import HandResult, HandView
from harness.engine.faults import Fault
from harness.histories.hand import HandHistory
from harness.histories.recorder import Recorder, read_records
from harness.processes.supervisor import Lost
from harness.programs.person import Person, choices_text
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant, Given, read_entrants
from tournaments.contests.entrants.naming import MAX_NAME_LENGTH, BotName
from tournaments.contests.entrants.roster import PERSON
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import Result
from tournaments.running.batches import Batch, Played, first_of_each, play_batch
from tournaments.running.errors import RunError, unless_broken
from tournaments.running.folder import check_unused, holding, new_folder
from tournaments.running.pages import Page
from tournaments.running.progress import Progress
from tournaments.running.runs import check_storable, loaded, write_spec
from tournaments.running.spec import Spec
from tournaments.running.store import Store
from tournaments.running.worker import Seated, finish

YOU = "you"
MOST_HANDS = 2000

_MOST_CHOICES = MAX_NAME_LENGTH - 5000  # characters: they are kept in the seat's name
_FIXED = "format", "bots", "games", "game_hands", "seats", "duplicate", "adjust", "record"
_NOT_OFFERED = (*_FIXED, "raw", "precision", "strict", "styles", "concurrency")
_OF_TOURNAMENTS = "structure", "level_hands", "start_level", "payouts", "stacks"


class _HandOver(NamedTuple):
    record: bytes
    fault_counts: dict[tuple[int, str], int]
    first_faults: list[Fault]


class PersonsGame:
    """The person is entry 0. Enter it, and call `step` until that gives None."""

    def __init__(self, bots: Sequence[Given], sit_and_go: bool, out: Path | None, **options: Any):
        self.spec, self._out = _spec(bots, sit_and_go, options), out
        self.names = self.spec.format.entry_names
        self.hands: list[HandHistory] = []
        self._closing = contextlib.ExitStack()
        self._records: list[bytes] = []
        self._fault_counts, self._first_faults = Counter[tuple[int, str]](), tuple[Fault, ...]()
        self._remarks: list[str] = []
        self._store: Store | None = None
        self._over, self._started = False, 0.0

    def __enter__(self) -> Self:
        check_storable(self.spec, self._out)
        self._worker = self._closing.enter_context(loaded(self.spec, ", with a person"))
        self._closing.callback(finish, [self._worker])
        self._setup, self._started = self._worker.setup, time.monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def step(self, action: Action | None = None) -> HandView | HandResult | HandHistory | None:
        """The next thing that the person sees, or a hand that is over. Answer a `Spot` with an
        action at the next step. A bot that hangs or crashes ends the game."""
        reply = unless_broken(self._worker.ask(functools.partial(_go_on, action)))
        if isinstance(reply, Lost):
            who = self.spec.entrants[reply.fault.bot].name if reply.fault else "a worker"
            why = f"Play stopped in hand {len(self.hands):,}, when {who} failed: {reply.cause}."
            if not self.hands:
                raise RunError(why)
            self._setup.log.write(why)
            self._remarks.append(f"Warning: {why}")
            return None
        if not isinstance(reply, _HandOver):
            self._over = reply is None
            seen: HandView | HandResult | None = reply
            return seen
        before = self._first_faults
        self._first_faults = first_of_each([*before, *reply.first_faults])
        for fault in self._first_faults[len(before) :]:
            name = self.spec.entrants[fault.bot].name
            self._setup.log.write(f"{name}, hand {fault.hand}: {fault.kind}: {fault.message}")
            self._setup.log.write(fault.traceback)
        self._fault_counts.update(reply.fault_counts)
        self._records.append(reply.record)
        self.hands += read_records(reply.record, self.names)
        return self.hands[-1]

    @property
    def is_full(self) -> bool:
        """Whether the run has no room for another hand."""
        return len(self._choices(0)) > _MOST_CHOICES

    def save(self) -> Result:
        """Store the hands so far, of which there must be one, in place of those stored before."""
        spec = self._spec_so_far()
        played, start = self._scored(spec), Progress((0,) * len(spec.entrants))
        folder = self._store.folder if self._store else new_folder(self._out, "play")
        try:
            if self._store is None:
                self._closing.enter_context(holding(folder))
                check_unused(folder)
                created = Store.create(folder, spec, {})
                self._store = self._closing.enter_context(created)
                self._setup.log.open(folder)
            self._store.extend(spec)
            seconds = time.monotonic() - self._started
            self._store.commit([played], start, start.after(played), seconds)
            sources = self._setup.sources.to_json(spec.entrants)
            self._store.save(sources=sources, remarks=self._remarks)
            write_spec(folder, spec)
        except (OSError, sqlite3.Error) as error:
            raise RunError(f"Cannot write to {folder}: {error}.") from None
        return self._store.result()

    def _choices(self, entry: int) -> str:
        return choices_text(
            (turn.kind, turn.amount)
            for hand in self.hands
            for turn in hand.turns
            if hand.seats[turn.seat].id == entry
        )

    def _spec_so_far(self) -> Spec:
        person = Entrant(YOU, BotName(PERSON, keywords={"choices": self._choices(0)}))
        length = "hands" if self.spec.format.name == "cash" else "max_hands"
        cut = {} if self._over else {length: len(self.hands)}
        if self.spec.options.get("carry"):  # whose games are always whole
            cut = dict.fromkeys(("hands", "game_hands"), len(self.hands))
        return self.spec.changed(bots=[person, *self.spec.entrants[1:]], **cut)

    def _scored(self, spec: Spec) -> Played:
        """The format plays the same hands, with each entry's choices made for it. So no bot is
        asked twice, and the scoring is that of any run."""
        stand_ins = [Person(choices=self._choices(entry)) for entry in range(len(self.names))]
        lineup = Lineup(stand_ins, seed=spec.seed)
        played = play_batch(spec, lineup, Batch(0, 0, 1, (0,) * len(stand_ins)))
        assert (played.hands, played.first_faults) == (len(self.hands), ())
        tally = dict(played.tally)
        for (bot, kind), count in self._fault_counts.items():
            tally.setdefault(f"faults {kind}", np.zeros(len(spec.entrants), np.int64))[bot] = count
        return dataclasses.replace(
            played,
            batch=Batch(0, 0, 1, (0,) * len(spec.entrants)),
            tally=tally,
            first_faults=self._first_faults,
            pages=(Page(0, 0, zlib.compress(b"".join(self._records), 1)),),
        )


def _spec(bots: Sequence[Given], sit_and_go: bool, options: dict[str, Any]) -> Spec:
    given = {key: it for key, it in options.items() if it is not None}
    for key in given.keys() & _NOT_OFFERED:
        raise InputError(f"play has no option '{key}'.")
    for key in given.keys() & (("hands", "carry") if sit_and_go else _OF_TOURNAMENTS):
        raise InputError(f"{key} is for {'cash' if sit_and_go else 'a sit-and-go'}.")
    entrants = read_entrants([f"{YOU}={PERSON}", *bots])
    if not 1 < (seats := sum(it.entries for it in entrants)) <= MAX_SEATS:
        raise InputError(f"bots: play takes 1 to {MAX_SEATS - 1} entries, not {seats - 1:,}.")
    if any(it.bot_name.source.lower() == PERSON for it in entrants[1:]):
        raise InputError("bots: a table has room for one person. Name only the bots.")
    if sit_and_go:
        game = {"format": "mtt", "games": 1, "seats": seats}
    else:
        hands = Options(given).count(declared.HANDS.but(default=MOST_HANDS), high=MOST_HANDS)
        # A bot's mixes are not among its choices, so only the cards' luck is taken out.
        game = {"format": "cash", "hands": hands, "game_hands": hands, "adjust": "cards"}
    return Spec(given | game | {"bots": entrants, "record": True})


def _go_on(action: Action | None, seated: Seated) -> Any:
    """In the worker. The game runs in a greenlet, which waits wherever it has something to show."""
    if seated.stages is None:
        seated.stages = greenlet.greenlet(functools.partial(_play, seated, greenlet.getcurrent()))
    return seated.stages.switch(action)


def _play(seated: Seated, worker: Any, _: None) -> None:
    def show(what: Any) -> Any:
        seated.stages = greenlet.getcurrent()
        return worker.switch(what)

    Person.sees, lineup = show, seated.lineup
    with Recorder(lineup, lambda _, record: show(_HandOver(record, *lineup.take_faults()))):
        seated.spec.format.play(lineup, 0, 1)
