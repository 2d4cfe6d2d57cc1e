"""Runs the manual: each page in an empty folder, by the rules of tests/follow.py."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import COMMAND, ROOT, environment
from tests.follow import first_missing, run_console

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [it for it in PAGES if re.search("```(python|console)", it.read_text())], ids=name
)
def test_the_examples_run(page, tmp_path):
    command = tmp_path / "bin/railbird"
    command.parent.mkdir()
    command.write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    command.chmod(0o755)
    (tmp_path / "home").mkdir()
    path = os.pathsep.join(
        [str(command.parent), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    finished = subprocess.run(
        [sys.executable, "-P", ROOT / "tests/follow.py", page],
        cwd=tmp_path / "home",
        env=environment(PATH=path),
        capture_output=True,
        text=True,
        check=False,
    )
    assert finished.returncode == 0, finished.stderr[-3000:]


@pytest.mark.parametrize(
    ("expected", "missing"),
    [
        ("ann +63 ±5\nben -63", None),
        ("ann ... ±5\n...\n-63", None),
        ("ann +6", "ann +6"),
        ("ann ... 63", "63"),
        ("ann ±5", "ann ±5"),
        ("ben\nann", "ann"),
    ],
)
def test_printed_figures_are_compared(expected, missing):
    assert first_missing(expected, "Bot  bb/100\nann   +63  ±5\nben   -63  ±5\n") == missing


def test_a_wrong_figure_or_status_fails_the_page():
    run_console("$ echo 1\n1\n$ echo 2; false  # exits 1\n2\n")
    with pytest.raises(SystemExit, match="did not print: 1"):
        run_console("$ echo 1\n$ echo 2\n1\n")
    with pytest.raises(SystemExit, match="exited with 1"):
        run_console("$ false\n")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []
