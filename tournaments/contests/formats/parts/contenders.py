"""What `compare` and `sweep` share: contenders that take turns in one seat, on the same cards."""

from typing import Any

import numpy as np

from evaluator.errors import InputError
from evaluator.inputs import listed_stacks
from evaluator.rules.hand import MAX_SEATS
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant, read_entrants
from tournaments.contests.formats import Format, Outcomes, Predictions, from_columns
from tournaments.contests.formats.parts.grid import split
from tournaments.contests.games.cash import CashGame
from tournaments.contests.games.contest import Contest, drawn_seats, plays_cash, plays_tournaments
from tournaments.contests.games.drawing import draw_tables
from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.games.mtt.state import MAX_ENTRANTS
from tournaments.contests.games.mtt.tournaments import Tournaments
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Role
from tournaments.contests.results.standings import Standing
from tournaments.stats import Sample
from tournaments.stats.tally import Tally

MAX_FIELD = 100
MENDED = "short raise", "illegal check"  # faults after which a bot still plays much as it meant
_UNFIT_SHARE = 0.1  # faults for each hand


def read_field(options: Options) -> list[Entrant]:
    """The option `against`: a bot or a list of them. It is stored at the end of `bots`."""
    if not options.has(declared.AGAINST):
        return []

    def parse(given: Any) -> list[Entrant]:
        if not (bots := listed_bots(given)):
            raise InputError("against must name at least one bot.")
        return read_entrants(bots, options.folder)

    field = options.read(declared.AGAINST, parse)
    del options.resolved["against"]
    copies = -(-(drawn_seats(options) - 1) // sum(it.entries for it in field))
    for entrant in field if copies > 1 else ():  # too few to fill a drawn table
        entrant.entries *= copies
    return field


def filling_a_table(entrant: Entrant, options: Options) -> Entrant:
    """A bot as the field, where none was given. It fills one table, or the given stacks."""
    field = entrant.renamed(entrant.name)
    if not plays_tournaments(options):
        field.entries = max(drawn_seats(options) - 1, 1)
    elif options.has(declared.STACKS):
        field.entries = max(len(options.read(declared.STACKS, listed_stacks)) - 1, 1)
    else:
        field.entries = options.count(declared.SEATS, low=2, high=MAX_SEATS) - 1
    return field


def listed_bots(given: Any) -> list[Any]:
    """One bot or a list, in which any text may name several between commas."""
    has_entries = isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], int)
    bots: list[Any] = []
    for it in given if isinstance(given, list | tuple) and not has_entries else [given]:
        bots += split(it, spaces=False) if isinstance(it, str) and "," in it else [it]
    return bots


