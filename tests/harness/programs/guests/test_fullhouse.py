"""The state that `decide` gets, and what its replies come to."""

from pathlib import Path

import pytest

import tournaments
from evaluator import card_text
from evaluator.rules.actions import Kind
from harness import Action
from harness.engine.faults import SeatError
from harness.programs.guests.needs import needs_of
from harness.testing import make_spot
from tests.harness.programs.guests.spies import DECIDE, heard
from tournaments.contests.entrants.entrant import Entrant
from tournaments.running.spec import Spec


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def asked(spot, reply=None, name="bot.py"):
    """(the state, the action)."""
    Path("bot.py").write_text(f"seen = []\ndef decide(state):\n    seen.append(state)\n    return {reply!r}")  # fmt: skip
    bot = Entrant.of(name).bot
    action = bot.act(spot)
    assert bot.visit.module.seen[0] == {"type": "warmup"}
    return bot.visit.module.seen[1], action


def player(seat, id, stack, state, bet):
    flags = {"is_folded": state == "folded", "is_all_in": state == "all_in"}
    shown = {"seat": seat, "bot_id": f"player_{id}", "stack": stack, "state": state}
    return shown | flags | {"bet_this_street": bet, "hole_cards": None}


@pytest.mark.parametrize("unit", [1, 50])
def test_the_state_has_every_field_and_is_in_its_engines_chips_at_any_blinds(unit):
    actions = f"raise {6 * unit}, call, call, call / check, all in, fold, call"
    stacks = [200 * unit, 0, 30 * unit, 40 * unit, 20 * unit]
    spot = make_spot("AsTd", "Kh7c2d", actions, stacks=stacks, blinds=(unit, 2 * unit))
    log = [(2, "raise", 300), (3, "call", 300), (0, "call", 250), (1, "call", 200)]
    log += [(0, "check", 0), (1, "all_in", 1200), (2, "fold", 0), (3, "call", 1200)]
    blinds = [(0, "small_blind", 50), (1, "big_blind", 100)]
    assert asked(spot, {"action": "fold"})[0] == {
        "type": "action_request",
        "hand_id": "match_h0000",
        "street": "flop",
        "seat_to_act": 0,
        "pot": 3100,
        "community_cards": ["Kh", "7c", "2d"],
        "current_bet": 1200,
        "min_raise_to": 2400,
        "amount_owed": 1200,
        "can_check": False,
        "your_cards": ["As", "Td"],
        "your_stack": 9700,
        "your_bet_this_street": 0,
        "players": [
            player(0, 0, 9700, "active", 0),
            player(1, 2, 0, "all_in", 1200),
            player(2, 3, 1700, "folded", 0),
            player(3, 4, 0, "all_in", 700),
        ],
        "action_log": [{"seat": s, "action": a, "amount": n} for s, a, n in blinds + log],
        "match_action_log": [
            {"hand_num": 0, "seat": s, "bot_id": f"player_{s + (s > 0)}", "action": a, "amount": n if a == "raise" else None}
            for s, a, n in log
        ],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("reply", "kind", "amount"),
    [
        ({"action": "fold"}, Kind.FOLD, 0),
        ({"action": "check"}, Kind.CALL, 4),
        ({"action": " Call "}, Kind.CALL, 4),
        ({"action": "raise", "amount": 1000}, Kind.RAISE, 20),
        ({"action": "raise", "amount": "1030"}, Kind.RAISE, 21),
        ({"action": "raise", "amount": 310.5}, Kind.RAISE, 10),
        ({"action": "raise", "amount": "pot"}, Kind.RAISE, 10),
        ({"action": "raise"}, Kind.RAISE, 10),
        ({"action": "raise", "amount": 10**30}, Kind.RAISE, 200),
        ({"action": "all_in"}, Kind.RAISE, 200),
    ],
)
def test_a_reply_is_read_as_its_engine_reads_it_and_a_small_raise_is_no_fault(reply, kind, amount):
    action = asked(make_spot("AsTd", "", "raise 6"), reply)[1]
    assert action._code == Action(kind, amount)._code


@pytest.mark.parametrize("reply", [None, "call", {}, {"action": "bet", "amount": 500}])
def test_any_other_reply_is_a_fault_that_shows_it(reply):
    with pytest.raises(SeatError, match="decide returned") as fault:
        asked(make_spot("AsTd"), reply)
    assert repr(reply) in str(fault.value)


