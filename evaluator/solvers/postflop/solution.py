"""A solved spot: its figures, any of its decisions, and its file."""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evaluator.arrays import Floats, aligned
from evaluator.cards import COMBINATION_CLASSES, cards_text, combination_index, parse_cards
from evaluator.errors import InputError
from evaluator.holdings import HANDS
from evaluator.jit.masks import each
from evaluator.machine import check_memory, write_whole
from evaluator.ranges import grid_html
from evaluator.ranking import HOLES, hand_of
from evaluator.solvers.blueprint.tree import DEAL, DECISION
from evaluator.solvers.postflop import spots, subgame
from evaluator.solvers.postflop.boards import MOVED_CARDS, MOVED_HANDS, SpotBoards, deal_boards
from evaluator.solvers.postflop.rows import WIDTH
from evaluator.solvers.postflop.spots import PLAYERS, STREETS, Line, SpotTerms, unblocked
from evaluator.solvers.postflop.tree import SpotTree
from evaluator.solvers.postflop.walk import EVALUATE, Subgame

_MARK, _VERSION = "railbird_spot", 1
_UNREADABLE = ValueError, TypeError, KeyError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error
_LITTLE_MEMORY = 10**7
_SLIGHT = 1e-3  # of the rival's range: the worth of a hand that blocks all but this is rounding
_COLOURS = {"fold": "#56b4e9", "check": "#009e73", "call": "#009e73", "all-in": "#8a2b00"}
_OF_BETS = "#f0e442", "#e69f00", "#d55e00", "#cc79a7", "#9467bd", "#0072b2", "#777777"


class Figures(NamedTuple):
    value: float  # what the first to act takes of the pot, less what it adds
    exploitability: float  # the sum of the two best responses' gains
    accuracy: float  # their mean, as a share of the pot
    iterations: int
    solve_seconds: float


@dataclass(frozen=True, eq=False, repr=False)
class SpotDecision:
    """Arrays have a number for each of the 1,326 hands, after one for each of the `actions`.

    `reach` is how often each hand is here, beside the others. `worths` are what the player then
    takes of the pot less what it adds, and NaN for a hand that cannot be here.
    """

    title: str
    player: str
    actions: list[str]
    chances: Floats
    worths: Floats
    reach: Floats

    @property
    def shares(self) -> dict[str, float]:
        shares = self.chances @ self.reach / self.reach.sum()
        return dict(zip(self.actions, shares.tolist(), strict=True))

    @property
    def grids(self) -> Floats:
        """Each action's chance for each of the 169 starting hands."""
        sums = np.array([np.bincount(COMBINATION_CLASSES, it * self.reach) for it in self.chances])
        return np.asarray(sums / np.maximum(sums.sum(axis=0), 1e-300))

    def hand(self, hole: Any) -> dict[str, dict[str, float | None]]:
        """The `chance` and `worth` of each action with these two cards."""
        hand = _held(hole, self.chances.sum(axis=0), self.player)
        chances, worths = self.chances[:, hand].tolist(), self.worths[:, hand].tolist()
        return {
            action: {"chance": chance, "worth": None if np.isnan(worth) else worth}
            for action, chance, worth in zip(self.actions, chances, worths, strict=True)
        }

    def __repr__(self) -> str:
        return f"{self.title}: " + ", ".join(f"{it} {at:.1%}" for it, at in self.shares.items())

    def _repr_html_(self) -> str:
        of_bets = iter(_OF_BETS)
        colours = [(_COLOURS.get(it) or next(of_bets)) + "a0" for it in self.actions]
        key = " ".join(
            f'<span style="background: {colour}; padding: 2px 4px">{action} {share:.1%}</span>'
            for colour, (action, share) in zip(colours, self.shares.items(), strict=True)
        )
        return f"<p>{escape(self.title)}</p><p>{key}</p>{grid_html(self.grids, colours)}"


def _held(hole: Any, weights: Floats, player: str) -> int:
    if len(cards := parse_cards(hole)) != 2 or not weights[combination_index(*cards)]:
        raise InputError(f"hole must be two cards of {player}'s range that are not on the board.")
    return combination_index(*cards)


