"""Cards, and a table as one player sees it, with that player at the bottom."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from evaluator import card_text, suit_of
from evaluator.rules.actions import CALL, CHECK, FOLD
from tournaments.views.drawing.figures import compact
from tournaments.views.drawing.names import cut_names

HEIGHT = 11
_WIDEST, _CHAIR = 84, 14

# Spades keep the terminal's own colour, which shows on dark and light alike.
_SUIT_STYLES = ("bold green", "bold blue", "bold red", "bold")


def cards_view(cards: Iterable[int], separator: str = " ") -> Text:
    """In a four-colour deck. The suit is always spelt out as well."""
    return Text(separator).join(
        Text.assemble((card_text(card), _SUIT_STYLES[suit_of(card)])) for card in cards
    )


@dataclass(frozen=True)
class Chair:
    name: str
    stack: int
    cards: tuple[int, ...] = ()  # none while they are hidden
    bet: int = 0
    folded: bool = False
    won: int | None = None  # net, once the hand is over


@dataclass(frozen=True)
class Felt:
    """`chairs` has those who were dealt in, by seat."""

    chairs: dict[int, Chair]
    own: int
    button: int
    board: tuple[int, ...]
    pot: int
    acting: int | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        clockwise = sorted(self.chairs, key=lambda seat: (seat < self.own, seat))
        near = len(clockwise) // 2
        left = near // 2
        top = clockwise[left + 1 : left + 1 + len(clockwise) - near]
        bottom = [*clockwise[left::-1], *clockwise[: left + len(top) : -1]]
        inner = min(options.max_width, _WIDEST, 30 + _CHAIR * len(top)) - 2
        tight = inner // len(top) < _CHAIR
        names = [chair.name for chair in self.chairs.values()]
        shown = dict(zip(self.chairs, cut_names(names, inner // len(top) - 1), strict=True))
        board = [*map(cards_view, zip(self.board)), *[Text("··", "dim")] * (5 - len(self.board))]
        inside = [
            [self._in_front(seat) for seat in top],
            [Text()],
            [Text("  ").join(board)],
            [Text.assemble("Pot ", (f"{self.pot:,}", "bold yellow"))],
            [self._in_front(seat) for seat in bottom],
        ]
        yield from (Text(" ") + _spread(it, inner) for it in self._row(top, shown, tight))
        yield Text(f"╭{'─' * inner}╮", "green")
        for cells in inside:
            yield Text.assemble(("│", "green"), _spread(cells, inner), ("│", "green"))
        yield Text(f"╰{'─' * inner}╯", "green")
        yield from (Text(" ") + _spread(it, inner) for it in self._row(bottom, shown, tight))

    def _row(self, seats: list[int], names: dict[int, str], tight: bool) -> Iterator[list[Text]]:
        yield [Text(names[seat], self._style(seat)) for seat in seats]
        yield [_holding(self.chairs[seat], tight) for seat in seats]

    def _style(self, seat: int) -> str:
        return "reverse" if seat == self.acting else "dim" if self.chairs[seat].folded else "bold"

    def _in_front(self, seat: int) -> Text:
        chair, parts = self.chairs[seat], [Text("(D)", "bold")] * (seat == self.button)
        if chair.won:
            parts.append(Text(compact(chair.won, signed=True), "green" if chair.won > 0 else "red"))
        elif chair.bet:
            parts.append(Text(compact(chair.bet), "yellow"))
        return Text(" ").join(parts)


def _holding(chair: Chair, tight: bool) -> Text:
    hidden = Text("fold", "dim") if chair.folded else Text("▒▒" if tight else "▒▒ ▒▒", "blue")
    cards = cards_view(chair.cards, "" if tight else " ") if chair.cards else hidden
    cards.stylize("not bold dim" if chair.folded else "")
    all_in = not chair.stack and chair.won is None
    return Text.assemble(cards, " ", ("all in", "yellow") if all_in else compact(chair.stack))


def _spread(cells: list[Text], width: int) -> Text:
    line = Text(no_wrap=True, overflow="crop")
    for place, cell in enumerate(cells):
        middle = width * (2 * place + 1) / (2 * len(cells))
        line.pad_right(max(int(middle - cell.cell_len / 2) - line.cell_len, bool(place)))
        line.append_text(cell)
    line.truncate(width, overflow="crop", pad=True)
    return line


def deed(kind: int, amount: str, opens: bool, all_in: bool, *, you: bool = False) -> str:
    """A turn in words, without its player. `opens` is for the street's first bet."""
    s = "" if you else "s"
    verbs = {FOLD: f"fold{s}", CHECK: f"check{s}", CALL: f"call{s} {amount}"}
    verb = verbs.get(kind, f"bet{s} {amount}" if opens else f"raise{s} to {amount}")
    return verb + f" and {'are' if you else 'is'} all in" * all_in
