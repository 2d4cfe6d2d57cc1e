import math
import textwrap

import numpy as np
import pytest

from evaluator import InputError
from harness import FLOP, RAISE, Bot, Category, compiled, rank_of, suit_of
from tests.harness.seating import play, seat

WEIGHTS = np.linspace(0, 1, 13)


def flush_cards(spot):
    return sum([suit_of(card) == suit_of(spot.hole[0]) for card in spot.board])


@compiled
class Everything(Bot):
    """Lets every field of its spots and results into its decisions."""

    nerve: float = 0.5
    memory: int = 0
    sizes: tuple[float, ...] = (0.33, 1.0, 2.5)
    raises_by = np.zeros((10, 4))
    tilted: bool = False

    @property
    def mood(self):
        return self.nerve + 0.1 * self.tilted

    @staticmethod
    def folded_in(total, value):
        return (31 * total + int(value)) % 1_000_003

    def digest(self, view, weight=1000):
        total = self.memory
        for value in (
            view.seat,
            view.seats,
            view.button,
            view.small_blind_seat,
            view.big_blind_seat,
            view.small_blind,
            view.big_blind,
            view.ante,
            view.street,
            view.pot,
            view.aggressor,
            view.stack,
            view.starting_stack,
            view.id,
            view.hand_number,
            view.level,
            view.entrants,
            view.players_left,
            view.total_chips,
            view.hand_class,
            view.strength,
            view.category,
            view.players,
            view.opponents,
            view.position,
            view.effective_stack,
        ):
            total = self.folded_in(total, value)
        for place in range(view.seats):
            chips = view.stacks[place] + view.paid[place] + view.starting_stacks[place]
            total = self.folded_in(total, chips + view.ids[place] + view.statuses[place])
        for turn in view.actions:
            total = self.folded_in(total, turn.amount + turn.kind + turn.seat + turn.all_in)
        total = self.folded_in(total, 10**6 * (view.ahead + view.top_share))
        return self.folded_in(
            total, weight * view.preflop_equity + view.on_button + len(view.payouts)
        )

    def act(self, spot):
        total = (
            self.digest(spot) + spot.limpers + spot.players_behind + spot.raises + max(spot.bets)
        )
        total += int(
            1000 * (spot.equity(trials=5) + spot.pot_odds + WEIGHTS[rank_of(spot.hole[1])])
        )
        total += spot.outs
        self.memory = total + flush_cards(spot) + int(self.raises_by[spot.ids[0], spot.street])
        if spot.street == FLOP and spot.category >= Category.TRIPS:
            return spot.all_in().with_note("a monster")
        if self.memory % 5 == 0:
            return spot.mix([spot.fold(), spot.call(), spot.raise_pot(0.5)], [0.2, 0.5, 0.3])
        if self.memory % 5 == 1 and spot.random() < self.mood:
            return spot.raise_to(spot.min_raise_to + math.sqrt(spot.pot) * self.sizes[total % 3])
        return spot.call() if self.memory % 7 and spot.call() != spot.all_in() else spot.fold()

    def hand_ended(self, result):
        self.tilted = result.won < -20
        self.memory = self.digest(result, weight=10) + result.winnings[0] + result.shown(1)[0]
        if result.showed(1):
            self.memory += int(1000 * result.shown_ahead(1, FLOP + result.hand_number % 3))
        for turn in result.actions:
            self.raises_by[result.ids[turn.seat], turn.street] += turn.kind == RAISE


@pytest.mark.parametrize("entries", [1, 3, 9])
def test_a_compiled_class_and_its_plain_twin_play_identical_hands(entries):
    bots = (Everything(nerve=0.7), entries), "random"
    records, faults, _ = play(*bots, hands=600, ante=1)
    assert not faults
    assert records == play(*bots, hands=600, ante=1, plain=True)[0]
    assert records != play((Everything(nerve=0.2), entries), "random", hands=600, ante=1)[0]


