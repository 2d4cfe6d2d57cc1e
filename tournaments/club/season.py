"""Bringing a ladder up to date: play what is lacking, a run at a time, and count each run once."""

import contextlib
import dataclasses
import math
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from harness.processes.mounts import installed, lies_in
from tournaments.club import planning
from tournaments.club.counting import conduct_in, few_hands, games_to_record, meetings_in
from tournaments.club.entries import handed_in
from tournaments.club.planning import LadderTables, Plan
from tournaments.club.roll import Roll
from tournaments.club.rules import ClubRules, read_rules
from tournaments.club.site import add_update, publish
from tournaments.club.standings import LadderResult, ladder_of
from tournaments.club.store import NotedRun, Version, opened
from tournaments.club.trial import HeldUp, blames_no_entry, check_pace, check_the_setup, unfit
from tournaments.contests.entrants.building import refuse_while_importing
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import HandsSoFar
from tournaments.contests.results.standings import Result
from tournaments.running.coordinator import Watcher
from tournaments.running.errors import Interrupted, RunError
from tournaments.running.folder import CLUB_FILE
from tournaments.running.runs import Execution, go_on, start
from tournaments.running.spec import Spec, read_spec
from tournaments.running.store import Store

_CONFINEMENTS = {
    "sandbox": "Entries play in the sandbox",
    "isolate": "Entries are isolated, with no sandbox, so they can read the club's files",
    "none": "Entries are not isolated, so they can see each other's cards",
}
_FIRST_GAMES = 10  # of each pairing, on the way to a precision
_MOST_FAILURES = 2  # of runs for which no entry is found to be at fault


def ladder(
    entries: str | Path,
    out: str | Path,
    *,
    preset: str | Path | None = None,
    retry: bool | None = None,
    workers: int | str | None = None,
    cluster: str | None = None,
    watch: Watcher | None = None,
    tell: Callable[[str], None] = lambda text: None,
    **options: Any,
) -> LadderResult:
    """Bring the club `out` up to date with the folder `entries`, and write its site.

    The options are a league's, with `mark`, `allowance` and `trusted`. They replace those of a
    `preset`, or a spec file. `watch` is called with the ladder so far, and `tell` with a sentence
    as each step begins.
    """
    refuse_while_importing("a ladder")
    if preset is not None:
        options = read_spec(preset, options)[0]
        if options.pop("format", None) != "league":
            raise InputError(f"preset: {preset} is not a league, so no ladder can play it.")
        options.pop("bots", None)
    execution = Execution(workers, cluster, watch)
    retry = Options({"retry": retry}).flag(declared.RETRY)
    entries, out = Path(entries).expanduser().resolve(), Path(out).expanduser().resolve()
    paths = handed_in(entries, out)
    if lies_in(out, installed()):
        raise InputError(f"out: a sandbox shows {out} to every entry. Name a folder elsewhere.")
    if not (out / CLUB_FILE).exists():
        ClubRules(options).check_confinement()  # bad input leaves no folder behind
    with opened(out, entries) as store:
        rules = read_rules(options, store.fact("options"))
        rules.check_confinement()
        store.save(options=rules.remembered)
        how = _CONFINEMENTS[rules.confinement], rules.why_no_sandbox
        tell(kept := ": ".join(filter(None, how)) + ".")
        roll = Roll(store, rules, paths, tell)
        season = Season(roll, execution)
        try:
            roll.try_the_new(retry)
            result = season.play()
        except (Interrupted, RunError) as stop:
            stop.result = season.so_far()
            raise
        add_update(store, result)
        publish(store, roll, result)
    result.notes.append(kept)
    return result


