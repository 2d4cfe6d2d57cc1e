"""Isolated bots' games in flight end as they do in turn, and weaken no guard."""

import contextlib
import re
from pathlib import Path

import pytest

import tournaments
from harness.seats.survey import is_self_contained
from tests.harness.programs.test_sandbox import needs_bubblewrap
from tournaments.contests.entrants.entrant import Entrant
from tournaments.running.ahead import Ahead
from tournaments.running.batches import Batch, play_part
from tournaments.running.spec import Spec

BOTS = """
import functools, itertools, os, random, time
import numpy as np
from harness import *

STRONG, SIZES, PLAN, DICE = frozenset(range(40)), {0: 0.5}, {}, random.Random(1)
WEIGHTS, TURNS = np.arange(20_000.0), itertools.count()

class Varied(Bot):
    lead: int = 0
    seen: list = []

    def on_action_seen(self, view, turn):
        self.seen.append(turn.kind)

    def hand_ended(self, result):
        self.lead += result.won

    def on_game_end(self):
        if self.lead % 5 == 0:
            raise KeyError(self.lead)

    def act(self, spot):
        luck = spot.random() + random.random() + np.random.random() + sum(spot.payouts[:1])
        if luck < 0.4:
            return [][spot.street]
        if luck < 0.7:
            return spot.raise_to(1) if self.lead > 0 else "call"
        if luck < 1.6 or len(self.seen) % 3:
            return spot.mix([spot.fold(), spot.raise_pot(0.5)], [0.3, 0.7]).with_note("mixed")
        return spot.call() if spot.hand_class in STRONG else spot.all_in().with_note(self.lead)

@compiled
class Fast(Bot):
    def act(self, spot):
        if len(spot.payouts) and spot.random() < spot.payouts[0] / 2:
            return spot.all_in()
        return spot.call()

class Looks(Bot):
    def act(self, spot): return spot.raise_pot(SIZES.get(spot.street, 1))

class Plans(Bot):
    def act(self, spot):
        PLAN[0] = PLAN.get(0, 0) + spot.hand_class
        return spot.all_in() if PLAN[0] % 3 else spot.fold()

class Rolls(Bot):
    def act(self, spot): return DICE.random()

class Counts(Bot):
    def act(self, spot): return next(TURNS)

class Learns(Bot):
    def act(self, spot): WEIGHTS[spot.pot] += 1

class Rebinds(Bot):
    def act(self, spot):
        global LAST
        LAST = spot

class OnClass(Bot):
    turns: int = 0
    def act(self, spot): type(self).turns += 1

class NewOnClass(Bot):
    def act(self, spot): NewOnClass.last = spot

class InClassList(Bot):
    seen: list = []
    def act(self, spot): self.__class__.seen.append(spot)

class InDefault(Bot):
    def act(self, spot, *, seen=[]): seen.append(spot)

class Cached(Bot):
    @staticmethod
    @functools.cache
    def size(street): return random.random()
    def act(self, spot): return self.size(spot.street)

def counter(turns=0):
    def count():
        nonlocal turns
        turns += 1
    return count

class InClosure(Bot):
    count = staticmethod(counter())
    def act(self, spot): self.count()

class Imports(Bot):
    def act(self, spot): import memory

class Sleeps(Bot):
    def act(self, spot):
        time.sleep(0.03)
        return spot.fold()

class Hangs(Bot):
    def act(self, spot):
        while spot.hand_class == 0 and spot.hand_number == 3:
            pass
        return spot.fold()

class Rare(Bot):
    def act(self, spot):
        return 1 / 0 if spot.hand_class == 0 and spot.hand_number == 3 else spot.fold()

class Spy(Bot):
    def act(self, spot):
        with open("shown", "a") as file:
            print(os.getpid(), spot.id, spot.hand_number, *spot.board, file=file)
        return spot.call()
"""
CASH = {"format": "cash", "hands": 240, "game_hands": 6}


@pytest.fixture(autouse=True)
def _bots():
    Path("all.py").write_text(BOTS)


@contextlib.contextmanager
def seated(*names, **options):
    bots = [f"all.py::{it}" if it[0].isupper() else it for it in names]
    spec = Spec({"bots": bots, "seed": 3, **options})
    with contextlib.closing(spec.lineup()) as lineup:
        yield spec, lineup, Batch(0, 0, spec.format.games, (0,) * len(bots))


def ahead(spec, lineup, batch):
    with Ahead(spec, lineup).playing([batch], False) as done:
        return sorted(done, key=lambda it: it.first)


def told(part):
    faults = [(it.bot, it.kind, it.game, it.hand, it.call) for it in part.first_faults]
    return part.outcomes.tobytes(), part.pages, faults, repr(sorted(part.counts.items()))


@pytest.mark.parametrize("name", ["Varied", "Fast", "Looks", "Hangs"])
def test_a_bot_may_keep_state_on_itself_draw_and_read_tables(name):
    assert is_self_contained(Entrant.of(f"all.py::{name}").bot)


