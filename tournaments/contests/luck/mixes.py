"""The luck of a draw from a declared mix: AIVAT's action terms.

An action is valued as though the hand were then checked down. A raise is valued twice, once as
called and once as not, and the weights of those two terms learn how often each happens.
"""

from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, only
from evaluator.rules.actions import FOLD, RAISE, Turn, amount_of, kind_of
from evaluator.rules.hand import Hand
from harness.engine.table import Table
from harness.strategy.choosing import board_of
from tournaments.contests.luck import terms
from tournaments.contests.luck.shares import find_shares
from tournaments.contests.luck.terms import Luck, open_term, start_sampling

_PURPOSE = 4
_SAMPLES = 8


@inline
def add_mix_terms(table: Table, past: Hand, luck: Luck, turn: Turn, first: int) -> int:
    """`past` is the hand just before `turn`, whose mix starts at `first`. Returns where it ends."""
    hand = table.hand
    seat, others = turn.seat, past.live & ~only(turn.seat)
    # By how much the action taken outdid the mix: in staying, in raising and in chips raised.
    stays, raises = 1.0 * (turn.kind != FOLD), 1.0 * (turn.kind == RAISE)
    raised = raises * (turn.amount - past.high_bet)
    end = first
    while end < table.declared_count and table.declared_turn[end] == table.declared_turn[first]:
        action, chance = table.declared_action[end], table.declared_chance[end]
        stays -= chance * (kind_of(action) != FOLD)
        if kind_of(action) == RAISE:
            raises -= chance
            raised -= chance * (amount_of(action) - past.high_bet)
        end += 1

    start_sampling(hand, luck, _PURPOSE + turn.street)
    find_shares(hand, luck, past.live, board_of(hand.board, turn.street), _SAMPLES)
    share, opponents = luck.shares[seat], count_bits(others)
    pot = past.pot + past.to_call
    for term, gain in (
        (terms.STAYING, stays * (share * pot - past.to_call)),
        (terms.CALLED, raised * (share * (opponents + 1) - 1) / opponents),
        (terms.UNCALLED, raises * (1 - share) * pot),
    ):
        open_term(hand, luck, term)
        luck.terms[term, seat] += gain
        for other in each(others):
            luck.terms[term, other] -= gain / opponents
    return end