class Season:
    def __init__(self, roll: Roll, execution: Execution) -> None:
        self._store, self._rules, self._tell = roll.store, (rules := roll.rules), roll.tell
        self._roll, self._execution = roll, execution
        self._new, self._failures = set[tuple[int, int]](), 0
        first = _FIRST_GAMES * rules.contest.length_per_game
        self._length = min(first, rules.length) if rules.spec.precision else rules.length

    def play(self) -> LadderResult:
        while True:
            players = self._players()
            if run := self._store.uncounted():
                self._finish(run, players)
            elif plan := self._next_plan(players, planning.seats_for(self._execution.workers)):
                self._start(plan)
            elif not self._lengthen(ladder := self.so_far()):
                return ladder

    def _next_plan(self, players: list[int], most_bots: int) -> Plan | None:
        if self._rules.drawn:
            tables = LadderTables(self._store, self._rules, players, self._store.sittings())
            return tables.next_plan(self._length, most_bots)
        played = planning.lengths(players, self._store.meetings(players))
        # Every pairing must weigh the same, so all catch up with the longest.
        self._length = max([self._length, *played.values()])
        return planning.next_plan(played, self._length, most_bots)

    def so_far(self) -> LadderResult:
        """With the games of a run that is under way."""
        store, players = self._store, self._players()
        meetings: list[Any] = store.sittings() if self._rules.drawn else store.meetings(players)
        conduct = store.conduct(players)
        if run := store.uncounted():
            with contextlib.suppress(InputError), Store.open(store.run_folder(run.number)) as live:
                more = meetings_in(run, live, exact=False)
                meetings += [it for it in more if run.draw or {it.first, it.second} <= {*players}]
                conduct += conduct_in(run, live, live.result())
        ladder = ladder_of(self._roll, self._length, meetings, conduct)
        ladder.new_pairings = len(self._new)
        if self._length > self._rules.length + 1:  # duplicate rounds an odd number of hands up
            option = self._rules.contest.length_option
            ladder.notes += [f"Each pairing plays {self._length:,} {option}, as earlier ones did."]
        return ladder

    def _players(self) -> list[int]:
        return [version.id for version in self._roll.players()]

    def _start(self, plan: Plan) -> None:
        run = self._store.note_run(plan.versions, self._rules.for_a_run, plan.draw)
        versions = [self._store.versions[it] for it in plan.versions]
        new = [it.id for it in versions if not it.hands]
        options = self._rules.for_a_run | {
            "bots": list(map(self._roll.bot, versions)),
            "record_first": games_to_record(plan.pairs, new) or None,
            "pairings": [list(map(plan.versions.index, pair)) for pair in plan.pairs],
            self._rules.contest.length_option: plan.length,
            "seed": self._rules.seed_of(run.number),
        }
        noun = "table" if plan.draw else "pairing"
        self._tell(f"Playing {len(plan.pairs):,} {noun}{'s' * (len(plan.pairs) > 1)}.")
        folder, execution = self._store.run_folder(run.number), self._watched(run, options)
        if error := self._play(run, lambda: start(Spec(options), execution, folder)):
            self._find_the_cause(versions, error)

    def _finish(self, run: NotedRun, players: list[int]) -> None:
        """A run that was cut off goes on if nothing has changed. Otherwise it counts as it is."""

        def resume() -> Result:
            with Store.open(folder := self._store.run_folder(run.number)) as store:
                execution = self._watched(run, store.spec().options, store.progress().games)
            return go_on(folder, execution)

        if run.conditions == self._rules.for_a_run and set(run.versions) <= set(players):
            self._tell("Going on with the run that was cut off.")
            self._play(run, resume)  # if that fails, the run for what it lacks will show why
        else:
            self._count(run, is_new=False)

    def _play(self, run: NotedRun, play: Callable[[], Result]) -> InputError | RunError | None:
        """Play it and count it. Returns the error that ended it, if that is yet to be explained."""
        try:
            play()
        except (InputError, RunError) as error:
            if blames_no_entry(error):
                raise
            self._store.save(broken_off=[*(self._store.fact("broken_off") or []), run.number])
            self._count(run, error if isinstance(error, HeldUp) else None)
            return None if isinstance(error, HeldUp) else error
        self._count(run)
        return None

    def _watched(self, run: NotedRun, options: dict[str, Any], first_game: int = 0) -> Execution:
        rules, pairs, shown = self._rules, options["pairings"], self._execution.watch
        bots = (bot for pair in pairs for bot in pair)
        pairings = Counter(bot for bot in bots if self._store.versions[run.versions[bot]].number)
        a_game = min(rules.contest.length_per_game / rules.allowed_length, 1)

        def shares(games_begun: int) -> dict[int, float]:
            rounds = max(math.ceil(games_begun / len(pairs)) - first_game // len(pairs), 0)
            return {bot: count * rounds * a_game for bot, count in pairings.items()}

        def watch(so_far: Result) -> None:
            for bot in pairings:  # its rivals are spared games that would not count
                if why := unfit(so_far, bot, rules.spec.strict):
                    raise HeldUp(bot, why)
            check_pace(so_far, rules, shares)
            if shown:
                shown(self._with_progress(so_far))

        return dataclasses.replace(self._execution, watch=watch)

    def _with_progress(self, run: Result) -> LadderResult:
        ladder, seen = self.so_far(), run.find(HandsSoFar)
        unfinished = seen.played - run.hands if seen else 0
        planned = self._length * math.comb(len(ladder.bots), 2) if self._rules.cash else 0
        if self._rules.drawn or self._rules.contest.carries:  # whose progress is told in games
            planned = 0
        ladder.parts += (HandsSoFar(ladder.hands + unfinished, planned),)
        return ladder

    def _count(self, run: NotedRun, held_up: HeldUp | None = None, is_new: bool = True) -> None:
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
        refused = {versions[held_up.bot].id: str(held_up)} if held_up else {}
        for bot, version in enumerate(versions):
            version.hands = hands.get(bot) or version.hands
            if version.number and (why := unfit(result, bot, self._rules.spec.strict)):
                refused[version.id] = why
        if run.draw:
            self._new |= {(run.number, game) for game in range(result.games) if is_new}
            meetings = [it.without(refused) for it in meetings]
        else:
            self._new |= {(it.first, it.second) for it in meetings if is_new}
            meetings = [it for it in meetings if refused.keys().isdisjoint((it.first, it.second))]
        conduct = [it for it in conduct if it.version not in refused]
        self._store.count(run.number, meetings, conduct, versions)
        if is_new:  # or else it was under other conditions, and they get another chance
            self._roll.set_aside(refused)

    def _find_the_cause(self, versions: list[Version], error: InputError | RunError) -> None:
        """A version that once passed its trial may fail now, as when a library has gone."""
        culprit = error.culprit if isinstance(error, InputError) else None
        if culprit is not None and (version := versions[culprit]).number:
            self._roll.set_aside({version.id: str(error)})
            return
        check_the_setup(self._rules, self._store.folder)
        suspects = [it for it in versions if it.number and it.is_good]
        for version in sorted(suspects, key=lambda it: it.name not in str(error)):
            self._roll.put_on_trial(version, thorough=True)
            if version.refusal:
                return
        self._failures += 1
        if self._failures < _MOST_FAILURES:
            return
        # One that fails only now and then is known by its file. A traceback begins with its own.
        places = {it.id: str(error).find(f"{self._store.copy_of(it)}/") for it in suspects}
        if not (named := [it for it in places if places[it] >= 0]):
            raise error
        self._roll.set_aside({min(named, key=places.__getitem__): str(error)})

    def _lengthen(self, ladder: LadderResult) -> bool:
        """Whether the precision that was asked for needs more play."""
        precision, step = self._rules.spec.precision, self._rules.contest.length_per_game
        widest = max((row.high - row.low for row in ladder), default=0) / 2
        if not precision or widest <= precision or self._length >= self._rules.length:
            return False
        growth = min(max((widest / precision) ** 2, 1.25), 4)
        self._length = min(math.ceil(self._length * growth / step) * step, self._rules.length)
        return True
