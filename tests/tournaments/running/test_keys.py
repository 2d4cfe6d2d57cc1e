"""No key leaves a bot's process, whenever it was set and wherever the text is cut."""

import pytest

from evaluator.errors import is_key
from harness.processes.output import OutputReader
from harness.processes.sandbox import why_no_sandbox
from tests.tournaments.running.processes import answer, write

KEY = "zq7-" + "Xw93kd" * 5
SANDBOX = pytest.param(
    ["--sandbox"], marks=pytest.mark.skipif(bool(why_no_sandbox()), reason=why_no_sandbox())
)
LOADS_ITS_KEY = """
    import logging, os, subprocess, sys
    from harness import BatchBot, Bot, PushFoldBot, data_file
    os.environ["MY_API_KEY"] = KEY = open(data_file("key.txt")).read()
    """
TELLS = """
    print("at import", KEY)

    class Mine(Bot):
        def act(self, spot):
            if spot.hand_number == 0:
                print(KEY[:9], end="", flush=True), print(KEY[9:])
                subprocess.run(["sh", "-c", "echo from a child $MY_API_KEY"])
                logging.warning("logged %s", KEY)
            if spot.hand_number == 1:
                raise ValueError("x" * 980 + KEY)
            if spot.hand_number == 2:
                return "x" * 40 + KEY
            return spot.call().with_note(KEY + "x" * (3_980 - len(KEY)) + KEY)
    """


def assert_hidden(folder, *finished):
    texts = [(it.stdout + it.stderr).encode() for it in finished]
    texts += [
        it.read_bytes() for it in folder.rglob("*") if it.is_file() and "team" not in it.parts
    ]
    assert not [it[:300] for it in texts if KEY[:8].encode() in it or KEY[-8:].encode() in it]


@pytest.mark.slow
@pytest.mark.parametrize("how", [[], ["--isolate"], SANDBOX], ids=str)
def test_a_key_that_a_bot_loads_for_itself_is_masked_everywhere(railbird, tmp_path, how):
    write(tmp_path, team__bot_py=LOADS_ITS_KEY + TELLS, team__key_txt=KEY)
    run = railbird(
        "cash", "team/", "station", "--hands", 4, "--record", "--out", "run", "--json", *how
    )
    assert answer(run)["first_faults"][0]["message"] == "x" * 980 + "$MY_API_KEY"
    log = (tmp_path / "run/run.log").read_text()
    assert all(f"{it} $MY_API_KEY" in log for it in ("at import", "from a child", "logged"))
    replay = railbird("replay", "run")
    assert "$MY_API_KEY" in replay.stdout
    exported = railbird("export", "run", "--to", "hands.phhs")
    checked = railbird("check", "team/", "--hands", 3, "--json", *{*how} & {"--sandbox"})
    assert "$MY_API_KEY" in checked.stdout
    assert_hidden(tmp_path, run, replay, exported, checked)


@pytest.mark.slow
@pytest.mark.parametrize("how", [[], ["--isolate"], SANDBOX], ids=str)
@pytest.mark.parametrize(
    "rest",
    [
        "raise ValueError(KEY)",
        "print(KEY); os._exit(1)",
        "class Mine(PushFoldBot):\n        def shove_chance(self, spot): raise ValueError(KEY)",
        "class Mine(BatchBot):\n        def act_batch(self, *batch): raise ValueError(KEY)",
    ],
    ids=["a refusal", "a crash at loading", "a prediction", "a batch"],
)
def test_so_is_one_in_an_error(railbird, tmp_path, how, rest):
    write(tmp_path, team__bot_py=LOADS_ITS_KEY + rest, team__key_txt=KEY)
    run = railbird("match", "team/", "bob", "--games", 2, "--stack", 10, "--json", *how)
    assert "$MY_API_KEY" in run.stdout + run.stderr
    assert_hidden(tmp_path, run)


@pytest.mark.parametrize(
    "name", ["PGPASSWORD", "OPENAIKEY", "GHTOKEN", "my_secret", "API_KEY_2", "SECRET_KEY_BASE"]
)
def test_a_key_is_known_by_its_name(name):
    assert is_key(name, KEY)
    assert not is_key(name, "true")


def test_or_by_the_password_in_its_address_but_a_path_is_none():
    assert is_key("DATABASE_URL", "postgres://ann:swordfish@db/poker")
    assert not is_key("DATABASE_URL", "postgres://db:5432/poker")
    assert not is_key("SSH_KEY_FILE", "/home/ann/.ssh/id_25519")


def test_a_key_is_masked_across_the_cut_in_an_endless_line(monkeypatch):
    monkeypatch.setenv("LONG_KEY", KEY)
    lines = []
    reader = OutputReader(lines.append)
    reader.read(b"x" * 2**21 + KEY[:9].encode())
    assert lines
    reader.read(KEY[9:].encode())
    reader.close()
    assert "".join(lines) == "x" * 2**21 + "$LONG_KEY"
