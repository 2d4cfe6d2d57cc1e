"""Real runs in real processes, for tests that interrupt them."""

import json
import textwrap
import time

import psutil

from evaluator import InputError
from tournaments.running.store import Store


def write_bot(folder, body, name="mine.py", *, top="", decorator=""):
    """A bot whose `act` runs `body` and then calls."""
    body = textwrap.indent(textwrap.dedent(body).strip(), " " * 8)
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(
        "import ctypes, logging, os, re, sys, time\nfrom harness import Bot, compiled\n"
        f"{top}\n{decorator}\nclass Mine(Bot):\n    def act(self, spot):\n{body}\n"
        "        return spot.call()\n"
    )
    return folder / name


def answer(finished, status=0):
    assert finished.returncode == status, finished.stderr
    assert "Traceback" not in finished.stderr or status == 1
    return json.loads(finished.stdout)


def row(result, bot):
    return next(each for each in result["standings"] if each["bot"] == bot)


def wait_until(condition, seconds=240):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.02)


def stored_games(run):
    try:
        with Store.open(run) as store:
            return store.progress().games
    except InputError:
        return 0


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def all_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))


def write(folder, **files):
    """Each keyword is a file's name, with __ for a slash and _ for the last dot."""
    for name, text in files.items():
        file = folder / ".".join(name.replace("__", "/").rsplit("_", 1))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text))
