"""A result is the named bot's: its modules are its own, and its data are part of it."""

import csv
import json
import sys

import pytest

import tournaments
from evaluator import InputError
from harness import Bot
from tests.command import started
from tests.tournaments.running.processes import (
    answer,
    row,
    stored_games,
    wait_until,
    write,
    write_bot,
)

SHOVES, FOLDS = "def choose(spot): return spot.all_in()", "def choose(spot): return spot.fold()"
LENGTHS = {
    "match": ("--games", 6, "--stack", 10),
    "cash": ("--hands", 200, "--raw"),
    "league": ("--games", 6, "--stack", 10),
    "mtt": ("--games", 6, "--stack", 10, "--blinds", "1/2"),
}
WEIGHTED = """
    import json, pathlib
    from harness import Bot, data_file
    HERE = pathlib.Path(__file__).parent
    {top}
    class Mine(Bot):
        def act(self, spot):
            return spot.all_in() if spot.preflop_equity > {limit} else spot.fold()
    """


def values(result):
    return {each["bot"]: (each["value"], each["faults"]) for each in result["standings"]}


@pytest.mark.parametrize("format", LENGTHS)
def test_two_teams_each_play_their_own_utils(either_way, tmp_path, format):
    for team, utils in (("a", SHOVES), ("b", FOLDS)):
        write_bot(tmp_path, "import utils; return utils.choose(spot)", f"{team}/player.py")
        (tmp_path / team / "utils.py").write_text(utils)
    options = *LENGTHS[format], "--seed", 1, "--workers", 2, "--json"
    result = answer(either_way(format, "a=a/player.py", "b=b/player.py", *options))
    shover, folder = (75, -75) if format == "cash" else (1, 0)  # it wins every blind
    assert values(result) == {"a": (shover, 0), "b": (folder, 0)}


@pytest.mark.parametrize(
    ("files", "top", "body"),
    [
        ({"evaluator_py": "{}"}, "import evaluator", "evaluator.choose(spot)"),
        ({"profile_py": "{}"}, "import profile", "profile.choose(spot)"),
        ({"lib__tools_py": "{}"}, "from lib import tools", "tools.choose(spot)"),
        ({"bots__tools_py": "{}"}, "from bots import Bob, tools", "tools.choose(spot)"),
        ({"utils_py": "{}"}, "import importlib", "importlib.import_module('utils').choose(spot)"),
        (
            {"far__utils_py": "{}"},
            "sys.path.insert(0, os.path.dirname(__file__) + '/far')",
            "__import__('utils').choose(spot)",
        ),
        (
            {"utils_py": "{}"},
            "import pickle, utils; KEPT = pickle.dumps(utils.choose)",
            "pickle.loads(KEPT)(spot)",
        ),
    ],
)
def test_modules_stay_apart_whatever_they_are_called(railbird, tmp_path, files, top, body):
    for team, utils in (("a", SHOVES), ("b", FOLDS)):
        write_bot(tmp_path, f"return {body}", f"{team}/player.py", top=top)
        write(tmp_path / team, **dict.fromkeys(files, utils))
    options = *LENGTHS["cash"], "--workers", 1, "--json"
    result = answer(railbird("cash", "a=a/player.py", "b=b/player.py", *options))
    assert values(result) == {"a": (75, 0), "b": (-75, 0)}


LATE = """
    import inspect, pathlib, pickle, pkgutil
    from harness import Bot
    HERE = pathlib.Path(__file__).parent
    class Mine(Bot):
        def act(self, spot):
            if spot.hand_number < 50:
                return spot.all_in() if HERE.name == "a" else spot.fold()
            {body}
    """


