"""The guards are tried only on files, processes and loopback servers that these tests make."""

import json
import os
import re
import socket
import textwrap
from pathlib import Path

import psutil
import pytest

import tournaments
from evaluator.errors import InputError
from evaluator.jit.cache import cache_folder
from harness.processes.sandbox import MOST_TASKS, why_no_sandbox
from tests.harness.programs.scripts import PYTHON, eventually

needs_bubblewrap = pytest.mark.skipif(bool(why_no_sandbox()), reason=why_no_sandbox())

LOOK = """
import json, os, socket

def can(attempt):
    try:
        attempt()
        return True
    except OSError:
        return False

def look(places):
    seen = {name: can(lambda: open(path).read()) for name, path in places["read"].items()}
    seen |= {name: can(lambda: open(path, "a").close()) for name, path in places["write"].items()}
    seen["server"] = can(lambda: socket.create_connection(("127.0.0.1", places["port"]), 2).close())
    seen["test"] = can(lambda: os.kill(places["pid"], 0))
    seen["variable"] = "CLUB_PASSWORD" in os.environ
    return json.dumps(seen)
"""
BOT = """
from harness import Bot

class Mine(Bot):
    def act(self, spot):
{}
        return spot.call()
"""
PROGRAM = """
import json, os, sys
for line in sys.stdin:
    m = json.loads(line)
    reply = {{"id": m["id"], "protocol": 1, "action": "call"}}
    if m["type"] == "act":
{}
    print(json.dumps(reply), flush=True)
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def body(template, code):
    return template.format(textwrap.indent(textwrap.dedent(code), " " * 8))


def program(code, name="program.py", head=""):
    return f'program=exec("{PYTHON} {write(name, head + body(PROGRAM, code))}")'


def cash(*bots, **options):
    return tournaments.cash(*bots, **{"hands": 2, "seed": 1, "workers": 1} | options)


def notes(result):
    moves = ((hand, move) for hand in tournaments.hands(result) for move in hand.turns)
    return [(hand.seats[move.seat].name, move.note) for hand, move in moves if move.note]


@needs_bubblewrap
def test_an_entry_sees_its_own_files_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("CLUB_PASSWORD", "swordfish")
    write("entries/secret.txt", "the organiser's")
    write("entries/team/data.txt", "the team's")
    (tmp_path / "entries/team/link.txt").symlink_to(tmp_path / "entries/secret.txt")

    def seen(run, **options):
        with socket.create_server(("127.0.0.1", 0)) as server:
            read = {"run": f"{run}/spec.toml", "neighbour": "entries/secret.txt"}
            read |= {"data": "entries/team/data.txt", "link": "entries/team/link.txt"}
            read |= {"lone": "entries/lone.py", "program": "entries/program.py"}
            written = {"beside": "entries/new.txt", "own": "entries/team/data.txt"}
            places = {
                "read": {name: str(tmp_path / it) for name, it in read.items()},
                "write": {name: str(tmp_path / it) for name, it in written.items()},
                "port": server.getsockname()[1],
                "pid": os.getpid(),
            }
            bot = LOOK + body(BOT, f"return spot.call().with_note(look({places}))")
            bots = [write("entries/lone.py", bot), write("entries/team/bot.py", bot)]
            bots.append(program(f"reply['note'] = look({places})", "entries/program.py", LOOK))
            found = notes(cash(*bots, record=True, out=run, **options))
        return {name: {key for key, it in json.loads(note).items() if it} for name, note in found}

    assert seen("closed", sandbox=True) == {
        "entries/lone.py": {"lone"},
        "entries/team/bot.py": {"data"},
        "program": {"program"},
    }
    assert not Path("entries/new.txt").exists()
    # Without it every one of those attempts succeeds, so they do test something.
    assert [len(it) for it in seen("open").values()] == [11, 11, 11]


@needs_bubblewrap
def test_scratch_ends_with_its_process_so_no_deal_reaches_its_duplicate():
    keeper = program("""
        reply["note"] = f"{m['hand_number']} {os.path.exists('/tmp/kept')}"
        open("/tmp/kept", "w").close()
    """)
    found = [
        it
        for _, it in notes(
            cash(keeper, "station", duplicate=True, sandbox=True, record=True, hands=4)
        )
    ]
    assert found.count("0 False") == 2  # once in each rotation
    assert {it for it in found if it.startswith("1")} == {"1 True"}


@needs_bubblewrap
def test_play_is_the_same_and_the_compile_cache_is_private_and_sealed():
    write("fast/weights.py", "NERVE = 0.31")
    write(
        "fast/mine.py",
        textwrap.dedent("""
        import os
        from harness import Bot, compiled
        from weights import NERVE

        cache = os.environ.get("RAILBIRD_SEALED_CACHE")
        if cache:
            print("cache", cache, os.access(cache, os.W_OK), len(os.listdir(os.path.dirname(cache))))

        @compiled
        class Fast(Bot):
            def act(self, spot):
                return spot.all_in() if spot.random() < NERVE else spot.call()
        """),
    )
    ours = set((cache_folder() / "kernels").glob("act-*"))
    first, again = (cash("fast/", "station", hands=50, sandbox=True) for _ in range(2))
    assert not {
        it
        for it in (cache_folder() / "kernels").glob("act-*")
        if it not in ours and b"Fast" in it.read_bytes()
    }
    seed, own = (
        re.search(r"cache (\S+) False 1\n", (it.run / "run.log").read_text())
        for it in (first, again)
    )
    assert [len(list(Path(it[1]).glob("kernels/act-*"))) for it in (seed, own)] == [0, 1]
    outside = cash("fast/", "station", hands=50)
    assert len({tournaments.outcomes(it).tobytes() for it in (first, again, outside)}) == 1


@pytest.mark.slow
@needs_bubblewrap
def test_processes_and_memory_are_capped_and_none_outlives_the_run():
    marker = f"{os.getpid()}.25"
    many = program(f"""
        import subprocess
        started = 0
        try:
            while started < {MOST_TASKS + 20}:
                subprocess.Popen(["sleep", "{marker}"], start_new_session=True)
                started += 1
        except OSError:
            pass
        reply["note"] = str(started)
    """)
    result = cash(many, "station", hands=1, sandbox=True, record=True, time_limit=60)
    assert MOST_TASKS - 5 < int(notes(result)[0][1]) < MOST_TASKS
    processes = lambda: psutil.process_iter(["cmdline"])  # noqa: E731
    assert eventually(
        lambda: not any(it.info["cmdline"] == ["sleep", marker] for it in processes())
    )
    greedy = program("kept = b'x' * 200_000_000; __import__('time').sleep(3)")
    assert cash(greedy, "station", sandbox=True, memory_limit=0.1).faults[0].kind == "memory"


@pytest.mark.slow
@needs_bubblewrap
def test_none_of_its_code_runs_outside(tmp_path):
    head = f"""
