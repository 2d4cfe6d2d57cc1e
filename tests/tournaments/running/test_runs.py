import math
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tournaments
import tournaments.contests.formats
from evaluator import InputError
from harness import Bot
from tests.tournaments.running.processes import answer, row, write_bot
from tournaments.contests.entrants.naming import parse_name
from tournaments.running.spec import Spec
from tournaments.running.store import Store


def test_the_demo_settles_on_the_solvers_answer(railbird, tmp_path):
    result = answer(railbird("run", "alice-vs-bob", "--seed", 1, "--json"))
    alice = result["standings"][0]
    assert (result["format"], result["games"], result["complete"]) == ("match", 100_000, True)
    assert (alice["bot"], alice["metric"], alice["faults"]) == ("alice", "win_rate", 0)
    assert alice["predicted"] == pytest.approx(0.8281814882, abs=1e-9)
    assert alice["value"] == pytest.approx(0.8281814882, abs=4 * math.sqrt(0.828 * 0.172 / 1e5))
    run = tmp_path / result["run"]
    assert {file.name for file in run.iterdir()} == {"run.sqlite", "run.log", "spec.toml"}
    assert (run / "run.sqlite").stat().st_size < 5 * 100_000
    with Store.open(run) as store:
        outcomes = store.outcomes()
    assert ((outcomes["winner"] == 0).sum(), outcomes["hands"].sum()) == (
        alice["wins"],
        result["hands"],
    )


def test_with_blinds_too(tmp_path):
    alice = tournaments.match("alice", "bob", games=100_000, seed=1, out=tmp_path)["alice"]
    assert alice.predicted == pytest.approx(0.686022894, abs=1e-8)
    assert abs(alice.errors_away) < 4


class Coin(Bot):
    def act(self, spot):
        return spot.all_in() if spot.random() < 0.5 else spot.fold()


@pytest.mark.parametrize(
    ("format", "bots", "length"),
    [
        ("match", (Coin, "random"), {"games": 500}),
        ("cash", (Coin, "random@2", "bob"), {"hands": 30_500}),
    ],
)
def test_standings_depend_on_the_seed_and_not_on_the_workers(tmp_path, format, bots, length):
    def standings(seed, workers):
        out = tmp_path / f"{seed}-{workers}"
        return tournaments.play(
            format, *bots, seed=seed, workers=workers, out=out, **length
        ).standings

    assert standings(7, 1) == standings(7, 3) != standings(8, 3)


def test_a_drawn_seed_is_printed_and_the_resolved_spec_plays_the_run_again(railbird, tmp_path):
    write_bot(tmp_path, "pass")
    first = railbird(
        "match", "mine.py", "bob", "--games", "1e2", "--stack", "10bb", "--out", "a", "--json"
    )
    spec = tomllib.loads((tmp_path / "a/spec.toml").read_text())
    assert (spec["games"], spec["stack"]) == (100, 20)
    assert f"Seed {spec['seed']}" in first.stderr
    assert (
        answer(railbird("run", "a/spec.toml", "--json"))["standings"] == answer(first)["standings"]
    )


def test_a_game_at_the_cap_is_a_draw(railbird):
    command = ("match", "folder", "folder", "--games", 10, "--max-hands", 500)
    result = answer(railbird(*command, "--json"))
    assert (result["hands"], row(result, "folder#2")["draws"], row(result, "folder")["wins"]) == (
        5000,
        10,
        0,
    )
    shown = railbird(*command).stdout
    assert "0-0-10" in shown
    assert "Draws, at the cap of 500 hands: 10." in shown


def test_a_precision_stops_at_the_same_game_whatever_the_workers(tmp_path):
    results = [
        tournaments.match(
            "bob", "random", precision="2%", seed=4, workers=workers, out=tmp_path / str(workers)
        )
        for workers in (1, 3)
    ]
    assert results[0].standings == results[1].standings
    bob = results[0]["bob"]
    assert results[0].complete
    assert results[0].watched
    assert 0.017 < (bob.high - bob.low) / 2 <= 0.02


