"""The exact result of a pairing, in a freezeout or in heads-up cash."""

import math
from dataclasses import dataclass

import numpy as np

from evaluator.solvers.chains import Chain
from evaluator.solvers.stakes import Floats, whole_number
from harness.bot.base import Bot
from harness.bot.pushfold import PushFoldBot, check_purity
from harness.rules.stakes import Stakes
from tournaments.predicting.policies import Policy, ending_chances, read_policy
from tournaments.predicting.refusals import NoPrediction, predictable
from tournaments.predicting.trees import Trees, cash_trees, freezeout_trees

# A cap on hands matters unless the chance of meeting it is shown to be below this.
NEGLIGIBLE = 1e-9

# The seconds of computing that a run gives to reading off one bot's play.
RUN_PATIENCE = 20.0


@dataclass(frozen=True)
class FreezeoutPrediction:
    """Each figure is the mean over who has the first button."""

    first_wins: float
    second_wins: float
    hands: float


def freezeout_prediction(
    first: Bot,
    second: Bot,
    stack: int,
    stakes: Stakes,
    max_hands: int | None = None,
    patience: float = math.inf,
) -> FreezeoutPrediction:
    """Each starts with `stack`. Raises NoPrediction, with the reason, if nothing is exact."""
    bots = checked(first, stack, stakes), checked(second, stack, stakes)
    trees = freezeout_trees(stack, stakes)
    chain = freezeout_chain(trees, *_policies(bots, trees, patience))
    hands = float(chain.expected_steps()[trees.starts].mean())
    if hands == np.inf:
        raise NoPrediction("A freezeout between these two may never end.")
    if max_hands is not None and chain.may_outlast(max_hands, trees.starts, NEGLIGIBLE):
        raise NoPrediction(
            f"The cap of {max_hands:,} hands matters: without it a game lasts {hands:,.0f} hands "
            "on average."
        )
    wins = float(win_chances(trees, chain)[trees.starts].mean().clip(0, 1))
    return FreezeoutPrediction(wins, 1 - wins, hands)


def heads_up_chance(first: Bot, second: Bot, stack: int, stakes: Stakes, max_hands: int) -> float:
    """The first's chance in a freezeout, as a run predicts it."""
    return freezeout_prediction(first, second, stack, stakes, max_hands, RUN_PATIENCE).first_wins


def cash_prediction(first: Bot, second: Bot, stack: int, stakes: Stakes) -> float:
    """What `first` wins heads-up in big blinds per 100 hands, as the mean over the two seats."""
    bots = checked(first, stack, stakes), checked(second, stack, stakes)
    trees = cash_trees(stack, stakes)
    return win_rate(trees, ending_chances(trees, *_policies(bots, trees)))


def checked(bot: Bot, stack: int, stakes: Stakes) -> PushFoldBot:
    bot = predictable(bot)
    check_purity(bot, whole_number(stack, "stack", low=1), stakes)
    return bot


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


def _policies(
    bots: tuple[PushFoldBot, PushFoldBot], trees: Trees, patience: float = math.inf
) -> list[Policy]:
    return [read_policy(bot, trees, seat, patience) for seat, bot in enumerate(bots)]
