"""Finding a guest in its file, keeping its globals apart, and holding it to the limits."""

import json
from pathlib import Path

import pytest

import tournaments
from evaluator import InputError
from evaluator.rules.actions import Kind
from harness import Action
from harness.engine.faults import SeatError
from harness.histories import verify
from harness.testing import make_spot
from tournaments.contests.entrants.entrant import Entrant

BASE = """
from pypokerengine.players import BasePokerPlayer

class Quiet(BasePokerPlayer):
    def receive_game_start_message(self, game_info): self.rule = game_info["rule"]
    def receive_round_start_message(self, round_count, hole_card, seats): pass
    def receive_street_start_message(self, street, round_state): pass
    def receive_game_update_message(self, action, round_state): pass
    def receive_round_result_message(self, winners, hand_info, round_state): pass
"""
FIXED = """
from base import Quiet

class Fixed(Quiet):
    def __init__(self, reply=("fold", 0)):
        self.reply = reply

    def declare_action(self, valid_actions, hole_card, round_state):
        return self.reply
"""
# Each moves in at its first three decisions, by a count in a helper's globals, and then folds.
COUNTERS = {
    "player.py": """
from base import Quiet

class Counter(Quiet):
    def declare_action(self, valid_actions, hole_card, round_state):
        import memory
        assert self.rule["max_round"] == 20
        memory.turns.append(1)
        if len(memory.turns) > 3:
            return "fold", 0
        return ("raise", 200) if valid_actions[1]["amount"] < 200 else ("call", 200)
""",
    "house.py": """
import json, os, memory
LIMIT = json.load(open(os.path.join(os.environ["BOT_DATA_DIR"], "limit.json")))
calls = 0

def decide(state):
    global calls
    calls += 1
    state["street"]  # which the warm-up lacks
    memory.turns.append(1)
    assert calls == len(memory.turns) + 1
    return {"action": "fold" if len(memory.turns) > LIMIT else "all_in"}
""",
    "ours.py": """
from evaluator.rules.actions import Kind
from harness import Bot

class Counter(Bot):
    turns: int = 0

    def act(self, spot):
        self.turns += 1
        return spot.fold() if self.turns > 3 else spot.all_in()
""",
}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    more = {"base.py": BASE, "fixed.py": FIXED, "memory.py": "turns = []", "data/limit.json": "3"}
    for name, text in (COUNTERS | more).items():
        Path(name).write_text(text)


@pytest.mark.slow
@pytest.mark.parametrize("how", [{"workers": 2}, {"workers": 1, "isolate": True}], ids=str)
def test_each_entry_has_globals_of_its_own_in_each_game_and_so_plays_as_its_twin(how):
    options = {"hands": 100, "game_hands": 20, "seed": 3, "raw": True}
    guests = tournaments.cash("player.py@2", "house.py@2", "tag", **options, **how)
    twins = tournaments.cash("ours.py@4", "tag", **options, workers=1)
    assert not guests.faults
    assert tournaments.outcomes(guests).tobytes() == tournaments.outcomes(twins).tobytes()
    assert len(list(tournaments.hands(guests, 3))) == 20


def test_a_changed_data_file_is_noticed():
    run = tournaments.cash("house.py", "tag", hands=10, workers=1)
    Path("data/limit.json").write_text("4")
    with pytest.raises(InputError, match=r"limit\.json"):
        tournaments.resume(run, hands=20)


def test_what_a_guest_loads_is_freed_when_its_game_ends():
    Path("big.py").write_text("TABLE = b'x' * 30_000_000\ndef decide(state): return {'action': 'all_in'}")  # fmt: skip
    run = tournaments.match("big.py", "station", games=40, memory_limit=0.25, workers=1, seed=1)
    assert (run.games, run.faults) == (40, [])


@pytest.mark.slow
def test_a_slow_import_is_not_held_to_the_limit_for_a_decision_but_a_hang_is():
    slow = "import time\ntime.sleep(0.4)\ndef decide(state):\n    time.sleep(99 * (state['pot'] > 150))\n    return {'action': 'fold'}"  # fmt: skip
    Path("slow.py").write_text(slow)
    options = {"hands": 2, "game_hands": 2, "time_limit": 0.2, "workers": 1, "seed": 1}
    assert not tournaments.cash("slow.py", "folder", **options).faults
    assert tournaments.cash("slow.py", "bob", **options)["slow.py"].faults == 1


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        (("fold", 0), Action(Kind.FOLD)),
        (("call", 6), Action(Kind.CALL, 4)),
        (["raise", 10], Action(Kind.RAISE, 10)),
        (("raise", 20.5), Action(Kind.RAISE, 20)),
        (("raise", 200), Action(Kind.RAISE, 200)),
        (("call", 4), "illegal action"),
        (("raise", 9), "illegal action"),
        (("raise", 201), "illegal action"),
        (("raise", -1), "illegal action"),
        (("check", 0), "no action"),
        (("raise", "20"), "no action"),
        ("check", "no action"),
    ],
)
def test_a_players_reply_is_legal_where_its_engine_takes_it(reply, action):
    bot, spot = Entrant.of(f"fixed.py(reply={reply!r})").bot, make_spot("AsKd", "", "raise 6")
    if isinstance(action, Action):
        assert bot.act(spot)._code == action._code
    else:
        with pytest.raises(SeatError) as fault:
            bot.act(spot)
        assert (fault.value.kind, repr(reply) in str(fault.value)) == (action, True)


