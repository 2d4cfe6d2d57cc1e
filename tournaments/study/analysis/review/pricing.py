"""Pricing a bot's decisions, by playing each hand on from there with every action.

The games are played again in their format's own loop, so every bot comes to each decision with the
seeds and the memory that it had. But each turn is taken from the hands' records. So a bot that may
not be asked need not be, and nothing that happens in a *rollout* can change the course of a game.
"""

from typing import Annotated, Any

import numpy as np
from numpy import float64, uint64

from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, only, several
from evaluator.jit.records import Bytes, Floats, Ints, address_of, copy_bytes, layout, reader
from evaluator.jit.streams import STEP, scrambled
from evaluator.prizes import place_players, table_prizes
from evaluator.rules.actions import FOLD, OPEN_FOLD, amount_of, encode, kind_of, unpack_turn
from evaluator.rules.betting import give_turn, someone_must_act
from evaluator.rules.hand import NEVER, PUBLIC_AT, RIVER, Hand, copy_hand
from evaluator.rules.streets import advance
from harness.bot.observation import numbered
from harness.compiler.views import as_spot
from harness.engine.asking import decide
from harness.engine.objects import call_python, python_int
from harness.engine.play import give_key, take_turn
from harness.engine.table import Player, Table, player_at, table_at
from harness.histories.records import TURNS_AT, Recorded, recorded_at
from harness.seats.python import callables_at
from tournaments.study.analysis.review.terms import MOST_RAISES, TERMS, fill_bands

BET_SIZES = 0.5, 1.0, 2.0
ACTIONS, ALL_IN = 5, len(BET_SIZES) + 2  # how many are tried, and one's number as a learner has it
PLAYER_BYTES = layout(Player).itemsize
_MOST_TURNS = 40  # that are priced in one hand, lest a war of small raises take hours
_RUNOUTS, _ICM_RUNOUTS = 24, 8  # boards for an all-in

Each = Annotated[Any, np.float32, ACTIONS]


class PricedDecision:
    game: int
    hand: int
    unit: int
    street: Bytes
    raises: Bytes
    played: Bytes  # a kind of action
    kinds: Annotated[Bytes, ACTIONS]  # that each action comes to
    bands: Annotated[Bytes, len(TERMS)]
    gains: Each  # in chips, of each action over the one that was played


class HandsDealt:
    """To the reviewed bot, in one unit."""

    count: int
    big_blinds: float  # added up


class Sitter:
    """What pricing knows of one entry."""

    act: int  # its own seat function
    is_reviewed: bool
    in_python: bool
    state_bytes: int  # of those that `Player.state` points to, how many a rollout may change
    departures: int  # turns at which it did not do what the record has


class Pricing:
    """The table's `tape` points to this."""

    record: int  # the address of the current hand's. The last record is of the game NEVER
    sitters: int  # addresses of arrays: by entry,
    dealt: int  # by unit,
    row: int  # and the next that is free
    saved: int  # room for the players of one table, with their states
    win_chances: int  # 0, or in a freezeout an array by 2 * seat 0's stack + the button
    branch: int  # id() of `Branches.serve`,
    extras: int  # and of what Python bots draw their numbers from in a rollout

    first_game: int
    game_units: int  # each game's deals are shared among so many units
    whole_games: bool  # all of them go to one of those
    boards: int  # for each decision, of which the first is the real one
    menu: Annotated[Ints, ACTIONS]  # the numbers of the actions to try
    real: Hand
    all_in: Hand


class Numbers:
    at: Annotated[Floats, 1]


pricing_at, sitter_at, row_at = reader(Pricing), reader(Sitter), reader(PricedDecision)
dealt_at, numbers_at = reader(HandsDealt), reader(Numbers)
_SITTER, _ROW, _DEALT = (layout(it).itemsize for it in (Sitter, PricedDecision, HandsDealt))


@inline
def _sitter(pricing: Pricing, entry: int) -> Sitter:
    return sitter_at(pricing.sitters + _SITTER * entry)


@inline
def _record(pricing: Pricing, game: int) -> Recorded:
    """The current one, or else the first of this game."""
    while recorded_at(pricing.record).game < game:
        _pass_record(pricing)
    return recorded_at(pricing.record)


@inline
def _pass_record(pricing: Pricing) -> None:
    record = recorded_at(pricing.record)
    pricing.record += TURNS_AT + 8 * record.turn_count + record.remark_bytes


@inline
def _unit(table: Table, pricing: Pricing) -> int:
    """Duplicates of a deal share one. It is drawn, so that it follows no orbit of the button."""
    deal = 0 if pricing.whole_games else table.hand.hand_number
    drawn = scrambled(~table.deal_key + uint64(deal) * STEP) >> uint64(32)
    return int(table.game * pricing.game_units + np.int64(drawn) % pricing.game_units)


@kernel
def follow_record(table_address: int, player_address: int) -> int:
    """Every seat's `act`. It asks the bot, for the sake of its memory, and plays the record."""
    table, player = table_at(table_address), player_at(player_address)
    hand, pricing = table.hand, pricing_at(table.tape)
    sitter, wrapper = _sitter(pricing, player.id), player.act
    player.act, table.calls = sitter.act, table.calls - 1
    kind, amount = decide(table, player)
    player.act = wrapper
    record, place = _record(pricing, table.game), hand.actions_dropped + hand.action_count
    if record.game == table.game and place < record.turn_count:
        turn = unpack_turn(record.turns[place])
        if turn.seat == hand.seat:
            sitter.departures += (kind, amount) != (turn.kind, turn.amount)
            kind, amount = turn.kind, turn.amount
            if sitter.is_reviewed and place < _MOST_TURNS:
                _price(table, pricing, encode(kind, amount))
    return OPEN_FOLD if kind == FOLD else encode(kind, amount)