class SpotSolution:
    """It has each of the `Figures` as an attribute, and the `memory` for solving, in bytes."""

    def __init__(self, terms: SpotTerms, patterns: Any, game: Subgame, figures: Figures) -> None:
        self.terms, self.figures, self._patterns, self._game = terms, figures, patterns, game
        self.value, self.exploitability, self.accuracy, self.iterations = figures[:4]
        self.solve_seconds = figures.solve_seconds
        self.memory = sum(it.nbytes for it in (*game.boards, *game[2:]))

    def at(self, after: Line = ()) -> SpotDecision:
        """The decision after actions and cards such as "check, bet 100, call, 7h"."""
        terms, game, nodes = self.terms, self._game, self._game.tree.nodes
        path, cards = locate(self, after)
        node = nodes[path[-1]]
        order, player = board_number(game.boards, cards)[1], int(node["player"])
        moved, reach = MOVED_CARDS[order, cards].tolist(), terms.ranges.copy()
        for above, taken in zip(nodes[path], nodes[path[1:]], strict=False):
            if above["kind"] == DECISION:
                number = board_number(game.boards, moved[: above["depth"]])[0]
                chances = subgame.chances_on(game, number, above["player"])
                reach[above["player"]] *= chances[above["first"] + taken["place"]]
        reach *= HOLES & hand_of(moved) == 0
        number = board_number(game.boards, moved)[0]
        rows = slice(node["first"], node["first"] + node["children"])
        chances, met = subgame.chances_on(game, number, player)[rows], unblocked(reach[1 - player])
        met[(met <= _SLIGHT * reach[1 - player].sum()) | ~chances.any(axis=0)] = np.nan
        room = subgame.new_room(game.tree, game.boards)
        worths = subgame.values_on(game, room, number, player, EVALUATE)[rows] / met + node["stake"]
        here = reach[player] * np.nan_to_num(met)
        here = here if here.any() else chances.sum(axis=0)  # on a line that nobody takes
        line, back = spots.line_text(terms, nodes, path, cards), MOVED_HANDS[order]
        title = f"{PLAYERS[player].upper()} on {cards_text([*terms.board, *cards])}"
        return SpotDecision(
            title + f", after {line}" * bool(line),
            PLAYERS[player],
            list(spots.actions_at(terms, nodes, path[-1])),
            *(it[..., back] for it in (chances, worths, here / here.max())),
        )

    def save(self, file: str | Path) -> None:
        """As a NumPy archive, which docs/postflop.md describes."""
        terms, game = self.terms, self._game
        about = asdict(terms) | {"ranges": None, "locks": list(terms.locks), _MARK: _VERSION}
        text = json.dumps(about | {"figures": self.figures._asdict()})
        arrays = {"about": np.frombuffer(text.encode(), np.uint8), "ranges": terms.ranges}
        arrays |= {"locks": np.array([*terms.locks.values()]), "patterns": self._patterns}
        for name, player, numbers, hands in _parts(terms, game):
            arrays[f"{name}_cards"] = _dealt(game.boards, numbers)
            shape = len(numbers), subgame.rows_on(game, numbers[0], player)[1], len(hands)
            part = arrays[f"{name}_{PLAYERS[player]}"] = np.empty(shape, np.float32)
            for chances, number in zip(part, numbers, strict=True):
                chances[:] = subgame.chances_on(game, number, player)[:, hands]
        write_whole(Path(file).expanduser(), lambda stream: np.savez(stream, **arrays))

    def __repr__(self) -> str:
        return (
            f"OOP's value is {self.value:,.2f} of a pot of {self.terms.pot:,}, at an accuracy of "
            f"{self.accuracy:.3%} after {self.iterations:,} iterations."
        )

    def _repr_html_(self) -> str:
        return f"<p>{self!r}</p>{self.at()._repr_html_()}"


def locate(solution: SpotSolution, after: Line, hole: Any = None) -> tuple[list[int], list[int]]:
    """(the nodes, the cards) of a line, which must end at a decision where this hand may be."""
    terms, nodes = solution.terms, solution._game.tree.nodes
    path, cards = spots.follow(terms, nodes, after, "after")
    if (kind := nodes["kind"][path[-1]]) != DECISION:
        goes_on = kind == DEAL and nodes["kind"][path[-1] + 1] == DECISION
        why = "a card such as 7h comes next" if goes_on else "the betting is over by then"
        raise InputError(f"after: {why}.")
    if hole is not None:
        player = nodes["player"][path[-1]]
        _held(hole, terms.ranges[player] * (HOLES & hand_of(cards) == 0), PLAYERS[player])
    return path, cards


