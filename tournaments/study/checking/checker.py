"""The check itself, in this process: faults, repeatability, speed and compiling."""

import time
import types
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from evaluator.errors import InputError
from evaluator.rules.actions import unpack_turn
from evaluator.rules.hand import Hand, public_part
from harness import Bot, PushFoldBot, Spot, compiled
from harness.bot.base import arguments_of, is_compiled
from harness.bot.fields import Extras
from harness.bot.pushfold import check_purity, plays_from_table
from harness.bot.wording import in_words
from harness.engine.faults import Fault
from harness.programs.guests.guest import Guest
from harness.seats.lineup import Lineup
from harness.testing import describe_spot
from tournaments.study.checking import scenarios
from tournaments.study.checking.findings import Check, Finding, Rerun, Tried
from tournaments.study.checking.scenarios import OPPONENTS, SCENARIOS, Sparring, begin, play

PLAIN, AGAIN, TIMING, COMPILED = "playing", "playing again", "timing", "playing compiled"
_SCENARIO_SECONDS = 2.0  # a slow bot plays fewer hands
_TIMING_SECONDS = 0.02
_SIX_SEATS = 1

Hands = list[list[int]]  # each hand's actions, packed


def spot_at(hand: Hand, game: int) -> str:
    """The decision that a hand is waiting for, as a call to `make_spot`; if there is one."""
    if not hand.waiting or hand.actions_dropped:
        return ""
    return describe_spot(Spot._of(public_part(hand), Extras(iter(()), SCENARIOS[game].payouts)))


