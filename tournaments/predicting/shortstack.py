"""The exact payoffs of whatever bots sit in the shortstack game's two seats."""

from collections.abc import Iterator

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASS_NAMES, CLASSES, COMBINATION_CLASSES
from evaluator.rules.actions import Action, Kind
from evaluator.solvers import Raiser
from evaluator.solvers.pushfold.deals import TIED
from harness.bot.base import Bot, arguments_of, has_memory
from harness.bot.fields import Extras
from harness.bot.modelling import mix_of
from harness.bot.spot import Spot, state_with
from harness.bot.wording import in_words
from harness.policies.mixes import mixes_of
from harness.seats.lineup import waits
from tournaments.contests.games.shortstack import BUTTON, SEATS, ShortstackTable
from tournaments.predicting.refusals import NoPrediction, is_predictable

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
    state = state_with([table.stack] * SEATS, table.stakes, button=BUTTON, seed=0)
    opening, shove = Action(Kind.RAISE, table.raise_to), Action(Kind.RAISE, table.all_in)
    raises = _ask(cutoff, state.spot, opening, np.ones(CLASSES))
    state.apply(opening)
    shoves = _ask(button, state.spot, shove, np.full(CLASSES, raises.any()))
    for action in (shove, _FOLD, _FOLD):
        state.apply(action)
    calls = _ask(cutoff, state.spot, state.spot.call(), raises * shoves.any())
    return np.array([raises, shoves, calls])


def _ask(bot: Bot, spot: Spot, play: Action, reach: Floats) -> Floats:
    """Each class's chance of `play` at this spot. Hands that never get there have 0."""
    name, weights, chances = type(bot).__name__, reach[COMBINATION_CLASSES], np.zeros(CLASSES)
    if waits(bot):
        raise NoPrediction(f"{name} waits for its answers, so it is not asked about every hand.")
    try:
        if not is_predictable(bot):
            return _ask_each_hand(type(bot)(**arguments_of(bot)), spot, play, weights)
        mixes = mixes_of(bot, spot, weights)
    except NoPrediction:
        raise
    except (Exception, SystemExit) as error:
        raise NoPrediction(f"{name} fails: {type(error).__name__}: {error}") from error
    if mixes.keys() - {play, _FOLD}:
        raise NoPrediction(f"{name} shoves first in, which is outside the game's tree.")
    chances[COMBINATION_CLASSES] = mixes.get(play, 0.0)
    return chances


def _ask_each_hand(bot: Bot, spot: Spot, play: Action, weights: Floats) -> Floats:
    """It stops at the first answer that rules a prediction out, since the bot may be slow."""
    name, answers = type(bot).__name__, dict[int, float]()
    spot = Spot._of(spot._public, Extras(_no_numbers(name)))
    for hand in np.flatnonzero(weights).tolist():
        mix, held = mix_of(bot, spot._but(hand_number=hand), hand), COMBINATION_CLASSES[hand]
        if others := [it for it in mix if it not in (play, _FOLD)]:
            raise NoPrediction(
                f"With {CLASS_NAMES[held]}, {name} may {in_words(others[0])}, where the game's "
                f"tree has only fold or {in_words(play)}."
            )
        chance = min(mix.get(play, 0.0), 1.0)
        if answers.setdefault(held, chance) != chance:
            raise NoPrediction(
                f"{name} plays {CLASS_NAMES[held]} in two ways, by suit, memory or luck."
            )
        if 0 < chance < 1 and has_memory(type(bot)):
            raise NoPrediction(f"{name} mixes and has a memory, so its chances may change in play.")
    return np.array([answers.get(held, 0.0) for held in range(CLASSES)])


def _no_numbers(name: str) -> Iterator[float]:
    raise NoPrediction(f"{name} draws its own random numbers. Declare the chances with spot.mix.")
    yield
