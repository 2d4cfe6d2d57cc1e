import collections
import csv
import json
import random
import sqlite3

import pandas as pd
import pytest

import tournaments
from evaluator.errors import InputError
from harness import RAISE
from harness.histories import read_phh, verify
from tests.tournaments.study.analysis.second_opinion import export_awkward_hands, kinds, opinion
from tournaments import NotRepeatable
from tournaments.running import replayer
from tournaments.study.analysis.exporting import export, outcomes
from tournaments.study.analysis.selection import hands

BOTS = """
import os
from harness import Bot, compiled

class Flawed(Bot):
    def act(self, spot):
        print("thinking")
        if spot.street == 2 and spot.hand_number % 7 == 3:
            raise KeyError("turn")
        return spot.call().with_note(f"it's \\"hand\\" #{spot.hand_number}")

    def hand_ended(self, result):
        if result.hand_number == 5:
            raise ValueError("late")

class Crashing(Bot):
    def act(self, spot):
        if spot.hand_number == 2:
            os._exit(1)
        return spot.call()

class Moody(Bot):
    def act(self, spot):
        return spot.all_in() if os.urandom(1)[0] & 1 else spot.fold()

@compiled
class Noting(Bot):
    def act(self, spot):
        return spot.call().with_note("always")
"""


def play(folder, *bots, format="cash", **options):
    """A bot whose name is capitalised is one of those above."""
    source = folder / "mine.py"
    source.write_text(BOTS)
    named = [f"{it.lower()}={source}::{it}" if str(it)[0].isupper() else it for it in bots]
    run = folder / f"run{len(list(folder.glob('run*')))}"
    return tournaments.play(format, *named, out=run, seed=5, workers=1, **options).run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("histories")
    return play(folder, "Flawed", "random@2", hands=600, game_hands=20, ante=1)


@pytest.fixture(scope="module")
def every(run):
    return list(hands(run))


def test_hands_add_up_to_the_stored_outcomes(run, every):
    assert [(it.game, it.number) for it in every] == [divmod(n, 20) for n in range(600)]
    won = collections.Counter()
    for hand in every:
        won.update({(hand.game, seat.id): seat.won for seat in hand.seats.values()})
    table = pd.DataFrame(outcomes(run)).set_index("game")
    for entry, column in enumerate(["won_flawed", "won_random#1", "won_random#2"]):
        assert table[column].tolist() == [won[game, entry] for game in range(30)]


def test_notes_and_faults_stand_at_their_turns(every):
    faulty = 0
    for hand in every:
        for turn in hand.turns:
            own = hand.seats[turn.seat].name == "flawed"
            at_fault = own and turn.street == 2 and hand.number % 7 == 3
            faulty += at_fault
            assert turn.fault == ("KeyError: 'turn'" if at_fault else "")
            assert turn.note == (f'it\'s "hand" #{hand.number}' if own and not at_fault else "")
        late = {seat.name: seat.fault for seat in hand.seats.values() if seat.fault}
        assert late == ({"flawed": "ValueError: late"} if hand.number == 5 else {})
    assert faulty > 20


def test_the_caller_sees_no_printing_and_keeps_its_generator(run, capfd):
    state = random.getstate()
    for _ in hands(run, limit=3):
        print("mine")
    assert capfd.readouterr().out == "mine\n" * 3
    assert random.getstate() == state


@pytest.mark.slow
def test_filters(run, every):
    def chosen(test):
        found = [hand for hand in every if test(hand)]
        assert 0 < len(found) < len(every)
        return found

    assert list(hands(run, "17, 3-5,4")) == chosen(lambda it: it.game in (3, 4, 5, 17))
    assert list(hands(run, 29)) == list(hands(run, range(29, 30))) == every[-20:]
    assert list(hands(run, street="Turn")) == chosen(lambda it: len(it.board) >= 4)
    assert list(hands(run, street="showdown")) == chosen(lambda it: len(it.live) > 1)
    assert list(hands(run, min_pot="5bb", max_pot=20)) == chosen(lambda it: 10 <= it.pot <= 20)
    assert list(hands(run, faults=True, bot="FLAWED")) == chosen(lambda it: it.faults)
    assert list(hands(run, faults=True, bot="random")) == []

    def won(hand):
        return next(seat.won for seat in hand.seats.values() if seat.name == "flawed")

    assert list(hands(run, bot="flawed", losses=4)) == sorted(every, key=won)[:4]


