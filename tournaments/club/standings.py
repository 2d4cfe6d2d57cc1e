"""The ladder as it stands: one league of those who play now, from all that they have played."""

import itertools
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from harness.engine.faults import Fault
from harness.engine.table import STYLE_COUNTS
from tournaments.club.counting import totals_of
from tournaments.club.planning import LadderTables, lengths
from tournaments.club.roll import Rejection, Roll
from tournaments.club.store import ClubStore, Conduct
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.naming import BotName
from tournaments.contests.formats.parts.league_table import LeagueTable
from tournaments.contests.results.parts import Elo, Pairings, Rung
from tournaments.contests.results.standings import Result, Standing
from tournaments.running.notes import carrying, describe, seating
from tournaments.running.progress import style_of


@dataclass(repr=False)
class LadderResult(Result):
    """`run` is the club's folder. Games, hands and seconds are all that the standings rest on.

    There are no standings until a table can be filled.
    """

    rejected: list[Rejection] = field(default_factory=list)
    new_pairings: int = 0  # that this call has played, in whole or in part
    confinement: str = "sandbox"  # or "isolate", or "none"
    given_seed: int | None = None
    fault_runs: list[Path] = field(default_factory=list)  # the run of each of `faults`

    @property
    def site(self) -> Path:
        return self.run / "site"

    def to_json(self) -> dict[str, Any]:
        facts = super().to_json()
        for fault, run in zip(facts["first_faults"], self.fault_runs, strict=True):
            fault["run"] = str(run)
        return facts | {
            "seed": self.given_seed,
            "rejected": [it._asdict() for it in self.rejected],
            "new_pairings": self.new_pairings,
            "confinement": self.confinement,
            "site": str(self.site),
        }


def ladder_of(roll: Roll, length: int, meetings: list[Any], conduct: list[Conduct]) -> LadderResult:
    """`length` is what each pairing is to play, or at drawn tables each entry.

    The meetings and conduct are of those who play. At drawn tables the meetings are all sittings.
    """
    store, rules = roll.store, roll.rules
    players, contest = roll.players(), rules.contest
    if rules.drawn:
        tables = LadderTables(store, rules, [it.id for it in players], meetings)
        meetings, to_come = tables.sittings, sum(tables.lacking(length).values())
        conduct = [it for it in conduct if it.run >= tables.joined.get(it.version, 0)]
        extended = len({it.run.draw["length"] for it in meetings}) > 1
    else:
        played = lengths([it.id for it in players], meetings)
        to_come = sum(-(-max(length - it, 0) // contest.length_per_game) for it in played.values())
        broken_off = store.fact("broken_off") or []
        whole = [(it.first, it.second) for it in meetings if it.run not in broken_off]
        extended = len(whole) > len(set(whole))
    # The ordinary interval is right only at a length that was fixed before looking.
    watched = bool(to_come or rules.spec.precision or extended)
    games, names = sum(it.games for it in meetings), [roll.name_of(it) for it in players]
    ladder = LadderResult(
        format="ladder",
        title=f"Ladder of {describe(contest)}",
        run=store.folder,
        seed=rules.given_seed or 0,
        complete=not to_come,
        games=games,
        planned_games=games + to_come,
        hands=sum(it.hands for it in meetings),
        play_seconds=sum(it.seconds for it in meetings),
        standings=[],
        watched=watched,
        faults=[],
        bots=names,
        notes=[*carrying(contest), *seating(contest)] if rules.cash else [],
        rejected=roll.rejected(),
        confinement=rules.confinement,
        given_seed=rules.given_seed,
    )
    if len(players) < contest.table_size:
        ladder.add(Pairings(False, [], [], [], contest.table_size if rules.drawn else None))
        return ladder
    marks = [at for at, it in enumerate(players) if it.number is None]
    entrants, bots = [Entrant(name, BotName("")) for name in names], range(len(players))
    if rules.drawn:
        rows, pairings = tables.standings(entrants, watched)
    else:
        pairs, totals = list(itertools.combinations(bots, 2)), totals_of(meetings, list(played))
        table = LeagueTable(entrants, contest, pairs, totals, [None] * len(pairs), watched, marks)
        rows, pairings = list(map(table.standing, bots)), table.pairings(False)
    for bot, (version, row) in enumerate(zip(players, rows, strict=True)):
        earned: Any = row.value, row.low, row.high
        if marks:
            earned = _lead(rows, bot, marks) if rules.drawn else table.against(bot, marks)
        row.add(Rung(version.number, *(earned if rules.cash else row.part(Elo)[:3])))
        own = [it for it in conduct if it.version == version.id]
        _add_faults(ladder, row, bot, own, store)
        if rules.spec.styles:
            counts = np.sum([[0] * len(STYLE_COUNTS), *(it.styles for it in own if it.styles)], 0)
            row.add(style_of(*counts.tolist()))
    ladder.standings = sorted(rows, key=lambda row: row.value, reverse=True)
    ladder.add(pairings)
    return ladder


def _lead(rows: list[Standing], bot: int, marks: list[int]) -> list[float]:
    """Over the marks' mean. They share tables, so the widths of their intervals add up."""
    own, others = rows[bot], [rows[it] for it in marks if it != bot]
    leads = [(own.value - it.value, own.low - it.high, own.high - it.low) for it in others]
    return [sum(it) / len(marks) for it in zip((0.0, 0.0, 0.0), *leads, strict=True)]


def _add_faults(
    ladder: LadderResult, row: Standing, bot: int, conduct: list[Conduct], store: ClubStore
) -> None:
    kinds = Counter[str]()
    for each in conduct:
        for fault in each.first_faults:
            if fault["kind"] not in kinds:
                ladder.faults.append(replace(Fault(**fault), bot=bot))
                ladder.fault_runs.append(store.run_folder(each.run))
        kinds.update(each.counts)
    row.faults, row.details["fault_kinds"] = kinds.total(), dict(sorted(kinds.items()))
