"""Single key presses from a terminal, and the full screen that they steer."""

import contextlib
import os
import re
import select
import sys
import termios
import tty
from collections.abc import Callable, Iterator

from rich.console import Console, RenderableType
from rich.control import Control

QUIT = ("q", "Q", "\x04", "\x1b")

_PATIENCE = 0.2  # seconds between looks at the window's size
_KEY = re.compile(r"\x1b\[[\d;]*[A-Za-z~]|\x1bO[A-Z]|.", re.DOTALL)
_NAMES = {
    "A": "up",
    "B": "down",
    "C": "right",
    "D": "left",
    "H": "home",
    "F": "end",
    "1~": "home",
    "4~": "end",
    "5~": "up",
    "6~": "down",
}


@contextlib.contextmanager
def key_presses() -> Iterator[Iterator[str]]:
    """Each key as its character, or as a name such as "left". "" means the window has changed."""
    keyboard = sys.stdin.fileno()
    settings = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard, termios.TCSANOW)
        yield _presses(keyboard)
    finally:
        with contextlib.suppress(termios.error):
            termios.tcsetattr(keyboard, termios.TCSAFLUSH, settings)


def _presses(keyboard: int) -> Iterator[str]:
    size = os.get_terminal_size(keyboard)
    while True:
        if select.select([keyboard], [], [], _PATIENCE)[0]:
            if not (keys := _read(keyboard)):
                return
            yield from keys
        elif size != (size := os.get_terminal_size(keyboard)):
            yield ""


def keys_within(seconds: float) -> list[str]:
    """Inside `key_presses`: wait that long at most, and take whatever has been typed."""
    keyboard = sys.stdin.fileno()
    return _read(keyboard) if select.select([keyboard], [], [], seconds)[0] else []


def _read(keyboard: int) -> list[str]:
    typed = os.read(keyboard, 4096).decode(errors="replace")
    return [_NAMES.get(key[2:], key) for key in _KEY.findall(typed)]


@contextlib.contextmanager
def full_screen(console: Console) -> Iterator[Callable[[RenderableType], None]]:
    """Gives a function that draws the whole window afresh, even after it has been resized."""
    with console.screen() as screen:

        def draw(picture: RenderableType) -> None:
            with console:
                console.control(Control.home())
                screen.update(picture)

        yield draw