class Contenders(Format):
    """The first `contenders` bots each meet the field, which is the rest, in every game.

    Two contenders with no field meet each other. An outcome has each bot's total, over all of
    the seats that it had in the game; a seat's is over `weight` hands or games. Where the
    field's seats are drawn, it also has how many `seats` those were.
    """

    def read_contest(self, options: Options, contenders: int, hands: Option, games: Option) -> None:
        if options.has(declared.PRECISION):
            raise InputError(f"{self.name} has no option 'precision'.")
        for entrant in self.entrants[:contenders]:
            if entrant.entries != 1:
                raise InputError(f"bots: {entrant.name} has one entry here, so leave out its @.")
        self.contenders, self.mtt = contenders, plays_tournaments(options)
        self.cash = not self.mtt and plays_cash(options, declared.CASH)
        field = list(range(contenders, len(self.bot_of)))
        heads_up = not self.mtt and (options.flag(declared.HEADS_UP) or not self.cash)
        self.drawn = drawn = drawn_seats(options)
        if drawn and (heads_up or len(field) < drawn - 1):
            raise InputError(f"seats: tables of {drawn} need {drawn - 1} rivals, and no heads_up.")
        most = MAX_ENTRANTS - 1 if self.mtt or drawn else MAX_FIELD if heads_up else MAX_SEATS - 1
        if len(field) > most:
            hint = " With heads_up, each is met at a table of its own." * (most < MAX_FIELD)
            hint += " With cash and seats, each table is drawn from them." * (most < MAX_FIELD)
            raise InputError(f"against: at most {most:,} entries, not {len(field):,}.{hint}")
        one_table = field[: drawn - 1] if drawn else field
        tables = [[entry] for entry in field] if heads_up else [one_table]
        self.groups = np.array(
            [[bot, *table] for bot in range(contenders) for table in tables] if field else [[0, 1]]
        )
        self.has_field, seats = bool(field), self.groups.shape[1]
        self.seats_of = np.bincount(self.bot_of[self.groups].ravel())  # each bot's, in a game
        if drawn:  # the field's are on average
            self.seats_of = np.bincount(self.bot_of) * contenders * (seats - 1) / len(field)
            self.seats_of[:contenders] = 1
        self.contest: Contest
        if self.mtt:
            self.contest = Tournaments(options, seats, games)
        elif self.cash:
            rivals = len(field) if drawn and len(self.entrants) > contenders + 1 else 0
            table = range(seats) if rivals else self.bot_of[self.groups[0]].tolist()
            self.contest = CashGame(options, table, hands, declared.GAMES, seats == 2, rivals)
        else:
            self.contest = Freezeouts(options, games, duplicate=True)
        self.take_terms_of(self.contest, len(self.groups))
        self.roles = ["candidate"] * contenders
        # Of one contender over another, in one hand or freezeout.
        self.greatest_lead = self.contest.bounds[1] - self.contest.bounds[0]

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        games = np.arange(first, first + count)
        groups = np.repeat(self.groups[None], count, axis=0)
        if self.drawn:
            field = len(self.bot_of) - self.contenders
            tables = draw_tables(lineup.table.seed, field, self.drawn - 1, first, count)
            groups[:, :, 1:] = tables[:, None] + self.contenders
        played = self.contest.score(lineup, first, games, groups)
        columns: dict[str, Any] = {"game": games, "hands": played.hands, "weight": played.weights}
        totals = {key: getattr(played, key) for key in self.contest.measures}
        for key, by_seat in (totals | ({"seats": 1} if self.drawn else {})).items():
            columns[key] = np.zeros((count, len(self.entrants)))
            np.add.at(columns[key], (games[:, None, None] - first, self.bot_of[groups]), by_seat)
        return from_columns(columns)

    def tally_bots(self, outcomes: Outcomes, bots: int, prefix: str = "") -> Tally:
        weights = outcomes["weight"][:, None] * (outcomes["seats"] if self.drawn else self.seats_of)
        return {
            f"{prefix}{key} {bot}": Sample.of(outcomes[key][seated, bot], weights[seated, bot])
            for bot, seated in enumerate(weights.T[:bots] > 0)
            for key in self.contest.measures
        }

    def standing(
        self, bot: int, totals: Tally, predictions: Predictions, watched: bool, prefix: str = ""
    ) -> Standing:
        found = {key: totals.get(f"{prefix}{key} {bot}", Sample()) for key in self.contest.measures}
        exact = predictions["bots"][bot] if predictions else None
        watched = self.needs_sequence(found["scores"], watched)
        return self.contest.standing(self.entrants[bot], found, exact, watched)

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        rows = []
        for bot in range(len(self.entrants)):
            rows.append(row := self.standing(bot, totals, predictions, watched))
            row.add(Role(self.roles[bot] if bot < self.contenders else "field"))
        return rows

    def unfit(self, standings: list[Standing], hands: int) -> dict[int, str]:
        """The bots that sat out or failed at many turns, each with words for that.

        Such a bot checks or folds, which can beat bad play, so its score proves nothing.
        """
        found = {}
        for bot, row in enumerate(standings):
            kinds = row.details["fault_kinds"]
            own_hands = hands * self.seats_of[bot] / self.contest.tables
            failures = row.faults - sum(kinds.get(it, 0) for it in MENDED)
            if row.sat_out:
                found[bot] = f"{row.bot} sat out"
            elif failures and failures >= _UNFIT_SHARE * own_hands / len(self.groups):
                found[bot] = f"{row.bot} had {failures:,} faults"
        return found
