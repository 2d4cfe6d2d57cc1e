"""Single key presses from a terminal."""

import contextlib
import os
import re
import select
import sys
import termios
import tty
from collections.abc import Iterator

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
            if not (typed := os.read(keyboard, 4096)):
                return
            for key in _KEY.findall(typed.decode(errors="ignore")):
                yield _NAMES.get(key[2:], key)
        elif size != (size := os.get_terminal_size(keyboard)):
            yield ""
