"""What a trained net is told of a spot. Stored nets play by these numbers, so they are frozen.

Each is about 1 in size, and most are 0 at any one time. They use no logarithm, as machines differ.
"""

from typing import Any

from numpy import float64

from evaluator.cards import hand_class, rank_of
from evaluator.jit.intrinsics import count_bits, highest_bit, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import between, each, holds, next_seat, only
from evaluator.nets import INPUTS
from evaluator.preflop import PREFLOP_EQUITY
from evaluator.prizes import place_players, table_prizes
from evaluator.ranking import CARDS, Category, category_of, long_suit, ranks_of, strength
from evaluator.rules.actions import CALL, CHECK, RAISE, unpack_turn
from evaluator.rules.hand import FLOP, MAX_SEATS, NO_SEAT, PREFLOP, RIVER, Hand, hand_at
from harness.bot.view import hand_address
from harness.strategy.choosing import board_of

# Where each group begins.
_STREET, _HOLE, _MADE, _BOARD, _PRICE, _TABLE, _STACKS, _PRIZES, _LINE, _OPENING = (
    0, 4, 24, 42, 52, 66, 80, 84, 92, 124,
)  # fmt: skip
# Of the line, for this street and each before it.
_OWN_RAISES, _OWN_CALLS, _OWN_CHECKS, _OWN_SIZE, _RAISES, _CALLS, _CHECKS, _SIZE = range(8)
_PAIR, _TWO_PAIR = int(Category.PAIR), int(Category.TWO_PAIR)
_STRAIGHT, _FLUSH = int(Category.STRAIGHT), int(Category.FLUSH)
_TEN, _ACE = 8, 12
_NOTHING = 1e-12  # of the prize pool


@inline
def describe(spot: Any, features: Any) -> None:
    """Fill in the INPUTS numbers, which are float32."""
    _describe(hand_address(spot), spot.ahead, spot.outs, features)
    if spot.players_left > 2 and len(spot.payouts) > 1:
        prizes = scratch().view(float64)[: spot.players]
        table_prizes(spot.payouts, max(spot.players_left, spot.players), prizes)
        _prizes(hand_address(spot), prizes, features[_PRIZES:])
        if spot.to_call and spot.raises:
            features[_PRIZES] = 8 * (spot.icm_odds - spot.pot_odds)


@kernel
def _describe(address: int, ahead: float, outs: int, features: Any) -> None:
    """Only the public part of the hand is read."""
    hand = hand_at(address)
    for place in range(INPUTS):
        features[place] = 0
    features[_STREET + hand.street] = 1
    if hand.street == PREFLOP:
        _hole_cards(hand, ahead, features[_HOLE:])
    else:
        _made_hand(hand, ahead, outs, features[_MADE:])
        _texture(hand, features[_BOARD:])
    _price(hand, features[_PRICE:])
    _table(hand, features[_TABLE:])
    _stacks(hand, features[_STACKS:])
    _line(hand, features[_LINE:])
    first_street = _LINE + 8 * hand.street
    for place, cell in enumerate((_OWN_RAISES, _RAISES, _CALLS, _SIZE)):
        features[_OPENING + place] = features[first_street + cell]


@inline
def _squashed(amount: float, half: float) -> float:
    """From 0 towards 2. It is 1 at `half`."""
    return 2 * amount / (amount + half)


@inline
def _steep(share: float, out: Any) -> None:
    """Its 4th, 16th and 64th powers, which tell the very best hands apart."""
    for place in range(3):
        share *= share
        share *= share
        out[place] = 2 * share


@inline
def _hole_cards(hand: Hand, ahead: float, out: Any) -> None:
    first, second = hand.first_card, hand.second_card
    high, low = max(rank_of(first), rank_of(second)), min(rank_of(first), rank_of(second))
    out[0] = 8 * (PREFLOP_EQUITY[hand_class(first, second)] - 0.5)
    out[1], out[2], out[3] = high == low, first & 3 == second & 3, 0 < high - low <= 2
    out[4], out[5], out[6] = high / 6 - 1, low / 6 - 1, high == _ACE
    _steep(ahead, out[7:])
    out[10], out[11] = out[1] * out[4], out[2] * out[4]
    out[12], out[13], out[14] = high == _ACE - 1, low >= _TEN, high - low == 1
    out[15], out[16] = low >= _ACE - 1, out[2] * out[6]


