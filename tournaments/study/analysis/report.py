"""A report: the standings and the breakdowns of a run, or the breakdowns of hand histories."""

import array
import dataclasses
import itertools
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.errors import InputError, on_one_line, suggestion
from evaluator.inputs import parse_count
from evaluator.rules.actions import FOLD, pack_turn
from evaluator.rules.hand import NO_CARD
from harness.histories import HandHistory
from harness.histories.files import files_in, sections_in
from harness.histories.reading import history_in
from harness.histories.recorder import BulkRecorder, read_records
from harness.histories.records import BOARD, HOLE, ID, PLACES, STACK, STARTING_STACK
from harness.histories.rulings import Judge
from harness.histories.verifying import DIFFER, MAX_KEPT, UNCHECKED, examine
from tournaments.contests.formats import Format, Outcomes
from tournaments.contests.options import declared
from tournaments.contests.results.notebook import ShownInNotebooks
from tournaments.contests.results.standings import Result
from tournaments.running.batches import Batch
from tournaments.running.replayer import play_again, replayer_if_needed
from tournaments.running.spec import Spec
from tournaments.running.store import FILE, Store
from tournaments.running.worker import Seated
from tournaments.study.analysis.breakdowns import Breakdown, break_down
from tournaments.study.analysis.ledger import Ledger, Sums
from tournaments.study.analysis.selection import bot_named

_SAMPLE_SECONDS = 3.0  # of the run's own play, so that slow bots get a smaller sample
_MOST_STRETCH = 4  # how much a sample may grow to take in a whole round
_MOST_PLAYERS = 24  # that have rows of their own
_SEATINGS = 30  # fewer games than this may all have had much the same seats
_NEARLY_ALL = 0.95  # of a player's hands. Cards that are seen only at showdowns are no fair sample
_AT_A_TIME = 2000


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
        remarks = ["No game has been stored yet."] * (not result.games)
        return Report(result, result.run, remarks=remarks)
    try:
        sums = _sums(path, spec, games, watch)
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
    names, entries, needed = format.names, format.entry_names, format.seatings_needed
    return break_down(sums, names, bots, lambda it: next(read_records(it.record, entries)), needed)


def _sums(run: Path, spec: Spec, games: int, watch: Callable[[int, int], object]) -> Sums:
    watch(0, games)
    sums = Sums()
    with Store.open(run) as store, replayer_if_needed(store) as replayer:
        for stretch, recorded in store.split_by_record(range(games)):
            if recorded:
                ledger = Ledger(spec.format.bot_of, stretch, spec.format.paid_places)
                for records in store.recorded(stretch):
                    ledger.add(records)
                    watch(min(ledger.game, games), games)
                sums.add(ledger.close())
                continue
            for part, more in replayer().answers(_play_and_sum, stretch):
                sums.add(more)
                watch(part.first + part.count, games)
    return sums


def _play_and_sum(batch: Batch, seated: Seated) -> tuple[Outcomes, Sums]:
    """A task for the replayer."""
    ledger = Ledger(seated.spec.format.bot_of, batch.games, seated.spec.format.paid_places)
    with BulkRecorder(seated.lineup, ledger.add):
        outcomes = play_again(batch, seated)
    return outcomes, ledger.close()


