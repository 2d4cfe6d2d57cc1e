"""A `Spot` from a short description, for unit tests. The hand is played by the real rules."""

import re
from collections.abc import Sequence

from evaluator.cards import card_text, cards_text, parse_cards
from evaluator.errors import InputError, suggestion
from evaluator.inputs import parse_blinds, parse_chips, parse_count
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE, Action, Kind
from evaluator.rules.chance import random_stream, seed_words
from evaluator.rules.hand import NO_SEAT, public_part
from evaluator.rules.stakes import Stakes
from harness.bot.fields import Extras
from harness.bot.seating import Chips, starting_stacks
from harness.bot.spot import Cards, HandState, Spot, record_of, state_with
from harness.bot.wording import ON_STREETS

__all__ = ["describe_spot", "make_spot"]

_BOARD_SIZES = (0, 3, 4, 5)
_WORDS = {FOLD: "fold", CHECK: "check", CALL: "call"}
_RAISE = re.compile(r"(?:bet|raise)(?: to)? ?(\S.*)")
# A comma inside 1,000 is not one between actions.
_BETWEEN_ACTIONS = re.compile(r"[;\n]|,(?!\d)")


def make_spot(
    hole: Cards,
    board: Cards = "",
    actions: str = "",
    *,
    players: int | None = None,
    stack: Chips = 200,
    stacks: Sequence[Chips] | None = None,
    blinds: str | tuple[int, int] = "1/2",
    ante: int = 0,
    big_blind_ante: bool = False,
    button: int | None = None,
    blind_seats: tuple[int, int] | None = None,
    payouts: Sequence[float] = (),
    players_left: int | None = None,
    seed: int = 0,
) -> Spot:
    """The spot of whoever is to act after `actions`, holding `hole`.

    `actions` reads "raise 6, call / check, bet 8": fold, check, call, bet N, raise N (the total
    for the street) or all in, with a slash between streets if you like. Given a board and no
    actions, everyone calls and checks that far. `stacks` are by seat, before posting, with 0 for an
    empty seat; the button is the last seat unless given. `blind_seats` places the blinds, with -1
    for a dead small blind. `payouts` makes it a tournament, and `seed` is for `spot.random()`.
    """
    own, shared = _cards(hole, board)
    stakes = Stakes(*parse_blinds(blinds), parse_count(ante, "ante"), big_blind_ante)
    chips = starting_stacks(players, stack, stacks, stakes.unit)
    prizes = payouts or (() if players_left is None else (1.0,))
    seating = {"button": button, "blind_seats": blind_seats}
    state = state_with(chips, stakes, **seating, board=shared, payouts=prizes, seed=0)
    _play(state, actions, len(shared))
    hand = record_of(state)
    hand.first_card, hand.second_card = own  # a spot shows no other seat's, so none can clash
    if players_left is not None:  # those at other tables get this table's average stack
        left = parse_count(players_left, "players_left", low=(seated := int(hand.players_left)))
        hand.players_left, hand.entrants = left, max(left, hand.entrants)
        hand.total_chips = hand.total_chips * left // seated
    numbers = random_stream(int(seed_words(seed)[1]))
    return Spot._of(public_part(hand), Extras(numbers, tuple(state.spot.payouts)))


def describe_spot(spot: Spot) -> str:
    """The call to `make_spot` that gives this spot's cards, chips and actions again."""
    streets: list[list[str]] = [[] for _ in range(spot.street + 1)]
    for turn in spot.actions:
        streets[turn.street].append(_WORDS.get(turn.kind) or f"raise {turn.amount}")
    actions = " / ".join(", ".join(street) for street in streets if street)
    given = [repr(text) for text in (cards_text(spot.hole), cards_text(spot.board), actions)]
    given.append(f"stacks={list(spot.starting_stacks)}")
    given.append(f"blinds='{spot.small_blind}/{spot.big_blind if spot.has_blinds else 0}'")
    given += [f"ante={spot.ante}"] if spot.ante else []
    given += ["big_blind_ante=True"] if spot.big_blind_ante else []
    given.append(f"button={spot.button}")
    if spot.small_blind_seat == NO_SEAT or not spot.starting_stacks[spot.button]:
        given.append(f"blind_seats={spot.small_blind_seat, spot.big_blind_seat}")
    if spot.players_left:
        given += [f"payouts={list(spot.payouts)}", f"players_left={spot.players_left}"]
    return f"make_spot({', '.join(given)})"


def _cards(hole: Cards, board: Cards) -> tuple[tuple[int, ...], tuple[int, ...]]:
    own, shared = parse_cards(hole), parse_cards(board)
    if len(own) != 2:
        raise InputError(f"hole must be two cards, such as 'AhKd', not {len(own)}.")
    if len(shared) not in _BOARD_SIZES:
        raise InputError(f"board must be 0, 3, 4 or 5 cards, not {len(shared)}.")
    for card in set(own) & set(shared):
        raise InputError(f"The card {card_text(card)} is in both the hole and the board.")
    return own, shared


def _play(state: HandState, actions: str, board_size: int) -> None:
    street = _BOARD_SIZES.index(board_size)
    if not isinstance(actions, str):
        raise InputError("actions must be text, such as 'raise 6, call / check'.")
    while not actions.strip() and not state.over and state.street < street:
        state.apply(state.spot.call())
    number, before_slash = 0, -1
    for part in actions.split("/"):
        if not state.over and state.street == before_slash:
            raise InputError(
                f"The slash after action {number} ends the street, but seat {state.seat} "
                f"is still to act {ON_STREETS[before_slash]}."
            )
        for text in filter(None, map(str.strip, _BETWEEN_ACTIONS.split(part))):
            number += 1
            try:
                before_slash = state.street
                state.apply(action_in_words(text, state.spot))
            except InputError as error:
                raise InputError(f"Action {number}, '{text}': {error}") from None
    if state.over:
        raise InputError("Nobody is left to act: the hand is over. Stop before the decision.")
    if (reached := state.street) != street:
        raise InputError(
            f"After these actions seat {state.seat} is to act {ON_STREETS[reached]}, so board "
            f"must have {_BOARD_SIZES[reached]} cards, not {board_size}."
        )


def action_in_words(text: str, spot: Spot) -> Action:
    words = " ".join(text.lower().replace("-", " ", text.lower().startswith("all")).split())
    if words in ("all in", "allin", "shove"):
        return spot.all_in()
    if words == "call":
        return spot.call()
    if words in ("fold", "check"):
        return Action(Kind[words.upper()])
    if words in ("bet", "raise", "raise to"):
        raise InputError(f"It needs the total for the street, as in '{words} {spot.min_raise_to}'.")
    if raised := _RAISE.fullmatch(words):
        return Action(Kind(RAISE), parse_chips(raised[1], "The amount", spot.big_blind))
    hint = suggestion(words.partition(" ")[0], [*_WORDS.values(), "bet", "raise"])
    raise InputError(
        f"That is no action.{hint} Write fold, check, call, bet N, raise N or all in, with commas "
        "between."
    )