@inline
def _made_hand(hand: Hand, ahead: float, outs: int, out: Any) -> None:
    hole = CARDS[hand.first_card] | CARDS[hand.second_card]
    board = board_of(hand.board, hand.street)
    category = category_of(strength(hole | board))
    out[0] = 4 * ahead - 2
    _steep(ahead, out[1:])
    out[4], out[5], out[6] = category >= _PAIR, category >= _TWO_PAIR, category >= _STRAIGHT
    if hand.street < RIVER:
        out[7], out[8] = outs / 6, count_bits(ranks_of(hole) >> highest_bit(ranks_of(board)) + 1)
    # The best card that it holds of the board's flush suit, whether as a draw or as a blocker.
    suited = ranks_of(hole & long_suit(board, 2 + (hand.street == RIVER)))
    out[9] = (highest_bit(suited) + 1) / 13 if suited else 0.0
    own, ranks = ranks_of(hole), ranks_of(board)
    paired = own if count_bits(own) == 1 else own & ranks
    if paired:  # 1 for top pair or better, 1/2 for second pair, and so on
        out[10] = 1 / (1 + count_bits(ranks >> highest_bit(paired) + 1))
    out[11], out[12] = count_bits(own) == 1, highest_bit(own) / 6 - 1
    out[13] = category >= _FLUSH
    if hand.street < RIVER and category < _STRAIGHT:
        out[14] = hole & long_suit(hole | board, 4) != 0
        out[15] = outs >= 8
    if hand.street == FLOP and not out[14]:  # draws that need both cards to come
        out[16] = hole & long_suit(hole | board, 3) != 0
        out[17] = _connected(own | ranks) > max(_connected(ranks), 2)


@inline
def _connected(ranks: int) -> int:
    """The most of these ranks that one straight has."""
    most = 0
    for low in range(10):
        most = max(most, count_bits((ranks << 1 | ranks >> _ACE) >> low & 31))
    return most


@inline
def _texture(hand: Hand, out: Any) -> None:
    board = board_of(hand.board, hand.street)
    ranks = ranks_of(board)
    connected = _connected(ranks)
    out[0], out[1] = hand.board_size - count_bits(ranks), highest_bit(ranks) / 6 - 1
    for place in range(3):
        out[2 + place] = long_suit(board, 2 + place) != 0
    out[5], out[6] = connected >= 3, connected >= 4
    out[7] = hand.street > 1 and rank_of(hand.board[hand.board_size - 1]) == highest_bit(ranks)
    out[8], out[9] = count_bits(ranks >> _TEN) / 2, ranks >> _ACE


@inline
def _antes(hand: Hand) -> int:
    return hand.ante * (1 if hand.big_blind_ante else count_bits(hand.dealt))


@inline
def _price(hand: Hand, out: Any) -> None:
    seat, deepest = hand.seat, 0
    for other in each(hand.live & ~only(seat)):
        deepest = max(deepest, hand.stack[other] + hand.bet[other] - hand.bet[seat])
    at_stake = min(deepest, hand.stack[seat])
    behind, called = max(at_stake - hand.to_call, 0), hand.pot + hand.to_call
    pot, blinds = hand.pot / hand.min_bet, (at_stake + hand.paid[seat]) / hand.min_bet
    out[0], out[1], out[2] = 5 * hand.to_call / called, hand.to_call > 0, behind == 0
    out[3], out[4] = _squashed(pot, 5) - 1, _squashed(pot, 40)
    out[5], out[6] = (
        _squashed(hand.to_call / hand.min_bet, 3),
        _squashed(hand.to_call, 25 * hand.min_bet),
    )
    out[7], out[8] = _squashed(behind / called, 1) - 1, _squashed(behind / called, 10)
    out[9], out[10] = 2 - _squashed(blinds, 10), _squashed(blinds, 100) - 1
    out[11] = _squashed(_antes(hand), 2 * hand.min_bet)
    # Prices that are far from the usual ones, which pot odds hardly tell apart.
    out[12], out[13] = max(1 - 6 * hand.to_call / called, 0.0) * out[1], max(out[0] - 2, 0.0) * 4


@inline
def _table(hand: Hand, out: Any) -> None:
    seat, rivals = hand.seat, hand.live & ~only(hand.seat)
    # Those who act after it from the flop on.
    later = 0 if seat == hand.button else between(seat, hand.button)
    out[0], out[1] = count_bits(rivals) == 1, _squashed(count_bits(rivals) - 1, 2)
    out[2], out[3] = count_bits(hand.dealt) == 2, _squashed(count_bits(hand.dealt) - 2, 4) - 1
    out[4], out[5] = rivals & later == 0, _squashed(count_bits(rivals & later), 2)
    out[6], out[7] = _squashed(count_bits(hand.waiting) - 1, 2), rivals & ~hand.active != 0
    out[8], out[9] = seat == hand.small_blind_seat, seat == hand.big_blind_seat
    if hand.aggressor not in (seat, NO_SEAT):
        out[10] = 1 if holds(later, hand.aggressor) else -1
        out[11] = _squashed(
            count_bits(hand.dealt & between(hand.aggressor, hand.big_blind_seat)), 3
        )
    out[12], out[13] = hand.aggressor == seat, hand.street == PREFLOP and seat == hand.button


