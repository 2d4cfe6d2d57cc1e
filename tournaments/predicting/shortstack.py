"""The exact payoffs of whatever bots sit in the shortstack game's two seats."""

from collections.abc import Iterator

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASS_NAMES, CLASSES, COMBINATION_CLASSES, COMBINATIONS
from evaluator.rules.actions import CALL, FOLD, MIX, RAISE, Action, Kind
from evaluator.solvers import Raiser
from evaluator.solvers.pushfold.deals import TIED
from harness.bot.base import Bot, arguments_of, has_memory
from harness.bot.charts import read_chart
from harness.bot.facts import facts_of
from harness.bot.fields import Extras
from harness.bot.referee import Referee
from harness.bot.spot import Spot
from harness.seats.lineup import waits
from tournaments.contests.games.shortstack import BUTTON, SEATS, ShortstackTable
from tournaments.predicting.refusals import NoPrediction, is_predictable, predictable

_FOLD = Action(Kind.FOLD)


def payoffs(table: ShortstackTable, chances: Floats) -> tuple[float, float]:
    """The cutoff's and the button's bb/100, given each decision's chances of not folding."""
    raises, shoves, calls = chances
    cutoff, button = table.game.payoffs(Raiser(raises * (1 - calls), raises * calls), shoves)
    # The odd chip of a split pot goes to the cutoff, as the first from the button's left.
    odd_chips = table.dead % 2 / 2 * float((raises * calls) @ TIED @ shoves)
    big_blind = table.stakes.big_blind
    return (
        100 * (cutoff + (odd_chips - table.own_ante) / big_blind),
        100 * (button - (odd_chips + table.own_ante) / big_blind),
    )


def read_chances(table: ShortstackTable, cutoff: Bot, button: Bot) -> Floats:
    """The chance of not folding, as [decision, class], found by asking the bots every hand.

    Raises NoPrediction if a bot leaves the game's tree, or its answers do not tell its play.
    """
    referee = Referee([table.stack] * SEATS, table.stakes, button=BUTTON)
    opening, shove = Action(Kind.RAISE, table.raise_to), Action(Kind.RAISE, table.all_in)
    raises = _ask(cutoff, referee, opening, np.ones(CLASSES))
    referee.act(opening)
    shoves = _ask(button, referee, shove, np.full(CLASSES, raises.any()))
    for action in (shove, _FOLD, _FOLD):
        referee.act(action)
    calls = _ask(cutoff, referee, referee.spot.call(), raises * shoves.any())
    return np.array([raises, shoves, calls])


def _ask(bot: Bot, referee: Referee, play: Action, arises: Floats) -> Floats:
    """Each class's chance of `play` at the referee's turn. Hands that never get there have 0."""
    name = type(bot).__name__
    if waits(bot):
        raise NoPrediction(f"{name} waits for its answers, so it is not asked about every hand.")
    try:
        if is_predictable(bot):
            chances = read_chart(predictable(bot), facts_of(referee.spot))[0] * (arises > 0)
            if chances.any() and play != referee.spot.all_in():
                raise NoPrediction(f"{name} shoves first in, which is outside the game's tree.")
            return chances
        return _ask_each_hand(type(bot)(**arguments_of(bot)), referee, play, arises)
    except NoPrediction:
        raise
    except (Exception, SystemExit) as error:
        raise NoPrediction(f"{name} fails: {type(error).__name__}: {error}") from error


def _ask_each_hand(bot: Bot, referee: Referee, play: Action, arises: Floats) -> Floats:
    name, dealt = type(bot).__name__, referee.hand
    answers: dict[int, float] = {}
    for number in np.flatnonzero(arises[COMBINATION_CLASSES]).tolist():
        dealt.first_card, dealt.second_card = COMBINATIONS[number]
        dealt.hand_number = number
        spot = Spot._of(referee.public, Extras(_no_numbers(name)))
        chance = _chance_of(play, bot.act(spot), f"With {CLASS_NAMES[spot.hand_class]}, {name}")
        if answers.setdefault(spot.hand_class, chance) != chance:
            raise NoPrediction(
                f"{name} plays {CLASS_NAMES[spot.hand_class]} in two ways, by suit, memory or luck."
            )
        if 0 < chance < 1 and has_memory(type(bot)):
            raise NoPrediction(f"{name} mixes and has a memory, so its chances may change in play.")
    return np.array([answers.get(hand, 0.0) for hand in range(CLASSES)])


def _chance_of(play: Action, answer: Action, who: str) -> float:
    total = 0.0
    for action, chance in answer.choices if answer.kind == MIX else [(answer, 1.0)]:
        if chance and action != play and action.kind != FOLD:
            raise NoPrediction(
                f"{who} may {_in_words(action)}, where the game's tree has only fold or "
                f"{_in_words(play)}."
            )
        total += chance * (action == play)
    return min(total, 1.0)


def _in_words(action: Action) -> str:
    return {RAISE: f"raise to {action.amount:,}", CALL: "call"}.get(action.kind, "check")


def _no_numbers(name: str) -> Iterator[float]:
    raise NoPrediction(f"{name} draws its own random numbers. Declare the chances with spot.mix.")
    yield
