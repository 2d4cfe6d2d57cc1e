"""A report: the stored standings, and breakdowns from games that are played again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evaluator.errors import InputError, on_one_line
from evaluator.inputs import parse_count
from harness.histories.recorder import read_records
from tournaments.contests.formats import Format
from tournaments.contests.options import declared
from tournaments.contests.results.notebook import ShownInNotebooks
from tournaments.contests.results.standings import Result
from tournaments.running.replayer import replayer_if_needed
from tournaments.running.spec import Spec
from tournaments.running.store import Store
from tournaments.study.analysis.breakdowns import Breakdown, break_down
from tournaments.study.analysis.filed import Filed, is_history
from tournaments.study.analysis.ledger import Ledger, Sums, play_and_sum
from tournaments.study.analysis.selection import bot_named

_SAMPLE_SECONDS = 3.0  # of the run's own play, so that slow bots get a smaller sample
_MOST_STRETCH = 4  # how much a sample may grow to take in a whole round


@dataclass(repr=False)
class Report(ShownInNotebooks):
    """`breakdowns` are in the order of the standings, and come from the first `games` games.

    That of hand histories has no `result`.
    """

    result: Result | None
    path: Path  # of the run or the histories
    breakdowns: dict[str, Breakdown] = field(default_factory=dict)
    games: int = 0
    hands: int = 0
    remarks: list[str] = field(default_factory=list)  # why a breakdown is missing
    left_out: dict[str, int] = field(default_factory=dict)  # a file's hands, by the reason

    @property
    def source(self) -> str:
        """What the breakdowns come from, in words."""
        hands = f"{self.hands:,} hand{'s' * (self.hands != 1)}"
        if not self.result:
            return f"{hands} of {on_one_line(str(self.path))}"
        total = self.result.games
        games = "the one game" if total == 1 else f"all {total:,} games"
        if self.games < total:
            games = f"a sample, the first {self.games:,} of {total:,} games"
        return f"{games}{'' if self.result.complete else ' so far'} ({hands})"

    def __str__(self) -> str:
        source = [f"Breakdowns from {self.source}."] * bool(self.breakdowns)
        return "\n".join([str(self.result or ""), *source, *self.remarks]).lstrip("\n")

    def to_json(self) -> dict[str, Any]:
        about = {"file": str(self.path), "left_out": self.left_out}
        return (self.result.to_json() if self.result else about) | {
            "sample": {"games": self.games, "hands": self.hands},
            "breakdowns": {bot: it.to_json() for bot, it in self.breakdowns.items()},
            "remarks": self.remarks,
        }


def report(
    run: str | Path,
    *,
    bot: str | None = None,
    sample: int | str | None = None,
    all_games: bool = False,
    watch: Callable[[int, int], object] | None = None,
) -> Report:
    """The standings of a run, finished or not, and where each bot won and lost.

    `run` may be a file or a folder of hand histories, which is read whole unless there is a sample.

    bot:        break down only this bot's results
    sample:     about how many hands to look at, in whole games; 0 gives the standings alone
    all_games:  look at every game
    watch:      called with the games done and the games to do
    """
    if all_games and sample is not None:
        raise InputError("Ask for a sample or for all games, not both.")
    watch = watch or (lambda done, total: None)
    if is_history(path := Path(run)):
        filed = Filed(path, None if sample is None else parse_count(sample, "sample", low=1), watch)
        found, hands = filed.break_down(bot)
        return Report(None, path, found, filed.games, hands, filed.remarks, dict(filed.left_out))
    with Store.open(run) as store:
        result, spec = store.result(), store.spec()
    bots = [row.bot for row in result.standings] if bot is None else [bot_named(spec, bot)]
    games = _games_to_look_at(result, sample, all_games)
    in_round = spec.format.games_in_a_round  # a fair sample is whole rounds
    if in_round <= _MOST_STRETCH * games:
        games = min(-(-games // in_round) * in_round, result.games)
    if not games:
        return Report(
            result, result.run, remarks=["No game has been stored yet."] * (not result.games)
        )
    try:
        with Store.open(run) as store:
            sums = _sums(store, spec, games, watch)
    except InputError as error:
        why = f"There are no breakdowns, as the games cannot be played again. {error}"
        return Report(result, result.run, remarks=[why])
    made = Report(result, result.run, breakdowns_of(sums, spec.format, bots), games, sums.hands)
    if games < in_round:
        made.remarks.append(
            f"A round is {in_round:,} games, so some pairings are missing from the breakdowns."
        )
    if absent := [name for name in bots if name not in made.breakdowns]:
        made.remarks.append(f"Not dealt into any of these games: {', '.join(absent)}.")
    return made


def breakdowns_of(sums: Sums, format: Format, bots: list[str]) -> dict[str, Breakdown]:
    names = [entrant.name for entrant in format.entrants]
    entries, needed = [names[bot] for bot in format.bot_of], format.seatings_needed
    return dict(
        break_down(sums, names, bots, lambda it: next(read_records(it.record, entries)), needed)
    )


def _sums(store: Store, spec: Spec, games: int, watch: Callable[[int, int], object]) -> Sums:
    watch(0, games)
    sums = Sums()
    with replayer_if_needed(store) as replayer:
        for stretch, recorded in store.split_by_record(range(games)):
            if recorded:
                ledger = Ledger(spec.format.bot_of, stretch, spec.format.paid_places)
                for records in store.recorded(stretch):
                    ledger.add(records)
                    watch(min(ledger.game, games), games)
                sums.add(ledger.close())
                continue
            for part, more in replayer().answers(play_and_sum, stretch):
                sums.add(more)
                watch(part.first + part.count, games)
    return sums


def _games_to_look_at(result: Result, sample: int | str | None, all_games: bool) -> int:
    """Games are independent, so the first ones are as fair a sample as any."""
    wanted = declared.SAMPLE.default if sample is None else parse_count(sample, "sample")
    if all_games or not result.hands:
        return result.games
    if sample is None and result.play_seconds:
        wanted = min(wanted, 1 + int(_SAMPLE_SECONDS * result.hands / result.play_seconds))
    return min(-(-wanted * result.games // result.hands), result.games)
