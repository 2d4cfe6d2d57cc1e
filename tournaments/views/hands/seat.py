"""What a person at the table is shown: the felt, the hand so far, the score and the keys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from evaluator import describe, evaluate
from evaluator.rules.actions import RAISE, Action
from harness import HandResult, Spot
from harness.bot.view import FOLDED, HandView
from harness.bot.wording import STREET_NAMES
from tournaments.contests.formats.cash import ChipsWon
from tournaments.contests.results.standings import Result
from tournaments.running.person import YOU
from tournaments.views.drawing import felt
from tournaments.views.drawing.cards import cards_view
from tournaments.views.drawing.felt import Chair, Felt, deed
from tournaments.views.drawing.names import cut_names

_POT_SHARES = {"½ pot": 0.5, "¾ pot": 0.75, "pot": 1.0, "2 pots": 2.0}
_LINES_AROUND = 6
_NAME = 24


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
