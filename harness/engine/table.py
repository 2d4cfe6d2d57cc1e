"""The state of play: one table record, and one record for each player."""

from typing import Annotated

from evaluator.jit.records import Bits64, Floats, Ints, layout, reader
from evaluator.rules.hand import MAX_ACTIONS, Hand, PerSeat

MAX_CHOICES = 128


class Table:
    """A game in progress: its current hand, its seeds and players, and what watches over it."""

    hand: Hand  # first, so that both have one address
    first_actions: Annotated[Ints, MAX_ACTIONS // 2]  # kept once the hand has dropped them

    seed: Annotated[Bits64, 2]
    deal_key: Bits64
    draw_stream: Bits64  # for a format's own draws: seats, buttons, coins

    player: PerSeat  # addresses
    listeners: int  # the mask of seats that want to hear how a hand ends
    followers: int  # and of those that want to hear of its start or of each action
    hook: int  # the one that is being called, or 0
    hands_played: int  # over all games

    # The table lies in shared memory, where a supervisor reads these to blame a hang or a crash.
    game: int
    calls: int  # to bots, in this game
    called: int  # the index of the bot that is running now, or -1
    loading: int  # 1 while that bot is being loaded, which may take longer than a decision
    off_the_clock: int
    steps: int  # a call that waits keeps its own time, and counts this up to show that it is alive
    lanes: int  # how many more tables there are, for other games in flight
    memory_floor: int  # the bytes in use that the memory limit does not count; 0 counts none
    blame_above: int  # while calls are weighed: memory past this is the running bot's doing

    fault: int
    fault_player: int
    fault_error: int
    on_fault: int  # id() of Python callables; `recorder` may be 0
    recorder: int
    tape_writer: int  # 0, or a seat function that returns 1 if it has recorded the hand itself
    tape: int  # the address that it writes to
    counts_styles: int

    # The mixes on offer in this decision, and those that were played in this hand.
    offered_count: int
    offered_action: Annotated[Ints, MAX_CHOICES]
    offered_chance: Annotated[Floats, MAX_CHOICES]
    declared_count: int
    declared_turn: Annotated[Ints, MAX_CHOICES]  # the place in the hand's actions
    declared_action: Annotated[Ints, MAX_CHOICES]
    declared_chance: Annotated[Floats, MAX_CHOICES]


class Player:
    """One entry of a bot. It keeps its record as it moves between seats and tables."""

    id: int
    bot: int  # the index of its bot in the lineup

    renew: int  # addresses of seat functions; `hand_ended` may be 0
    act: int
    hand_ended: int
    on_hook: int
    hooks: int  # the mask of those for which `on_hook` is called
    state: int  # what those functions work on: each kind of seat has its own meaning for it

    sitting_out: int  # it is not asked, and checks or folds
    struck_out: int  # it sits out every game from now on
    forced_game: int  # from this call on, its bot's next call counts as a fault and is not made
    forced_call: int

    key: Bits64  # its seed for this game
    stream: Bits64  # behind `spot.random()`
    next_number: float  # worked out ahead, so that a compiled bot's branch on it need not wait
    mix_stream: Bits64  # for drawing from a declared mix

    # Its style of play, counted on request. These come last, clear of what each decision reads.
    hands: int
    voluntary_hands: int
    raised_hands: int
    later_raises: int
    later_calls: int
    flops: int
    showdowns: int


_PLAYER_FIELDS = tuple(Player.__annotations__)
STYLE_COUNTS = _PLAYER_FIELDS[_PLAYER_FIELDS.index("hands") :]
TABLE_BYTES = layout(Table).itemsize
table_at = reader(Table)
player_at = reader(Player)
