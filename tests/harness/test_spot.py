import gc
import math
import random
import sys
import types

import pytest

import evaluator
from harness import (
    ACTIVE,
    ALL_IN,
    CALL,
    CHECK,
    FOLD,
    FOLDED,
    RAISE,
    Action,
    Bot,
    Category,
    Turn,
    parse_cards,
)
from tests.harness import seating
from tests.harness.tables import deal, from_deck, play, random_action, random_table


def test_what_a_spot_shows():
    hand = deal([200, 150, 40, 300], ante=1, holes="AhKh QsQc 2c2d 7s6s", board="2h7dQh")
    spot = play(hand, "c f 10 c c").spot
    assert (spot.seat, spot.street, spot.hole) == (0, 1, parse_cards("AhKh"))
    assert spot.board == parse_cards("2h7dQh")
    assert (spot.pot, spot.to_call, spot.stack, spot.effective_stack) == (34, 0, 189, 150)
    assert (spot.position, spot.players, spot.opponents, spot.players_behind) == (3, 4, 2, 2)
    assert (spot.limpers, spot.aggressor, spot.category) == (1, 0, Category.HIGH_CARD)
    assert spot.strength == evaluator.evaluate("AhKh2h7dQh")
    assert spot.preflop_equity == pytest.approx(0.6704463231)
    assert spot.equity(1, 40_000) == pytest.approx(0.726439, abs=4 * 0.5 / 200)
    spot = play(hand, "100 c").spot
    assert (spot.to_call, spot.bets, spot.stacks) == (29, (100, 100, 0, 0), (89, 39, 29, 299))
    assert spot.pot_odds == pytest.approx(29 / (34 + 3 * 29))
    assert spot.statuses == [ACTIVE, ACTIVE, ACTIVE, FOLDED]
    assert spot.actions[2:4] == [Turn(0, 0, RAISE, 10, False), Turn(0, 1, CALL, 8, False)]
    assert play(hand, "c").spot.status(2) == ALL_IN


def test_multiway_equity_agrees_with_the_exact_one():
    spot = play(deal([200] * 3, holes="AhKh QsQc 2c2d", board="2h7dQhKs"), "c c c c c c").spot
    exact = evaluator.equity("AhKh", "random", "random", board="2h7dQhKs").players[0].equity
    assert spot.equity(trials=40_000) == pytest.approx(exact, abs=4 * 0.5 / 200)


def test_the_actions_that_a_spot_gives():
    spot = deal([200, 200]).spot
    assert (spot.fold(), spot.call(), spot.all_in()) == (
        Action(FOLD),
        Action(CALL, 1),
        Action(RAISE, 200),
    )
    assert [spot.raise_to(chips).amount for chips in (7.9, 1e300, 10**30, 3, -5)] == [
        7,
        200,
        200,
        4,
        4,
    ]
    assert spot.raise_pot(1) == Action(RAISE, 6)
    assert spot.call().with_note("cheap").note == "cheap"
    for chips in (math.nan, math.inf):
        with pytest.raises(ValueError, match="finite"):
            spot.raise_to(chips)
    free = play(deal([200, 200]), "c").spot
    assert free.fold() == free.call() == Action(CHECK)
    closed = play(deal([200, 300]), "a").spot
    assert closed.all_in() == closed.raise_to(250) == closed.raise_to(1) == Action(CALL, 198)


@pytest.mark.parametrize("chances", [[0.5, 0.6], [1.5, -0.5], [1.0], [math.nan, 1]])
def test_a_mix_needs_real_chances(chances):
    spot = deal([200, 200]).spot
    with pytest.raises(ValueError, match="mix"):
        spot.mix([spot.fold(), spot.call()], chances)


def test_a_mix_is_played_with_its_chances():
    class Mixer(Bot):
        def act(self, spot):
            return spot.mix([spot.fold(), spot.all_in(), spot.call()], [0.7, 0.3, 0])

    class Counter(Bot):
        SHOVES = []

        def act(self, spot):
            return spot.call()

        def hand_ended(self, result):
            if not result.on_button:
                self.SHOVES.append(result.actions[0].kind)

    seating.play(Mixer, Counter, hands=8000)
    assert set(Counter.SHOVES) == {FOLD, RAISE}
    assert Counter.SHOVES.count(RAISE) / 4000 == pytest.approx(0.3, abs=4 * math.sqrt(0.21 / 4000))


def reachable(start):
    """Every object that can be reached from this one, short of the code of the program."""
    found, waiting = {}, [start]
    while waiting:
        thing = waiting.pop()
        if id(thing) not in found and not isinstance(
            thing, type | types.ModuleType | types.FunctionType | types.CodeType
        ):
            found[id(thing)] = thing
            waiting += gc.get_referents(thing)
    return list(found.values())


