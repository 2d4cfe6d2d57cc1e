"""Setting up one hand: the stacks, the button, the blinds, and what each seat posts."""

import functools
from collections.abc import Sequence

from evaluator.errors import InputError
from evaluator.inputs import parse_chips, parse_count, read_prizes, read_stacks
from evaluator.jit.masks import only
from evaluator.jit.records import new_record
from evaluator.rules.hand import MAX_PAYOUTS, MAX_SEATS, NO_SEAT, Hand
from evaluator.rules.posting import place_button, post_forced_bets, use_stakes
from evaluator.rules.stakes import Stakes
from harness.bot.view import View

Chips = int | str

Posted = dict[int, tuple[int, int]]  # by seat, its ante and its blind; shared, so never change one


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


def posted_in(view: View) -> Posted:
    """No hand keeps this, so the rules work it out again."""
    stakes = view.small_blind, view.big_blind * view.has_blinds, view.ante, view.big_blind_ante
    stacks = {seat: it for seat, it in enumerate(view.starting_stacks) if view._dealt >> seat & 1}
    return posted(stakes, stacks, view.small_blind_seat, view.big_blind_seat)


def posted(stakes: tuple[int, ...], stacks: dict[int, int], small: int, big: int) -> Posted:
    """`stakes` are the fields of `Stakes`, and `small` and `big` the blinds' seats."""
    most = stakes[1] + stakes[2]  # no more of a stack can matter, so most hands share an answer
    short = tuple([min(chips, most) for chips in stacks.values()])
    return _posted(stakes, tuple(stacks), short, small, big)


@functools.lru_cache(maxsize=1 << 12)
def _posted(
    stakes: tuple[int, ...], seats: tuple[int, ...], stacks: tuple[int, ...], small: int, big: int
) -> Posted:
    hand = new_record(Hand)
    hand.small_blind, hand.big_blind, hand.ante, hand.big_blind_ante = stakes
    hand.small_blind_seat, hand.big_blind_seat = small, big
    hand.dealt, hand.stack[list(seats)] = sum(map(only, seats)), stacks
    post_forced_bets(hand)
    taken, bets = zip(seats, stacks - hand.stack[list(seats)], strict=True), hand.bet.tolist()
    return {seat: (int(chips) - bets[seat], bets[seat]) for seat, chips in taken}
