"""What a bot does at one point of a hand, with each starting hand or with one."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASS_NAMES, COMBINATION_CLASSES, cards_text, parse_cards
from evaluator.errors import InputError
from evaluator.holdings import HANDS
from evaluator.inputs import read_stacks
from evaluator.ranking import HOLES, hand_of
from evaluator.rules.actions import RAISE, Action
from evaluator.rules.hand import MAX_SEATS
from evaluator.rules.stakes import Stakes
from evaluator.solvers.remembering import Watch, unwatched
from harness.bot.base import Bot
from harness.bot.spot import HandState, Spot, state_with
from harness.histories import HandHistory
from harness.policies.copies import MAX_TURNS
from harness.policies.mixes import LineMixes, ask_along
from harness.seats.lineup import runs_natively, waits
from harness.strategy.file import read_strategy
from harness.testing import action_in_words
from tournaments.contests.entrants.entrant import Entrant, Given, confine
from tournaments.contests.entrants.readings import substitutions
from tournaments.contests.entrants.supervising import ask_apart
from tournaments.contests.options import declared
from tournaments.contests.options.payouts import read_payouts
from tournaments.contests.options.reading import Options

_SEATS = {"BTN": "The button", "SB": "The small blind", "BB": "The big blind"}
_MOST_SIZES = 8  # a bot with more has its raises shown together
_MOST_QUESTIONS = 2_000_000


@dataclass(frozen=True)
class StrategyGrids:
    """`actions` has each action's chance for each of the 169 starting hands. A hand that `reach`
    gives 0 never comes to this point, or is not the `hole` that was asked about."""

    title: str
    actions: dict[str, list[float]]
    reach: list[float]
    shares: dict[str, float]  # of the hands that do come here, and so the chances of a `hole`
    hole: str | None
    samples: int  # the answers for each hand, if the figures are estimates, and otherwise 0
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "hands": list(CLASS_NAMES), **vars(self)}


def strategy(
    file: str | Path | None = None,
    *,
    after: str | Sequence[str] = (),
    board: Any = (),
    bot: "Given | None" = None,
    hole: Any = None,
    watch: Watch | None = None,
    **given: Any,
) -> StrategyGrids:
    """What a bot, or the blueprint in a file, does after actions such as "raise 6, call".

    The options are `seats`, `stacks` in order of action, `payouts`, `samples`, the limits and the
    sandbox. The stack and stakes are as for cash, and by default those that a file was trained for.
    """
    if file and bot is not None:
        raise InputError("Give a blueprint's file or a bot, not both.")
    options, cards = Options(given), parse_cards(board or ())
    state, stakes = _new_hand(file, options, cards)
    words = _play(state, after, cards)
    usual = "blueprint" if state.spot.players == 2 else "regular"
    entrant = Entrant.of(f"blueprint({str(file)!r})" if file else usual if bot is None else bot)
    hands, own = _hands(hole, cards)
    most = _MOST_QUESTIONS // len(hands)
    samples = options.count(declared.SAMPLES, high=most) if options.has(declared.SAMPLES) else 0
    limits, confinement = options.limits(), options.confinement(may_isolate=False)
    options.refuse_the_rest("strategy")
    confine([entrant], confinement, (state.spot.starting_stack, stakes))
    question = functools.partial(_ask, state=state, hands=hands, samples=samples)
    answers = ask_apart(question, [entrant], limits, watch, seats_them=True)
    ranges, weights = _by_name(answers.mixes, state.spot), np.sum([*answers.mixes.values()], axis=0)
    sums, held = _by_class(weights), _by_class(np.bincount(hands, minlength=HANDS))
    named = "" if bot is None and (file or usual == "blueprint") else f"{entrant.name}: "
    return StrategyGrids(
        named + _title(state, words, own),
        {name: (_by_class(it) / np.maximum(sums, 1e-300)).tolist() for name, it in ranges.items()},
        (sums / np.maximum(held, 1)).tolist(),
        {name: float(it.sum() / weights.sum()) for name, it in ranges.items()},
        own,
        answers.samples,
        substitutions([entrant], state.spot.players, stakes) + _notes(answers, own),
    )


def _ask(
    bot: Bot, state: HandState, hands: list[int], samples: int, memory: Any, watch: Any = unwatched
) -> LineMixes:
    if waits(bot) and not samples:
        raise InputError(
            "The bot waits for its answers, which may cost money. Say how often to ask about "
            f"each hand with --samples. There are {len(hands):,}."
        )
    each, in_all = (10_000, 170_000) if runs_natively(bot) else (1000, 2700)
    return ask_along(bot, state, hands, samples or min(each, in_all // len(hands)), memory, watch)


def _by_class(weights: Any) -> Any:
    return np.bincount(COMBINATION_CLASSES, weights)


def _new_hand(
    file: str | Path | None, options: Options, board: tuple[int, ...]
) -> tuple[HandState, Stakes]:
    """Seat 0 is the first to act."""
    recipe = read_strategy(Path(file).expanduser()).recipe if file else None
    stakes = recipe.stakes if recipe and not any(map(options.has, declared.STAKES[1:])) else None
    stakes = stakes or options.stakes()
    usual = round(recipe.big_blinds * stakes.unit) if recipe else declared.TRAIN_STACK.default
    listed = options.read(declared.STACKS, lambda it: it and read_stacks(it, stakes.unit))
    by_default = declared.STRATEGY_SEATS.but(default=len(listed or ()) or 2)
    seats = options.count(by_default, low=2, high=MAX_SEATS)
    stacks = options.stacks(stakes.unit, seats, declared.STACK.but(default=usual))
    payouts = read_payouts(options, seats) if options.has(declared.PAYOUTS) else ()
    button = max(seats - 3, 0) if stakes.big_blind else seats - 1
    return state_with(stacks, stakes, button=button, board=board, payouts=payouts, seed=0), stakes


def _hands(hole: Any, board: tuple[int, ...]) -> tuple[list[int], str | None]:
    """Those to ask about, and the one that was given as text."""
    possible = (HOLES & hand_of(board)) == 0
    if hole is None:
        return np.flatnonzero(possible).tolist(), None
    if len(cards := parse_cards(hole)) != 2 or set(cards) & set(board):
        raise InputError("hole must be two cards that are not on the board, such as AhKd.")
    return np.flatnonzero(hand_of(cards) == HOLES).tolist(), cards_text(cards)


def _play(state: HandState, after: str | Sequence[str], board: tuple[int, ...]) -> list[str]:
    parts = after.split(",") if isinstance(after, str) else after or ()
    if len(words := [it.strip() for it in parts if it.strip()]) > MAX_TURNS:
        raise InputError(f"after: there may be at most {MAX_TURNS} actions.")
    for word in words:
        spot = _spot_of(state, board)
        try:
            state.apply(action_in_words(word, spot))
        except InputError as why:
            raise InputError(f"after: {word}: {why}") from None
    _spot_of(state, board)
    return words


def _spot_of(state: HandState, board: tuple[int, ...]) -> Spot:
    if state.over:
        raise InputError("after: the hand is over by then.")
    if len(board) < (needed := len(state.board)):
        raise InputError(f"board: these actions need a board of {needed} cards.")
    return state.spot


def _by_name(mixes: dict[Action, Floats], spot: Spot) -> dict[str, Floats]:
    sizes = sorted(it.amount for it in mixes if it.kind == RAISE and it != spot.all_in())
    verb, ranges = "raise to" if spot.high_bet else "bet", dict[str, Floats]()
    for action in sorted(mixes, key=lambda action: (action.kind, action.amount)):
        name = "all-in" if action.kind == RAISE else action.kind.name.lower()
        if action.kind == RAISE and action.amount in sizes:
            many = f"between {sizes[0]:,} and {sizes[-1]:,}"
            name = f"{verb} {many if len(sizes) > _MOST_SIZES else format(action.amount, ',')}"
        ranges[name] = ranges.get(name, 0.0) + mixes[action]
    return ranges


def _title(state: HandState, words: list[str], hole: str | None) -> str:
    spot, position = state.spot, HandHistory.from_state(state).position(state.seat)
    who = _SEATS.get(position, position) + f" of {spot.players} players" * (spot.players > 2)
    where = f" holding {hole}" * bool(hole) + f" on {cards_text(spot.board)}" * bool(spot.street)
    when = f", after {', '.join(words)}" if words else ""
    return f"{who}{where}{when}, with {spot.effective_stack / spot.big_blind:g} big blinds"


def _notes(answers: LineMixes, hole: str | None) -> list[str]:
    notes = [f"Its fault ({it.kind}: {it.message}) counts as in a game." for it in answers.faults]
    if answers.samples:
        notes += [f"These are estimates, from asking {answers.samples:,} times about each hand."]
    if not answers.on_its_line:
        notes += [f"It never plays {hole or 'any hand'} this way. This is what it would do if so."]
    return notes