@pytest.mark.parametrize(
    ("filters", "why"),
    [
        ({"game": 30}, "games 0 to 29"),
        ({"game": "5-3"}, "cannot read"),
        ({"game": "1,000"}, "no comma inside"),
        ({"bot": "flawd"}, "Did you mean 'flawed'"),
        ({"street": "rivr"}, "Did you mean 'river'"),
        ({"min_pot": "big"}, "min_pot"),
        ({"limit": 0}, "hands"),
    ],
)
def test_a_bad_filter_is_refused_at_once(run, filters, why):
    with pytest.raises(InputError, match=why):
        hands(run, **filters)


def test_a_game_too_long_to_hold_gives_the_same_hands(run, every, monkeypatch):
    monkeypatch.setattr(replayer, "_HELD_HANDS", 7)
    assert list(hands(run, "0-3")) == every[:80]


def test_a_few_hands_play_only_a_few_games(run, monkeypatch):
    played = []
    monkeypatch.setattr(replayer.Replayer, "_compare", lambda *it: played.append(it[1]))
    assert len(list(hands(run, limit=25))) == 25
    assert [(batch.first, batch.count) for batch in played] == [(0, 1), (1, 1)]


def test_recorded_hands_are_the_regenerated_ones_and_survive_extending(tmp_path, every):
    run = play(tmp_path, "Flawed", "random@2", hands=330, game_hands=20, ante=1, record=True)
    tournaments.resume(run, hands=600, workers=1)
    (tmp_path / "mine.py").unlink()
    assert list(hands(run)) == every
    assert list(hands(run, "16-17,25")) == every[320:360] + every[500:520]
    with sqlite3.connect(run / "run.sqlite") as database:
        database.execute("DELETE FROM pages WHERE number = 3")
    with pytest.raises(InputError, match="damaged"):
        list(hands(run))


def test_a_bot_that_does_not_repeat_is_refused_unless_recorded(tmp_path):
    options = {"hands": 2500, "game_hands": 2500, "stack": 999}
    target = tmp_path / "hands.phhs"
    target.write_text("precious")
    with pytest.raises(NotRepeatable, match=r"Game 0 .* --record"):
        export(play(tmp_path, "Moody", "station", **options), target, hands=1)
    assert target.read_text() == "precious"
    assert not list(tmp_path.glob(".*"))
    run = play(tmp_path, "Moody", "station", record=True, **options)
    won = sum(seat.won for hand in hands(run) for seat in hand.seats.values() if seat.id == 0)
    assert won == outcomes(run)["won_moody"].sum()


def test_a_changed_bot_is_refused(tmp_path, railbird):
    run = play(tmp_path, "Flawed", "station", hands=10)
    (tmp_path / "mine.py").write_text(BOTS.replace("% 7", "% 8"))
    done = railbird("export", run, "--to", "x.phhs")
    assert (done.returncode, done.stdout) == (2, "")
    assert "A file of flawed has changed" in done.stderr


def test_a_crash_is_a_fault_again_and_is_not_met_again(tmp_path):
    run = play(tmp_path, "Crashing", "station", hands=4, game_hands=4)
    (hand,) = hands(run, faults=True)
    assert hand.number == 2
    assert all(fault.startswith("crash: ") for _, fault in hand.faults)


def test_compiled_bots_give_notes_on_request(tmp_path):
    (hand,) = hands(play(tmp_path, "Noting", "station", hands=1), notes=True)
    assert {it.note for it in hand.turns if hand.seats[it.seat].id == 0} == {"always"}


def test_a_hand_of_thousands_of_actions_is_whole(tmp_path):
    run = play(tmp_path, "random(folds=0, raises=1)@2", hands=2, stack=5000)
    for hand in hands(run):
        raises = [turn.amount for turn in hand.turns if turn.kind == RAISE]
        assert raises == list(range(4, 5001, 2))
    export(run, tmp_path / "long.phhs")
    assert list(read_phh(tmp_path / "long.phhs")) == list(hands(run))


@pytest.mark.parametrize(
    ("format", "options", "column", "bots"),
    [
        ("match", {"games": 6}, "winner", 2),
        ("bracket", {"games": 3}, "champion", 3),
        ("league", {"games": 2}, "bot_second", 3),
        ("mtt", {"games": 2}, "place_bob", 3),
        ("cash", {"hands": 60, "duplicate": True}, "won_station", 3),
        ("compare", {"hands": 60}, "scores_bob", 2),
    ],
)
def test_every_format_gives_all_its_hands_and_named_columns(
    tmp_path, format, options, column, bots
):
    names = ["bob", "station", "random"][:bots]
    result = tournaments.play(format, *names, out=tmp_path / "run", workers=1, seed=1, **options)
    assert export(result.run, tmp_path / "all.phhs").count == result.hands
    assert verify(tmp_path / "all.phhs").agree == result.hands
    table = pd.DataFrame(outcomes(result.run))
    assert table["game"].tolist() == list(range(result.games))
    assert column in table
    if column in ("winner", "champion"):
        wins = {row.bot: row.value * result.games for row in result.standings if row.value}
        assert table[column].value_counts().to_dict() == pytest.approx(wins)