@inline
def _stacks(hand: Hand, out: Any) -> None:
    """How far short of the deepest rival are the shortest and the last to raise, as it meets them.

    All are 0 with even stacks.
    """
    own, stacks = hand.starting_stack[hand.seat], hand.starting_stack
    least, most, total, rivals = own, 0, 0, hand.live & ~only(hand.seat)
    for rival in each(rivals):
        stack = min(stacks[rival], own)
        least, most, total = min(least, stack), max(most, stack), total + stack
    half, mean = 15 * hand.min_bet, total / count_bits(rivals)
    out[0] = 2 * (_squashed(most, half) - _squashed(least, half))
    out[1] = 2 * (_squashed(most, half) - _squashed(mean, half))
    if hand.aggressor != NO_SEAT and holds(rivals, hand.aggressor):
        out[2] = 2 * (_squashed(most, half) - _squashed(min(stacks[hand.aggressor], own), half))
        out[3] = hand.stack[hand.aggressor] == 0 and hand.to_call < hand.stack[hand.seat]


@kernel
def _prizes(address: int, prizes: Any, out: Any) -> None:
    """What an all-in with one rival risks by ICM, for each of the two. All are 0 for chips.

    The rival is the last to raise, or else the deepest.
    """
    hand, players = hand_at(address), len(prizes)
    rivals = hand.live & ~only(hand.seat)
    if hand.aggressor != NO_SEAT and holds(rivals, hand.aggressor):
        rivals = only(hand.aggressor)
    stacks, after, now, won, lost = scratch().view(float64)[: 5 * players].reshape(5, players)
    seat, rival = hand.seat, 0
    for place in range(players):  # from its own seat, so that the seats' numbers do not matter
        stacks[place] = after[place] = hand.starting_stack[seat]
        if holds(rivals, seat) and (not rival or stacks[place] > stacks[rival]):
            rival = place
        seat = next_seat(hand.dealt, seat)
    for worth, chips in ((now, 0), (won, 1), (lost, -1)):
        moved = chips * min(stacks[0], stacks[rival])
        after[0], after[rival] = stacks[0] + moved, stacks[rival] - moved
        place_players(stacks, after, prizes, worth)
    if min(won[0] - lost[0], lost[rival] - won[rival]) > _NOTHING:
        out[1] = 8 * (now[0] - lost[0]) / (won[0] - lost[0]) - 4
        out[2] = 8 * (now[rival] - won[rival]) / (lost[rival] - won[rival]) - 4
        out[3], out[4] = out[1] * out[1] / 4, out[2] * out[2] / 4


@inline
def _line(hand: Hand, out: Any) -> None:
    """Its own turns, and those of the rivals who are still in. A size is the street's latest."""
    bets, street = scratch(), PREFLOP
    bets[:MAX_SEATS] = 0
    if hand.small_blind_seat != NO_SEAT:
        bets[hand.small_blind_seat] = hand.small_blind
    high = bets[hand.big_blind_seat] = hand.big_blind
    pot = hand.small_blind + hand.big_blind + _antes(hand)
    for place in range(hand.action_count):
        turn = unpack_turn(hand.actions[place])
        if turn.street != street:
            bets[:MAX_SEATS], street, high = 0, turn.street, 0
        own = turn.seat == hand.seat
        cells = out[8 * (hand.street - street) + (_OWN_RAISES if own else _RAISES) :]
        added = turn.amount - bets[turn.seat] if turn.kind == RAISE else turn.amount
        if holds(hand.live, turn.seat):
            if turn.kind == RAISE:
                called = max(pot + high - bets[turn.seat], 1)
                cells[_OWN_SIZE] = 1.5 * _squashed(max(turn.amount - high, 0) / called, 1.5)
            cell = _OWN_CALLS if turn.kind == CALL else _OWN_CHECKS if turn.kind == CHECK else 0
            cells[cell] = min(cells[cell] + 1, 3)
        bets[turn.seat] += added
        pot, high = pot + added, max(high, bets[turn.seat])