def test_an_error_on_hearing_a_message_is_a_fault_that_costs_no_decision():
    deaf = "\n    def receive_street_start_message(self, street, state):\n        raise KeyError(street)\n"  # fmt: skip
    Path("deaf.py").write_text(FIXED.replace("self.reply\n", "'call', valid_actions[1]['amount']\n") + deaf)  # fmt: skip
    runs = [tournaments.cash(it, "tag", hands=30, seed=1, workers=1) for it in ("deaf.py", "station")]  # fmt: skip
    assert [(it.kind, "deaf.py" in it.traceback) for it in runs[0].faults] == [("KeyError", True)]
    assert runs[0]["deaf.py"].value == runs[1]["station"].value


def test_setup_ai_or_a_name_chooses_among_players():
    two = FIXED + "class Other(Fixed): pass\n"
    Path("two.py").write_text(two)
    Path("chosen.py").write_text(two + "def setup_ai(): return Other(('raise', 30))")
    with pytest.raises(InputError, match=r"several bots. Name one: two.py::Fixed or two.py::Other"):
        Entrant.of("two.py").bot  # noqa: B018
    with pytest.raises(InputError, match="Did you mean 'Other'"):
        Entrant.of("two.py::Othr").bot  # noqa: B018
    names = "chosen.py", "chosen.py::Fixed", "two.py::Other(reply=('raise', 8))"
    assert [Entrant.of(it).bot.act(make_spot("AsKd")).amount for it in names] == [30, 0, 8]


def test_a_file_of_another_kind_is_told_what_was_looked_for(railbird):
    refused = railbird("cash", "memory.py", "tag")
    assert refused.returncode == 2
    assert all(it in refused.stderr for it in ("extends Bot", "BasePokerPlayer", "decide(state)"))


def test_without_the_engine_a_player_that_needs_only_its_base_class_plays_the_same(railbird):
    hidden = """
import importlib.machinery as it
find = it.PathFinder.find_spec
it.PathFinder.find_spec = lambda name, *more: None if name == "pypokerengine" else find(name, *more)
"""
    command = "cash", "player.py", "tag", "--hands", 40, "--game-hands", 20, "--seed", 1, "--json"
    without, real = (json.loads(railbird(*command, prelude=it).stdout) for it in (hidden, ""))
    assert without["standings"] == real["standings"]
    assert not any(row["faults"] for row in real["standings"])
    Path("needy.py").write_text("from pypokerengine.utils.card_utils import gen_cards\n" + FIXED)
    assert "pip install PyPokerEngine" in railbird("cash", "needy.py", "tag", prelude=hidden).stderr


def test_check_tries_a_guest_and_does_not_offer_to_compile_it():
    found = tournaments.check("house.py", hands=5)
    assert (found.faults, found.repeats.same, found.compiles) == ([], True, None)


def write_player(reply):
    Path("base.py").write_text(BASE)
    Path("player.py").write_text(
        "from base import Quiet\nclass Player(Quiet):\n"
        f"    def declare_action(self, valid_actions, hole_card, round_state): return {reply!r}"
    )
    return "player.py"


@pytest.mark.parametrize("reply", [{"action": "fold"}, ("fold", 0), "fold"], ids=str)
def test_a_fold_is_a_fold_even_where_a_check_is_free(reply, tmp_path):
    Path("house.py").write_text(f"def decide(state): return {reply!r}")
    bot = "house.py" if isinstance(reply, dict) else write_player(reply)
    run = tournaments.cash(bot, "station", hands=100, adjust="cards", seed=1)
    assert not run.faults
    assert sum(hand.seats[seat].won for hand in tournaments.hands(run) for seat in hand.seats if hand.seats[seat].name == bot) == -150  # fmt: skip
    assert run[bot].low < -75 < run[bot].high
    tournaments.export(run, to=tmp_path / "hands.phhs")
    assert verify(tmp_path / "hands.phhs").agree == 100


@pytest.mark.parametrize(
    ("reply", "board", "actions", "played"),
    [
        ("call", "", "raise 6", Action(Kind.CALL, 4)),
        ("raise", "", "call", Action(Kind.RAISE, 4)),
        ("raise", "Kh7c2d9s", "call, check / check, check /", Action(Kind.RAISE, 4)),
        ("raise", "", "raise 4, raise 6, raise 8", Action(Kind.CALL, 2)),
        ("raise", "", "raise 7", Action(Kind.RAISE, 12)),
    ],
)
def test_a_bare_word_is_played_as_in_the_limit_engine_of_courses(reply, board, actions, played):
    action = Entrant.of(write_player(reply)).bot.act(make_spot("AsTd", board, actions))
    assert action._code == played._code