@pytest.mark.parametrize(
    "body",
    [
        "import utils; return utils.choose(spot)",
        "return pkgutil.resolve_name('utils:choose')(spot)",
        "return pkgutil.resolve_name(__name__ + ':pick')(spot)",
        "return pickle._loads(pickle._dumps(pick))(spot)",
        "return inspect.getmodule(Mine).pick(spot)",
    ],
)
def test_bots_of_one_file_each_find_their_own_modules_late_in_a_game(railbird, tmp_path, body):
    pick = "def pick(spot): return spot.all_in() if HERE.name == 'a' else spot.fold()"
    for team, utils in (("a", SHOVES), ("b", FOLDS)):
        write(tmp_path / team, player_py=LATE.format(body=body) + pick, utils_py=utils)
    options = *LENGTHS["cash"], "--workers", 1, "--json"
    result = answer(railbird("cash", "a=a/player.py", "b=b/player.py", *options))
    assert values(result) == {"a": (75, 0), "b": (-75, 0)}


def test_two_bots_from_the_same_file_each_pickle_their_own_class(railbird, tmp_path):
    body = "assert type(pickle._loads(pickle._dumps(self))) is Mine; return spot.call()"
    write(tmp_path / "a", player_py=LATE.format(body=body))
    options = *LENGTHS["cash"], "--workers", 1, "--json"
    result = answer(railbird("cash", "one=a/player.py", "two=a/player.py", *options))
    assert [each["faults"] for each in result["standings"]] == [0, 0]


def test_a_file_that_one_of_two_bots_opens_late_in_a_game_is_its_own(railbird, tmp_path):
    write(tmp_path / "a", player_py=LATE.format(body="return spot.call()"))
    body = "return spot.raise_to(int((HERE / 'size.txt').read_text()))"
    write(tmp_path / "b", player_py=LATE.format(body=body), size_txt="200")
    bots = "a=a/player.py", "b=b/player.py"
    answer(railbird("cash", *bots, *LENGTHS["cash"], "--out", "run", "--json"))
    write(tmp_path / "b", size_txt="199")
    refused = railbird("resume", "run", "--hands", 400)
    assert (refused.returncode, "size.txt" in refused.stderr) == (2, True), refused.stderr


def test_the_compile_cache_knows_a_module_by_where_it_lies(railbird, tmp_path):
    body = "return spot.all_in() if spot.preflop_equity > profile.THRESHOLD else spot.fold()"
    write_bot(tmp_path, body, top="import profile", decorator="@compiled")
    write_bot(tmp_path, "return spot.fold()", "folder.py")
    rates = []
    for threshold in (0.0, 1.0):
        write(tmp_path, profile_py=f"THRESHOLD = {threshold}")
        result = answer(railbird("cash", "mine.py", "folder.py", *LENGTHS["cash"], "--json"))
        rates.append(row(result, "mine.py")["value"])
    assert rates == [75, 0]


@pytest.mark.parametrize(
    ("top", "limit", "file"),
    [
        ("LIMIT = json.loads((HERE / 'limit.json').read_text())", "LIMIT", "team/limit.json"),
        ("", "json.load(open(HERE / 'limit.json'))", "team/limit.json"),
        ("FILE = data_file('../../limit.json')", "float(FILE.read_text())", "../limit.json"),
    ],
    ids=["at import", "in play", "named"],
)
def test_edited_data_are_refused_by_name(launcher, tmp_path, top, limit, file):
    home = tmp_path / "home"
    write(home, team__mine_py=WEIGHTED.format(top=top, limit=limit))
    (home / file).write_text("0.5")
    answer(launcher.run(home, "match", "team/mine.py", "bob", "--games", 9, "--out", "r", "--json"))
    (home / file).write_text("0.7")
    for command in (("resume", "r", "--games", 20), ("export", "r", "--to", "hands.phhs")):
        refused = launcher.run(home, *command)
        assert (refused.returncode, "limit.json" in refused.stderr) == (2, True), refused.stderr
    (home / file).write_text("0.5")
    resumed = answer(launcher.run(home, "resume", "r", "--games", 20, "--json"))
    assert (resumed["games"], resumed["notes"]) == (20, [])


