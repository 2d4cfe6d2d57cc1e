"""Runs the manual: each page's blocks in order, in an empty folder.

A block whose first line is a comment naming a file is written to that file. Other `python` blocks
share one namespace. In a `console` block, each `$ ` line must exit with 0, or as its comment says.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import COMMAND, ROOT, environment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

DRIVER = r"""
import pathlib, re, subprocess, sys

namespace = {"__name__": "__main__"}
page = pathlib.Path(sys.argv[1]).read_text()
for language, code in re.findall(r"^```(\w*)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
    if file := re.match(r"# (\S+\.\w+)\n", code):
        pathlib.Path(file[1]).write_text(code.partition("\n")[2] if language == "csv" else code)
    elif language == "python":
        exec(compile(code, sys.argv[1], "exec"), namespace)
    elif language == "console":
        for command in re.findall(r"^\$ (.*)", code.replace("\\\n", ""), re.MULTILINE):
            expected = re.search(r"# .*exits? (\d+)", command)
            status = subprocess.call(["bash", "-o", "pipefail", "-c", command], stdin=subprocess.DEVNULL)
            assert status == (int(expected[1]) if expected else 0), f"{command} exited with {status}"
"""


def name(page):
    return page.relative_to(ROOT).as_posix()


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
        [sys.executable, "-c", DRIVER, page],
        cwd=tmp_path / "home",
        env=environment(PATH=path),
        capture_output=True,
        text=True,
        check=False,
    )
    assert finished.returncode == 0, finished.stderr[-3000:]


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
