"""Make docs/leaderboard.svg: `python docs/capture.py [--to FILE] [ARGUMENTS OF RAILBIRD]`.

It runs the real command on a pseudo-terminal, and keeps one frame of the live board as drawn.
"""

import argparse
import contextlib
import io
import os
import pty
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import CONSOLE_SVG_FORMAT, Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = 80
SHOWN = ["run", "alice-vs-bob"]

_ERASE_FRAME = re.compile(r"\r(?:\x1b\[2K|\x1b\[1A)+")
_CURSOR = re.compile(r"\x1b\[\?25[hl]")


def terminal_output(arguments: list[str]) -> str:
    ours, theirs = pty.openpty()
    settings = {"PYTHONPATH": str(ROOT), "TERM": "xterm-256color", "COLORTERM": "truecolor"}
    environment = os.environ | settings | {"COLUMNS": str(COLUMNS), "LINES": "40"}
    environment.pop("NO_COLOR", None)
    command, output = [sys.executable, "-m", "tournaments", *arguments], b""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=theirs, stderr=theirs) as run,
    ):
        os.close(theirs)
        with contextlib.suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(ours, 65536):
                output += more
    os.close(ours)
    if run.returncode:
        raise SystemExit(f"The command failed:\n{output.decode()[-2000:]}")
    return _CURSOR.sub("", output.decode()).replace("\r\n", "\n")


def live_frame(output: str) -> str:
    """The board two thirds of the way through the run."""
    frames = [frame for frame in _ERASE_FRAME.split(output) if "hands/s" in frame]
    if not frames:
        raise SystemExit("The run was over before the live board was drawn. Ask for more games.")
    return frames[2 * len(frames) // 3].rstrip("\n")


def svg_of(frame: str, command: str) -> str:
    screen = Console(file=io.StringIO(), record=True, width=COLUMNS, color_system="truecolor")
    screen.print(Text.assemble(("$ ", "green"), command))
    screen.print(Text.from_ansi(frame))
    no_web_fonts = re.sub(r"(?s)@font-face \{\{.*?\}\}", "", CONSOLE_SVG_FORMAT)
    layout = no_web_fonts.replace("Fira Code,", "Menlo, DejaVu Sans Mono, Consolas,")
    return screen.export_svg(title="", theme=MONOKAI, code_format=layout, unique_id="board")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--to", type=Path, default=ROOT / "docs" / "leaderboard.svg")
    options, arguments = parser.parse_known_args()
    arguments = arguments or SHOWN
    frame = live_frame(terminal_output(arguments))
    options.to.write_text(svg_of(frame, shlex.join(["railbird", *arguments])), encoding="utf-8")
    print(f"Wrote {options.to}")


if __name__ == "__main__":
    main()
