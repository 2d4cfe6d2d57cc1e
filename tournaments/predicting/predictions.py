"""The exact result of a pairing, in a freezeout or in heads-up cash."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.chains import Chain
from evaluator.solvers.remembering import Watch
from harness.bot.base import Bot
from harness.bot.pushfold import check_purity
from tournaments.contests.options.structures import Structure
from tournaments.predicting.policies import SHOWDOWNS, Asker, Policy, ending_chances
from tournaments.predicting.refusals import NoPrediction, predictable
from tournaments.predicting.trees import (
    LINES,
    MOST_STACKS,
    Trees,
    cash_trees,
    freezeout_trees,
    refuse_too_many,
    trees_at,
)

# A cap on hands matters unless the chance of meeting it is shown to be below this.
NEGLIGIBLE = 1e-9

# The seconds of computing that a run gives to reading off one bot's play.
RUN_PATIENCE = 20.0

_FINISHED = 1e-13  # with rising blinds, a smaller chance that the game goes on is rounding
_MOST_WORK, _WORK_OF_A_HAND = 20_000_000, 200  # in states followed


class Setup(NamedTuple):
    """How a game that is played to the last chip begins and goes on."""

    stacks: tuple[int, ...]  # of each bot
    structure: Structure
    max_hands: int | None = None
    payouts: tuple[float, ...] = (1.0,)


def freezeout_prediction(askers: list[Asker], setup: Setup, watch: Watch) -> tuple[float, float]:
    """(the chance that the first wins, the length in hands), as means over the first button."""
    if setup.structure.rises:
        return _with_rising_blinds(askers, setup, watch)
    trees = freezeout_trees(setup.stacks, setup.structure.first, setup.payouts)
    chain, starts = freezeout_chain(trees, *_policies(askers, trees)), trees.starts(setup.stacks[0])
    return float(win_chances(trees, chain)[starts].mean()), mean_length(chain, starts, setup)


def win_chances_by_stack(first: Bot, second: Bot, stacks: Sequence[int], stakes: Stakes) -> Floats:
    """`first`'s at fixed blinds, as [its stack, the button's seat]."""
    askers = [Asker(predictable(bot)) for bot in (first, second)]
    trees, chances = freezeout_trees(stacks, stakes), np.zeros((sum(stacks) + 1, 2))
    chain = freezeout_chain(trees, *_policies(askers, trees))
    chances[trees.stacks] = win_chances(trees, chain).reshape(-1, 2)
    return chances


def mean_length(chain: Chain, starts: slice | Integers, setup: Setup) -> float:
    """In hands. Raises NoPrediction if a game may not end, or may meet the cap."""
    hands = float(chain.expected_steps()[starts].mean())
    if hands == np.inf:
        raise NoPrediction("A game between these bots may never end.")
    if setup.max_hands is not None and chain.may_outlast(setup.max_hands, starts, NEGLIGIBLE):
        raise NoPrediction(
            f"The cap of {setup.max_hands:,} hands matters: without it a game lasts {hands:,.0f} "
            "hands on average."
        )
    return hands


def _with_rising_blinds(askers: list[Asker], setup: Setup, watch: Watch) -> tuple[float, float]:
    """Follow the chance of each state, 2 * seat 0's stack + the button, from hand to hand."""
    structure, total = setup.structure, sum(setup.stacks)
    states, chances = 2 * setup.stacks[0] + np.arange(2), np.full(2, 0.5)
    wins = hands = work = 0.0
    for hand in itertools.count():
        if (going_on := chances.sum()) < _FINISHED:
            break
        if hand == setup.max_hands:
            if going_on < NEGLIGIBLE:
                break
            raise NoPrediction(
                f"The cap of {hand:,} hands matters: {going_on:.2g} of games meet it."
            )
        if (work := work + len(states) + _WORK_OF_A_HAND) > _MOST_WORK:
            raise NoPrediction("With levels so long, following a game would take too long.")
        if hand % structure.level_hands == 0:
            watch(round(100 * math.log(min(going_on, 1), _FINISHED)), 100)
            stakes = structure.stakes_at(structure.start + hand // structure.level_hands)
            moves = _Moves(askers, total, stakes, setup.payouts)
        states, chances = moves.after(states, chances)
        wins, hands = wins + chances[states // 2 == total].sum(), hands + going_on
        alive = (states // 2 % total > 0) & (chances > _FINISHED / MOST_STACKS)
        states, chances = states[alive], chances[alive]
    return float(wins), float(hands)


class _Moves:
    """Where a hand at one level leads, from the stacks that have come up so far."""

    def __init__(
        self, askers: list[Asker], total: int, stakes: Stakes, payouts: Sequence[float]
    ) -> None:
        self._askers, self._game = askers, (total, stakes, payouts)
        self._stacks = np.zeros(0, np.int64)
        self._targets = np.zeros((0, LINES * len(SHOWDOWNS)), np.int64)
        self._chances = np.zeros(self._targets.shape)

    def after(self, states: Integers, chances: Floats) -> tuple[Integers, Floats]:
        if len(new := np.setdiff1d(states // 2, self._stacks)):
            self._learn(new)
        order = np.argsort(self._stacks)
        rows = 2 * order[np.searchsorted(self._stacks, states // 2, sorter=order)] + states % 2
        flows = self._chances[rows] * chances[:, None]
        targets, place = np.unique(self._targets[rows][flows > 0], return_inverse=True)
        return targets, np.bincount(place, flows[flows > 0]).astype(float)

    def _learn(self, stacks: Integers) -> None:
        refuse_too_many(len(self._stacks) + len(stacks))
        trees, shape = trees_at(stacks, *self._game), (2 * len(stacks), -1)
        targets = 2 * trees.endings + trees.next_buttons
        chances = ending_chances(trees, *_policies(self._askers, trees))
        self._stacks = np.append(self._stacks, stacks)
        self._targets = np.vstack([self._targets, targets.reshape(shape)])
        self._chances = np.vstack([self._chances, chances.reshape(shape)])


def cash_prediction(first: Bot, second: Bot, stack: int, stakes: Stakes) -> float:
    """What `first` wins heads-up in big blinds per 100 hands, as the mean over the two seats."""
    askers = checked_askers((first, second), stack, stakes)
    trees = cash_trees(stack, stakes)
    return win_rate(trees, ending_chances(trees, *_policies(askers, trees)))


def checked_askers(
    bots: Sequence[Bot], stack: int, stakes: Stakes, patience: float = math.inf
) -> list[Asker]:
    """A bot that has several seats is asked only once about each spot."""
    askers = {}
    for bot in map(predictable, bots):
        check_purity(bot, stack, stakes)
        askers[id(bot)] = Asker(bot, patience)
    return [askers[id(bot)] for bot in bots]


def freezeout_chain(trees: Trees, first: Policy, second: Policy) -> Chain:
    states = len(trees.seats)
    ends = np.repeat((trees.stacks == 0) | (trees.stacks == trees.total_chips), 2)
    chances = ending_chances(trees, first, second)
    return Chain(trees.targets.reshape(states, -1), chances.reshape(states, -1), ends)


def win_chances(trees: Trees, chain: Chain, seat: int = 0) -> Floats:
    """From each state."""
    has_won = trees.stacks == (0 if seat else trees.total_chips)
    return chain.expected_payoff(np.repeat(has_won, 2).astype(float))


def win_rate(trees: Trees, chances: Floats) -> float:
    """Seat 0's in cash, in big blinds per 100 hands."""
    chips = (chances * (trees.endings - trees.stacks[0])).sum() / 2
    return float(100 * chips / trees.stakes.unit)


def _policies(askers: list[Asker], trees: Trees) -> list[Policy]:
    return [asker.policy(trees, trees.seats == seat) for seat, asker in enumerate(askers)]
