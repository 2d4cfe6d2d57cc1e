"""Stepping through hands on a full screen, forwards and back."""

from collections.abc import Iterable, Iterator

from rich.console import Console, ConsoleOptions, Group, RenderResult
from rich.segment import SegmentLines
from rich.text import Text

from tournaments.views.hands.replay import HandPanel
from tournaments.views.terminal.keys import QUIT, full_screen, key_presses

_KEYS = "←/→ step   ↑/↓ hand   Home/End first/last step   q quit"
_ALIASES = {
    **dict.fromkeys(("l", " ", "\n", "\r"), "right"),
    **dict.fromkeys(("h", "b", "\x7f"), "left"),
    **dict.fromkeys(("j", "n"), "down"),
    **dict.fromkeys(("k", "p"), "up"),
    "g": "home",
    "G": "end",
}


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