def test_a_spot_is_the_same_whatever_the_hidden_cards_are():
    for seed in range(200):
        chance = random.Random(seed)
        stacks, stakes = random_table(chance)
        deck = chance.sample(range(52), 52)
        hand, script = from_deck(stacks, stakes, deck), []
        for _ in range(chance.randrange(12)):
            if not hand.over:
                script.append(random_action(hand.spot, chance))
                hand.apply(script[-1])
        if hand.over:
            continue
        known = {*hand.spot.hole, *hand.spot.board}
        hidden = [card for card in deck if card not in known]
        chance.shuffle(hidden)
        other = from_deck(stacks, stakes, [it if it in known else hidden.pop() for it in deck])
        for action in script:
            other.apply(action)
        assert other.spot._public == hand.spot._public


class Keeper(Bot):
    KEPT = []

    def act(self, spot):
        self.KEPT.append((spot, spot.hole, spot.board, spot.pot, spot.actions))
        return spot.call()

    def hand_ended(self, result):
        assert result.showdown or all(result.shown(seat) == (-1, -1) for seat in range(3))


def test_a_kept_spot_stays_as_it_was_and_leads_to_no_table():
    Keeper.KEPT.clear()
    assert seating.play(Keeper, "random", "random", hands=50)[1] == {}
    for spot, *then in Keeper.KEPT:
        assert [spot.hole, spot.board, spot.pot, spot.actions] == then
        kinds = {type(thing).__name__ for thing in reachable(spot)}
        assert not kinds & {"record", "recarray", "void", "Context", "Lineup"}
        assert isinstance(spot._public, bytes)


class Sampler(Bot):
    """Keeps a few spots, or just their bytes, for a few decisions. The rest may be used again."""

    SEEN = []

    def prepare(self):
        self.kept = []

    def act(self, spot):
        own = bytes(bytearray(spot._public))
        self.SEEN.append((hash(spot._public) == hash(own), *(it() for it in self.kept)))
        choice, pot, public = spot.random(), spot.pot, spot._public
        if choice < 0.1:
            self.kept = [lambda: (spot.pot, spot._public) == (pot, own)]
        elif choice < 0.2:
            self.kept = [lambda: public == own]
        elif choice < 0.6:
            self.kept = []
        return spot.call() if choice < 0.8 else spot.raise_pot(1)


def test_a_spot_is_used_again_only_when_nothing_holds_it():
    assert seating.play(Sampler, "random", hands=300)[1] == {}
    assert {(True,), (True, True)} == set(Sampler.SEEN)


def test_a_bot_that_keeps_nothing_always_gets_the_spare_spot(tmp_path, railbird):
    """In a new process, since a spot that another test has kept may be the spare one."""
    (bot := tmp_path / "mine.py").write_text(
        "from harness import Bot\n"
        "from harness.seats.filled import SPARE_ADDRESS\n"
        "class Mine(Bot):\n"
        "    def act(self, spot):\n"
        "        assert id(spot) == SPARE_ADDRESS\n"
        "        return spot.call()\n"
    )
    run = railbird("cash", bot, bot, "--hands", 20, "--raw", "--strict", "--out", tmp_path / "run")
    assert run.returncode == 0, run.stderr


def test_a_bot_may_replace_its_act_as_it_plays():
    class Tiring(Bot):
        def act(self, spot):
            self.act = lambda spot: 1 / 0
            return spot.call()

    assert set(seating.play(Tiring, "station", hands=2)[1]) == {(0, "ZeroDivisionError")}


def test_no_card_of_an_earlier_hand_lingers_in_a_spot():
    from evaluator.jit.records import offset
    from evaluator.rules.hand import Public

    Keeper.KEPT.clear()
    seating.play(Keeper, "station", "station", hands=5)
    board, shown = offset(Public, "board") // 8, offset(Public, "shown") // 8
    for spot, *_ in Keeper.KEPT:
        assert set(memoryview(spot._public).cast("q")[board + len(spot.board) : board + 5]) <= {-1}
        assert set(memoryview(spot._public).cast("q")[shown : shown + 20]) == {0}


def test_a_spot_cannot_be_changed():
    seating.play(Keeper, "random", "random", hands=1)
    for spot in (deal([200, 200]).spot, Keeper.KEPT[-1][0]):
        for name in ("pot", "stack", "hole", "anything"):
            with pytest.raises(AttributeError):
                setattr(spot, name, 1)


def test_a_python_seat_leaks_no_objects():
    spec, lineup = seating.seat(
        "random", "random", plain=True, raw=True, stack=10**6, blinds="500/1k"
    )
    spec.format.play(lineup, 0, 1)
    before = sys.getallocatedblocks()
    spec.format.play(lineup, 0, 1)
    spec.format.play(lineup, 0, 1)
    assert sys.getallocatedblocks() - before < 500  # of some 10,000 decisions