try:
    open({str(tmp_path / "escaped")!r}, "w").close()
except OSError:
    pass
from harness import PushFoldBot

class Shoves(PushFoldBot):
    def shove_chance(self, spot):
        return 1.0
"""
    bot = write("shoves.py", head)
    result = tournaments.match(bot, "bob", games=5, stack=10, sandbox=True, workers=1)
    assert result[bot].predicted is not None
    assert list(tournaments.hands(result, 0))
    assert tournaments.check(bot, hands=2, sandbox=True).passed
    assert not Path("escaped").exists()
    tournaments.check(bot, hands=2)
    assert Path("escaped").exists()


@needs_bubblewrap
@pytest.mark.parametrize(
    ("base", "said"), [("Bot", "is not a"), ("PushFoldBot", "has its own act")]
)
def test_a_prediction_is_refused_by_the_name_of_the_bots_own_class(base, said):
    methods = "    def act(self, spot): pass\n    def shove_chance(self, spot): pass\n"
    bot = write("mine.py", f"import harness\nclass Mine(harness.{base}):\n{methods}")
    with pytest.raises(InputError, match=f"^Mine {said}"):
        tournaments.predict(bot, "bob", stack=10, sandbox=True)


@needs_bubblewrap
def test_what_cannot_be_sandboxed_is_refused():
    with pytest.raises(InputError, match="ACPC client, and the sandbox has no network"):
        cash('acpc("./player {port}")', "station", sandbox=True)
    write("team/data/table.txt", "")
    with pytest.raises(InputError, match="could read team/data/run"):
        cash(write("team/bot.py", body(BOT, "pass")), "bob", sandbox=True, out="team/data/run")
    write("helper.py", "")
    with pytest.raises(InputError, match=r"(?s)No module named 'helper'.*name its folder"):
        cash(write("lone.py", "import helper"), "station", sandbox=True)


def test_without_bubblewrap_the_flag_is_refused(monkeypatch):
    monkeypatch.setenv("PATH", "")
    for bots in (("station", "bob"), (write("mine.py", body(BOT, "pass")), "bob")):
        with pytest.raises(InputError, match=r"not installed.*apt install bubblewrap"):
            cash(*bots, sandbox=True)
    assert not Path("runs").exists()


@pytest.mark.parametrize("how", ["isolate", pytest.param("sandbox", marks=needs_bubblewrap)])
def test_a_passed_variable_reaches_the_bot_and_nothing_that_is_kept(how, monkeypatch):
    monkeypatch.setenv("CHAT_KEY", "sk-0123456789")
    monkeypatch.setenv("OTHER_KEY", "not for bots")
    code = """
        import os
        print("logging in with", key := os.environ["CHAT_KEY"])
        if spot.hand_number:
            raise ValueError(f"bad key {key}")
        return spot.call().with_note(f"{key} {key[::-1]} {'OTHER_KEY' in os.environ}")
    """
    bot = write("chat.py", body(BOT, code))
    result = cash(bot, "station", record=True, pass_env="CHAT_KEY", **{how: True})
    assert notes(result)[0] == (bot, "$CHAT_KEY 9876543210-ks False")
    assert result.faults[0].message == "bad key $CHAT_KEY"
    assert "logging in with $CHAT_KEY" in (result.run / "run.log").read_text()
    kept = [
        repr(list(tournaments.hands(result))).encode(),
        *map(Path.read_bytes, result.run.iterdir()),
    ]
    assert not any(b"sk-0123456789" in it for it in kept)


def test_a_variable_that_is_missing_or_given_with_its_value_is_refused():
    with pytest.raises(InputError, match="NO_SUCH_KEY is not set"):
        cash("station", "bob", pass_env=["NO_SUCH_KEY"])
    with pytest.raises(InputError, match="name alone") as refusal:
        cash("station", "bob", pass_env="KEY=sk-0123456789")
    assert "sk-" not in str(refusal.value)


SOLVER = """
from harness import Bot
from evaluator.jit import kernels

class Mine(Bot):
    def act(self, spot):
        kernels.on_compile.append(lambda: 1 / 0)
        return spot.solve(None, 2) if spot.street == 3 else spot.call()
"""


@pytest.mark.slow
@needs_bubblewrap
def test_the_solver_is_compiled_as_a_bot_loads_and_not_on_its_clock():
    write("mine.py", SOLVER)
    result = cash("mine.py", "station", sandbox=True)
    assert not result.faults
    assert any(turn.street == 3 for hand in tournaments.hands(result) for turn in hand.turns)