def test_data_are_known_under_either_start_method_and_when_isolated(either_way, tmp_path):
    write(tmp_path, mine_py=WEIGHTED.format(top="", limit="json.load(open('limit.json'))"))
    for out, more in (("run", ()), ("apart", ("--isolate",))):
        write(tmp_path, limit_json="0.5")
        answer(either_way("match", "mine.py", "bob", "--games", 3, "--out", out, *more, "--json"))
        write(tmp_path, limit_json="0.6")
        assert "limit.json" in either_way("resume", out, "--games", 5).stderr


def test_what_a_bot_writes_is_no_part_of_it(railbird, tmp_path):
    body = "open('diary.txt', 'a').write('x'); open('diary.txt').read()"
    write_bot(tmp_path, body)
    write(tmp_path, diary_txt="")
    answer(railbird("match", "mine.py", "bob", "--games", 60, "--out", "run", "--json"))
    assert answer(railbird("resume", "run", "--games", 90, "--json"))["games"] == 90


def test_a_change_that_no_file_shows_is_refused_and_nothing_is_added(tmp_path, monkeypatch):
    bot = write_bot(tmp_path, "if os.environ['STYLE'] == 'meek': return spot.fold()")
    monkeypatch.setenv("STYLE", "bold")
    run = tournaments.cash(bot, "bob", hands=40, game_hands=20, seed=1, out=tmp_path / "run")
    assert "Warning" not in str(tournaments.resume(run, hands=80))
    monkeypatch.setenv("STYLE", "meek")
    with pytest.raises(tournaments.NotRepeatable, match=r"game 3 did not end as stored.*changed"):
        tournaments.resume(run, hands=120)
    assert len(tournaments.outcomes(run)) == 4


@pytest.mark.parametrize(
    "body",
    [
        "if os.urandom(1)[0] % 2: return spot.fold()",
        "os.turns = getattr(os, 'turns', 0) + 1\nif os.turns > 20: return spot.fold()",
    ],
    ids=["luck of its own", "memory between games"],
)
def test_a_bot_that_never_repeated_itself_is_warned_of_and_goes_on(body, tmp_path):
    how = {"game_hands": 40, "seed": 1, "workers": 1, "out": tmp_path / "run"}
    run = tournaments.cash(write_bot(tmp_path, body), "bob", hands=160, **how)
    with pytest.warns(tournaments.FaultWarning, match="game 3 did not end as stored"):
        assert tournaments.resume(run, hands=240).games == 6
    assert "did not end as stored" in str(tournaments.report(run, sample=0).result)


@pytest.mark.parametrize("how", [{}, {"record": True}, {"isolate": True}], ids=str)
def test_a_file_that_it_reads_outside_its_folders_may_not_change(how, tmp_path, monkeypatch):
    for folder in ("work", "models"):
        (tmp_path / folder).mkdir()
    (model := tmp_path / "models/latest.json").write_text("0.5")
    monkeypatch.chdir(tmp_path / "work")
    body = (
        "if spot.preflop_equity < float(open('../models/latest.json').read()): return spot.fold()"
    )
    run = tournaments.cash(
        write_bot(tmp_path / "work", body), "bob", hands=40, game_hands=20, **how
    )
    model.write_text("0.7")
    with pytest.raises(InputError, match=f"changed since .* began: {model}"):
        tournaments.resume(run, hands=80)
    model.write_text("0.5")
    assert tournaments.resume(run, hands=80).games == 4