def test_styles_are_counted(tmp_path):
    result = tournaments.cash(
        "random(folds=0, raises=1)", "station", hands=200, styles=True, out=tmp_path
    )
    raiser, station = (result[name].details for name in result.bots)
    assert [raiser[key] for key in ("vpip", "pfr", "aggression", "showdown_rate")] == [1, 1, 1, 1]
    assert [station[key] for key in ("vpip", "pfr", "aggression", "showdown_rate")] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("match alise bob", "Did you mean 'alice'?"),
        ("match mine bob", "Did you mean 'mine.py'?"),
        ("match broken.py bob", "No module named 'nothing_here'"),
        ("match quits.py bob", "SystemExit"),
        ("match absent.py bob", "no bot file"),
        ("match mine.py::Mien bob", "Did you mean 'Mine'?"),
        ("match random(fold=0.1) bob", "Did you mean 'folds'?"),
        ("match random(folds=open) bob", "literal"),
        ("match caller(range='AYs') bob", "ays"),
        ("match alice bob --stack 0", "stack"),
        ("match alice bob --blinds 0/0", "ante"),
        ("match alice bob --games many", "games"),
        ("match alice bob --workers 0", "workers"),
        ("match alice", "2 entries"),
        ("cash bob@11", "2 to 10"),
        ("run alice-v-bob", "Did you mean 'alice-vs-bob'?"),
        ("run typo.toml", "Did you mean 'games'?"),
        ("resume nowhere", "not a run"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_folder(railbird, tmp_path, arguments, message):
    write_bot(tmp_path, "pass")
    write_bot(tmp_path, "pass", "broken.py", top="import nothing_here")
    write_bot(tmp_path, "pass", "quits.py", top="sys.exit(0)")
    (tmp_path / "typo.toml").write_text('format = "match"\nbots = ["alice", "bob"]\ngmaes = 5\n')
    finished = railbird(*arguments.split())
    assert (finished.returncode, finished.stdout) == (2, "")
    assert message in finished.stderr
    assert "tournaments/" not in finished.stderr.replace(str(tmp_path), "")
    assert not (tmp_path / "runs").exists()


def test_an_existing_folder_is_never_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="never overwritten"):
        tournaments.match("bob", "bob", out=tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_a_scaffolded_bot_plays_and_is_never_written_over(railbird):
    for name, kind in (("mine.py", ()), ("other.py", ("--push-fold",))):
        assert railbird("new", name, *kind).returncode == 0
    result = answer(railbird("match", "mine.py", "other.py", "--games", 50, "--strict", "--json"))
    assert result["complete"]
    assert "already exists" in railbird("new", "mine.py").stderr


@pytest.mark.parametrize(
    ("text", "label", "source", "keywords", "entries"),
    [
        ("tag@179", "tag", "tag", {}, 179),
        (
            'caller(range="77+,AJs+")@1,000',
            'caller(range="77+,AJs+")',
            "caller",
            {"range": "77+,AJs+"},
            1000,
        ),
        ("hero=a b/mine.py::Careful(t=0.7)", "hero", "a b/mine.py", {"t": 0.7}, 1),
        ("copy (2)/me@home.py", "copy (2)/me@home.py", "copy (2)/me@home.py", {}, 1),
        ('x(a="b=c@3")', 'x(a="b=c@3")', "x", {"a": "b=c@3"}, 1),
    ],
)
def test_names(text, label, source, keywords, entries):
    shown, name, count = parse_name(text)
    assert (shown, name.source, name.keywords, count) == (label, source, keywords, entries)
    assert parse_name(str(name))[1] == name


VALUES = st.recursive(
    st.text(max_size=12)
    | st.text("0123456789/,.kb@()=:e-", max_size=8)
    | st.integers()
    | st.floats()
    | st.booleans(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["bot", "name", "entries", "x"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("format", tournaments.contests.formats.NAMES)
@given(data=st.data())
def test_any_option_gives_a_spec_or_our_own_error(format, data):
    given = {"format": format, "bots": ["bob", "station"]}
    keys = [
        "bots",
        "games",
        "hands",
        "stack",
        "blinds",
        "ante",
        "seed",
        "precision",
        "time_limit",
        "strict",
        "structure",
        "payouts",
        "seats",
        "values",
        "against",
        "margin",
    ]
    given[data.draw(st.sampled_from(keys))] = data.draw(VALUES)
    try:
        spec = Spec(given)
    except InputError:
        return
    assert Spec(spec.options).options == spec.options


def test_a_run_says_how_it_read_a_bots_range(tmp_path):
    pasted = "13.7%, 22+ A9s+ A5s AJo+ K9s+ KQo QTs+ JTs T9s"
    bots = f"caller({pasted!r})", "shover('10%, 22+')"
    label, union = tournaments.match(*bots, games=2, out=tmp_path).notes
    assert "has 182 combinations. 13.7% is the size of the list" in label
    assert "10% adds the best 10% of hands" in union
    assert tournaments.predict(*bots, stack=6).notes == (label, union)