def test_compiled_decisions_never_enter_python(monkeypatch):
    spec, lineup = seat(Everything, "random", hands=100)
    monkeypatch.setattr(Everything, "act", None)
    spec.format.play(lineup, 0, 1)
    assert lineup.take_faults() == ({}, [])


@compiled
class Clumsy(Bot):
    mistake: int = 0
    counts = np.zeros(3)

    def act(self, spot):
        if self.mistake == 0:
            self.counts[spot.pot + 10] += 1
        if self.mistake == 1:
            return spot.raise_to(spot.board[7])
        if self.mistake == 2:
            return spot.raise_to(spot.pot // (spot.seats - 2))
        if self.mistake == 3:
            return spot.raise_to(math.nan)
        if self.mistake == 4:
            return None
        return spot.call()


@pytest.mark.parametrize(
    ("mistake", "kind", "line"),
    [
        (0, "IndexError", "self.counts[spot.pot + 10] += 1"),
        (1, "IndexError", "spot.board[7]"),
        (2, "ZeroDivisionError", "spot.pot // (spot.seats - 2)"),
        (3, "ValueError", "spot.raise_to(math.nan)"),
        (4, "no action", ""),
    ],
)
def test_a_compiled_mistake_is_a_fault_with_the_authors_line(mistake, kind, line):
    records, counts, first = play(Clumsy(mistake=mistake), "random")
    assert records == play("folder", "random")[0]
    assert list(counts) == [(0, kind)]
    assert line in first[0].traceback


HEADER = "import random\nimport numpy as np\nfrom harness import Bot, compiled\n\n@compiled\n"


def write_bot(path, statement, before=""):
    body = f"""
        class Mine(Bot):
            count: int = 0
            seen = {{}}
            def act(self, spot):
                return self.decide(spot)
            def decide(self, spot):
                {statement}
                return spot.call()
        """
    path.write_text(HEADER.replace("\n\n", f"\n{before}\n") + textwrap.dedent(body).lstrip())
    return path


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("self.seen[1] = 2", "self.seen is a dict"),
        ("self.count = spot.preflop_equity", "annotate it as float"),
        ("self.other = 1", "self.other is not declared"),
        ("spot.pot = 5", "'pot' is read-only"),
        ("spot.stacks[0] = 5", "readonly"),
        ("x = spot.stak", "a Spot has no 'stak'"),
        ("x = spot.hole_cards_of(1)", "a Spot has no"),
        ("x = random.random()", "use spot.random()"),
        ("x = np.random.rand()", "use spot.random()"),
        ("x = open('file')", "cannot use 'open'"),
        ("import os", "import"),
        ("self.count = (pot := spot.pot) if spot.street else 0", "any := its own line"),
    ],
)
def test_what_cannot_compile_is_named_with_its_line(tmp_path, statement, reason):
    with pytest.raises(InputError) as refusal:
        seat(write_bot(tmp_path / "mine.py", statement), "bob")
    message = str(refusal.value)
    assert f"mine.py, line 12:\n    {statement}\n" in message
    assert reason in message.partition("Reason")[2]
    assert len(message.splitlines()) == 4


def test_files_of_one_name_and_edited_helpers_each_run_their_own_code(tmp_path):
    bots = []
    for folder, limit in (("a", 0), ("b", 999)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "helper.py").write_text(
            f"LIMIT = {limit}\ndef cheap(x): return x <= LIMIT"
        )
        statement = "if not helper.cheap(spot.to_call): return spot.fold()"
        bots.append(write_bot(tmp_path / folder / "mine.py", statement, "import helper"))
    assert play(*bots, "random")[0] == play("folder", "station", "random")[0]
    (tmp_path / "a" / "helper.py").write_text("LIMIT = 0\ndef cheap(x): return x >= LIMIT")
    assert play(*bots, "random")[0] == play("station", "station", "random")[0]


def test_running_off_the_end_of_an_iterator_is_a_fault():
    @compiled
    class Exhausted(Bot):
        def act(self, spot):
            return spot.raise_to(next(iter(spot.board)))

    records, counts, _ = play(Exhausted, "bob", hands=10)
    assert (len(records), sum(counts.values())) == (10, 10)
