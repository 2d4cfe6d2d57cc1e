"""Bots that only shove or fold. One pure method gives both their play and their prediction."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeGuard, cast

import numpy as np
from numpy.typing import NDArray

from evaluator.errors import InputError, suggestion
from evaluator.jit.records import new_record
from evaluator.preflop import PREFLOP_EQUITY, TOP_SHARE
from evaluator.rules.actions import Action
from evaluator.rules.betting import apply_action, give_turn
from evaluator.rules.hand import PREFLOP, Hand, public_part
from evaluator.rules.stakes import Stakes
from evaluator.rules.streets import deal_on, start_hand
from harness.bot.base import Bot, has_memory
from harness.bot.facts import FACTS, ODDS_SCALE, Facts, facts_of, plain_facts_of
from harness.bot.fields import Extras
from harness.bot.payouts import payouts_at, use_payouts
from harness.bot.seating import seat_players
from harness.bot.spot import Spot

Chart = NDArray[Any]

_EQUITIES: list[float] = PREFLOP_EQUITY.tolist()
_TOP_SHARES: list[float] = TOP_SHARE.tolist()
_PLACES = {name: place for place, name in enumerate(FACTS)}


@dataclass(slots=True, eq=False, repr=False)
class PushFoldSpot(Facts):
    """The narrower spot of a `PushFoldBot`: its hand's class, and a row of FACTS.

    It notes which facts are read, since the answer then holds wherever only the others differ.
    `_facts` may be the PLAIN_FACTS alone, with `_gather` to give the whole row if that is needed.
    """

    hand_class: int
    _facts: Sequence[int]
    _gather: Callable[[], Sequence[int]] | None = None
    _read: int = 0

    @property
    def preflop_equity(self) -> float:
        return _EQUITIES[self.hand_class]

    @property
    def top_share(self) -> float:
        return _TOP_SHARES[self.hand_class]

    @property
    def on_button(self) -> bool:
        return self.position == 0

    @property
    def blinds(self) -> tuple[int, int]:
        """The small and big blind as posted: (0, 0) in a game of antes alone."""
        return self.small_blind, self.big_blind if self.has_blinds else 0

    @property
    def players_left(self) -> int:
        return self._table_fact("players_left")

    @property
    def payouts(self) -> tuple[float, ...]:
        shares = payouts_at(self._table_fact("payouts"))
        if not shares and not self.in_cash:
            raise LookupError("it reads spot.payouts, and the prizes are not known here")
        return shares

    @property
    def icm_odds(self) -> float:
        return self._table_fact("icm_odds") / ODDS_SCALE

    @property
    def small_blind_dead(self) -> bool:
        return bool(self._table_fact("small_blind_dead"))

    @property
    def table_stacks(self) -> tuple[int, ...]:
        """Every player's chips before posting, in the order of action before the flop."""
        return tuple(self._table_fact(f"table_stacks[{place}]") for place in range(self.players))

    @property
    def table_place(self) -> int:
        """Your own index in `table_stacks`."""
        return self._table_fact("table_place")

    @property
    def table_all_in(self) -> tuple[bool, ...]:
        """Who is all in, by posting too, in the order of `table_stacks`."""
        return self._by_place("all_in")

    @property
    def table_folded(self) -> tuple[bool, ...]:
        return self._by_place("folded")

    def _by_place(self, name: str) -> tuple[bool, ...]:
        mask = self._table_fact(name)
        return tuple(bool(mask >> place & 1) for place in range(self.players))

    def _table_fact(self, name: str) -> int:
        self._read |= 1 << _PLACES[name]
        return int(self._all_facts()[_PLACES[name]])

    def _all_facts(self) -> Sequence[int]:
        if self._gather and len(self._facts) < len(FACTS):
            self._facts = self._gather()
        return self._facts

    def __getattr__(self, name: str) -> NoReturn:
        known = [each for each in dir(type(self)) if not each.startswith("_")]
        hint = "" if hasattr(Spot, name) else suggestion(name, known)
        raise AttributeError(
            f"a PushFoldBot cannot read spot.{name}.{hint} Its spot has only: "
            f"{', '.join(known)}. For more, extend Bot instead."
        )


def _noted_when_read(place: int, kind: type) -> property:
    def read(spot: PushFoldSpot) -> Any:
        spot._read |= 1 << place
        return kind(spot._facts[place])

    return property(read)


for _place, (_name, _kind) in enumerate(Facts.__annotations__.items()):
    setattr(PushFoldSpot, _name, _noted_when_read(_place, _kind))


class ChartSpot(PushFoldSpot):
    """Notes whether the hand is read too. A chart that does read it holds for that hand alone."""

    __slots__ = ("_class", "_hand_read")

    @property
    def hand_class(self) -> int:
        self._hand_read = True
        return self._class

    @hand_class.setter
    def hand_class(self, held: int) -> None:
        self._class, self._hand_read = held, False