@kernel
def end_of_hand(table_address: int, address: int) -> int:
    """The table's `tape_writer`. A game that has left its record, as after a strike, is dropped."""
    table, pricing = table_at(table_address), pricing_at(address)
    hand, record = table.hand, _record(pricing, table.game)
    if record.game == table.game:
        unit, alike = _unit(table, pricing) - pricing.first_game * pricing.game_units, True
        dealt = dealt_at(pricing.dealt + _DEALT * unit)
        for seat in each(hand.dealt):
            alike &= hand.stack[seat] == record.stack[seat]
            if _sitter(pricing, hand.id[seat]).is_reviewed:
                dealt.count, dealt.big_blinds = dealt.count + 1, dealt.big_blinds + hand.min_bet
        _pass_record(pricing)
        _record(pricing, table.game + (not alike))
    return 1


@kernel
def _price(table: Table, pricing: Pricing, played: int) -> None:
    hand, real, row = table.hand, pricing.real, row_at(pricing.row)
    pricing.row += _ROW
    row.game, row.hand = table.game, recorded_at(pricing.record).number
    row.unit, row.played = _unit(table, pricing), kind_of(played)
    row.street, row.raises = hand.street, min(hand.raises, MOST_RAISES)
    fill_bands(as_spot(address_of(hand) + PUBLIC_AT), row.bands)
    copy_hand(real, hand)
    calls, declared = table.calls, table.declared_count
    _keep_players(table, pricing, True)
    for board in range(pricing.boards):
        before, worth = played, _rollout(table, pricing, played, board)
        baseline = worth
        for place in range(ACTIONS):
            code = numbered(real, pricing.menu[place], BET_SIZES)
            if code != before:
                worth = baseline if code == played else _rollout(table, pricing, code, board)
            row.kinds[place], before = kind_of(code), code
            row.gains[place] += (worth - baseline) / pricing.boards
    _keep_players(table, pricing, False)
    call_python(pricing.branch, python_int(0))
    copy_hand(hand, real)
    table.calls, table.declared_count = calls, declared


@inline
def _keep_players(table: Table, pricing: Pricing, saving: bool) -> None:
    """Save or restore each player's record and state."""
    saved = pricing.saved
    for seat in each(pricing.real.dealt):
        player = player_at(table.player[seat])
        state = player.state, _sitter(pricing, player.id).state_bytes
        for own, size in ((table.player[seat], PLAYER_BYTES), state):
            copy_bytes(saved if saving else own, own if saving else saved, size)
            saved += size


@kernel
def _rollout(table: Table, pricing: Pricing, code: int, board: int) -> float:
    """What the hand is worth to the seat to act, after this action and on this board."""
    hand, real = table.hand, pricing.real
    seat, kind, amount, in_python = real.seat, kind_of(code), amount_of(code), 0
    if kind == FOLD and not real.players_left:
        return float(real.stack[seat])
    copy_hand(hand, real)
    stream = scrambled(real.deal_stream + uint64(board + 1) * STEP)
    hand.deal_stream = stream if board else real.deal_stream
    _keep_players(table, pricing, False)
    for other in each(real.active | table.followers):
        player = player_at(table.player[other])
        sitter = _sitter(pricing, player.id)
        player.act, player.forced_game = sitter.act, NEVER
        give_key(player, scrambled(stream + uint64(other)))
        if sitter.in_python:
            own, in_python = callables_at(player.state), in_python | only(other)
            own.extras = pricing.extras
    if in_python:
        call_python(pricing.branch, python_int(in_python))
    while True:
        take_turn(table, seat, kind, amount)
        if several(hand.live) and not several(hand.active) and hand.street != RIVER:  # noqa: SIM102
            if not someone_must_act(hand):
                return _worth_all_in(hand, pricing, stream)
        if not advance(hand):
            return _worth(hand, pricing)
        if not (holds(hand.live, real.seat) or hand.players_left):
            return float(hand.stack[real.seat])
        seat, table.declared_count = give_turn(hand), 0
        kind, amount = decide(table, player_at(table.player[seat]))


@inline
def _worth_all_in(hand: Hand, pricing: Pricing, stream: Any) -> float:
    total, runouts = 0.0, _ICM_RUNOUTS if hand.paid_places > 1 else _RUNOUTS
    for runout in range(runouts):
        copy_hand(pricing.all_in, hand)
        pricing.all_in.deal_stream = scrambled(stream ^ uint64(runout + 1))
        advance(pricing.all_in)
        total += _worth(pricing.all_in, pricing)
    return total / runouts


@kernel
def _worth(hand: Hand, pricing: Pricing) -> float:
    """Of a finished hand, in chips. Prizes count as that share of all the chips in play."""
    own, players = pricing.real.seat, count_bits(hand.dealt)
    if pricing.win_chances:
        first = numbers_at(pricing.win_chances).at[2 * hand.stack[0] + 1 - hand.button]
        return float(hand.total_chips * (1 - first if own else first))
    if hand.paid_places < 2:
        return float(hand.stack[own])
    before, after, prizes, worth = scratch().view(float64)[: 4 * players].reshape(4, players)
    for seat in each(hand.dealt):
        place = count_bits(hand.dealt & (only(seat) - 1))
        before[place], after[place] = hand.starting_stack[seat], hand.stack[seat]
    table_prizes(as_spot(address_of(hand) + PUBLIC_AT).payouts, hand.players_left, prizes)
    place_players(before, after, prizes, worth)
    return float(hand.total_chips * worth[count_bits(hand.dealt & (only(own) - 1))])
