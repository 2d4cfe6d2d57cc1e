"""A spot as text for a language model, in the wording of poker sites' hand histories."""

from collections.abc import Iterator

from evaluator.cards import card_text
from evaluator.rules.actions import CALL, CHECK, FOLD
from harness.bot.posted import posted_in
from harness.bot.spot import Spot

_STREETS = ("HOLE CARDS", "FLOP", "TURN", "RIVER")


def prompt_for(spot: Spot, *, ask: bool = True) -> str:
    """The hand so far, with the bot as Hero, and then its options, unless not to `ask`."""
    names = [f"Player{entry}" for entry in spot.ids]
    names[spot.seat] = "Hero"
    lines = [*_table(spot, names), *_posts(spot, names), *_play(spot, names)]
    return "\n".join([*lines, "", *_question(spot)] if ask else lines)


def _table(spot: Spot, names: list[str]) -> Iterator[str]:
    blinds = f"{spot.small_blind}/{spot.big_blind}" if spot.has_blinds else f"ante {spot.ante}"
    yield f"{'Tournament' if spot.players_left else 'Cash game'}: Hold'em No Limit ({blinds})"
    if spot.players_left:
        prizes = ", ".join(f"{100 * share:.3g}%" for share in spot.payouts[:10])
        more = f" and on to place {len(spot.payouts)}" * (len(spot.payouts) > 10)
        yield f"{spot.players_left} players left." + f" Prizes: {prizes}{more}." * bool(prizes)
    yield f"{spot.seats}-max, Seat #{spot.button + 1} is the button"
    for seat, chips in enumerate(spot.starting_stacks):
        if spot.status(seat):
            yield f"Seat {seat + 1}: {names[seat]} ({chips} in chips)"


def _posts(spot: Spot, names: list[str]) -> Iterator[str]:
    posted, left = posted_in(spot), list(spot.starting_stacks)
    antes = [(seat, "the ante", ante) for seat, (ante, _) in posted.items()]
    seats = {spot.small_blind_seat: "small blind", spot.big_blind_seat: "big blind"}
    blinds = [(seat, what, posted[seat][1]) for seat, what in seats.items() if seat in posted]
    for seat, what, paid in blinds + antes if spot.big_blind_ante else antes + blinds:
        if paid:
            left[seat] -= paid
            yield f"{names[seat]}: posts {what} {paid}" + " and is all-in" * (not left[seat])


def _play(spot: Spot, names: list[str]) -> Iterator[str]:
    board = list(map(card_text, spot.board))
    for street in range(spot.street + 1):
        if street:
            earlier = f" [{' '.join(board[: max(street + 1, 3)])}]"
            yield f"*** {_STREETS[street]} ***{earlier}" + f" [{board[street + 1]}]" * (street > 1)
        else:
            yield f"*** {_STREETS[street]} ***"
            yield f"Dealt to Hero [{' '.join(map(card_text, spot.hole))}]"
        high = spot.big_blind if spot.has_blinds and not street else 0
        for turn in (it for it in spot.actions if it.street == street):
            words = {FOLD: "folds", CHECK: "checks", CALL: f"calls {turn.amount}"}.get(turn.kind)
            if words is None:
                words = f"raises {turn.amount - high} to" if high else "bets"
                words, high = f"{words} {turn.amount}", turn.amount
            yield f"{names[turn.seat]}: {words}" + " and is all-in" * turn.all_in


def _question(spot: Spot) -> Iterator[str]:
    options = ["fold", f"call {spot.to_call}"] if spot.to_call else ["check"]
    if spot.can_raise:
        verb = "raise to" if spot.high_bet else "bet"
        low, high = spot.min_raise_to, spot.max_raise_to
        options += [f"{verb} N (N from {low} to {high})"] * (low < high) + ["all in"]
    yield f"You are Hero, to act. The pot is {spot.pot}, and you have {spot.stack} left."
    yield f"Your options: {', '.join(options)}."
    yield 'End your reply with a line "Final answer: " and your action.'
