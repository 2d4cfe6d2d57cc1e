"""Follows a page of the manual in the working folder: `python -P tests/follow.py PAGE`.

A block whose first line is a comment naming a file is written to that file. Other `python` blocks
share one namespace. In a `console` block, each `$ ` line must exit with 0, or as its comment says.
The lines below it must be in what it prints, in order and as whole words. `...` skips any words.
"""

import re
import subprocess
import sys
from pathlib import Path


def first_missing(expected, printed):
    """The first piece of the expected text that was not printed, or None."""
    rest = f" {' '.join(printed.split())} "
    for piece in re.split(r"\n|(?<!\S)\.\.\.(?!\S)", expected):
        if words := " ".join(piece.split()):
            _, found, rest = rest.partition(f" {words} ")
            if not found:
                return words
            rest = " " + rest
    return None


def run_console(block):
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, expected = step.partition("\n")
        status = re.search(r"# .*exits? (\d+)", command)
        finished = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if finished.returncode != (int(status[1]) if status else 0):
            sys.exit(f"{finished.stdout}\n{command} exited with {finished.returncode}")
        if missing := first_missing(expected, finished.stdout):
            sys.exit(f"{finished.stdout}\n{command} did not print: {missing}")


def follow(page):
    namespace = {"__name__": "__main__"}
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    for language, code in blocks:
        if file := re.match(r"# (\S+\.\w+)\n", code):
            Path(file[1]).write_text(code.partition("\n")[2] if language == "csv" else code)
        elif language == "python":
            exec(compile(code, page, "exec"), namespace)
        elif language == "console":
            run_console(code)


if __name__ == "__main__":
    sys.path.insert(0, "")  # a page's code imports the files that it has written
    follow(Path(sys.argv[1]))
