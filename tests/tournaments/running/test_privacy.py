"""A bot's result is the same with and without isolation, where each entry has its own process."""

import importlib.util
import random
import sys
from pathlib import Path

import numpy as np
import pytest

import tournaments
from harness import BatchBot, Bot
from harness.seats.survey import Survey
from tests.tournaments.running.processes import write_bot

FILE = Path(__file__).with_name("sharing_bots.py")
DRAWING = ["Seeder", "Mixer", "Gauss", "LateImporter", "SeedingPusher", "Compiled", "Threaded"]
REMEMBERING = ["Plan", "Rebinder", "OnItsClass", "Recaller", "InADefault", "Memo", "Dice", "Waiter"]
GUESTS = {
    "house.py": "import random\n"
    "def decide(state): return {'action': random.choice(['all_in', 'call'])}",
    "player.py": "import random\nfrom pypokerengine.players import BasePokerPlayer\n"
    "class Player(BasePokerPlayer):\n"
    "    def receive_notification(self, message): pass\n"
    "    def declare_action(self, valid, hole, state):\n"
    "        return 'call' if random.random() < 0.7 else 'fold'",
}
KINDS = [*(f"{FILE}::{name}" for name in DRAWING + REMEMBERING), *GUESTS]
CASH, SHORT = {"hands": 48, "game_hands": 6, "stack": 20}, {"games": 6, "stack": 10}
FIELD = {"stack": 40, "blinds": "5/10", "games": 4}
# Each gives the bots and the options for two kinds.
FORMATS = {
    "match": lambda a, b: ([a, b], SHORT),
    "cash": lambda a, b: ([f"{a}@2", b], CASH | {"duplicate": True}),
    "league": lambda a, b: ([a, b, "station"], CASH | {"cash": True}),
    "bracket": lambda a, b: ([f"{a}@2", f"{b}@2"], SHORT),
    "mtt": lambda a, b: ([f"{a}@3", b], FIELD),
    "field": lambda a, b: ([a, b], FIELD | {"sizes": [3]}),
    "compare": lambda a, b: ([a, "station"], CASH | {"against": [b], "hands": 240}),
    "sweep": lambda a, b: (
        [f"{FILE}::Mixer(limit=?)"],
        CASH | {"values": [0.1, 0.6], "against": [a, b], "hands": 240},
    ),
    "shortstack": lambda a, b: ([a, b], {"hands": 48, "game_hands": 6}),
}


def cases():
    """Every kind is seated first once, beside another kind, and every format is played."""
    draw = random.Random(2027)
    firsts, formats = draw.sample(KINDS, len(KINDS)), draw.sample(list(FORMATS), len(FORMATS))
    seconds = firsts[1:] + firsts[:1]
    for place, pair in enumerate(zip(firsts, seconds, strict=True)):
        format = formats[place % len(formats)]
        name = "-".join([format, *(it.rpartition(":")[2] for it in pair)])
        yield pytest.param(format, *pair, id=name, marks=pytest.mark.slow)


@pytest.fixture(autouse=True)
def _in_a_folder_with_guests(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in GUESTS.items():
        Path(name).write_text(text)


def outcomes(format, bots, **options):
    if any(kind in f"{bots}{options}" for kind in ("Memo", "Dice", "Waiter", "Threaded")):
        options["concurrency"] = 3
    run = tournaments.play(format, *bots, **options, seed=1, workers=1)
    assert not run.faults
    return tournaments.outcomes(run).tobytes()


def assert_as_isolated(format, bots, options):
    assert outcomes(format, bots, **options) == outcomes(format, bots, **options, isolate=True)


@pytest.mark.parametrize(("format", "first", "second"), list(cases()))
def test_any_two_kinds_of_bot_play_any_format_as_if_isolated(format, first, second):
    assert_as_isolated(format, *FORMATS[format](first, second))


@pytest.mark.slow
@pytest.mark.parametrize("kind", REMEMBERING)
def test_two_entries_in_duplicate_beside_a_batch_bot_keep_their_memories_apart(kind):
    assert_as_isolated("cash", *FORMATS["cash"](f"{FILE}::{kind}", f"{FILE}::Memo"))


def test_seeding_the_global_generators_does_not_fix_a_rivals_draws():
    assert_as_isolated("cash", [f"{FILE}::Seeder", f"{FILE}::Gauss"], CASH)


@pytest.mark.parametrize("kind", ["Memo", "Recaller"])
def test_a_bot_never_recalls_the_other_side_of_a_duplicate_deal(kind):
    run = tournaments.compare(f"{FILE}::{kind}", "station", hands=400, game_hands=10, seed=1)
    assert [it.value for it in run.standings] == [0, 0]


@pytest.fixture
def module(monkeypatch):
    """As a user's script would have imported it."""
    spec = importlib.util.spec_from_file_location("sharing_bots", FILE)
    monkeypatch.setitem(sys.modules, "sharing_bots", found := importlib.util.module_from_spec(spec))
    monkeypatch.syspath_prepend(FILE.parent)
    spec.loader.exec_module(found)
    return found


def test_the_exploiters_copy_has_globals_of_its_own_however_the_bot_is_named(module):
    how = {"stack": "6bb", "bets": "fcpa", "from_street": "preflop", "sample": 30, "hands": 100}
    runs = [
        tournaments.exploit(bot, **how, seed=1, workers=1)
        for bot in (f"{FILE}::Plan", "sharing_bots::Plan", module.Plan)
    ]
    assert len({tournaments.outcomes(run).tobytes() for run in runs}) == 1


def test_two_bots_of_one_script_do_not_share_its_globals(module):
    class Twin(module.Plan):
        pass

    named = outcomes("cash", [f"{FILE}::Plan", f"{FILE}::Plan"], **CASH)
    assert outcomes("cash", [module.Plan, Twin], **CASH) == named


LAZY = """
import numpy as np
from harness import Bot
MODEL = None
class Lazy(Bot):
    def act(self, spot):
        global MODEL
        if MODEL is None:
            print("loading"); MODEL = np.arange(50_000.0)
        return spot.call()
"""


def test_a_model_that_is_loaded_at_its_first_use_is_loaded_once_for_all_entries():
    Path("lazy.py").write_text(LAZY)
    run = tournaments.cash("lazy.py@6", **CASH, workers=1)
    assert (run.run / "run.log").read_text().count("loading") == 1


SIZES = {"small": 0.5, "large": 1.0}


class Tabled(Bot):
    def act(self, spot):
        return spot.raise_pot(SIZES["small"]) if spot.random() < np.sqrt(0.1) else spot.call()


class Net(BatchBot):
    def prepare(self):
        self.layers = [(np.random.default_rng(1).normal(size=(5, 6)), np.arange(6.0))]

    def act_batch(self, observations, masks):
        scores = observations[:, :5] @ self.layers[0][0] + self.layers[0][1]
        scores[~masks] = -np.inf
        return scores.argmax(axis=1)


@pytest.mark.parametrize("kind", [Tabled, Net])
def test_a_bot_that_only_reads_its_tables_and_weights_needs_nothing_swapped(kind):
    survey = Survey(kind())
    assert (survey.variables, survey.draws, survey.calls_libraries) == ([], False, False)


ODD = """
import dataclasses, enum, functools, logging, threading
from harness import Bot
class Dotted(dict):
    __getattr__ = dict.__getitem__
class Mood(enum.Enum):
    CALM = 1
@dataclasses.dataclass
class Count:
    turns: int = 0
    lock: object = dataclasses.field(default_factory=threading.Lock)
CONFIG, MOODS, COUNT, LOG = Dotted(size=1), {Mood.CALM: []}, Count(), logging.getLogger("odd")
TABLE = {number: [number] for number in range(50_000)}
@functools.cache
def size(): return CONFIG.size
class Odd(Bot):
    def act(self, spot):
        with COUNT.lock: COUNT.turns += 1
        MOODS[Mood.CALM].append(spot.id)
        assert set(MOODS[Mood.CALM]) == {spot.id} and len(MOODS[Mood.CALM]) == COUNT.turns
        LOG.debug("%s %s", size(), TABLE[7])
        return spot.call()
"""


def test_globals_of_all_sorts_are_kept_apart_or_shared_without_a_fault():
    Path("odd.py").write_text(ODD)
    assert outcomes("cash", ["odd.py@3"], **CASH) == outcomes("cash", ["station@3"], **CASH)


def test_play_that_follows_the_order_of_a_set_repeats_between_commands(railbird, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    body = (
        "if next(iter({f'{spot.hand_number} {it}' for it in 'ab'}))[-1] == 'a': return spot.fold()"
    )
    write_bot(Path(), body)
    for out, *how in (["first"], ["second"], ["isolated", "--isolate"]):
        railbird("cash", "mine.py", "bob", "--hands", 60, "--seed", 1, "--out", out, *how, env={})
    assert len({tournaments.outcomes(it).tobytes() for it in ("first", "second", "isolated")}) == 1
