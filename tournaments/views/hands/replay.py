"""A hand in words for a pipe, and on a full screen a step at a time, forwards and back."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import SegmentLines
from rich.table import Table
from rich.text import Text

from evaluator import describe, evaluate
from evaluator.errors import on_one_line
from harness.bot.wording import STREET_NAMES
from harness.histories.hand import HandHistory, Move
from tournaments.running.person import YOU
from tournaments.study.analysis.steps import Step, board_on, equities, steps
from tournaments.views.drawing.felt import Chair, Felt, cards_view, deed
from tournaments.views.drawing.names import cut_names
from tournaments.views.terminal.keys import QUIT, full_screen, key_presses

_NAME, _BAR = 18, 10
_KEYS = "←/→ step   ↑/↓ hand   Home/End first/last step   q quit"
_ALIASES = {
    **dict.fromkeys(("l", " ", "\n", "\r"), "right"),
    **dict.fromkeys(("h", "b", "\x7f"), "left"),
    **dict.fromkeys(("j", "n"), "down"),
    **dict.fromkeys(("k", "p"), "up"),
    "g": "home",
    "G": "end",
}


class HandPanel:
    def __init__(self, hand: HandHistory, title: str) -> None:
        self.hand, self.title, self.steps = hand, title, steps(hand)
        copies = Counter(seat.name for seat in hand.seats.values())
        self._names = {
            number: on_one_line(seat.name) + (f"[{seat.id}]" if copies[seat.name] > 1 else "")
            for number, seat in hand.seats.items()
        }

    def story(self) -> Iterator[RenderableType]:
        """The whole hand, with the equities as each street begins."""
        yield self.heading()
        yield self._seats(self.steps[0], at_start=True)
        for step in self.steps:
            yield from self.lines(step, with_equities=step.event == "street")
        ends = [it for it in self.hand.seats.values() if it.finishing_stack is not None]
        stacks = [
            f"{self._names[it.number]} {self._chips(it.starting_stack + it.won)}"
            + (f" ({self._chips(it.won, '+')})" if it.won else "")
            for it in ends
        ]
        if stacks:
            yield Text(f"Stacks: {', '.join(stacks)}")

    def heading(self) -> Text:
        hand, parts = self.hand, []
        if hand.big_blind:
            parts.append(f"blinds {self._chips(hand.small_blind)}/{self._chips(hand.big_blind)}")
        if hand.ante:
            parts.append(f"ante {self._chips(hand.ante)}")
        if hand.players_left > 2:
            parts.append(f"{hand.players_left:,} players left")
        if hand.caveat:
            parts.append(on_one_line(hand.caveat))
        elif rake := -sum(seat.won for seat in hand.seats.values()):
            parts.append(f"rake {self._chips(rake)}")
        return Text.assemble((on_one_line(self.title), "bold"), f": {', '.join(parts)}")

    def felt(self, step: Step, entry: int) -> Felt:
        """As that entry sees it."""
        hand, over, chairs = self.hand, step.event == "end", {}
        (own,) = (number for number, seat in hand.seats.items() if seat.id == entry)
        for number, seat in hand.seats.items():
            seen = number == own or (over and hand.showdown and number in step.live)
            chips = step.stacks[number], seat.hole if seen else (), step.bets[number]
            won = seat.won if over else None
            chairs[number] = Chair(self._names[number], *chips, number not in step.live, won)
        acting = step.move.seat if step.move else None
        return Felt(chairs, own, hand.button, board_on(hand, step.street), step.pot, acting)

    def _does(self, seat: int, verb: str) -> str:
        """A person is called "you"."""
        name = self._names[seat]
        return f"  {name} {verb}{'s' * (name != YOU)}"

    def table(self, step: Step) -> Group:
        board = board_on(self.hand, step.street)
        felt = Text.assemble(
            (f"{STREET_NAMES[step.street].title():9}", "bold"),
            ("[ ", "green"),
            Text(" ").join([*map(cards_view, zip(board)), *[Text("--", "dim")] * (5 - len(board))]),
            (" ]", "green"),
            "   Pot ",
            (self._chips(step.pot), "bold yellow"),
        )
        return Group(felt, Text(), self._seats(step))

    def lines(self, step: Step, *, with_equities: bool = False) -> Iterator[Text]:
        """What happened at this step."""
        if step.returned:
            seat, chips = step.returned
            yield Text(f"{self._does(seat, 'take')} back {self._chips(chips)}, uncalled")
        if step.move:
            yield from self._turn(step.move, step.opens)
        elif step.event == "end":
            yield from self._ending(step)
        else:
            board = cards_view(board_on(self.hand, step.street))
            name = STREET_NAMES[step.street].title()
            yield Text.assemble(
                (name, "bold"), " " * bool(board), board, f", pot {self._chips(step.pot)}"
            )
            if step.event == "deal":
                yield from self._posts()
            if with_equities and (shares := self._equities(step)):
                listed = ", ".join(f"{self._names[seat]} {it}" for seat, (_, it) in shares.items())
                yield Text(f"  equity: {listed}", "dim")

    def _posts(self) -> Iterator[Text]:
        seats = self.hand.seats.values()
        if antes := sum(seat.ante for seat in seats):
            yield Text(
                f"  the {'antes' if self.hand.ante else 'dead blinds'} come to {self._chips(antes)}"
            )
        for seat in sorted((it for it in seats if it.blind), key=lambda it: it.blind):
            yield Text(f"{self._does(seat.number, 'post')} {self._chips(seat.blind)}")

    def _turn(self, move: Move, opens: bool) -> Iterator[Text]:
        name, amount = self._names[move.seat], self._chips(move.amount)
        yield Text(f"  {name} {deed(move.kind, amount, opens, move.all_in, you=name == YOU)}")
        if move.note:
            yield Text(f"    note: {on_one_line(move.note)}", "italic cyan")
        if move.fault:
            yield Text(f"    fault: {on_one_line(move.fault)}", "red")

    def _ending(self, step: Step) -> Iterator[Text]:
        hand = self.hand
        if hand.showdown:
            yield Text("Showdown", "bold")
            for seat in step.live:
                if len(hole := hand.seats[seat].hole) == 2:
                    made = describe(evaluate(hole + hand.board))
                    name = self._names[seat]
                    has = "have" if name == YOU else "has"
                    yield Text.assemble(f"  {name} {has} ", cards_view(hole), f": {made}")
        for seat, chips in step.collected.items():
            yield Text(f"{self._does(seat, 'collect')} {self._chips(chips)}", "bold green")
        if any(each.finishing_stack is None for each in hand.seats.values()):
            yield Text("The history does not say how the hand ended.", "yellow")
        for each in hand.seats.values():
            if each.fault:
                yield Text(f"  {self._names[each.number]}, fault: {on_one_line(each.fault)}", "red")

    def _seats(self, step: Step, *, at_start: bool = False) -> Table:
        """`at_start` shows the stacks before posting, and nothing that only a screen needs."""
        table = Table(box=None, pad_edge=False, header_style="dim", padding=(0, 1))
        last = "won" if step.collected else "bet"
        for heading in ("seat", "player", "cards"):
            table.add_column(heading, no_wrap=True)
        for heading in ("stack", "equity") if at_start else ("stack", last, "equity"):
            table.add_column(heading, justify="right", no_wrap=True)
        shares = self._equities(step)
        names = cut_names(list(self._names.values()), _NAME)
        for short, (number, seat) in zip(names, self.hand.seats.items(), strict=True):
            acting = step.move is not None and step.move.seat == number
            position = Text(f"{'>' if acting else ' '} {self.hand.position(number)}")
            name = Text(short, "reverse" if acting else "")
            hole = Text(" ").join([*map(cards_view, zip(seat.hole)), *[Text("??")] * 2][:2])
            share, percent = shares.get(number, (0.0, ""))
            if at_start:
                table.add_row(position, name, hole, self._chips(seat.starting_stack), percent)
                continue
            live, stack = number in step.live, step.stacks[number]
            chips = self._chips(seat.won, "+") if step.collected else self._chips(step.bets[number])
            table.add_row(
                *(position, name, hole),
                "all in" if live and not stack and not step.collected else self._chips(stack),
                chips if (seat.won if step.collected else step.bets[number]) else "",
                percent if live else "folded",
                Text("━" * round(share * _BAR), "cyan"),
                style="" if live else "dim",
            )
        return table

    def _equities(self, step: Step) -> dict[int, tuple[float, str]]:
        """~ marks a figure for which an unknown hand was taken as random."""
        unknown = len(step.live) > 1 and any(len(self.hand.seats[n].hole) < 2 for n in step.live)
        shares = equities(self.hand, step.street, step.live)
        return {seat: (it, f"~{it:.0%}" if unknown else f"{it:.1%}") for seat, it in shares.items()}

    def _chips(self, chips: int, sign: str = "") -> str:
        places = self.hand.decimals
        return f"{chips / 10**places:{sign},.{places}f}" if places else f"{chips:{sign},}"


class Stepper:
    """A place among some hands, which are read only as they are reached. There must be one."""

    def __init__(self, views: Iterable[HandPanel], start: int = 0) -> None:
        self._coming: Iterator[HandPanel] = iter(views)
        self._seen: list[HandPanel] = []
        self._remark = ""
        self.hand = self.step = 0
        self._go_to_hand(start)

    def press(self, key: str) -> None:
        self._remark = ""
        last = len(self._seen[self.hand].steps) - 1
        match _ALIASES.get(key, key):
            case "right" if self.step < last:
                self.step += 1
            case "left" if self.step:
                self.step -= 1
            case "right" | "down":
                self._go_to_hand(self.hand + 1)
            case "left":
                if self._go_to_hand(self.hand - 1):
                    self.step = len(self._seen[self.hand].steps) - 1
            case "up":
                self._go_to_hand(self.hand - 1)
            case "home":
                self.step = 0
            case "end":
                self.step = last

    def _go_to_hand(self, place: int) -> bool:
        while len(self._seen) <= place and (view := next(self._coming, None)):
            self._seen.append(view)
        if not 0 <= place < len(self._seen):
            self._remark = f"This is the {'first' if place < 0 else 'last'} hand."
            return False
        self.hand, self.step = place, 0
        return True

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        view, loose = self._seen[self.hand], options.reset_height()
        top = Group(view.heading(), Text(), view.table(view.steps[self.step]), Text())
        story = [line for step in view.steps[: self.step + 1] for line in view.lines(step)]
        place = f"step {self.step + 1} of {len(view.steps)}   "
        foot = Text.assemble(place, (self._remark, "yellow") if self._remark else (_KEYS, "dim"))
        above = console.render_lines(top, loose)
        room = max(console.height - len(above) - 1, 0)
        latest = console.render_lines(Group(*story), loose)[-room:] if room else []
        lines = [*above, *latest, *[[]] * (room - len(latest))]
        yield SegmentLines(lines[: console.height - 1], new_lines=True)
        yield foot


def step_through(console: Console, views: Iterable[HandPanel], start: int = 0) -> None:
    stepper = Stepper(views, start)
    console.render_lines(stepper)  # any compiling is done, and announced, on the ordinary screen
    with key_presses() as keys, full_screen(console) as draw:
        draw(stepper)
        for key in keys:
            if key in QUIT:
                break
            stepper.press(key)
            draw(stepper)