@pytest.mark.slow
def test_exported_hands_verify_read_back_and_replay_in_pokerkit(tmp_path):
    found = export_awkward_hands(tmp_path, 1000, seed=1)
    assert min(kinds(found).values()) >= 5
    assert verify(tmp_path / "hands.phhs").agree == 1000
    assert list(read_phh(tmp_path / "hands.phhs")) == found
    opinions = collections.Counter(map(opinion, found))
    assert opinions[None] == 0
    assert opinions["same"] > 970


def test_heads_up_with_equal_blinds_the_button_acts_first_unlike_in_pokerkit(tmp_path):
    run = tournaments.cash("random", "tag", blinds="2/2", hands=60, seed=1, out=tmp_path).run
    found = list(tournaments.hands(run))
    assert all(hand.turns[0].seat == hand.button for hand in found)
    export(run, tmp_path / "equal.phhs")
    assert verify(tmp_path / "equal.phhs").agree == 60
    opinions = collections.Counter(map(opinion, found))
    assert opinions.keys() <= {"same", "equal blinds heads-up"}
    assert opinions["equal blinds heads-up"] > 30


def test_notes_and_faults_go_through_phh(run, every, tmp_path):
    export(run, tmp_path / "all.phhs")
    assert list(read_phh(tmp_path / "all.phhs")) == every
    assert [opinion(hand) for hand in every[:6]] == ["same"] * 6


def test_a_phh_file_holds_one_hand_and_a_folder_many(run, every, tmp_path):
    with pytest.raises(InputError, match="holds one hand"):
        export(run, tmp_path / "one.phh")
    export(run, tmp_path / "one.phh", 2, hands=1)
    assert list(read_phh(tmp_path / "one.phh")) == [every[40]]
    export(run, tmp_path / "many", format="phh", hands=3)
    assert verify(tmp_path / "many").agree == 3


def test_tables_hold_games_or_hands_or_seats(run, every, tmp_path):
    for name in ("games.csv", "games.jsonl"):
        export(run, tmp_path / name)
    stored = pd.DataFrame(outcomes(run))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "games.csv"), stored)
    pd.testing.assert_frame_equal(
        pd.read_json(tmp_path / "games.jsonl", lines=True, dtype=False), stored
    )
    export(run, tmp_path / "hands.csv", rows="hands")
    export(run, tmp_path / "seats.csv", rows="seats")
    by_seat = pd.read_csv(tmp_path / "seats.csv").groupby("bot")["won"].sum()
    by_hand = pd.read_csv(tmp_path / "hands.csv").sum(numeric_only=True)
    assert by_seat["random"] == by_hand["won_random"] == -stored["won_flawed"].sum()
    export(run, tmp_path / "hands.jsonl", hands=1)
    turns = json.loads((tmp_path / "hands.jsonl").read_text())["turns"]
    assert [it["amount"] for it in turns] == [it.amount for it in every[0].turns]


def test_a_name_is_never_a_formula(tmp_path):
    names = ['=SUM(A1,"x")', "@a;=1"]
    bots = [{"bot": "bob", "name": name} for name in names]
    run = play(tmp_path, *bots, format="match", games=20)
    for rows, column in ("games", "winner"), ("seats", "bot"):
        export(run, tmp_path / "x.csv", rows=rows)
        with (tmp_path / "x.csv").open() as file:
            assert {row[column] for row in csv.DictReader(file)} == {f"'{it}" for it in names}
    assert set(outcomes(run)["winner"]) == set(names)


def test_export_and_verify_from_the_command_line(run, railbird, tmp_path):
    piped = railbird("export", run, "--hands", 30)
    assert piped.stdout.startswith("[1]\n")
    assert "thinking" not in piped.stdout + piped.stderr
    (tmp_path / "x.phhs").write_text(piped.stdout)
    done = railbird("verify", "x.phhs", "--json")
    counts = {"hands": 30, "agree": 30, "differ": 0, "illegal": 0, "unchecked": 0}
    assert done.returncode == 0
    assert json.loads(done.stdout).items() >= counts.items()
    (tmp_path / "x.phhs").write_text(piped.stdout.replace("dh p3", "dh p9", 1))
    done = railbird("verify", "x.phhs")
    assert done.returncode == 1
    assert "x.phhs [1]: action 3" in done.stdout
    assert railbird("verify", "absent.phh").returncode == 2
