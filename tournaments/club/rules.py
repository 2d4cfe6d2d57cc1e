"""A club's options. It remembers them, and its game never changes, so that all results compare."""

import hashlib
import secrets
from collections.abc import Mapping
from typing import Any

from evaluator.errors import InputError
from harness.processes.sandbox import NoSandbox, why_no_sandbox
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats.league import DrawnLeague, League
from tournaments.contests.formats.parts.contenders import listed_bots
from tournaments.contests.games.contest import plays_cash
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.running.notes import describe
from tournaments.running.spec import Spec

_LENGTHS = {"games", "hands", "precision"}
_FORGOTTEN = {"format", "bots", "gauntlet", "seed", "isolate", "sandbox"}
_FORGOTTEN |= {"play_version", "strict_clock"}
_MAY_CHANGE = {*(it.name for it in declared.NEW_RUN), *_LENGTHS, *_FORGOTTEN, "mark", "allowance"}
_OF_A_TRIAL = {it.name for it in (*declared.LIMITS, *declared.PATIENCE, *declared.ISOLATION)}
_OF_A_TRIAL |= {"strict_clock"}
_STAND_INS = "station", "bob@9"  # enough for any table
_TRUST = "If you trust every entry with your files and your network, give --trusted."


class ClubRules:
    """`given` are this call's options, and `earlier` is what was `remembered` after the last."""

    def __init__(self, given: Mapping[str, Any], earlier: Mapping[str, Any] | None = None) -> None:
        given = {key: it for key, it in given.items() if it is not None}
        earlier = _first_options(Options(given)) if earlier is None else earlier
        for name in given.keys() & {"format", "bots", "gauntlet", "pairings", "record_first"}:
            raise InputError(f"ladder has no option '{name}'. It arranges its own runs.")
        confinement, self.why_no_sandbox = _confinement(Options(given))
        replaced = _FORGOTTEN | (_LENGTHS if given.keys() & _LENGTHS else set())
        options = {key: it for key, it in earlier.items() if key not in replaced} | given
        if options.get("pass_env") in ("none", ["none"]):
            del options["pass_env"]
        self.marks = _read_marks(options.pop("mark", []))
        self.allowance = Options(options).positive(declared.ALLOWANCE, or_zero=True)
        options = {key: it for key, it in options.items() if key not in ("allowance", "trusted")}
        self.spec = Spec(options | confinement | {"format": "league", "bots": _STAND_INS})
        self.given_seed = self.spec.seed if "seed" in given else None
        self.drawn = "seats" in self.spec.options
        if "game_hands" in self.spec.options.keys() - options.keys() and not self.drawn:
            # Pairings fill the slots of `concurrency`, so no game is shortened for it.
            self.spec = self.spec.changed(game_hands=declared.GAME_HANDS.default)
        assert isinstance(self.spec.format, League | DrawnLeague)
        self.contest, self.cash = self.spec.format.contest, self.spec.format.cash
        self.remembered = {k: it for k, it in self.spec.options.items() if k not in _FORGOTTEN}
        self.remembered["mark"] = [mark.to_options() for mark in self.marks]
        self.remembered["allowance"] = self.allowance
        self.length: int = self.spec.options[self.contest.length_option]
        usual = declared.LEAGUE_HANDS if self.cash else declared.LEAGUE_GAMES
        self.allowed_length: int = min(self.length, usual.default)  # which one allowance is for

    def check_confinement(self) -> None:
        try:
            self.spec.confinement.check()
        except NoSandbox as error:
            raise NoSandbox(f"{error} {_TRUST}") from None

    @property
    def verdicts_rest_on(self) -> dict[str, Any]:
        """What was set aside is tried again when these change."""
        spec = self.spec
        patience = {"allowance": self.allowance, "length": self.allowed_length}
        return self.for_a_trial | patience | {"strict": spec.strict, "play": spec.play_version}

    @property
    def confinement(self) -> str:
        kept = self.spec.confinement
        return "sandbox" if kept.sandbox else "isolate" if kept.isolate else "none"

    @property
    def for_a_run(self) -> dict[str, Any]:
        """All but its bots, pairings, length and seed."""
        left_out = {"bots", "seed", "strict", *_LENGTHS}
        return {key: it for key, it in self.spec.options.items() if key not in left_out}

    @property
    def for_a_trial(self) -> dict[str, Any]:
        """Cash at the stack and the stakes of the first hand."""
        stakes = self.contest.stakes
        return {key: it for key, it in self.spec.options.items() if key in _OF_A_TRIAL} | {
            "stack": self.contest.stack,
            "blinds": [stakes.small_blind, stakes.big_blind],
            "ante": stakes.ante,
            "big_blind_ante": stakes.big_blind_ante,
        }

    def seed_of(self, run: int) -> int:
        """Each run has its own, which tells nothing of another's."""
        if self.given_seed is None:
            return secrets.randbits(63)
        return int.from_bytes(hashlib.sha256(f"{self.given_seed} {run}".encode()).digest()[:8]) >> 1


def read_rules(given: Mapping[str, Any], earlier: dict[str, Any] | None) -> ClubRules:
    """Refuse options that would change the club's game."""
    if earlier is None:
        return ClubRules(given)
    try:
        rules = ClubRules(given, earlier)
        keys = sorted((earlier.keys() | rules.remembered.keys()) - _MAY_CHANGE)
        if not (changed := [key for key in keys if rules.remembered.get(key) != earlier.get(key)]):
            return rules
        cause = f"This club's {changed[0]} is {earlier.get(changed[0], 'not set')}"
    except InputError:
        ClubRules(given)  # which raises if they are bad in themselves
        cause = f"This club plays {describe(ClubRules({}, earlier).contest)}"
    raise InputError(
        f"{cause}, and results of another game would not compare. Leave out the options of the "
        "game, or start a new club."
    )


def _first_options(options: Options) -> dict[str, Any]:
    """A new club's freezeouts end soon, even between two bots that only fold."""
    if options.has(declared.SEATS) or plays_cash(options, declared.LEAGUE_CASH):
        return {}
    defaults = [declared.LADDER_MAX_HANDS]
    if not any(map(options.has, (declared.STRUCTURE, declared.BLINDS, declared.ANTE))):
        defaults += [declared.LADDER_STRUCTURE, declared.LADDER_LEVEL_HANDS]
    return {it.name: it.default for it in defaults}


def _confinement(options: Options) -> tuple[dict[str, bool], str]:
    """The sandbox, unless the entries are trusted to do without; and why there is none."""
    isolate = options.flag(declared.ISOLATE.but(default=True))
    trusted = options.flag(declared.TRUSTED.but(default=not isolate))
    why = why_no_sandbox() if isolate and trusted and not options.has(declared.SANDBOX) else ""
    sandbox = options.flag(declared.SANDBOX.but(default=isolate and not why))
    if sandbox and not isolate:
        raise InputError("The sandbox isolates, so give sandbox or no-isolate, and not both.")
    if not (sandbox or trusted):
        raise InputError(f"Without the sandbox, entries can do all that you can. {_TRUST}")
    return {"isolate": isolate, "sandbox": sandbox, "strict_clock": True}, why


def _read_marks(given: Any) -> list[Entrant]:
    marks = [Entrant.of(it) for it in listed_bots(given) if it != "none"]
    for mark in marks:
        if not mark.is_built_in or mark.entries != 1:
            raise InputError(
                f"mark: {mark.name} must be one built-in bot, with no @, since only their play "
                "never changes. `railbird bots` lists them."
            )
    return list({mark.name: mark for mark in marks}.values())
