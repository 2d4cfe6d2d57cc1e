"""A spec: everything that decides a run's results."""

import functools
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.errors import InputError, suggestion
from evaluator.inputs import fold_key, read_toml
from evaluator.versions import LATEST_VERSION, under_version
from harness.programs.acpc import check_acpc_game
from harness.seats.driver import MAX_LANES, RemoteBot
from harness.seats.lineup import Lineup, decides_in_batches, runs_natively, waits
from tournaments.contests import formats
from tournaments.contests.entrants.entrant import Entrant, confine, read_entrants
from tournaments.contests.entrants.naming import ACPC
from tournaments.contests.entrants.readings import range_readings, substitutions
from tournaments.contests.entrants.supervising import call_in_own_scopes
from tournaments.contests.formats import Format
from tournaments.contests.formats.parts.contenders import read_field
from tournaments.contests.formats.parts.grid import SweptBot
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.reading import Options
from tournaments.contests.options.structures import is_written_out, read_structure
from tournaments.predicting.formats import may_predict, why_unpredicted
from tournaments.running.notes import shortened

PRESETS = Path(__file__).parent.parent / "presets"
PLAY_VERSION = LATEST_VERSION
_RECORD_FIRST = Option("record_first", "N", "Keep the hands of at least so many first games.")
_STRICT_CLOCK = Option("strict_clock", "", "A bot may stop its clock only while it loads.", False)
_MOST_LEVELS = 200  # the terms travel in the bot's name

BATCH_LANES = 256
# Each game in flight has its own instance of every entry, and its own process for a program.
MOST_ENTRIES, _MOST_PROCESSES = 20_000, 32
_MOST_STRIKES = 100


