"""How many games a worker has in flight, and games that are short enough to fill those slots."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from evaluator.inputs import fold_key
from harness.seats.driver import MAX_LANES, RemoteBot
from harness.seats.lineup import decides_in_batches, waits
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats import Format
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.running.notes import shortened

BATCH_LANES = 256
# Each game in flight has its own instance of every entry, and its own process for a program.
MOST_ENTRIES, _MOST_PROCESSES = 20_000, 32
_MOST_STRIKES = 100

NOTHING_TO_OVERLAP = (
    "Warning: concurrency did nothing, as no bot waits. Give the slow one `async def act`, or "
    "`concurrent = True`."
)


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


def read_waiting_options(options: Options) -> tuple[float, int, int]:
    """(time bank, strikes, concurrency or 0). Each is noted only if given, as older releases lack
    them."""
    bank, strikes, concurrency = declared.TIME_BANK, declared.STRIKES, declared.CONCURRENCY
    return (
        options.positive(bank, or_zero=True) if options.has(bank) else bank.default,
        options.count(strikes, high=_MOST_STRIKES) if options.has(strikes) else strikes.default,
        options.count(concurrency, high=MAX_LANES) if options.has(concurrency) else 0,
    )


def shorter_game_hands(format: Format, resolved: Mapping[str, Any], given: Iterable[str]) -> int:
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
