"""The command on a pseudo-terminal, read through a terminal emulator."""

import contextlib
import os
import pty
import re
import select
import termios
import time

import pyte

from tests.command import started

_PATIENCE = 300


class Terminal:
    def __init__(self, keyboard, process, columns, lines):
        self._keyboard, self.process, self._screen = keyboard, process, pyte.Screen(columns, lines)
        self._stream = pyte.ByteStream(self._screen)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display)

    def press(self, keys):
        os.write(self._keyboard, keys.encode())

    def wait_for(self, pattern):
        """The match, once the screen has one and is still."""
        give_up = time.monotonic() + _PATIENCE
        while self._read() or not (found := re.search(pattern, self.text)):
            alive = self.process.poll() is None or self._read() or re.search(pattern, self.text)
            assert alive, self.text
            assert time.monotonic() < give_up, self.text
        return found

    def status(self):
        while self._read() or self.process.poll() is None:
            pass
        return self.process.returncode

    def _read(self):
        if ready := select.select([self._keyboard], [], [], 0.03)[0]:
            self._stream.feed(os.read(self._keyboard, 65536))
        return ready


@contextlib.contextmanager
def on_a_terminal(folder, *arguments, columns=80, lines=24, **streams):
    """Unless it is killed, the command must leave the terminal's settings as it found them."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (lines, columns))
    before = termios.tcgetattr(theirs)
    env = {"TERM": "xterm", "COLUMNS": str(columns), "LINES": str(lines), "PYTHONUTF8": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs) | streams
    try:
        with started(folder, *arguments, env=env, **streams) as process:
            yield Terminal(ours, process, columns, lines)
        assert process.returncode < 0 or termios.tcgetattr(theirs) == before
    finally:
        os.close(ours)
        os.close(theirs)
