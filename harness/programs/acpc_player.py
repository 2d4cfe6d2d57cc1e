"""One of our bots as a client of an ACPC dealer. Each state is played through our own rules."""

import io
import itertools
from collections.abc import Iterator

from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from harness.bot.base import ACTION_SEEN, GAME_END, HAND_START
from harness.bot.fields import Extras
from harness.bot.referee import Referee
from harness.bot.view import HandResult
from harness.programs import acpc
from harness.programs.acpc import GameDefinition, MatchState, action_text, read_action
from harness.programs.lines import MAX_LINE_BYTES
from harness.seats.standalone import StandaloneBot

_OUR_SEAT = 0  # so that each opponent keeps a seat and an id while the button goes round


def play_match(
    bot: StandaloneBot, game: GameDefinition, dealer: io.BufferedIOBase
) -> Iterator[int]:
    """Play until the dealer hangs up, and give the chips won in each hand.

    The protocol never says how long a match is. So a dealer that hangs up between hands has
    finished, and one that does so within a hand raises ConnectionAbortedError.
    """
    _send(dealer, acpc.VERSION)
    within_a_hand, told = False, 0
    while received := dealer.readline(MAX_LINE_BYTES):
        if received.startswith(acpc.COMMENTS) or not received.strip():
            continue
        line, views = received.strip().decode(errors="replace"), list[bytes]()
        try:
            referee = _replayed(MatchState.read(line), game, views if bot.hooks else None)
        except InputError as error:
            if not received.endswith(b"\n") and len(received) < MAX_LINE_BYTES:
                raise ConnectionAbortedError("the dealer hung up within a line") from None
            raise InputError(
                f"The dealer sent {line[:200]!r}: {str(error).rstrip('.')}. Is it dealing the game "
                "of this game file?"
            ) from None
        for place in range(told, len(views)):
            bot.tell_of(ACTION_SEEN if place else HAND_START, views[place])
        within_a_hand, told = not referee.over, 0 if referee.over else len(views)
        if referee.over:
            bot.hand_ended(referee.public)
            yield HandResult._of(referee.public, Extras(iter(()))).won
        elif referee.spot.seat == _OUR_SEAT:
            _send(dealer, f"{line}:{action_text(*bot.decide(referee.public), referee.spot)}")
    if within_a_hand:
        raise ConnectionAbortedError("the dealer hung up within a hand")
    bot.tell_of(GAME_END)


def _send(dealer: io.BufferedIOBase, line: str) -> None:
    dealer.write(f"{line}\r\n".encode())
    dealer.flush()


def _replayed(state: MatchState, game: GameDefinition, views: list[bytes] | None) -> Referee:
    """The hand so far. Unseen cards stand in for the unknown ones, and no view shows them.

    `views` gets what our seat saw at the start, and after each action.
    """
    if not state.position < len(state.holes) == game.seats:
        raise InputError(f"it is not for {game.seats} players")
    holes = state.holes[state.position :] + state.holes[: state.position]
    known = [*itertools.chain(*holes, state.board)]
    if not holes[_OUR_SEAT] or {*map(len, holes)} - {0, 2} or len({*known}) < len(known):
        raise InputError("its cards are not a deal of hold'em")
    unseen = (card for card in range(52) if card not in known)
    deck = [card for hole in holes for card in hole or (next(unseen), next(unseen))]
    stakes, button = Stakes(game.small_blind, game.big_blind), game.seats - 1 - state.position
    referee = Referee([game.stack] * game.seats, stakes, button=button, deck=[*deck, *state.board])
    hand = referee.hand
    hand.hand_number = state.hand_number
    if views is not None:
        views.append(referee.seen_by(_OUR_SEAT))
    for text in state.actions:
        spot = referee.spot
        action = read_action(text, spot)
        if not action or action._short or action_text(action.kind, action.amount, spot) != text:
            raise InputError(f"{text} is not legal there")
        if views is not None:
            views.append(referee.seen_by(_OUR_SEAT, action))
        referee.act(action)
    if hand.board_size != len(state.board):
        raise InputError("its board does not fit its betting")
    if referee.over:
        _show_result(referee, holes)
    return referee


def _show_result(referee: Referee, holes: list[tuple[int, ...]]) -> None:
    hand = referee.hand
    hand.waiting, hand.seat = 0, _OUR_SEAT
    hand.first_card, hand.second_card = holes[_OUR_SEAT]
    result = HandResult._of(referee.public, Extras(iter(())))
    for seat, hole in enumerate(holes):
        if result.showed(seat):
            if not hole:
                raise InputError("a hand at the showdown is not shown")
            hand.shown[2 * seat : 2 * seat + 2] = hole
