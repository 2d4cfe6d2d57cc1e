"""The awkward tables that a bot is tried at, and the playing of their hands."""

import random
from dataclasses import dataclass
from typing import Annotated, Any

from evaluator.jit.kernels import kernel
from evaluator.jit.records import Ints, new_records
from evaluator.rules.hand import MAX_SEATS, NO_SEAT
from evaluator.rules.posting import place_button, use_stakes
from evaluator.rules.stakes import Stakes
from harness import Action, Bot, Spot
from harness.bot.base import GAME_END
from harness.engine.play import begin_game, clear_seats, enter, play_hand, sit, tell_of
from harness.engine.table import Table
from harness.seats.lineup import Lineup

OPPONENTS = 179  # entries of the sparring partner; the bot is entry 0


@dataclass(frozen=True)
class Scenario:
    """Each hand draws its players' number, seats and stacks afresh."""

    name: str
    players: tuple[int, int]  # from, to
    stacks: tuple[int, ...]  # to draw from
    stakes: Stakes = Stakes(1, 2)  # noqa: RUF009
    empty_seats: bool = False
    dead_blinds: bool = False
    payouts: tuple[float, ...] = ()  # none in cash
    field: int = 0  # of a tournament that has other tables too


SCENARIOS = (
    Scenario("heads-up", (2, 2), (200,)),
    Scenario("six seats", (6, 6), (200,)),
    Scenario("ten seats", (10, 10), (60, 200, 500)),
    Scenario("short stacks", (2, 6), (1, 4, 5, 9, 10, 11, 20, 45, 100), Stakes(5, 10)),
    Scenario("closed raising", (3, 6), (23, 27, 34, 45, 70, 2000, 2000, 2000), Stakes(5, 10)),
    Scenario("deep stacks", (2, 4), (20_000, 1_000_000)),
    Scenario("antes", (2, 9), (1, 3, 12, 150, 400), Stakes(5, 10, 2)),
    Scenario("antes, no blinds", (2, 6), (1, 2, 30, 100), Stakes(0, 0, 2)),
    Scenario(
        "dead blinds",
        (3, 8),
        (15, 300, 1500, 4000),
        Stakes(10, 20),
        empty_seats=True,
        dead_blinds=True,
        payouts=(0.5, 0.3, 0.2),
    ),
    Scenario(
        "large tournament",
        (5, 9),
        (150, 300, 2500, 9000),
        Stakes(100, 200, 200, big_blind_ante=True),
        empty_seats=True,
        payouts=(0.4, 0.23, 0.16, 0.12, 0.09),
        field=OPPONENTS + 1,
    ),
)


class Sparring(Bot):
    """Does a little of everything, so that every kind of spot comes up."""

    def act(self, spot: Spot) -> Action:
        number = spot.random()
        if number < 0.2:
            return spot.fold()
        if number < (0.5 if spot.max_raise_to < 2 * spot.min_raise_to else 0.22):
            return spot.all_in()  # often less than a full raise, which closes the raising
        if number < 0.8:
            return spot.call()
        return spot.raise_pot(max(3 * spot.random() - 1, 0))


class Seating:
    """One hand's table."""

    seats: int
    button: int
    small_blind_dead: int
    players_left: int
    total_chips: int
    entry: Annotated[Ints, MAX_SEATS]
    stack: Annotated[Ints, MAX_SEATS]  # 0 for an empty seat


def draw_seatings(scenario: Scenario, hands: int, seed: int) -> Any:
    draw = random.Random(f"{seed} {scenario.name}")
    seatings = new_records(Seating, hands)
    for seating in seatings:
        players = draw.randint(*scenario.players)
        seats = 9 if scenario.empty_seats else players
        taken = draw.sample(range(seats), players)
        others = range(1, scenario.field or seats)
        seating.entry[taken] = [0, *draw.sample(others, players - 1)]
        seating.stack[taken] = draw.choices(scenario.stacks, k=players)
        seating.seats = seats
        seating.button = draw.choice(range(seats) if scenario.dead_blinds else taken)
        seating.small_blind_dead = scenario.dead_blinds and draw.random() < 0.5
        left = draw.randint(players, scenario.field or players)
        seating.players_left = left if scenario.payouts else 0
        seating.total_chips = seating.stack.sum() * left // players
    return seatings


def begin(lineup: Lineup, scenario: Scenario, game: int) -> None:
    """Start a game of this scenario, with fresh instances."""
    table = lineup.table
    use_stakes(table.hand, scenario.stakes)
    table.hand.entrants = scenario.field or (9 if scenario.empty_seats else scenario.players[1])
    lineup.set_payouts(scenario.payouts)
    _enter_all(table, lineup.players[: table.hand.entrants], game)


def end(lineup: Lineup) -> None:
    """Tell the bot that is being checked that its game is over."""
    if lineup.players[0].hooks:
        tell_of(lineup.table, lineup.players[0], GAME_END)


@kernel
def _enter_all(table: Table, players: Any, game: int) -> None:
    begin_game(table, game)
    for entry in range(len(players)):
        enter(table, players[entry], entry)


@kernel
def play(table: Table, players: Any, seatings: Any) -> int:
    """Play a hand at each seating, and count the decisions of all seats."""
    hand = table.hand
    decisions = 0
    for seating in seatings:
        clear_seats(table, seating.seats)
        for seat in range(seating.seats):
            if seating.stack[seat]:
                sit(table, seat, players[seating.entry[seat]], seating.stack[seat])
        hand.players_left, hand.total_chips = seating.players_left, seating.total_chips
        place_button(hand, seating.button)
        if seating.small_blind_dead:
            hand.big_blind_seat, hand.small_blind_seat = hand.small_blind_seat, NO_SEAT
        play_hand(table)
        decisions += hand.actions_dropped + hand.action_count
    return decisions