def _games_to_look_at(result: Result, sample: int | str | None, all_games: bool) -> int:
    """Games are independent, so the first ones are as fair a sample as any."""
    wanted = declared.SAMPLE.default if sample is None else parse_count(sample, "sample")
    if all_games or not result.hands:
        return result.games
    if sample is None and result.play_seconds:
        wanted = min(wanted, 1 + int(_SAMPLE_SECONDS * result.hands / result.play_seconds))
    return min(-(-wanted * result.games // result.hands), result.games)


def is_history(path: Path) -> bool:
    """Whether it is a file of hands or a folder of them, and not a run."""
    if not path.exists():
        raise InputError(f"There is no run or file {path}.")
    return path.suffix != ".sqlite" and not (path / FILE).exists() and bool(files_in(path))


class Filed:
    """Hand histories as records, for the same ledger as a run's.

    They are kept until it is known which players are seen most.
    """

    def __init__(self, path: Path, most: int | None, watch: Callable[[int, int], object]) -> None:
        self.path, self.games, self.remarks = path, 0, list[str]()
        self.left_out, self._seen, self._shown = Counter[str](), Counter[str](), Counter[str]()
        self._ids: dict[str, int] = {}
        self._packed: list[bytes] = []
        records = itertools.islice(self._records(), most)
        while part := b"".join(itertools.islice(records, _AT_A_TIME)):
            self._packed.append(zlib.compress(part, 1))
            watch(len(self._packed) * _AT_A_TIME, 0)
        if self.left_out:
            reasons = ", ".join(f"{count:,} ({it})" for it, count in self.left_out.most_common())
            self.remarks.append(f"Hands left out of the figures: {reasons}.")
        if not self._packed:
            raise InputError(" ".join([f"{path} has no hand to report on.", *self.remarks]))

    def _records(self) -> Iterator[bytes]:
        """A game of ours counts as one sample, and elsewhere each hand does."""
        judge, numbers, last_game = Judge(), set[str](), None
        for place, section in enumerate(sections_in(self.path, self.remarks), 1):
            verdict, judged = finding = examine(section, judge)
            hand = history_in(finding, place)
            if not (hand and judged and judged[1].ending and hand.min_bet) or (
                verdict.kind == DIFFER and judged[1].ending == judged[1].stacks  # and is not raked
            ):
                is_told = verdict.kind == UNCHECKED and len(self.left_out) < MAX_KEPT
                why = verdict.reason if is_told else verdict.kind
                self.left_out["unreadable" if verdict.unreadable else on_one_line(why)] += 1
            elif section.from_site and section.label in numbers:
                self.left_out["repeated"] += 1
            else:
                numbers.add(section.label if section.from_site else "")
                game = hand.game if "_game" in judged[0].fields else None
                self.games += game is None or game != last_game
                last_game = game
                yield self._record(hand, place)

    def _record(self, hand: HandHistory, place: int) -> bytes:
        """As much of it as the ledger reads."""
        words = [0] * len(PLACES)
        dealt, blinds = sum(1 << it for it in hand.seats), (hand.small_blind, hand.big_blind)
        words[:BOARD] = (
            *(self.games, 0, 0, hand.players_left or len(hand.seats), hand.table_size, dealt),
            *(hand.button, hand.small_blind_seat, hand.big_blind_seat, *blinds, hand.ante),
            *(hand.big_blind_ante, len(hand.board)),
        )
        for at, seat in hand.seats.items():
            self._seen[seat.name] += 1
            self._shown[seat.name] += bool(seat.hole)
            words[ID + at] = self._ids.setdefault(seat.name, len(self._ids))
            words[STARTING_STACK + at] = seat.starting_stack
            words[STACK + at] = seat.starting_stack + seat.won
            words[HOLE + 2 * at : HOLE + 2 * at + 2] = seat.hole or (NO_CARD, NO_CARD)
        folds = [pack_turn(*turn[:5]) for turn in hand.turns if turn.kind == FOLD]
        return array.array("q", [len(folds), 0, place, *words, *folds]).tobytes()

    def break_down(self, player: str | None) -> tuple[dict[str, Breakdown], int]:
        """For one player, or for those whose cards the file gives; and the number of hands."""
        names = [name for name, _ in self._seen.most_common(_MOST_PLAYERS)]
        asked = [self._named(player)] if player else []
        names += [name for name in asked if name not in names]
        known = [name for name in names if self._shown[name] >= _NEARLY_ALL * self._seen[name]]
        chosen = asked or known or names[:1]
        bot_of = np.full(len(self._ids), len(names))
        bot_of[[self._ids[name] for name in names]] = range(len(names))
        if others := len(self._ids) - len(names):
            names.append(f"({others:,} more)")
            self.remarks.append(f"The {others:,} players seen least share a row. --bot gives any.")
        ledger = Ledger(bot_of, range(self.games + 1))
        for part in self._packed:
            ledger.add(zlib.decompress(part))
        sums = ledger.close()
        sums.costly = {it: sums.costly.get(it, []) for it in map(names.index, {*chosen} & {*known})}
        hands = self._hands_at({it.number for each in sums.costly.values() for it in each})
        found = break_down(sums, names, chosen, lambda it: hands[it.number], _SEATINGS)
        if chosen[0] not in known:
            found[chosen[0]].starting_hand.clear()
            self.remarks.append(f"Too few of {chosen[0]}'s cards are known to say more of them.")
        if any(it.hides_cards for each in found.values() for it in each.costliest):
            self.remarks.append("An equity with a ~ takes unknown cards as random, which flatters.")
        return found, sums.hands

    def _named(self, player: str) -> str:
        alike = [name for name in self._ids if name.casefold() == player.casefold()]
        if player not in alike and len(alike) != 1:
            raise InputError(f"bot: {self.path} has no '{player}'.{suggestion(player, self._ids)}")
        return player if player in alike else alike[0]

    def _hands_at(self, places: set[int]) -> dict[int, HandHistory]:
        """Each is numbered by its place, as `replay` takes it."""
        judge, every = Judge(), enumerate(sections_in(self.path, []), 1)
        return {
            place: dataclasses.replace(hand, number=place)
            for place, section in itertools.islice(every, max(places, default=0))
            if place in places and (hand := history_in(examine(section, judge), place))
        }