class Flight(NamedTuple):
    """The games that one worker has under way."""

    lanes: int
    overlapping: bool  # they wait for a bot side by side, and end in no set order

    @property
    def in_step(self) -> bool:
        """Whether they share the calls to a BatchBot."""
        return self.lanes > 1 and not self.overlapping

    @classmethod
    def of(cls, entrants: Sequence[Entrant], concurrency: int) -> "Flight":
        """This loads the bots. A `concurrency` of 0 is the default."""
        if any(waits(it.bot) for it in entrants):
            return cls(concurrency or 1, True)
        if not any(decides_in_batches(it.bot) for it in entrants):
            return cls(1, False)
        apart = [it for it in entrants if isinstance(it.bot, RemoteBot) and not it.bot.in_batches]
        room = min(BATCH_LANES, MOST_ENTRIES // sum(it.entries for it in entrants))
        if apart:
            room = min(room, _MOST_PROCESSES // sum(it.entries for it in apart))
        return cls(concurrency or max(room, 1), False)


class Traits(NamedTuple):
    """What only the loaded bots can tell."""

    native: bool  # every decision stays in machine code
    may_predict: bool
    why_unpredicted: str
    flight: Flight


class Spec:
    """Built from options, which are the keys of a spec file. `options` reads back the same."""

    def __init__(self, given: Mapping[str, Any], folder: Path | None = None) -> None:
        options = Options(given, folder)
        self.play_version = options.count(Option("play_version", "N", "", PLAY_VERSION))
        if self.play_version > PLAY_VERSION:
            raise InputError(
                f"The run is of version {self.play_version} of play, and this Railbird plays up to "
                f"version {PLAY_VERSION}. Upgrade Railbird to use it."
            )
        options.refuse_misspelling_of(declared.FORMAT)
        format_class = formats.format_named(options.choice(declared.FORMAT, formats.NAMES))
        options.refuse_misspelling_of(declared.BOTS)
        self.entrants = format_class.read_bots(options)
        options.resolved["bots"] = [entrant.to_options() for entrant in self.entrants]
        seed = declared.SEED.but(default=secrets.randbelow(2**53))
        self.seed = options.count(seed, low=0, high=2**63 - 1)
        self.precision = options.has(declared.PRECISION) and options.positive(declared.PRECISION)
        self.format = format_class.variant(options)(self.entrants, options)
        self.strict = options.flag(declared.STRICT)
        self.styles = options.flag(declared.STYLES)
        self.record = options.flag(declared.RECORD)
        self.record_first = options.has(_RECORD_FIRST) and options.count(_RECORD_FIRST)
        self.confinement = options.confinement()
        if options.has(_STRICT_CLOCK) and options.flag(_STRICT_CLOCK):
            self.confinement = self.confinement._replace(strict_clock=True)
        self._read_limits(options)
        options.refuse_the_rest(self.format.name)
        self.options = options.resolved
        self.all_built_in = all(entrant.is_built_in for entrant in self.entrants)
        game = self.format.stack, self.format.stakes
        confine(self.entrants, self.confinement, game)
        terms = terms_of(self.options)
        for entrant in self.entrants:
            entrant.terms = terms
            if entrant.bot_name.built_in == ACPC:
                resets = "game_hands" in self.options and not self.options.get("carry")
                check_acpc_game(self.format.name, resets, *game)
        named = [key for key, value in given.items() if value is not None]
        if game_hands := _shorter_game_hands(self.format, self.options, named):
            vars(self).update(vars(self.changed(game_hands=game_hands)))
        self.format.check_length()

    def _read_limits(self, options: Options) -> None:
        """Those for bots that wait are noted only if given, as older releases lack them."""
        bank, strikes, lanes = declared.TIME_BANK, declared.STRIKES, declared.CONCURRENCY
        seconds = options.positive(bank, or_zero=True) if options.has(bank) else bank.default
        self.strikes = (
            options.count(strikes, high=_MOST_STRIKES) if options.has(strikes) else strikes.default
        )
        self.concurrency = options.count(lanes, high=MAX_LANES) if options.has(lanes) else 0
        self.limits = options.limits()._replace(bank=seconds)

    @classmethod
    def read(cls, source: str | Path, **changes: Any) -> "Spec":
        """From a preset's name or a TOML file.

        Files that it names lie relative to it, and those in `changes` to the working folder.
        """
        options, folder = read_spec(source, changes)
        return cls(options | {"allowance": None}, folder)  # which is for a ladder

    def changed(self, **changes: Any) -> "Spec":
        """The same spec with some options changed, and the bots that are already loaded."""
        return Spec(self.options | {"bots": self.entrants} | changes)

    def lineup(self, *, plain: bool = False, memory: Any = None) -> Lineup:
        """Load and seat the bots in this process, compiling whatever is not yet in the cache.

        A worker gives the `memory` in which its supervisor sees the table.
        """
        bots = [entrant.bot for entrant in self.entrants]
        entries = [entrant.entries for entrant in self.entrants]
        how = {"memory": memory, "most_strikes": self.strikes}
        users = [at for at, entrant in enumerate(self.entrants) if entrant.is_users_python]
        apart = {at: self.concurrency > 1 and waits(bots[at]) for at in users}
        lineup = Lineup(bots, entries, seed=self.seed, plain=plain, apart=apart, **how)
        lineup.table.counts_styles = self.styles
        call_in_own_scopes(lineup, self.entrants)
        self.format.play(lineup, 0, 0)
        return lineup

    @functools.cached_property
    def traits(self) -> Traits:
        """This loads the bots. So a run sets it instead, to what its first worker has found."""
        native = all(runs_natively(entrant.bot) for entrant in self.entrants)
        able = may_predict(self.format)
        why_not = "" if able else why_unpredicted(self.format)
        return Traits(native, able, why_not, Flight.of(self.entrants, self.concurrency))

    @functools.cached_property
    def readings(self) -> list[str]:
        substituted = substitutions(self.entrants, self.format.table_size, self.format.stakes)
        with under_version(self.play_version):
            return [*substituted, *range_readings(self.entrants)]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the bots afresh, by their names."""
        return Spec, (self.options | {"bots": self.entrants},)


def terms_of(resolved: dict[str, Any]) -> dict[str, Any]:
    """What a guest's own engine would tell it of the game, as `PyPokerEngineGuest.terms` has it."""
    caps = (resolved.get(it.name) for it in (declared.GAME_HANDS, declared.MAX_HANDS))
    terms = {"max_round": (rounds := next(filter(None, caps), 1))}
    if declared.STRUCTURE.name not in resolved:
        return terms
    structure = read_structure(Options(resolved))
    later = structure.levels[structure.start + 1 :][:_MOST_LEVELS].tolist()
    starts = range(1 + structure.level_hands, rounds + 1, structure.level_hands)
    rows = [(at, small, ante) for at, (small, _, ante) in zip(starts, later, strict=False)]
    return terms | {"blind_structure": rows}


def _from_here(key: str, given: Any) -> Any:
    """An option's value, with the files that it names fixed to the working folder."""
    if key == "against":
        return read_field(Options({key: given}))
    if key == "bots":
        first = given[0] if isinstance(given, list | tuple) and given else None
        if not SweptBot.read(first, Path()):
            return read_entrants(given)
        # A name with a ? in it cannot be an entrant yet, so its file is fixed in the text.
        file = re.compile(r"^(\w+=)?([^(]+?\.py)(?=::|\()", re.IGNORECASE)
        whole = file.sub(lambda it: f"{it[1] or ''}{_absolute(it[2])}", str(first).strip())
        return [whole, *given[1:]]
    if key in ("structure", "payouts") and isinstance(given, str | Path) and Path(given).suffix:
        return given if is_written_out(str(given)) else _absolute(given)
    return given


def _absolute(file: str | Path) -> str:
    return str(Path(file).expanduser().absolute())


def read_spec(source: str | Path, changes: Mapping[str, Any]) -> tuple[dict[str, Any], Path]:
    """The options of a preset or a file, with these changes, and its folder."""
    path = Path(source)
    if not path.is_file() and str(source).lower() in presets():
        path = PRESETS / f"{str(source).lower()}.toml"
    elif not path.exists() and not path.suffix:
        raise InputError(
            f"There is no preset or file '{source}'.{suggestion(str(source), presets())} "
            f"The presets are: {', '.join(presets())}."
        )
    given = {key: _from_here(key, it) for key, it in changes.items() if it is not None}
    replaced = {"hands": None} if "games" in given else {}
    return read_toml(path) | replaced | given, path.parent


def presets() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def _shorter_game_hands(format: Format, resolved: Mapping[str, Any], given: Iterable[str]) -> int:
    """The length at which games fill `concurrency`, or 0 to leave them as they are."""
    fixed = {declared.GAME_HANDS.name, declared.GAMES.name} & set(map(fold_key, given))
    hands = 0 if fixed else _hands_to_fill(format, resolved)
    return hands if hands and hands < resolved["game_hands"] else 0


def shortening_notes(format: Format, resolved: Mapping[str, Any]) -> list[str]:
    if not (hands := _hands_to_fill(format, resolved)) or hands != resolved["game_hands"]:
        return []
    return [shortened(hands, f"fill the {resolved['concurrency']:,} slots")]


def _hands_to_fill(format: Format, resolved: Mapping[str, Any]) -> int:
    """0 where games of the usual length fill the slots."""
    if resolved.get("concurrency", 1) == 1 or not {"hands", "game_hands"} <= resolved.keys():
        return 0
    if resolved.get("carry"):  # a shorter game would be another game
        return 0
    rotations = max(format.length_per_game // resolved["game_hands"], 1)
    rounds = -(-resolved["concurrency"] // format.games_in_a_round)
    deals = -(-resolved["hands"] // rotations)
    hands = min(-(-deals // rounds), max(deals // format.fewest_games, 1))
    return int(hands) if rounds > 1 and hands < declared.GAME_HANDS.default else 0