VANDAL = """
import zlib

def decide(state):
    number = zlib.crc32(repr(state).encode())
    for name in ("match_action_log", "action_log", "players") * SPOILS:
        for entry in state.get(name, ()):
            eval(CHANGE)
        state[name].clear()
    return {"action": ("fold", "call", "call", "raise")[number % 4]}
"""


@pytest.mark.parametrize(
    "change", ["entry.update(seat=9)", "entry.pop('seat')", "entry.__setitem__('new', 1)"]
)
def test_what_it_does_to_one_state_shows_in_no_other(change):
    played = []
    for spoils in (False, True):
        Path("bot.py").write_text(f"SPOILS, CHANGE = {spoils}, {change!r}\n{VANDAL}")
        played.append(tournaments.cash("bot.py@3", hands=60, seed=1, workers=1))
    assert not played[1].faults
    assert len({tournaments.outcomes(it).tobytes() for it in played}) == 1


def test_unscaled_it_sees_the_tables_own_chips():
    spot = make_spot("AsTd", "", "raise 6")
    state, action = asked(spot, {"action": "raise", "amount": 25}, "bot.py(scaled=False)")
    assert (state["pot"], state["your_stack"], action.amount) == (8, 198, 25)


def test_the_match_log_has_the_games_last_200_actions_even_those_after_it_folded():
    Path("bot.py").write_text(DECIDE)
    options = {"hands": 120, "game_hands": 60, "stack": 10_000, "blinds": "50/100", "raw": True}
    run = tournaments.cash("bot.py", "tag", "random", **options, seed=1, workers=1, record=True)
    assert not run.faults
    states, longest = (it for it in heard("bot.py") if it["type"] != "warmup"), 0
    for hand in tournaments.hands(run):
        if not hand.number:
            log = []
        for turn in hand.turns:
            if (seat := hand.seats[turn.seat]).id == 0:
                state = next(states)
                assert state["your_cards"] == [*map(card_text, seat.hole)]
                told = [(it["hand_num"], it["bot_id"], it["action"] == "fold") for it in state["match_action_log"]]  # fmt: skip
                assert told == log[-200:]
                longest = max(longest, len(log))
            log.append((hand.number, f"player_{seat.id}", turn.kind == Kind.FOLD))
    assert longest > 200
    assert next(states, None) is None


@pytest.mark.parametrize(
    ("source", "needs"),
    [
        ("def decide(s): return s['pot'] + s.get('street', 0)", (False, {"pot", "street"})),
        ("import random\ndef decide(s): return [s['pot'] for _ in 'a']", (True, {"pot"})),
        ("from random import choice\ndef decide(s): return choose(s)", (True, None)),
        ("def decide(s): return s[KEY]", (False, None)),
        ("def decide(s): return f'{s}'", (False, None)),
        ("def decide(s): return s.get('pot'), len(s)", (False, None)),
        ("def decide(s): return locals()", None),
        ("def decide(s):\n    import os", None),
        ("from . import helper\ndef decide(s): pass", None),
        ("def decide(s): return open('notes')", None),
        ("@logged\ndef decide(s): pass", None),
        ("def decide(s): pass\ndecide = logged(decide)", None),
        ("def decide(s): pass\ndef decide(t): pass", None),
        ("def decide(*states): pass", None),
    ],
)
def test_its_text_tells_what_it_needs_only_where_that_is_certain(source, needs):
    assert needs_of(source.encode()) == needs


KEYS = "type hand_id street seat_to_act pot community_cards current_bet min_raise_to amount_owed"
KEYS += " can_check your_cards your_stack your_bet_this_street players action_log match_action_log"
SIMPLE = """
import random
count = 0

def decide(state):
    global count
    count += sum(repr(state.get(KEY)).encode())
    word = ("fold", "call", "call", "call", "raise", "raise", "all_in")[count % 7 - (count % 5 > 0)]
    return {"action": word, "amount": random.randrange(900)}
"""


def test_a_simple_bot_plays_as_it_does_with_the_whole_state_and_modules_of_its_own():
    for key in KEYS.split():
        played = []
        for first_line in ("", "import os"):
            Path("bot.py").write_text(first_line + SIMPLE.replace("KEY", repr(key)))
            assert bool(Entrant.of("bot.py").bot._needs) == (not first_line)
            spec = Spec({"format": "mtt", "bots": ["bot.py@5", "tag@2"], "seed": 1})
            played.append(spec.format.play(lineup := spec.lineup(), 0, 3).tobytes())
            assert not lineup.take_faults()[0]
        assert played[0] == played[1], key
