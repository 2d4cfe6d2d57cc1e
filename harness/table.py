"""The state of play: one table record, and one record for each player."""

from typing import Annotated

from harness.native.records import Bits64, Bytes, Floats, Ints, offset, reader

MAX_SEATS = 10
MAX_ACTIONS = 1024  # of a longer hand, bots see the latest actions
MAX_CHOICES = 128
MAX_PAYOUTS = 10_000
NO_SEAT = -1
NO_CARD = -1
NEVER = 2**62

PREFLOP, FLOP, TURN, RIVER = range(4)

PerSeat = Annotated[Ints, MAX_SEATS]


class Public:
    """What the seat being asked may know. A `Spot` is a view of this, so filling one is free."""

    seats: int
    button: int  # may be an empty seat
    small_blind_seat: int  # NO_SEAT when the small blind is dead
    big_blind_seat: int
    small_blind: int
    big_blind: int
    ante: int
    big_blind_ante: int  # 1 if the big blind alone pays the ante
    min_bet: int  # the big blind, or the ante in a game without blinds

    hand_number: int  # counts the hands of this game, at all of its tables
    level: int
    entrants: int
    players_left: int  # 0 in cash
    total_chips: int
    paid_places: int

    street: int
    pot: int  # with the bets on the table
    high_bet: int
    full_raise: int
    raises: int  # on this street; the first bet counts, the blinds do not
    aggressor: int  # the last seat to bet or raise in this hand

    dealt: int  # masks of seats: dealt in,
    live: int  # not folded,
    active: int  # not folded and not all in,
    waiting: int  # owed a turn on this street,
    acted: int  # had a turn on this street

    seat: int  # the seat being asked, and what it may do
    first_card: int
    second_card: int
    to_call: int
    can_raise: int
    min_raise_to: int
    max_raise_to: int

    board_size: int
    board: Annotated[Ints, 5]
    id: PerSeat
    starting_stack: PerSeat
    stack: PerSeat
    bet: PerSeat  # on this street
    paid: PerSeat  # in this hand, and to be matched: a big-blind ante is not here
    shown: Annotated[Ints, 2 * MAX_SEATS]  # 0 except while bots are told of a showdown

    actions_dropped: int
    action_count: int
    actions: Annotated[Ints, MAX_ACTIONS]  # last, so that a copy can stop at the count


class Table(Public):
    """Everything else about the hand and the game in progress. A process has one at a time."""

    hole: Annotated[Ints, MAX_SEATS, 2]
    strength: PerSeat
    dead_money: int
    first_actions: Annotated[Ints, MAX_ACTIONS // 2]  # kept once `actions_dropped` is not 0

    deck: Annotated[Bytes, 64]
    first_board_card: int  # its place in the deck
    stacked: int  # 1 to deal the deck as it lies
    seed: Annotated[Bits64, 2]
    deal_key: Bits64
    deal_stream: Bits64
    draw_stream: Bits64  # for a format's own draws: seats, buttons, coins

    player: PerSeat  # addresses
    listeners: int  # the mask of seats that want to hear how a hand ends
    hands_played: int  # over all games

    # A watching process reads these four to learn who hung or crashed, and where.
    game: int
    calls: int  # to bots, in this game
    called: int  # the index of the bot that is running now, or -1
    off_the_clock: int

    forced_game: int  # the next call that must count as a fault instead of being made
    forced_call: int
    fault: int
    fault_player: int
    fault_error: int
    on_fault: int  # id() of Python callables; `recorder` may be 0
    recorder: int
    counts_styles: int

    # The mixes on offer in this decision, and those that were played in this hand.
    offered_count: int
    offered_action: Annotated[Ints, MAX_CHOICES]
    offered_chance: Annotated[Floats, MAX_CHOICES]
    declared_count: int
    declared_turn: Annotated[Ints, MAX_CHOICES]  # the place in the hand's actions
    declared_action: Annotated[Ints, MAX_CHOICES]
    declared_chance: Annotated[Floats, MAX_CHOICES]

    payouts: Annotated[Floats, MAX_PAYOUTS]


class Player:
    """One entry of a bot. It keeps its record as it moves between seats and tables."""

    id: int
    bot: int  # the index of its bot in the lineup

    renew: int  # addresses of seat functions; `hand_ended` may be 0
    act: int
    hand_ended: int
    state: int  # what those functions work on: each kind of seat has its own meaning for it

    sitting_out: int  # it is not asked, and checks or folds
    struck_out: int  # it sits out every game from now on

    key: Bits64  # its seed for this game
    stream: Bits64  # behind `spot.random()`
    next_number: float  # worked out ahead, so that a compiled bot's branch on it need not wait
    mix_stream: Bits64  # for drawing from a declared mix

    # Its style of play, counted on request.
    hands: int
    voluntary_hands: int
    raised_hands: int
    later_raises: int
    later_calls: int
    flops: int
    showdowns: int


HEADER_BYTES = offset(Public, "actions")
table_at = reader(Table)
player_at = reader(Player)