class PushFoldBot(Bot):
    """A bot that moves in or gives up. It plays at compiled speed, and gets exact predictions."""

    @abstractmethod
    def shove_chance(self, spot: PushFoldSpot) -> float:
        """The chance of moving in, or of calling a shove. It must depend on `spot` alone."""

    def act(self, spot: Spot) -> Action:
        """What the engine plays from its table of `shove_chance`, for tests and subclasses."""
        if spot.street != PREFLOP and not spot.to_call:
            return spot.fold()
        chance = ask(
            self, PushFoldSpot(spot.hand_class, plain_facts_of(spot), lambda: facts_of(spot))
        )
        # One instance may play several seats, of several hands that another bot imagines.
        draws = vars(self).setdefault("_draws", {})
        state = getattr(spot._extras.numbers, "block", None)
        hand, last_state, number = draws.get(spot.seat, (-1, None, 0.0))
        if hand != spot.hand_number or last_state is not state:
            number = spot.random()
            draws[spot.seat] = spot.hand_number, state, number
        return spot.all_in() if number < chance else spot.fold()


class ChartBot(PushFoldBot):
    """One that answers for all 169 hands at once, which is quick to play and to predict."""

    @abstractmethod
    def chart(self, spot: PushFoldSpot) -> Chart:
        """The chance of moving in with each class. It must not read the hand."""

    def shove_chance(self, spot: PushFoldSpot) -> float:
        return float(self.chart(spot)[spot.hand_class])


def plays_from_table(bot_class: type[Bot]) -> bool:
    """A push/fold bot that replaces `act` or has a hook is an ordinary bot."""
    return bot_class.act is PushFoldBot.act and not has_memory(bot_class)


def plays_from_chart(bot: PushFoldBot) -> TypeGuard[ChartBot]:
    return isinstance(bot, ChartBot) and type(bot).shove_chance is ChartBot.shove_chance


def ask(bot: PushFoldBot, spot: PushFoldSpot) -> float:
    return _checked(bot.shove_chance(spot))


def ask_chart(bot: ChartBot, spot: ChartSpot, others: Chart) -> float:
    """As `ask`. It fills in the chances of the `others` too, unchecked, if they are known."""
    chart = bot.chart(spot)
    if not spot._hand_read and getattr(chart, "shape", ()) == others.shape:
        others[:] = chart
    return _checked(float(chart[spot.hand_class]))


def _checked(answer: Any) -> float:
    chance = float(answer) if hasattr(answer, "__float__") else math.nan
    if not 0 <= chance <= 1:
        raise ValueError(f"shove_chance must return a number from 0 to 1, not {answer!r}")
    return chance


def shove_chances(bot: PushFoldBot, facts: Sequence[int]) -> tuple[NDArray[np.float64], int]:
    """(a bot's chance for each of the 169 classes, the mask of the facts that it read)."""
    spots = [PushFoldSpot(held, facts) for held in range(169)]  # a cache may tell them by identity
    chances, read = np.array([ask(bot, spot) for spot in spots]), 0
    for spot in spots:
        read |= spot._read
    return chances, read


def read_chart(bot: PushFoldBot, facts: Sequence[int]) -> tuple[NDArray[np.float64], int]:
    """What `shove_chances` gives, in one call where the bot allows it."""
    if plays_from_chart(bot):
        spot = PushFoldSpot(0, facts)
        return np.array(bot.chart(spot), dtype=float), spot._read
    return shove_chances(bot, facts)


def _first_questions(stack: int, stakes: Stakes, players_left: int) -> Iterator[tuple[int, ...]]:
    """Heads-up with level stacks: being first to act, and facing a shove.

    The rules run as plain Python, since a `HandState` would add 0.9 s to a cold start.
    """
    hand, payouts = new_record(Hand), (1.0,) if players_left else ()
    seat_players(hand, [stack] * 2, stakes)
    hand.players_left, hand.stacked = players_left, True
    use_payouts(hand, payouts)
    start_hand(hand, 0)
    while deal_on(hand):
        seat = give_turn(hand)
        yield facts_of(spot := Spot._of(public_part(hand), Extras(iter(()), payouts)))
        apply_action(hand, seat, int(spot.all_in().kind), spot.max_raise_to)


def check_purity(bot: PushFoldBot, stack: int, stakes: Stakes, players_left: int = 0) -> None:
    """Refuse a bot that reads what it may not, or that gives two answers to one question."""
    name, questions = type(bot).__name__, [*_first_questions(stack, stakes, players_left)]
    try:
        first = [shove_chances(bot, facts)[0] for facts in questions]
        second = [shove_chances(bot, facts)[0] for facts in reversed(questions)]
    except AttributeError as error:
        if isinstance(cast(Any, error).obj, PushFoldSpot):
            raise InputError(f"{name}: {error}") from None
        return
    except InputError:
        raise
    except Exception:
        return  # counted as a fault when it happens in play
    if not np.array_equal(first, second[::-1]):
        raise InputError(
            f"{name}.shove_chance gave two answers to one spot. It must keep no state and draw no "
            "random numbers: return the chance itself, and the engine will draw."
        )
