"""A person plays in the terminal, and is shown the felt, the hand so far, the score and keys."""

import contextlib
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from evaluator import describe, evaluate
from evaluator.errors import InputError
from evaluator.rules.actions import RAISE, Action
from harness import HandResult, Spot
from harness.bot.view import FOLDED, HandView
from harness.bot.wording import STREET_NAMES
from harness.histories import HandHistory
from harness.processes.process import handling_interrupts
from tournaments.contests.entrants.entrant import Given
from tournaments.contests.formats.cash import ChipsWon
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import Result
from tournaments.running.person import YOU, PersonsGame
from tournaments.views.drawing import felt
from tournaments.views.drawing.felt import Chair, Felt, cards_view, deed
from tournaments.views.drawing.names import cut_names
from tournaments.views.terminal.keys import QUIT, full_screen, key_presses, keys_within
from tournaments.views.terminal.waiting import waiting

_ENTER, _ERASE = ("\n", "\r"), ("\x7f", "\x08")
_LONGEST_AMOUNT = 15
_POT_SHARES = {"½ pot": 0.5, "¾ pot": 0.75, "pot": 1.0, "2 pots": 2.0}
_LINES_AROUND = 6
_NAME = 24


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


@dataclass
class SeatScreen:
    """It is built from the person's own views, so it cannot show a hidden card."""

    names: Sequence[str]  # of each entry
    heading: Text = field(default_factory=Text)
    table: Felt | None = None
    story: list[Text] = field(default_factory=list)
    score: Text = field(default_factory=Text)
    prompt: Sequence[Text] = ()

    def __post_init__(self) -> None:
        copies = Counter(self.names)
        self.names = [it + f"[{n}]" * (copies[it] > 1) for n, it in enumerate(self.names)]
        self._short, self._hand_number = cut_names(self.names, _NAME), -1

    def follow(self, view: HandView | HandResult) -> Iterator[None]:
        """Catch up with this view. It yields at each picture that deserves a pause."""
        if view.hand_number != self._hand_number:
            self._hand_number, self.heading, self.story = view.hand_number, _heading(view), []
            self.table = self._felt(view)
        assert self.table
        if isinstance(view, HandResult) and view.showdown:
            shown = {n: replace(it, cards=_cards(view, n)) for n, it in self.table.chairs.items()}
            self.table = replace(self.table, chairs=shown)
        for street in range(max(len(self.table.board) - 1, 1), view.street + 1):
            board, name = tuple(view.board[: street + 2]), STREET_NAMES[street].title()
            chairs = {seat: replace(it, bet=0) for seat, it in self.table.chairs.items()}
            self.table = replace(self.table, chairs=chairs, board=board, acting=None)
            self.story.append(Text.assemble((name, "bold"), " ", cards_view(board)))
            if not isinstance(view, Spot):
                yield
        self.table = self._felt(view, self.table)
        if isinstance(view, HandResult):
            self.story += self._ending(view)
        elif not isinstance(view, Spot) and view.actions:
            turn, opens = view.actions[-1], view.raises == 1 and bool(view.street)
            you = turn.seat == view.seat
            words = deed(turn.kind, f"{turn.amount:,}", opens, turn.all_in, you=you)
            self.story.append(Text(f"  {self._name(view, turn.seat)} {words}"))
            yield

    def show_score(self, result: Result, last: HandResult) -> None:
        """In a sit-and-go, the chips on the table say it all."""
        row = result[YOU]
        if won := row.find(ChipsWon):
            hands, blinds = result.hands, won.chips / last.big_blind
            self.score = Text.assemble(
                f"{hands:,} hand{'s' * (hands != 1)}: ",
                (f"{blinds:+z,.1f} bb", "bold"),
                " won, ",
                (f"{row.value * hands / 100:+z,.1f} bb", "bold"),
                " with the luck taken out",
            )

    def _felt(self, view: HandView | HandResult, before: Felt | None = None) -> Felt:
        chairs = {}
        for seat, entry in enumerate(view.ids):
            if view.status(seat):
                chair = Chair(self.names[entry], view.stacks[seat], _cards(view, seat))
                chair = replace(chair, folded=view.status(seat) == FOLDED)
                if isinstance(view, HandResult):
                    chairs[seat] = replace(chair, won=view.winnings[seat])
                else:
                    chairs[seat] = replace(chair, bet=view.bets[seat])
        pot, (second, most) = view.pot, sorted(view.paid)[-2:]
        if before and isinstance(view, HandResult):
            pot = before.pot - (most - second)  # what nobody called was not played for
        acting = view.seat if isinstance(view, Spot) else None
        return Felt(chairs, view.seat, view.button, tuple(view.board), pot, acting)

    def _ending(self, result: HandResult) -> Iterator[Text]:
        for seat in filter(result.showed, range(result.seats)):
            hole, verb = result.shown(seat), "show" if seat == result.seat else "shows"
            made = describe(evaluate([*hole, *result.board]))
            yield Text.assemble(
                f"  {self._name(result, seat)} {verb} ", cards_view(hole), f": {made}"
            )
        for seat, chips in enumerate(result.winnings):
            if chips > 0 and seat != result.seat:
                yield Text(f"  {self._name(result, seat)} wins {chips:,}")
        if result.won:
            verb, style = ("win", "bold green") if result.won > 0 else ("lose", "bold red")
            yield Text(f"  {YOU} {verb} {abs(result.won):,}", style)

    def _name(self, view: HandView | HandResult, seat: int) -> str:
        return self._short[view.ids[seat]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        table: Felt | Text = self.table or Text()
        if (room := console.height - felt.HEIGHT - _LINES_AROUND) < 0:
            table, room = _in_a_line(self.table), max(console.height - 1 - _LINES_AROUND, 0)
        story = [*self.story[max(len(self.story) - room, 0) :], *[Text()] * room][:room]
        parts = self.heading, Text(), table, *story, self.score, *self.prompt
        for part in parts:
            if isinstance(part, Text):
                part.no_wrap, part.overflow = True, "ellipsis"
            yield part


def _in_a_line(table: Felt | None) -> Text:
    """For a window that is too low for the felt."""
    if table is None:
        return Text()
    own = table.chairs[table.own]
    chips = f"  pot {table.pot:,}  stack {own.stack:,}"
    return Text.assemble(cards_view(own.cards), " [", cards_view(table.board), "]", chips)


def _heading(view: HandView | HandResult) -> Text:
    parts = [f"blinds {view.small_blind:,}/{view.big_blind:,}"] * view.has_blinds
    parts += [f"ante {view.ante:,}"] * bool(view.ante)
    if view.players_left:
        parts.append(f"{view.players_left} of {view.entrants} left, {len(view.payouts)} paid")
    return Text.assemble((f"Hand {view.hand_number}", "bold"), f": {', '.join(parts)}")


def _cards(view: HandView | HandResult, seat: int) -> tuple[int, ...]:
    if isinstance(view, HandResult) and view.showed(seat):
        return view.shown(seat)
    return view.hole if seat == view.seat else ()


def offers(spot: Spot) -> dict[str, tuple[str, Action]]:
    """Each key, with its words and its action. A digit always means the same share of the pot."""
    found = {"f": ("fold", spot.fold())} if spot.to_call else {}
    found["c"] = f"call {spot.to_call:,}" if spot.to_call else "check", spot.call()
    if spot.can_raise:
        found["a"] = f"all in {spot.max_raise_to:,}", spot.all_in()
        for key, (words, share) in enumerate({"min": 0.0, **_POT_SHARES}.items(), 1):
            action = spot.raise_pot(share)
            if action.kind == RAISE and all(action != it for _, it in found.values()):
                found[str(key)] = f"{words} {action.amount:,}", action
    return found


def keys_line(keys: dict[str, str]) -> Text:
    return Text("  ").join(Text.assemble((key, "bold cyan"), f" {it}") for key, it in keys.items())
