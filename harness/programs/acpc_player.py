"""One of our bots as a client of an ACPC dealer. Each state is played through our own rules."""

import io
import itertools
from collections.abc import Iterator

from evaluator.errors import InputError
from evaluator.jit.masks import each, several
from evaluator.rules.actions import Action
from evaluator.rules.betting import apply_action, show_hole_cards
from evaluator.rules.hand import public_part
from harness.bot.base import ACTION_SEEN, GAME_END, HAND_START
from harness.bot.spot import HandState, record_of
from harness.engine.play import show_down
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
            hand = _replayed(MatchState.read(line), game, views if bot.hooks else None)
        except InputError as error:
            if not received.endswith(b"\n") and len(received) < MAX_LINE_BYTES:
                raise ConnectionAbortedError("the dealer hung up within a line") from None
            raise InputError(
                f"The dealer sent {line[:200]!r}: {str(error).rstrip('.')}. Is it dealing the game "
                "of this game file?"
            ) from None
        for place in range(told, len(views)):
            bot.tell_of(ACTION_SEEN if place else HAND_START, views[place])
        within_a_hand, told = not hand.over, 0 if hand.over else len(views)
        if hand.over:
            bot.hand_ended(public_part(record_of(hand)))
            yield hand.won(_OUR_SEAT)
        elif hand.seat == _OUR_SEAT:
            _send(dealer, f"{line}:{action_text(*bot.decide(hand.spot._public), hand.spot)}")
    if within_a_hand:
        raise ConnectionAbortedError("the dealer hung up within a hand")
    bot.tell_of(GAME_END)


def _send(dealer: io.BufferedIOBase, line: str) -> None:
    dealer.write(f"{line}\r\n".encode())
    dealer.flush()


def _replayed(state: MatchState, game: GameDefinition, views: list[bytes] | None) -> HandState:
    """The hand so far. Unseen cards stand in for the unknown ones, and no view shows them.

    `views` gets what our seat saw at the start, and after each action.
    """
    if not state.position < len(state.holes) == game.seats:
        raise InputError(f"it is not for {game.seats} players")
    holes = state.holes[state.position :] + state.holes[: state.position]
    known = [*itertools.chain(*holes, state.board)]
    if not holes[_OUR_SEAT] or {*map(len, holes)} - {0, 2} or len({*known}) < len(known):
        raise InputError("its cards are not a deal of hold'em")
    hand = HandState(
        [game.stack] * game.seats,
        (game.small_blind, game.big_blind),
        button=game.seats - 1 - state.position,
        holes=[hole or None for hole in holes],
        board=state.board,
        seed=0,
    )
    record = record_of(hand)
    record.hand_number = state.hand_number
    if views is not None:
        views.append(_our_view(hand))
    for text in state.actions:
        spot = hand.spot
        action = read_action(text, spot)
        if not action or action._short or action_text(action.kind, action.amount, spot) != text:
            raise InputError(f"{text} is not legal there")
        if views is not None:
            views.append(_our_view(hand, action))
        hand.apply(action)
    if record.board_size != len(state.board):
        raise InputError("its board does not fit its betting")
    if hand.over:
        if several(int(record.live)) and not all(holes[seat] for seat in each(int(record.live))):
            raise InputError("a hand at the showdown is not shown")
        show_down(record)
        show_hole_cards(record, _OUR_SEAT)
    return hand


def _our_view(hand: HandState, action: Action | None = None) -> bytes:
    """Now, or after a legal action and before any more cards are dealt."""
    record = record_of(hand.copy())
    if action:
        apply_action(record, record.seat, int(action.kind), action.amount)
    show_hole_cards(record, _OUR_SEAT)
    return public_part(record)
