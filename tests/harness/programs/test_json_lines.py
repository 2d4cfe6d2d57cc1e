import contextlib
import shutil
import subprocess
from pathlib import Path

import pytest

import tournaments
from evaluator.errors import InputError
from harness import Bot, card_text
from tests.harness.programs.scripts import EXAMPLES, PYTHON, is_gone, program, seen
from tests.harness.seating import seat


def play(*bots, **options):
    """(the outcomes, the faults by bot and kind, the first of each), in this process."""
    spec, lineup = seat(*bots, **options)
    with contextlib.closing(lineup):
        return spec.format.play(lineup, 0, spec.format.games), *lineup.take_faults()


def cash(*bots, hands=40, game_hands=20, **options):
    return play(*bots, hands=hands, game_hands=game_hands, raw=True, **options)


class Witness(Bot):
    VIEWS = []

    def act(self, spot):
        self.VIEWS.append(spot)
        return spot.raise_to(spot.min_raise_to) if spot.to_call == 0 else spot.call()

    def hand_ended(self, result):
        self.VIEWS.append(result)


def test_a_program_is_told_what_a_python_bot_in_its_seat_sees_and_no_more():
    raises = """
    if acting and not m["to_call"]:
        reply = {"action": "raise", "amount": m["min_raise_to"]}
    """
    options = {"format": "mtt", "games": 1, "stack": 60}
    _, faults, _ = play(program(raises, listens=True), "random@4", **options)
    Witness.VIEWS.clear()
    play(Witness, "random@4", **options)
    [log] = seen().values()
    assert not faults
    assert [m["type"] for m in log[:2]] == ["hello", "new_game"]
    assert log[1].keys() == {"id", "type", "seed", "payouts"}
    assert log[1]["payouts"] == list(Witness.VIEWS[0].payouts)
    assert {m["type"] for m in log[2:]} == {"act", "hand_ended"}
    for message, view in zip(log[2:], Witness.VIEWS, strict=True):
        assert list(message)[-1] == "actions"
        for key, value in list(message.items())[2:]:
            assert value == in_json(view, key), key


def in_json(view, key):
    value = getattr(view, key)
    if key in ("hole", "board"):
        return list(map(card_text, value))
    if key == "statuses":
        return [["empty", "folded", "all_in", "active"][status] for status in value]
    if key == "shown":
        seats = range(view.seats)
        return [list(map(card_text, value(it))) if view.showed(it) else None for it in seats]
    if key == "actions":
        kinds = [None, "fold", "check", "call", "raise"]
        return [
            {"street": street, "seat": at, "action": kinds[kind], "amount": chips, "all_in": all_in}
            for street, at, kind, chips, all_in in value
        ]
    return list(value) if isinstance(value, tuple) else value


def test_a_mix_is_drawn_as_a_python_bot_s_is():
    class Mixer(Bot):
        def act(self, spot):
            return spot.mix([spot.fold(), spot.all_in()], [0.25, 0.75])

    mix = '[{"action": "fold", "chance": 0.25}, {"action": "all_in", "chance": 0.75}]'
    outcomes, faults, _ = cash(program(f'if acting: reply = {{"mix": {mix}}}'), "random")
    assert not faults
    assert outcomes.tobytes() == cash(Mixer, "random")[0].tobytes()


def test_each_entry_keeps_one_process_and_gets_a_new_seed_for_each_game():
    cash(program() + "@2", "station", hands=60)
    seeds = [[m["seed"] for m in log if m["type"] == "new_game"] for log in seen().values()]
    assert list(map(len, seeds)) == [3, 3]
    assert len({*seeds[0], *seeds[1]}) == 6
    assert all(map(is_gone, seen()))


@pytest.mark.parametrize(
    ("others", "options"),
    [
        (["station", "station"], {"hands": 30, "game_hands": 5, "duplicate": True, "raw": True}),
        (["station", "folder"], {"format": "league", "games": 2, "stack": 10}),
    ],
)
def test_no_process_is_dealt_the_same_hand_twice(others, options):
    play(program(listens=True), *others, **options)
    dealt = []
    for log in seen().values():
        hands = [(m["hand_number"], *m["board"]) for m in log if m["type"] == "hand_ended"]
        dealt.append({hand for hand in hands if len(hand) == 6})
        assert len(dealt[-1]) == sum(len(hand) == 6 for hand in hands)
    if options.get("duplicate"):
        assert sum(map(len, dealt)) == 3 * len(set().union(*dealt)) == 30


