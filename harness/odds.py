"""A hand's equity against random hands, sampled quickly enough to ask at every decision."""

from numpy import uint64

from evaluator.jit import inline, kernel
from evaluator.ranking import NO_CARDS, strength, with_card
from harness.chance import below


@inline
def _unseen_card(stream: uint64, seen: int) -> tuple[uint64, int]:
    while True:
        stream, card = below(stream, 52)
        drawn = with_card(NO_CARDS, card)
        if not drawn & seen:
            return stream, drawn


@kernel
def sampled_equity(hole: int, board: int, to_come: int, opponents: int, trials: int) -> float:
    """`hole` and `board` are sets of cards. They seed the sampling, so the answer repeats."""
    stream = uint64(hole) * uint64(0xD1342543DE82EF95) + uint64(board)
    won = 0.0
    for _ in range(trials):
        full_board = board
        for _ in range(to_come):
            stream, card = _unseen_card(stream, hole | full_board)
            full_board |= card
        mine, seen, share = strength(hole | full_board), hole | full_board, 1
        for _ in range(opponents):
            stream, first = _unseen_card(stream, seen)
            stream, second = _unseen_card(stream, seen | first)
            seen |= first | second
            theirs = strength(first | second | full_board)
            if theirs > mine:
                break
            share += theirs == mine
        else:
            won += 1 / share
    return won / trials
