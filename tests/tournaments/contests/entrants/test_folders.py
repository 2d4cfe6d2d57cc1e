import stat
import zipfile
from pathlib import Path

import pytest

import tournaments
from evaluator import InputError
from harness.processes.sandbox import why_no_sandbox
from tests.tournaments.running.processes import write_bot
from tournaments.contests.entrants.folders import unpack

DECIDER = """
import os

def decide(state):
    return {"action": open(os.path.join(os.environ["BOT_DATA_DIR"], "action.txt")).read()}
"""
SANDBOX = pytest.param(
    True, marks=[pytest.mark.slow, pytest.mark.skipif(bool(why_no_sandbox()), reason="no sandbox")]
)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("entry.zip", "w", method) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return Path("entry.zip")


def won(bot, **how):
    result = tournaments.cash(bot, "station", hands=40, seed=1, workers=1, **how)
    assert result.faults == []
    return result["station"].details["raw"], result


@pytest.mark.parametrize("sandbox", [False, SANDBOX])
def test_one_of_a_folders_bots_can_be_named_and_has_its_helpers(sandbox):
    write_bot(Path("team"), "return spot.raise_to(MOST)", "mine.py", top="from limits import MOST")
    write_bot(Path("team"), "return spot.fold()", "sparring.py")
    Path("team/limits.py").write_text("MOST = 200")
    write_bot(Path(), "return spot.all_in()", "twin.py")
    with pytest.raises(InputError, match=r"as in team/::mine\.py"):
        won("team/", sandbox=sandbox)
    with pytest.raises(InputError, match=r"Did you mean 'mine\.py'"):
        won("team/::mien.py")
    assert won("team/::mine.py", sandbox=sandbox)[0] == won("twin.py")[0] != 0


@pytest.mark.parametrize("sandbox", [False, SANDBOX])
def test_a_zip_plays_and_its_run_outlasts_a_change_to_it(sandbox):
    zipped({"bot.py": DECIDER, "data/action.txt": "all_in"})
    write_bot(Path(), "return spot.all_in()", "twin.py")
    chips, result = won("entry.zip", sandbox=sandbox)
    assert chips == won("twin.py")[0]
    zipped({"bot.py": DECIDER, "data/action.txt": "call"})
    assert won("entry.zip")[0] == won("station")[0] * -1 != chips
    assert len(list(tournaments.hands(result))) == 40


def test_an_archive_loses_its_top_folders_and_clutter_and_its_links_become_copies():
    members = {"a/b/": "", "a/b/bot.py": "x", "a\\b\\data\\w": "y", link("a/b/data/l"): "../bot.py"}
    unpack(zipped(members | {"__MACOSX/a/._b": "", "a/.DS_Store": ""}), out := Path("out"))
    files = {str(it.relative_to(out)): it.read_text() for it in out.rglob("*") if it.is_file()}
    assert files == {"bot.py": "x", "data/w": "y", "data/l": "x"}
    assert not Path("out/data/l").is_symlink()


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"a/../../x": ""}, "leads out of it"),
        ({"..\\x": ""}, "leads out of it"),
        ({"/x": ""}, "leads out of it"),
        ({link("key"): "../../secret"}, "not a plain file"),
        ({link("a"): "b", link("b"): "a"}, "not a plain file"),
        ({"d/x": "", link("up"): "d"}, "not a plain file"),
        ({f"{it}": "" for it in range(5001)}, "too large"),
        ({"big": bytes(10**6)} | {link(f"{it}"): "big" for it in range(500)}, "too large"),
        ({f".{it}" + "x" * 60_000: "" for it in range(400)}, "too large"),
        ({"a/" * 300 + "x": ""}, "too long"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_an_archive_past_the_limits_is_refused_before_anything_is_written(members, said):
    with pytest.raises(InputError, match=said):
        unpack(zipped(members), Path("out"))
    assert sorted(map(str, Path().rglob("*"))) == ["entry.zip", "out"]


def test_a_bomb_is_refused_whatever_size_it_claims():
    packed = zipped({"bot.py": bytes(10**6)}).read_bytes()
    for claim, said in (10**9, "too large"), (10, "Bad CRC"):
        sizes = (it.to_bytes(4, "little") for it in (10**6, claim))
        Path("entry.zip").write_bytes(packed.replace(*sizes))
        with pytest.raises(InputError, match=said):
            unpack(Path("entry.zip"), Path(said))
        assert sum(it.stat().st_size for it in Path(said).iterdir()) <= 10
    with pytest.raises(InputError, match="deflate"):
        unpack(zipped({"bot.py": ""}, zipfile.ZIP_BZIP2), Path("out"))


def test_a_damaged_archive_is_its_own_fault():
    packed = zipped({"bot.py": DECIDER}).read_bytes()
    clash, long = (zipped(it).read_bytes() for it in ({"a": "", "a/b": ""}, {"x" * 300: ""}))
    for at, content in enumerate([b"", packed[:-10], packed[:40] + packed[50:], clash, long]):
        Path("entry.zip").write_bytes(content)
        with pytest.raises(InputError, match=r"entry\.zip cannot be unpacked"):
            unpack(Path("entry.zip"), Path(str(at)))
