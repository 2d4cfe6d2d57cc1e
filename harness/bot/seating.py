"""Setting up one hand from what a user gives: the stacks, the button and the blinds."""

from collections.abc import Sequence

from evaluator.errors import InputError
from evaluator.inputs import parse_chips, parse_count, read_prizes, read_stacks
from evaluator.jit.masks import only
from evaluator.rules.hand import MAX_PAYOUTS, MAX_SEATS, NO_SEAT, Hand
from evaluator.rules.posting import place_button, use_stakes
from evaluator.rules.stakes import Stakes

Chips = int | str


def starting_stacks(
    players: int | None, stack: Chips, stacks: Sequence[Chips] | None, big_blind: int
) -> list[int]:
    if stacks is None:
        count = parse_count(2 if players is None else players, "players", low=2, high=MAX_SEATS)
        return [parse_chips(stack, "stack", big_blind, low=1)] * count
    if len(chips := read_stacks(stacks, big_blind, low=0)) == 1:
        raise InputError("stacks is a list with one for each seat. For equal stacks use stack.")
    if players not in (None, seated := sum(each > 0 for each in chips)):
        raise InputError(f"players is {players}, but {seated} of the stacks have chips.")
    return chips


def prize_shares(payouts: Sequence[float]) -> tuple[float, ...]:
    prizes = read_prizes(payouts, "payouts")
    if not sum(prizes) or len(prizes) > MAX_PAYOUTS:
        raise InputError(f"payouts must be up to {MAX_PAYOUTS:,} prizes, such as [50, 30, 20].")
    return tuple(prize / sum(prizes) for prize in prizes)


def seat_players(
    hand: Hand,
    stacks: Sequence[int],
    stakes: Stakes,
    button: int | None = None,
    blind_seats: tuple[int, int] | None = None,
) -> None:
    """From Python, on a zeroed hand. The button is the last seat with chips unless given."""
    taken = [seat for seat, chips in enumerate(stacks) if chips]
    if len(taken) < 2 or len(stacks) > MAX_SEATS:
        raise InputError(f"A hand needs 2 to {MAX_SEATS} players with chips.")
    button = parse_count(taken[-1] if button is None else button, "button", high=len(stacks) - 1)
    hand.seats = hand.entrants = len(stacks)
    hand.stack[: len(stacks)] = stacks
    hand.total_chips = sum(stacks)
    hand.id[: len(stacks)] = [seat if chips else -1 for seat, chips in enumerate(stacks)]
    hand.dealt = sum(map(only, taken))
    use_stakes(hand, stakes)
    place_button(hand, button)
    if blind_seats is None:
        if button not in taken:
            raise InputError(f"Seat {button} is empty. For a dead button, give blind_seats too.")
    elif (
        len(set(blind_seats)) == len(blind_seats) == 2
        and blind_seats[0] in (NO_SEAT, *taken)
        and blind_seats[1] in taken
    ):
        hand.small_blind_seat, hand.big_blind_seat = blind_seats
    else:
        raise InputError("blind_seats must be two seats with chips; the small blind's may be -1.")
