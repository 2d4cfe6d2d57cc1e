"""The wording of poker sites' hand histories, and a spot in it for a language model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from evaluator.cards import card_text
from evaluator.rules.actions import CALL, CHECK, FOLD
from harness.bot.seating import Posted, posted_in
from harness.bot.spot import Spot

_STREETS = ("HOLE CARDS", "FLOP", "TURN", "RIVER")


def prompt_for(spot: Spot, *, ask: bool = True) -> str:
    """The hand so far, with the bot as Hero, and then its options, unless not to `ask`."""
    names = {seat: f"Player{entry}" for seat, entry in enumerate(spot.ids)} | {spot.seat: "Hero"}
    stacks = {seat: chips for seat, chips in enumerate(spot.starting_stacks) if spot.status(seat)}
    lines = [*_table(spot), *opening_lines(spot, names, stacks, posted_in(spot))]
    lines.append(f"Dealt to Hero {bracketed(spot.hole)}")
    lines += play_lines(spot, names, spot.actions, spot.big_blind * spot.has_blinds)
    return "\n".join([*lines, "", *_question(spot)] if ask else lines)


def _table(spot: Spot) -> Iterator[str]:
    blinds = f"{spot.small_blind}/{spot.big_blind}" if spot.has_blinds else f"ante {spot.ante}"
    yield f"{'Tournament' if spot.players_left else 'Cash game'}: Hold'em No Limit ({blinds})"
    if spot.players_left:
        prizes = ", ".join(f"{100 * share:.3g}%" for share in spot.payouts[:10])
        more = f" and on to place {len(spot.payouts)}" * (len(spot.payouts) > 10)
        yield f"{spot.players_left} players left." + f" Prizes: {prizes}{more}." * bool(prizes)
    yield f"{spot.seats}-max, Seat #{spot.button + 1} is the button"


def opening_lines(
    hand: Any, names: Mapping[int, str], stacks: Mapping[int, int], posted: Posted
) -> Iterator[str]:
    """From the seats to the deal. Here and below, `hand` is a `Spot` or a `HandHistory`."""
    left = dict(sorted(stacks.items()))
    for seat, chips in left.items():
        yield f"Seat {seat + 1}: {names[seat]} ({chips} in chips)"
    antes = [(seat, "the ante", ante) for seat, (ante, _) in posted.items()]
    seats = {hand.small_blind_seat: "small blind", hand.big_blind_seat: "big blind"}
    blinds = [(seat, what, posted[seat][1]) for seat, what in seats.items() if seat in posted]
    for seat, what, paid in blinds + antes if hand.big_blind_ante else antes + blinds:
        if paid:
            left[seat] -= paid
            yield f"{names[seat]}: posts {what} {paid}" + " and is all-in" * (not left[seat])
    yield f"*** {_STREETS[0]} ***"


def play_lines(
    hand: Any, names: Mapping[int, str], turns: Sequence[Any], high: int
) -> Iterator[str]:
    """The turns and the board. `high` is the bet to match as they begin."""
    for street in range(hand.street + 1):
        if street:
            earlier = bracketed(hand.board[: max(street + 1, 3)])
            latest = f" {bracketed([hand.board[street + 1]])}" if street > 1 else ""
            yield f"*** {_STREETS[street]} *** {earlier}{latest}"
            high = 0
        for turn in (it for it in turns if it.street == street):
            words = {FOLD: "folds", CHECK: "checks", CALL: f"calls {turn.amount}"}.get(turn.kind)
            if words is None:
                words = f"raises {turn.amount - high} to" if high else "bets"
                words, high = f"{words} {turn.amount}", turn.amount
            yield f"{names[turn.seat]}: {words}" + " and is all-in" * turn.all_in


def bracketed(cards: Iterable[int]) -> str:
    return f"[{' '.join(map(card_text, cards))}]"


def _question(spot: Spot) -> Iterator[str]:
    options = ["fold", f"call {spot.to_call}"] if spot.to_call else ["check"]
    if spot.can_raise:
        verb = "raise to" if spot.high_bet else "bet"
        low, high = spot.min_raise_to, spot.max_raise_to
        options += [f"{verb} N (N from {low} to {high})"] * (low < high) + ["all in"]
    yield f"You are Hero, to act. The pot is {spot.pot}, and you have {spot.stack} left."
    yield f"Your options: {', '.join(options)}."
    yield 'End your reply with a line "Final answer: " and your action.'