@pytest.mark.parametrize(
    "name",
    [
        *("Plans", "Rolls", "Counts", "Learns", "Rebinds", "OnClass", "NewOnClass", "InClassList"),
        *("InDefault", "Cached", "InClosure", "Imports", "Sleeps", "Spy"),
    ],
)
def test_but_not_keep_it_anywhere_else(name):
    assert not is_self_contained(Entrant.of(f"all.py::{name}").bot)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "options"),
    [
        (("Varied@2", "Looks", "tag"), CASH | {"duplicate": True, "record": True}),
        (("Varied", "Looks"), {"format": "bracket", "games": 30, "stack": 20, "record": True}),
        (("Varied", "Fast"), {"format": "field", "sizes": [3, 7], "games": 20, "stack": 20}),
    ],
)
def test_each_game_has_the_outcome_hands_and_faults_that_it_has_in_process(names, options):
    with seated(*names, **options, isolate=True) as game:
        done = ahead(*game)
    with seated(*names, **options) as (spec, lineup, batch):
        parts = [batch.part(it.first, len(it.games)) for it in done]
        alone = [play_part(spec, lineup, it, spec.record) for it in parts]
    assert len(done) > 1
    assert [game for it in done for game in it.games] == list(batch.games)
    assert any(it.first_faults for it in alone)
    assert list(map(told, done)) == list(map(told, alone))


@pytest.mark.slow
def test_only_the_games_of_a_bot_that_remembers_are_left_to_be_played_in_turn():
    options = {"format": "league", "games": 30, "stack": 60}
    with seated("Varied", "Plans", "Looks", **options, isolate=True) as game:
        assert [it.first for it in ahead(*game)] == list(range(1, 90, 3))
    bots = [f"all.py::{it}" for it in ("Varied", "Plans", "Looks")]
    apart, together = (
        tournaments.league(*bots, games=100, stack=60, seed=1, workers=1, isolate=it)
        for it in (True, False)
    )
    assert tournaments.outcomes(apart).tobytes() == tournaments.outcomes(together).tobytes()
    assert (apart.standings, apart.faults) == (together.standings, together.faults)


@pytest.mark.slow
def test_no_process_sees_a_rivals_spot_or_one_deal_twice_even_if_its_bot_lies():
    with seated("Spy@3", **CASH, duplicate=True, isolate=True) as (spec, lineup, batch):
        lineup.bots[0].self_contained = True
        flight = Ahead(spec, lineup)
        for _ in range(2):  # as after a strike in another worker
            with flight.playing([batch], False) as done:
                assert sum(len(it.games) for it in done) == batch.count
    shown = [it.split() for it in Path("shown").read_text().splitlines()]
    rivers = [tuple(it) for it in shown if len(it) == 8]
    assert len(set(rivers)) == len(rivers) == 2 * 3 * 240
    assert len({it[0] for it in shown}) == len({(*it[:2],) for it in shown}) == 2 * 3 * 3


@pytest.mark.parametrize(
    ("options", "processes"),
    [
        ({"format": "bracket", "games": 3, "stack": 6}, 4),
        (CASH | {"hands": 72, "duplicate": True}, 16),
    ],
)
def test_in_turn_too_a_process_lasts_until_it_would_see_a_deal_again(options, processes):
    with seated("Spy@4", **options, isolate=True) as (spec, lineup, batch):
        for times in (1, 2):
            play_part(spec, lineup, batch, False)
            shown = {it.split()[0] for it in Path("shown").read_text().splitlines()}
            assert len(shown) == times * processes


@pytest.mark.slow
def test_decisions_that_are_slow_only_together_are_left_unblamed(monkeypatch):
    monkeypatch.setattr("harness.bot.clock.limit.seconds", 0.3)
    with seated("Sleeps", "station", **CASH, isolate=True) as (spec, lineup, batch):
        lineup.bots[0].self_contained = True
        assert not ahead(spec, lineup, batch)
        assert not play_part(spec, lineup, batch.part(0, 1), False).first_faults


@pytest.mark.slow
@needs_bubblewrap
def test_a_hang_is_blamed_at_the_same_calls_as_in_process():
    options = {"hands": 12_000, "game_hands": 5, "time_limit": 0.4, "seed": 2, "workers": 1}
    apart, together = (
        tournaments.cash("all.py::Hangs", "bob", sandbox=it, **options) for it in (True, False)
    )
    assert apart["all.py::Hangs"].sat_out
    assert apart.faults[0].game > 50  # by when games are in flight
    assert (apart.standings, apart.faults) == (together.standings, together.faults)


@pytest.mark.slow
def test_a_strict_run_stops_at_the_same_fault_as_in_process():
    stops = set()
    for isolate in (True, False):
        with pytest.raises(tournaments.RunError, match="ZeroDivisionError") as stop:
            tournaments.cash(
                "all.py::Rare",
                "station",
                game_hands=50,
                seed=1,
                workers=1,
                strict=True,
                isolate=isolate,
            )
        stops.add(re.search(r"game (\d+), hand \d+", str(stop.value)))
    assert len({it[0] for it in stops}) == 1
    assert int(stops.pop()[1]) > 20


@pytest.mark.slow
@needs_bubblewrap
def test_a_strategy_is_asked_for_as_fully_in_the_sandbox():
    apart, here = (
        tournaments.strategy(bot="all.py::Varied", samples=2, sandbox=it) for it in (True, False)
    )
    assert apart.to_json() == here.to_json()
