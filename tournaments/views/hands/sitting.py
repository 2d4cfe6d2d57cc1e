"""A person plays in the terminal."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from evaluator.errors import InputError
from harness import Action, HandResult, Spot
from harness.histories import HandHistory
from harness.processes.process import handling_interrupts
from tournaments.contests.entrants.entrant import Given
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import Result
from tournaments.running.person import PersonsGame
from tournaments.views.hands.seat import SeatScreen, keys_line, offers
from tournaments.views.terminal.keys import QUIT, full_screen, key_presses, keys_within
from tournaments.views.terminal.waiting import waiting

_ENTER, _ERASE = ("\n", "\r"), ("\x7f", "\x08")
_LONGEST_AMOUNT = 15


def sit(
    *bots: Given,
    sit_and_go: bool = False,
    pace: float | str | None = None,
    out: str | Path | None = None,
    **options: Any,
) -> Result:
    """Play against these bots yourself, in the terminal, and return the stored run.

    It takes the stakes of `cash`, or with `sit_and_go` the structure and payouts of `mtt`. `pace`
    is the seconds for which each action is shown. Your row of the standings is `result["you"]`.
    """
    seconds = Options({"pace": pace}).positive(declared.PACE, or_zero=True)
    game = PersonsGame(bots, bool(sit_and_go), None if out is None else Path(out), **options)
    console = Console(stderr=not sys.stdout.isatty(), markup=False, emoji=False, highlight=False)
    if not (sys.stdin.isatty() and console.file.isatty()) or console.is_dumb_terminal:
        raise InputError("play needs a terminal, for its table and its keys.")
    with handling_interrupts(signal.default_int_handler), contextlib.ExitStack() as playing:
        with waiting("Seating the bots"):
            playing.enter_context(game)
        try:
            with key_presses() as keys, full_screen(console) as draw:
                _Keyboard(game, keys, draw, seconds).play()
        except (KeyboardInterrupt, OSError):  # the second, when the terminal has gone
            if not game.hands:
                raise
        return game.save()


class _Keyboard:
    def __init__(
        self, game: PersonsGame, keys: Iterator[str], draw: Callable[[Any], None], pace: float
    ) -> None:
        self._game, self._keys, self._draw, self._pace = game, keys, draw, pace
        self._screen, self._leaving = SeatScreen(game.names), False

    def play(self) -> None:
        """Leaving in the middle of a hand folds it, so that no loss is dodged."""
        action, ending = None, None
        while (seen := self._game.step(action)) is not None:
            action = None
            if not isinstance(seen, HandHistory):
                for _ in self._screen.follow(seen):
                    self._pause()
                action = self._ask(seen) if isinstance(seen, Spot) else None
                ending = seen if isinstance(seen, HandResult) else None
            elif ending is None:
                self._show(Text(f"You are out. The bots are playing hand {seen.number:,}."))
                if self._wants_to_leave(0):
                    return
            elif self._between_hands(ending):
                ending = None
            else:
                return

    def _between_hands(self, ending: HandResult) -> bool:
        """Whether to go on."""
        self._screen.show_score(self._game.save(), ending)
        if self._leaving or self._game.is_full:
            return False
        carries = ending.players_left or self._game.spec.options.get("carry")
        out, won = (carries and ending.stack == it for it in (0, ending.total_chips))
        last = won or len(self._game.hands) == self._game.spec.options.get("hands")
        onward = "the standings" if last or out else "next hand"
        while (key := self._key(keys_line({"space": onward, "q": "quit"}))) not in QUIT:
            if key in (" ", "n", *_ENTER):
                return True
        return bool(last or out)

    def _ask(self, spot: Spot) -> Action:
        offered = offers(spot)
        words = {key: it for key, (it, _) in offered.items()}
        sizes = {key: words.pop(key) for key in offered if key.isdigit()}
        verb = "raise to" if spot.high_bet else "bet"
        words |= {"r": f"{verb} ..."} if sizes else {}
        prompt = keys_line(words | {"q": "quit"}), keys_line(sizes)
        while not self._leaving:
            key = self._key(*prompt).lower()
            self._leaving = key in QUIT
            if key in offered or key == "f":
                return offered.get(key, offered["c"])[1]
            if key in ("r", "b") and sizes and (chips := self._amount(spot, verb)):
                return spot.raise_to(chips)
        return spot.fold()

    def _amount(self, spot: Spot, verb: str) -> int | None:
        typed, complaint = "", Text()
        question = f"{verb.capitalize()} ({spot.min_raise_to:,} to {spot.max_raise_to:,}): "
        help = keys_line({"enter": "play it", "esc": "back"})
        while (key := self._key(Text(f"{question}{typed}_") + complaint, help)) not in QUIT:
            complaint = Text()
            if key.isascii() and key.isdigit():
                typed = (typed + key)[:_LONGEST_AMOUNT]
            elif key in _ERASE:
                typed = typed[:-1]
            elif key in _ENTER and typed:
                if spot.min_raise_to <= int(typed) <= spot.max_raise_to:
                    return int(typed)
                typed, complaint = "", Text(f"  {int(typed):,} is outside that", "red")
        return None

    def _key(self, *prompt: Text) -> str:
        self._show(*prompt)
        try:
            return next(self._keys, "q")
        except KeyboardInterrupt:
            self._leaving = True
            return "q"

    def _pause(self) -> None:
        if not self._leaving:
            self._show()
            self._leaving = self._wants_to_leave(self._pace)

    def _wants_to_leave(self, seconds: float) -> bool:
        """Any other key only ends the wait, so that none is taken for a decision not yet seen."""
        try:
            return any(key in QUIT for key in keys_within(seconds))
        except KeyboardInterrupt:
            return True

    def _show(self, *prompt: Text) -> None:
        self._screen.prompt = prompt
        self._draw(self._screen)