def test_a_game_that_is_played_again_gets_a_new_process():
    spec, lineup = seat(program(), "station", hands=30, game_hands=10, raw=True)
    with contextlib.closing(lineup):
        for game in (0, 1, 1, 2, 0):
            spec.format.play(lineup, game, 1)
    games = [sum(m["type"] == "new_game" for m in log) for log in seen().values()]
    assert sorted(games) == [1, 2, 2]


@pytest.mark.parametrize(
    ("misdeed", "kind"),
    [
        ('print("thinking..."); print("still thinking")', "rubbish"),
        ('os.write(1, b"\\xff\\xfe[[[\\n"); continue', "rubbish"),
        ('print("[" * 50_000)', "rubbish"),
        ('reply["id"] = 0', "rubbish"),
        ('print("x" * 300_000)', "oversized line"),
        ('reply = {"action": "dance"}', "no action"),
        ('reply = {"action": "raise", "amount": float("nan")}', "no action"),
        ('reply = {"action": "raise", "amount": "9"}', "no action"),
        ('reply = {"mix": [{"action": "call", "chance": 0.5}]}', "no action"),
        ("sys.exit(3)", "crash"),
    ],
)
def test_a_fault_costs_that_decision_and_no_other(misdeed, kind):
    class Twin(Bot):
        def act(self, spot):
            return spot.fold() if (spot.hand_number, spot.street) == (3, 0) else spot.call()

    faulty = f'if acting and (m["hand_number"], m["street"]) == (3, 0): {misdeed}'
    outcomes, faults, [first] = cash(program(faulty), "station")
    assert faults == {(0, kind): 2}
    assert (first.game, first.hand) == (0, 3)
    assert outcomes.tobytes() == cash(Twin, "station")[0].tobytes()


@pytest.mark.parametrize(
    ("reply", "kind"),
    [('{"action": "raise", "amount": 1}', "short raise"), ('{"action": "check"}', "illegal check")],
)
def test_the_rules_find_the_same_faults_as_in_python(reply, kind):
    assert cash(program(f"if acting: reply = {reply}"), "bob")[1].keys() == {(0, kind)}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("exec", "needs a command"),
        ('exec("")', "needs a command"),
        ('exec("./absent")', "no program ./absent"),
        ('exec("bot.py")', "Did you mean ./bot.py"),
        ('exec("./bot.py")', "not executable"),
        ('exec("\'open")', "No closing quotation"),
        ('exec("cat", folder="absent")', "no folder"),
        ('exec("cat", files=["absent"])', "no file"),
        ('exec("echo hello")', "wrote 'hello'"),
        ('exec("sleep 30", startup=0.1)', "did not answer within 0.1 s. Does it flush"),
        (f'exec("{PYTHON} -c 1/0")', "(?s)exited with status 1.*ZeroDivisionError"),
        (f'exec("{PYTHON} bot.py")', "speaks protocol 2"),
    ],
)
def test_a_program_that_cannot_greet_is_refused_before_there_is_a_run(name, cause):
    program('reply["protocol"] = 2')
    with pytest.raises(InputError, match=cause):
        tournaments.cash(name, "station", hands=10, workers=1)
    assert not Path("runs").exists()


def example(language):
    if not shutil.which(tool := {"c": "cc", "js": "node"}[language]):
        pytest.skip(f"{tool} is absent")
    if language == "js":
        return f'exec("node {EXAMPLES / "mybot.js"}")'
    subprocess.run(["cc", "-Wall", "-Werror", "-o", "mybot", EXAMPLES / "mybot.c"], check=True)
    return 'exec("./mybot")'


@pytest.mark.parametrize("language", ["c", "js"])
def test_an_example_beats_a_station_and_forgets_between_games(language):
    name = example(language)
    outcomes, faults, _ = cash(name, "station", hands=600, game_hands=300)
    assert not faults
    assert outcomes["won"][:, 0].sum() > 0
    spec, lineup = seat(name, "station", hands=600, game_hands=300, raw=True)
    with contextlib.closing(lineup):
        assert spec.format.play(lineup, 1, 1).tobytes() == outcomes[1:].tobytes()
    assert not play(name + "@2", "bob@3", format="mtt", games=2, stack=100)[1]