class Checker:
    """Fills in `check`. `announce` hears of each stage before it starts, since it may not end.

    `load_again` gives the bot as another worker would load it, which must play the same.
    """

    def __init__(
        self,
        bot: Bot,
        check: Check,
        hands: int,
        memory: Any = None,
        announce: Callable[[str], None] = lambda stage: None,
        load_again: Callable[[], Bot] | None = None,
    ) -> None:
        self._load_again = load_again
        self._bot, self._check, self._memory, self._announce = bot, check, memory, announce
        self._seatings = [scenarios.draw_seatings(each, hands, check.seed) for each in SCENARIOS]
        self._first: list[Hands] = []

    def run(self) -> Check:
        bot, check = self._bot, self._check
        from_table = plays_from_table(type(bot))
        check.kind = (
            "push/fold" if from_table else "compiled" if is_compiled(type(bot)) else "python"
        )
        self._play_first()
        self._announce(AGAIN)
        check.repeats = self._compare(self._sparring(bot, plain=True), "the first time", "then")
        self._announce(TIMING)
        if from_table:
            self._check_purity()
            check.compiled_microseconds = self._time(bot, plain=False)
        else:
            check.python_microseconds = self._time(bot, plain=True)
            if not isinstance(bot, Guest):
                self._try_compiled()
        if check.repeats.same and self._load_again:
            self._announce(AGAIN)
            afresh = self._sparring(self._load_again(), plain=True)
            check.repeats = self._compare(afresh, "the first time", "after it was loaded again")
        check.complete = True
        return check

    def _sparring(self, bot: Bot, *, plain: bool) -> Lineup:
        seed, memory = self._check.seed, self._memory
        return Lineup([bot, Sparring()], [1, OPPONENTS], seed=seed, plain=plain, memory=memory)

    def _play_first(self) -> None:
        lineup, findings = self._sparring(self._bot, plain=True), self._check.faults
        lineup.on_fault = lambda fault, error: self._note(fault, lineup)
        play(lineup.table, lineup.players, self._seatings[0][:0])  # compiles, off the budget
        for game, scenario in enumerate(SCENARIOS):
            tried, hands = Tried(scenario.name), Hands()
            self._check.scenarios.append(tried)
            self._announce(PLAIN)
            begin(lineup, scenario, game)
            give_up, ids = time.monotonic() + _SCENARIO_SECONDS, lineup.table.hand.id
            for hand in range(len(self._seatings[game])):
                hands.append(self._play_hand(lineup, game, hand))
                tried.decisions += sum(int(ids[unpack_turn(it).seat] == 0) for it in hands[-1])
                if time.monotonic() > give_up:
                    break
            scenarios.end(lineup)
            self._first.append(hands)
            counts = {kind: count for (_, kind), count in lineup.take_faults()[0].items()}
            tried.hands, tried.faults = len(hands), sum(counts.values())
            for finding in findings:
                finding.count += counts.get(finding.kind, 0)

    def _play_hand(self, lineup: Lineup, game: int, hand: int) -> list[int]:
        play(lineup.table, lineup.players, self._seatings[game][hand : hand + 1])
        played = cast(Any, lineup.table)["hand"]  # by name is far quicker than by attribute
        return list(played["actions"][: played["action_count"]].tolist())

    def _note(self, fault: Fault, lineup: Lineup, count: int = 0) -> None:
        if all(finding.kind != fault.kind for finding in self._check.faults):
            where, spot = SCENARIOS[fault.game].name, spot_at(lineup.table.hand, fault.game)
            self._check.faults.append(
                Finding(fault.kind, fault.message, where, spot, fault.traceback, count)
            )

    def _compare(self, lineup: Lineup, before: str, now: str) -> Rerun:
        for game, hands in enumerate(self._first):
            begin(lineup, SCENARIOS[game], game)
            for hand, first in enumerate(hands):
                if (second := self._play_hand(lineup, game, hand)) != first:
                    place = [a == b for a, b in zip(first, second, strict=False)].index(False)
                    one, other = (in_words(unpack_turn(it[place])) for it in (first, second))
                    detail = (
                        f"In '{SCENARIOS[game].name}', hand {hand}, it chose "
                        f"to {one} {before}, and to {other} {now}."
                    )
                    return Rerun(False, detail, _spot_before(lineup.table.hand, game, place))
            scenarios.end(lineup)
        return Rerun(True)

    def _check_purity(self) -> None:
        assert isinstance(self._bot, PushFoldBot)
        heads_up = SCENARIOS[0]
        try:
            check_purity(self._bot, heads_up.stacks[0], heads_up.stakes)
        except InputError as error:
            if not self._check.faults:
                self._check.faults.append(Finding("impure", str(error), heads_up.name, count=1))

    def _try_compiled(self) -> None:
        check, own = self._check, type(self._bot)
        twin: Any = compiled(types.new_class(own.__name__, (own,)))
        self._announce(COMPILED)
        try:
            bot = twin(**arguments_of(self._bot))
            lineup = self._sparring(bot, plain=False)
        except InputError as error:
            check.compiles, check.compile_error = False, str(error)
            if check.kind != "compiled":  # the last line is advice to remove the mark
                check.compile_error = str(error).partition("\nChange that")[0]
            return
        check.compiles = True
        self._announce(COMPILED)
        if check.kind == "compiled":
            lineup.on_fault = lambda fault, error: self._note(fault, lineup, 1)
        check.compiled_decides = self._compare(lineup, "as plain Python", "compiled")
        check.compiled_microseconds = self._time(bot, plain=False)

    def _time(self, bot: Bot, *, plain: bool) -> float:
        """The quickest of three batches, since a busy machine only ever adds time."""
        lineup = Lineup([bot], [6], seed=self._check.seed, plain=plain, memory=self._memory)
        begin(lineup, SCENARIOS[_SIX_SEATS], _SIX_SEATS)
        hands, timings = 1, list[float]()
        while len(timings) < 3:
            batch = np.resize(self._seatings[_SIX_SEATS], hands).view(np.recarray)
            start = time.perf_counter()
            decisions = play(lineup.table, lineup.players, batch)
            seconds = time.perf_counter() - start
            if seconds < _TIMING_SECONDS:
                hands *= 2
            else:
                timings.append(1e6 * seconds / decisions)
        return min(timings)


def _spot_before(hand: Any, game: int, place: int) -> str:
    """A decision of the hand just played, by its place among the actions."""
    turn, then = unpack_turn(int(hand.actions[place])), hand.copy()
    then.first_card, then.second_card = hand.hole[turn.seat]
    then.street, then.board_size = turn.street, turn.street and turn.street + 2
    then.action_count, then.waiting = place, 1
    return spot_at(then, game)
