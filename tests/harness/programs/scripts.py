"""Small programs for the tests to seat."""

import json
import sys
import textwrap
import time
from pathlib import Path

import psutil

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
PYTHON = f"{sys.executable} -S -E"

_SPEAKER = """
import json, os, sys, time
log = open(f"seen-{{os.getpid()}}.jsonl", "w", 1)
for line in sys.stdin:
    log.write(line)
    m, reply = json.loads(line), {{}}
    acting = m["type"] == "act"
    if m["type"] == "hello":
        reply = {{"protocol": 1, "hand_ended": {listens}}}
    elif acting:
        reply = {{"action": "call"}}
{body}
    print(json.dumps({{"id": m["id"], **reply}}), flush=True)
"""


def program(body="", *, listens=False, name="bot.py"):
    """The name of a program that calls, unless `body` changes its `reply` to the message `m`."""
    body = textwrap.indent(textwrap.dedent(body), "    ")
    Path(name).write_text(_SPEAKER.format(body=body, listens=listens))
    return f'program=exec("{PYTHON} {name}")'


def seen():
    """What each process that got as far as a game was sent, by its id."""
    logs = {
        int(file.stem[5:]): list(map(json.loads, file.read_text().splitlines()))
        for file in Path().glob("seen-*.jsonl")
    }
    return {pid: log for pid, log in logs.items() if any(m["type"] == "new_game" for m in log)}


def eventually(holds, seconds=60):
    give_up = time.monotonic() + seconds
    while not holds() and time.monotonic() < give_up:
        time.sleep(0.02)
    return holds()


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
