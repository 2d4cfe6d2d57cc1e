"""Asking a bot from Python what it would do with each hand: at one spot, or along a line."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy import uint64

from evaluator.arrays import Floats
from evaluator.cards import COMBINATION_CLASSES, COMBINATIONS
from evaluator.holdings import HANDS
from evaluator.jit.kernels import kernel
from evaluator.jit.masks import only
from evaluator.jit.records import record_address
from evaluator.jit.streams import STEP, scrambled
from evaluator.rules.actions import RAISE, Action, action_of, encode, kind_of
from evaluator.rules.hand import PREFLOP, Hand
from evaluator.rules.replay import next_turn, play_turn, rewind
from harness.bot.base import ACTION_SEEN, HAND_START, Bot
from harness.bot.decision import MAX_MIX
from harness.bot.facts import facts_of
from harness.bot.modelling import mix_of
from harness.bot.pushfold import PushFoldBot, plays_from_table, read_chart
from harness.bot.spot import HandState, Spot, record_of
from harness.engine.asking import decide
from harness.engine.faults import Fault
from harness.engine.play import tell_followers
from harness.engine.table import Table, player_at
from harness.seats.lineup import Lineup
from harness.seats.standalone import begin

_ENOUGH_TO_TELL = 1000  # hands: if so many get the same answers twice, the bot draws nothing


def mixes_of(bot: Bot, spot: Spot, weights: Floats) -> dict[Action, Floats]:
    """Each hand's chance of each action that the range takes. A hand with no weight is not asked.

    Only `act` is called, so a bot knows nothing of the turns before this one. A push/fold bot draws
    one number for a whole hand, so its chances at two turns do not multiply.
    """
    mixes: dict[Action, Floats] = defaultdict(lambda: np.zeros(HANDS))
    if plays_from_table(type(bot)) and spot.street == PREFLOP:
        shoves = read_chart(cast(PushFoldBot, bot), facts_of(spot))[0][COMBINATION_CLASSES]
        mixes[spot.all_in()] += shoves * (weights > 0)
        mixes[spot.fold()] += (1 - shoves) * (weights > 0)
    else:
        for hand in np.flatnonzero(weights).tolist():
            for action, chance in mix_of(bot, spot, hand).items():
                mixes[action][hand] = chance
    return {action: chances for action, chances in mixes.items() if chances.any()}


class LineMixes(NamedTuple):
    mixes: dict[Action, Floats]  # each hand's chance of coming here, and then taking the action
    samples: int  # how often each hand was asked, or 0 if its answers never differed
    on_its_line: bool  # if not, an action of the line that it never takes counts as certain
    faults: list[Fault]  # the first of each kind


def ask_along(
    bot: Bot,
    state: HandState,
    hands: list[int],
    samples: int,
    memory: Any,
    watch: Callable[[int, int], None],
) -> LineMixes:
    """Ask a bot of any kind about these hands, at the end of the state's actions: its *line*.

    For each question a fresh instance is seated as in a game, and led through the line. So it
    answers as in the first hand of a game, and what it draws for a game or a hand holds at each of
    its turns. `memory` is as for a `Lineup`.
    """
    lineup, real = Lineup([bot], memory=memory), record_of(state)
    table, one_draw = lineup.table, plays_from_table(type(bot))
    table.player[:] = record_address(lineup.players[0])
    lineup.set_payouts(state.spot.payouts)
    own = [encode(it.kind, it.amount) for it in state.actions if it.seat == state.seat]
    shape, rounds = (len(hands), len(own) + 1, MAX_MIX), list[tuple[Any, ...]]()
    try:
        for sample in range(samples):
            codes, chances = np.zeros(shape, np.int64), np.zeros(shape)
            for row, hand in enumerate(hands):
                asked = sample * len(hands) + row
                _lead(table, real, hand, asked, one_draw, codes[row], chances[row])
                watch(asked + 1, samples * len(hands))
            rows, turns, _ = places = chances.nonzero()
            rounds.append((rows, turns, codes[places], chances[places]))
            if sample == 1 and len(hands) > _ENOUGH_TO_TELL and _are_alike(rounds):
                break
    finally:
        lineup.close()
    mixes, on_its_line = _mixes(rounds, hands, own)
    return LineMixes(mixes, 0 if _are_alike(rounds) else samples, on_its_line, lineup.first_faults)


def _are_alike(rounds: list[tuple[Any, ...]]) -> bool:
    return len(rounds) > 1 and all(all(map(np.array_equal, it, rounds[0])) for it in rounds)


def _mixes(rounds: list[Any], hands: list[int], own: list[int]) -> tuple[dict[Action, Any], bool]:
    """A raise of a size that the bot never uses stands for any raise."""
    rows, turns, codes, chances = map(np.concatenate, zip(*rounds, strict=True))
    asked = np.concatenate([it[0] + sample * len(hands) for sample, it in enumerate(rounds)])
    weights, on_its_line = chances / len(rounds), True
    for turn, code in enumerate(own):
        possible = (turns == turn) & (weights > 0)
        if not (taken := possible & (codes == code)).any() and kind_of(code) == RAISE:
            taken = possible & (kind_of(cast(Any, codes)) == RAISE)
        if taken.any():
            weights = weights * np.bincount(asked, chances * taken)[asked]
        else:
            on_its_line = False
    held, last = np.array(hands)[rows], (turns == len(own)) & (weights > 0)
    each = {it: last & (codes == it) for it in np.unique(codes[last]).tolist()}
    mixes = {action_of(it): np.bincount(held[at], weights[at], HANDS) for it, at in each.items()}
    return mixes, on_its_line


@kernel
def _lead(
    table: Table, real: Hand, hole: int, asked: int, one_draw: bool, codes: Any, chances: Any
) -> None:
    """Fill in a row for each of the bot's turns. With `one_draw`, its chances at a turn depend on
    what it drew before, so its earlier turns count as they were drawn."""
    hand, player, seat, own = table.hand, player_at(table.player[0]), real.seat, 0
    rewind(hand, real)
    hand.hole[seat, 0], hand.hole[seat, 1] = COMBINATIONS[hole, 0], COMBINATIONS[hole, 1]
    table.game = asked  # or a bot's process would be restarted, as for a deal that it has seen
    begin(table, player, scrambled(uint64(asked + 1) * STEP))
    tell_followers(table, only(seat), HAND_START)
    for number in range(real.action_count + 1):
        turn, is_last = next_turn(hand, real.actions), number == real.action_count
        if hand.seat == seat:
            table.declared_count = 0
            kind, amount = decide(table, player)
            codes[own, 0], chances[own, 0] = encode(kind, amount), 1.0
            for place in range(table.declared_count if is_last or not one_draw else 0):
                codes[own, place] = table.declared_action[place]
                chances[own, place] = table.declared_chance[place]
            own += 1
        if not is_last:
            play_turn(hand, turn)
            tell_followers(table, only(seat), ACTION_SEEN)