def test_a_file_that_a_helper_makes_for_it_elsewhere_is_no_part_of_it(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    body = "os.system(f'echo {spot.hand_number} > ../answer'); open('../answer').read()"
    bot = write_bot(tmp_path / "work", body)
    assert tournaments.cash(bot, "bob", hands=20, game_hands=5, workers=1).complete


PROGRAM = """
    import json, sys
    for line in sys.stdin:
        message = json.loads(line)
        print(json.dumps({"id": message["id"], "protocol": 1, "action": "fold"}), flush=True)
    """


@pytest.mark.parametrize(
    ("bot", "file"),
    [(f'exec("{sys.executable} bot.py")', "bot.py"), ("mine.py", "limit.json")],
    ids=["a program", "data"],
)
def test_an_edit_during_a_run_stops_it(tmp_path, bot, file):
    reader = WEIGHTED.format(top="", limit="json.load(open('limit.json'))")
    write(tmp_path, bot_py=PROGRAM, mine_py=reader, limit_json="0.5")
    command = "cash", bot, "bob", "--hands", "100m", "--game-hands", 10, "--duplicate"
    with started(tmp_path, *command, "--out", "run") as process:
        wait_until(lambda: stored_games(tmp_path / "run") or process.poll() is not None)
        with (tmp_path / file).open("a") as edited:
            edited.write("\n")
        said = process.communicate(timeout=120)[1]
    assert (process.returncode, f"{file}, a file of" in said) == (1, True), said


def test_an_edit_to_python_source_cannot_reach_a_run_that_is_going(tmp_path):
    """Not even the worker that replaces a lost one."""
    body = """
        if os.path.exists("edited") and not os.path.exists("killed"):
            os.mkdir("killed"); os.kill(os.getpid(), 9)
        while spot.hand_number == 5 and not os.path.exists("edited"): os.makedirs("waiting", exist_ok=True)
        import utils; return utils.choose(spot)
        """
    write_bot(tmp_path, body)
    write_bot(tmp_path, "return spot.fold()", "folder.py")
    write(tmp_path, utils_py=SHOVES)
    options = "--game-hands", 10, "--workers", 1, "--time-limit", 0, "--json"
    with started(tmp_path, "cash", "mine.py", "folder.py", *LENGTHS["cash"], *options) as process:
        wait_until((tmp_path / "waiting").exists)
        write(tmp_path, utils_py=FOLDS)
        (tmp_path / "edited").touch()
        printed, said = process.communicate(timeout=120)
    assert (tmp_path / "killed").exists(), said
    assert values(json.loads(printed))["mine.py"] == (75, 0)


def test_versions_that_never_differed_are_warned_of(railbird, tmp_path):
    for name in ("mine.py", "old.py"):
        write_bot(tmp_path, "return helper.choose(spot)", name, top="import helper")
    write_bot(tmp_path, "return helper.choose(spot)", "main/mine.py", top="import helper")
    write(tmp_path, helper_py=FOLDS, main__helper_py=SHOVES)
    options = "--against", "rock", "--margin", 20, "--seed", 1, "--json"
    (note,) = answer(railbird("compare", "mine.py", "old.py", *options))["notes"]
    assert "the same result in every game" in note
    differing = answer(railbird("compare", "mine.py", "main/mine.py", *options, "--stack", 6), 1)
    assert (differing["verdict"], differing["notes"]) == ("worse", [])


@pytest.mark.parametrize("draw", ["np.random.random()", "np.random.default_rng().random()"])
@pytest.mark.parametrize("kind", ["compiled", "push/fold"])
def test_chance_in_a_bot_that_is_built_once_is_refused_at_its_line(railbird, tmp_path, draw, kind):
    parts = {
        "compiled": (
            "@compiled",
            "Bot",
            "act",
            "spot.all_in() if self.mood > 0.5 else spot.fold()",
        ),
        "push/fold": ("", "PushFoldBot", "shove_chance", "self.mood"),
    }
    mark, base, method, decision = parts[kind]
    source = f"""
        import numpy as np
        from harness import Bot, PushFoldBot, compiled
        {mark}
        class Mine({base}):
            def prepare(self):
                self.mood = {draw}
            def {method}(self, spot):
                return {decision}
        """
    write(tmp_path, mine_py=source)
    refused = railbird("cash", "mine.py", "bob", "--seed", 1)
    assert (refused.returncode, "mine.py, line 7" in refused.stderr) == (2, True), refused.stderr
    checked = answer(railbird("check", "mine.py", "--json"), 1)
    assert (checked["repeats"]["same"], "line 7" in checked["repeats"]["detail"]) == (False, True)


def test_chance_at_import_is_the_same_in_every_worker_or_check_sees_it(railbird, tmp_path):
    body = "if spot.preflop_equity < LIMITS[spot.hand_class]: return spot.fold()"
    write_bot(tmp_path, body, top="import numpy as np; LIMITS = np.random.random(169)")
    command = "cash", "mine.py", "bob", "--hands", 3000, "--game-hands", 50, "--seed", 1, "--json"
    one, two = (answer(railbird(*command, "--workers", count))["standings"] for count in (1, 2))
    assert one == two
    write_bot(
        tmp_path, body, top="import numpy as np; LIMITS = np.random.default_rng().random(169)"
    )
    checked = answer(railbird("check", "mine.py", "--hands", 20, "--json"), 1)
    assert "loaded again" in checked["repeats"]["detail"]


def test_a_cached_method_is_predicted_as_the_plain_one(tmp_path):
    source = """
        import functools
        from harness import PushFoldBot
        class Mine(PushFoldBot):
            {}
            def shove_chance(self, spot):
                return float(spot.preflop_equity > 0.7)
        """
    write(tmp_path, cached_py=source.format("@functools.lru_cache"), plain_py=source.format(""))
    cached, plain = (
        tournaments.predict(tmp_path / name, "bob", stack=20).first_wins
        for name in ("cached.py", "plain.py")
    )
    assert cached == plain == pytest.approx(0.0407, abs=5e-5)


def test_every_entry_has_a_column_of_its_own(railbird, tmp_path):
    answer(railbird("cash", "bob@2", "bob", "--hands", 90, "--raw", "--out", "run", "--json"))
    assert railbird("export", "run", "--to", "games.csv").returncode == 0
    (game,) = csv.DictReader((tmp_path / "games.csv").read_text().splitlines())
    won = [float(chips) for column, chips in game.items() if column.startswith("won_")]
    assert (len(won), sum(won)) == (3, 0)


SEEKING = (
    "FILE.seek(spot.hand_class); time.sleep(1e-4)\nif FILE.read(1) == b'0': return spot.fold()"
)


def test_a_file_kept_open_is_each_workers_own(either_way, tmp_path):
    write(tmp_path, chart_txt="01" * 100)
    write_bot(tmp_path, SEEKING, top="FILE = open('chart.txt', 'rb', 0)")
    command = "cash", "mine.py", "bob", "--hands", 4000, "--game-hands", 20, "--seed", 1, "--json"
    one, two = (answer(either_way(*command, "--workers", count))["standings"] for count in (1, 2))
    assert one == two


@pytest.mark.skipif(sys.platform != "linux", reason="a notebook's class needs fork")
def test_so_is_one_that_a_notebooks_class_keeps_open(tmp_path):
    write(tmp_path, chart_txt="01" * 100)
    with (tmp_path / "chart.txt").open("rb", 0) as chart:

        class Mine(Bot):
            def act(self, spot):
                chart.seek(spot.hand_class)
                sum(range(3000))
                return spot.fold() if chart.read(1) == b"0" else spot.call()

        options = {"hands": 4000, "game_hands": 20, "seed": 1}
        one, two = (
            tournaments.cash(Mine, "bob", workers=count, out=tmp_path / str(count), **options)
            for count in (1, 2)
        )
    assert one["Mine"].value == two["Mine"].value


@pytest.mark.slow
def test_a_run_stops_at_the_same_game_however_it_is_played(tmp_path):
    source = "from bots import Tag\nclass Plain(Tag):\n    def act(self, spot): return Tag.act(self, spot)"
    write(tmp_path, plain_py=source)
    ways = [("tag", False), ("tag", True), (tmp_path / "plain.py", False)]
    stops = {
        tournaments.match(
            bot, "bob", precision="2%", seed=3, record=record, out=tmp_path / str(at)
        ).games
        for at, (bot, record) in enumerate(ways)
    }
    assert len(stops) == 1


def test_a_blank_name_is_refused():
    with pytest.raises(InputError, match="name of bob is blank"):
        tournaments.match({"bot": "bob", "name": " "}, "alice")
