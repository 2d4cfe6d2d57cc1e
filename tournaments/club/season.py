"""Bringing a ladder up to date: play what is lacking, a run at a time, and count each run once."""

import contextlib
import dataclasses
import hashlib
import math
from collections.abc import Callable

from evaluator.support.errors import InputError
from tournaments.club import planning
from tournaments.club.counting import conduct_in, meetings_in
from tournaments.club.hands import few_hands, games_to_record
from tournaments.club.planning import Pair, Plan
from tournaments.club.roll import Roll
from tournaments.club.rules import ClubRules
from tournaments.club.standings import LadderResult, ladder_of
from tournaments.club.store import ClubStore, NotedRun, Version
from tournaments.club.trial import blames_no_entry, unfit
from tournaments.results.hands_so_far import HandsSoFar
from tournaments.results.standings import Result
from tournaments.running.errors import RunError
from tournaments.running.runs import Execution, go_on, start
from tournaments.running.spec import Spec
from tournaments.running.store import Store

_FIRST_GAMES = 10  # of each pairing, on the way to a precision
_MOST_FAILURES = 2  # of runs for which no entry is found to be at fault


class Season:
    def __init__(
        self,
        store: ClubStore,
        rules: ClubRules,
        roll: Roll,
        execution: Execution,
        tell: Callable[[str], None],
    ) -> None:
        self._store, self._rules, self._roll = store, rules, roll
        self._execution, self._tell = execution, tell
        self._new, self._failures = set[Pair](), 0
        first = _FIRST_GAMES * rules.contest.length_per_game
        self._length = min(first, rules.length) if rules.spec.precision else rules.length
        place = hashlib.sha256(bytes(store.folder)).hexdigest()  # a run names its bots' paths
        self._conditions = rules.for_a_run | {"place": place}

    def play(self) -> LadderResult:
        while True:
            players = self._players()
            if run := self._store.uncounted():
                self._finish(run, players)
                continue
            played = planning.lengths(players, self._store.meetings(players))
            # Every pairing must weigh the same, so all catch up with the longest.
            self._length = max([self._length, *played.values()])
            seats = planning.seats_for(self._execution.workers)
            if plan := planning.next_plan(played, self._length, seats):
                self._start(plan)
            elif not self._lengthen(ladder := self.so_far()):
                return ladder

    def so_far(self) -> LadderResult:
        """With the games of a run that is under way."""
        store, players = self._store, self._players()
        meetings, conduct = store.meetings(players), store.conduct(players)
        if run := store.uncounted():
            with contextlib.suppress(InputError), Store.open(store.run_folder(run.number)) as live:
                more = meetings_in(run, live, exact=False)
                meetings += [it for it in more if it.first in players and it.second in players]
                conduct += conduct_in(run, live, live.result())
        ladder = ladder_of(store, self._rules, self._roll, self._length, meetings, conduct)
        ladder.new_pairings = len(self._new)
        if self._length > self._rules.length + 1:  # duplicate rounds an odd number of hands up
            option = self._rules.contest.length_option
            ladder.notes += [f"Each pairing plays {self._length:,} {option}, as earlier ones did."]
        return ladder

    def _players(self) -> list[int]:
        return [version.id for version in self._roll.players()]

    def _start(self, plan: Plan) -> None:
        run = self._store.note_run(plan.versions, self._conditions)
        versions = [self._store.versions[it] for it in plan.versions]
        new = [it.id for it in versions if not it.hands]
        options = self._rules.for_a_run | {
            "bots": list(map(self._roll.bot, versions)),
            "record_first": games_to_record(plan.pairs, new) or None,
            "pairings": [list(map(plan.versions.index, pair)) for pair in plan.pairs],
            self._rules.contest.length_option: plan.length,
            "seed": self._rules.seed_of(run.number),
        }
        self._tell(f"Playing {len(plan.pairs):,} pairing{'s' * (len(plan.pairs) > 1)}.")
        try:
            start(Spec(options), self._watched(), self._store.run_folder(run.number))
        except (InputError, RunError) as error:
            if blames_no_entry(error):
                raise
            self._count(run)
            self._find_the_cause(versions, error)
        else:
            self._count(run)

    def _finish(self, run: NotedRun, players: list[int]) -> None:
        """A run that was cut off goes on if nothing has changed. Otherwise it counts as it is."""
        if run.conditions == self._conditions and set(run.versions) <= set(players):
            self._tell("Going on with the run that was cut off.")
            try:
                go_on(self._store.run_folder(run.number), self._watched())
            except (InputError, RunError) as error:  # the run for what it lacks will show why
                if blames_no_entry(error):
                    raise
            self._count(run)
        else:
            self._count(run, is_new=False)

    def _watched(self) -> Execution:
        watch = self._execution.watch
        shown = (lambda run: watch(self._with_progress(run))) if watch else None
        return dataclasses.replace(self._execution, watch=shown)

    def _with_progress(self, run: Result) -> LadderResult:
        ladder, seen = self.so_far(), run.find(HandsSoFar)
        unfinished = seen.played - run.hands if seen else 0
        planned = self._length * math.comb(len(ladder.bots), 2) if self._rules.cash else 0
        ladder.parts += (HandsSoFar(ladder.hands + unfinished, planned),)
        return ladder

    def _count(self, run: NotedRun, is_new: bool = True) -> None:
        """A bot that sat out has handed its rivals a win, so none of its games in the run count."""
        versions = [self._store.versions[it] for it in run.versions]
        try:
            with Store.open(self._store.run_folder(run.number)) as store:
                result, meetings = store.result(), meetings_in(run, store)
                conduct = conduct_in(run, store, result)
                hands = few_hands(store, [bot for bot, it in enumerate(versions) if not it.hands])
        except InputError:  # it never began, or is damaged: its pairings are played anew
            self._store.count(run.number, [], [], [])
            return
        refused = set()
        for bot, version in enumerate(versions):
            version.hands = hands.get(bot, version.hands)
            if version.number and (why := unfit(result, bot, self._rules.spec.strict)):
                self._roll.judge(version, why)
                refused.add(version.id)
        self._new |= {(it.first, it.second) for it in meetings if is_new}
        meetings = [it for it in meetings if refused.isdisjoint((it.first, it.second))]
        conduct = [it for it in conduct if it.version not in refused]
        self._store.count(run.number, meetings, conduct, versions)

    def _find_the_cause(self, versions: list[Version], error: InputError | RunError) -> None:
        """A version that once passed its trial may fail now, as when a library has gone."""
        culprit = error.culprit if isinstance(error, InputError) else None
        if culprit is not None and (version := versions[culprit]).number:
            self._roll.judge(version, str(error))
            self._store.keep(version)
            return
        suspects = [it for it in versions if it.number and it.is_good]
        for version in sorted(suspects, key=lambda it: it.name not in str(error)):
            self._roll.put_on_trial(version)
            if version.refusal:
                return
        self._failures += 1
        if self._failures >= _MOST_FAILURES:
            raise error

    def _lengthen(self, ladder: LadderResult) -> bool:
        """Whether the precision that was asked for needs more play."""
        precision, step = self._rules.spec.precision, self._rules.contest.length_per_game
        widest = max((row.high - row.low for row in ladder), default=0) / 2
        if not precision or widest <= precision or self._length >= self._rules.length:
            return False
        growth = min(max((widest / precision) ** 2, 1.25), 4)
        self._length = min(math.ceil(self._length * growth / step) * step, self._rules.length)
        return True
