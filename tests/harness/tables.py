"""Short ways to set up and play a hand. Stacks go small blind, big blind, ..., button."""

from evaluator.rules.stakes import Stakes
from harness import CALL, CHECK, FOLD, RAISE, Action
from harness.bot.spot import state_with


def deal(stacks, blinds=(1, 2), ante=0, *, holes="", board="", big_blind_ante=False):
    button = 0 if len(stacks) == 2 else len(stacks) - 1
    stakes = Stakes(*blinds, ante, big_blind_ante)
    return state_with(stacks, stakes, button=button, holes=holes.split(), board=board, seed=0)


def from_deck(stacks, stakes, deck, **options):
    """Two cards to each seat in turn, and then the board."""
    holes = [deck[2 * seat : 2 * seat + 2] for seat in range(len(stacks))]
    board = deck[2 * len(stacks) :][:5]
    return state_with(stacks, stakes, holes=holes, board=board, seed=0, **options)


def play(hand, script):
    """'f' folds, 'c' checks or calls, 'a' is all in, and a number raises to it."""
    for word in script.split():
        spot = hand.spot
        named = {"f": Action(FOLD), "c": spot.call(), "a": spot.all_in()}
        hand.apply(named.get(word) or Action(RAISE, int(word)))
    return hand


def random_table(chance):
    """Uneven stacks, many of them shorter than the blinds, at any stakes."""
    big = chance.choice([2, 4, 10, 50])
    ante = chance.choice([0, 0, 1, big // 2, big])
    deepest = chance.choice([3, 10, 60]) * big
    stacks = [chance.randint(1, deepest) for _ in range(chance.randint(2, 10))]
    return stacks, Stakes(big // 2, big, ante, bool(ante) and chance.random() < 0.3)


def random_action(spot, chance, may_raise=True):
    number = chance.random()
    if number < 0.2 and spot.to_call:
        return Action(FOLD)
    if number < 0.7 or not (spot.can_raise and may_raise):
        return Action(CALL, spot.to_call) if spot.to_call else Action(CHECK)
    low, high = spot.min_raise_to, spot.max_raise_to
    return Action(RAISE, chance.choice([low, low, high, chance.randint(low, high)]))