def set_up(terms: SpotTerms, tree: SpotTree, patterns: Any, tables: int) -> Subgame:
    """With one table, it cannot learn. A table takes no memory until it is used."""
    boards = deal_boards(hand_of(terms.board), terms.ranges, patterns)
    shape = subgame.place_tables(tree, boards), WIDTH
    if (needed := 4 * shape[0] * WIDTH * tables) > _LITTLE_MEMORY:
        check_memory(needed, "Give fewer sizes or narrower ranges, or start on a later street")
    played = aligned(shape)
    regrets = aligned(shape) if tables > 1 else played
    return subgame.new_subgame(tree, boards, terms.ranges, regrets, played)  # type: ignore[no-any-return]


def board_number(boards: SpotBoards, cards: list[int]) -> tuple[int, int]:
    """(the board that stands for these later cards, the symmetry that turns them into its own)."""
    root = boards.each[0]
    order = min(each(int(root["symmetries"])), key=lambda it: MOVED_CARDS[it, cards].tolist())
    moved = MOVED_CARDS[order, cards].tolist()
    found = boards.each["cards"] == root["cards"] | hand_of(moved)
    return int((found & (boards.each["card"] == [0, *moved][-1])).argmax()), order


def _dealt(boards: SpotBoards, numbers: Any) -> Any:
    """The cards that have come since the root, on each of these boards of one street."""
    depths, cards = boards.each["depth"], boards.each["card"]
    firsts = np.maximum.accumulate(np.where(depths == 1, np.arange(len(depths)), 0))
    return np.stack([cards[firsts], cards], axis=1)[numbers, : depths[numbers[0]]]


def _parts(terms: SpotTerms, game: Subgame) -> list[tuple[str, int, Any, Any]]:
    """For each street and player: the numbers of the boards, and the hands in the range."""
    return [
        (street, player, np.flatnonzero(game.boards.each["depth"] == depth), weights.nonzero()[0])
        for depth, street in enumerate(STREETS[len(terms.board) - 3 :])
        for player, weights in enumerate(terms.ranges)
    ]


def open_spot(file: str | Path) -> SpotSolution:
    """A solution that was saved. Opening one runs no code."""
    foreign = InputError(f"{file} is not a solved spot. `railbird solve spot --to` makes those.")
    try:
        with Path(file).expanduser().open("rb") as stream:
            if stream.read(2) != b"PK" or stream.seek(0):
                raise foreign
            saved = np.load(stream, allow_pickle=False)
            about = json.loads(saved["about"].tobytes()) if "about" in saved else {}
            if _MARK not in about:
                raise foreign
            if about[_MARK] != _VERSION:
                raise InputError(f"{file} is from a later version of Railbird. Upgrade to use it.")
            return _solution_in(about, saved)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror or error}.") from None
    except _UNREADABLE:
        raise InputError(f"The solved spot {file} is damaged. Solve it again.") from None


def _solution_in(about: dict[str, Any], saved: Any) -> SpotSolution:
    locks = dict(zip(about["locks"], saved["locks"], strict=True))
    given = {it: about[it] for it in ("board", "pot", "stack", "menus", "all_in")}
    terms = spots.read_terms(ranges=saved["ranges"].reshape(2, HANDS), locks=locks, **given)
    patterns = saved["patterns"].astype(float).reshape(-1, HANDS)
    game = set_up(terms, terms.grow(), patterns, 1)
    for name, player, numbers, hands in _parts(terms, game):
        part = saved[f"{name}_{PLAYERS[player]}"]
        rows = subgame.rows_on(game, numbers[0], player)[1]
        if part.shape != (len(numbers), rows, len(hands)) or not (abs(part - 0.5) <= 0.5).all():
            raise ValueError("not this spot's chances")
        chances = np.zeros((rows, HANDS))
        for number, chances[:, hands] in zip(numbers, part, strict=True):
            start = subgame.rows_on(game, number, player)[0]
            subgame.put_by_hand(game.boards, number, player, chances, game.played, start, rows)
    return SpotSolution(terms, patterns, game, Figures(**about["figures"]))
