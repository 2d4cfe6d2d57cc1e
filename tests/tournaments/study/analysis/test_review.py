import functools
import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
import tournaments
from evaluator import InputError
from harness import HandState, Spot
from harness.bot.wording import STREET_NAMES
from tournaments.running.person import PersonsGame
from tournaments.running.spec import Spec
from tournaments.study.analysis.review import api
from tournaments.study.analysis.review.terms import IS_AGGRESSOR, TERMS, condition, values_of

ONE = {"workers": 1, "seed": 1, "out": "run"}


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(Path(__file__).with_name("reviewed_bots.py"), "own.py")


@pytest.fixture
def priced(monkeypatch):
    """Reviews the run, and gives the decisions that it priced too."""
    found, find_leaks = [], api.find_leaks
    monkeypatch.setattr(
        api, "find_leaks", lambda *given: found.append(given[0]) or find_leaks(*given)
    )
    return lambda **options: (tournaments.review("run", **options), found[-1])


def exact(bot, **game):
    prediction = tournaments.predict(bot, "bob", **game)
    return prediction.first_bb_per_100 if game.get("cash") else prediction.first_wins


@pytest.mark.slow
def test_a_push_fold_bots_leaks_cost_what_mending_them_gains_exactly():
    @functools.cache
    def mended(*mends):
        return exact(f"own.py::Tight(mends={list(map(list, mends))})", stack=20, cash=True)

    errors, misses = [], 0
    for seed in range(20):
        game = {"hands": 40_000, "game_hands": 200, "stack": 20, "workers": 1, "seed": seed}
        run = tournaments.cash("own.py::Tight", "bob", **game).run
        leaks = tournaments.review(run, sample=40_000).leaks
        assert sorted((it.played, it.better) for it in leaks) == [
            ("fold", "call"),
            ("fold", "raise"),
        ]
        for leak in leaks:
            gain = mended((leak.code, leak.action)) - mended()
            errors.append(leak.bb_per_100 - gain)
            misses += not leak.low <= gain <= leak.high
        best = exact("alice", stack=20, cash=True)
        assert mended(*((it.code, it.action) for it in leaks)) > best - 1 > mended() + 50
    assert misses <= 5  # of 40 intervals, of which 2 are expected to miss
    assert abs(np.mean(errors)) < 3 * np.std(errors) / len(errors) ** 0.5


def test_in_a_predicted_freezeout_the_price_is_the_chance_of_winning():
    """Two chips each and antes of one: whoever folds has to win two showdowns, and a caller one."""
    game = {"stack": 2, "blinds": "0/0", "ante": 1}
    tournaments.match("folder", "bob", games=20_000, **game, **ONE)
    made = tournaments.review("run", sample=30_000)
    assert "a bb is 25.00% of a game" in made.remarks[-1]
    # A fold leaves 1 chip of 4. The folder's chance w from 2 chips is then half of itself, so 0.
    assert exact("folder", **game) == pytest.approx(0, abs=1e-9)
    assert made.leaks
    for leak in made.leaks:
        assert leak.played in ("check", "fold")
        assert leak.bb_each == pytest.approx(2, abs=0.1)  # half of a game, where chips would say 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "game"),
    [("cash", {"hands": 20_000, "stack": 30}), ("match", {"games": 1000, "stack": 60})],
)
def test_a_best_reply_seldom_shows_a_leak(format, game):
    false = 0
    for seed in range(40):
        run = tournaments.play(format, "alice", "bob", **game, workers=1, seed=seed).run
        false += bool(tournaments.review(run, sample=20_000).leaks)
    assert false <= 2


MENDED = """
from harness import *
from own import Planted

@compiled
class Mended(Bot):
    planted = Planted(leak={number})

    def act(self, spot):
        usual = self.planted.act(spot)
{mends}
        return usual
"""


def lead(new, old, field):
    """(value, standard error), by playing both on the same fresh deals."""
    game = {"against": field, "hands": 600_000, "seed": 2, "raw": True, "duplicate": False}
    spec = Spec({"format": "compare", "bots": [new, old], **game})
    totals = spec.format.tally(spec.format.play(spec.lineup(), 0, spec.format.games))
    return totals["scores difference"].mean, totals["scores difference"].standard_error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "field", "street", "raises", "played"),
    [
        (1, "tag@5", "preflop", 0, "fold"),
        (2, "tag", "flop", 1, "fold"),
        (3, "station", "turn", 0, "raise"),
        (4, "lag", "river", 1, "fold"),
        (5, "tag@5", "flop", 1, "call"),
    ],
)
def test_a_planted_leak_is_found_at_its_true_cost(number, field, street, raises, played):
    """What is found may take in a leak of tag's own beside it, or have a better mend than tag's
    play. So it must be worth what it says, and no less than what the planting cost."""
    bot = f"own.py::Planted(leak={number})"
    tournaments.cash(bot, field, hands=400_000, raw=True, **ONE)
    line = f"spot.street == {street.upper()} and spot.raises == {raises}"
    leaks = tournaments.review("run", sample=400_000).leaks
    found = [it for it in leaks if it.code.startswith(line) and it.played == played]
    promised = sum(it.bb_per_100 for it in found)
    error = math.hypot(*((it.high - it.low) / 2 / 1.96 for it in found))
    mend = "        if {0.code} and usual.kind == {1}:\n            return {0.action}"
    mends = "\n".join(mend.format(it, played.upper()) for it in found)
    Path("mended.py").write_text(MENDED.format(number=number, mends=mends))
    won, won_error = lead("mended.py", bot, field)
    cost, cost_error = lead("own.py::Planted", bot, field)
    assert cost > 4 * cost_error
    assert promised == pytest.approx(won, abs=3 * math.hypot(error, won_error))
    assert promised > cost - 3 * math.hypot(error, cost_error)


@pytest.mark.parametrize(
    "bot", ["own.py::Tilts", "own.py::Broods", "own.py::Broods(pickles=False)", "shark", "nash"]
)
def test_a_bot_with_memory_is_put_back_after_every_rollout(bot):
    """If it were not, it would depart from its record, and the review would say so."""
    tournaments.cash(f"{bot}@2", "station", hands=100, game_hands=50, stack=30, **ONE)
    made = tournaments.review("run", bot=bot, sample=200)
    assert made.hands == 200 < 2 * made.decisions
    assert len(made.remarks) == 1


def test_no_rollout_is_remembered_in_the_next(priced):
    tournaments.cash("folder", "own.py::Grudge", hands=300, stack=40, **ONE)
    _, decisions = priced(bot="folder", sample=600)
    first_in = decisions[(decisions["street"] == 0) & (decisions["played"] == 1)]
    assert len(first_in) == 150
    assert (first_in["gains"][:, -1] == 3).all()  # the blinds, every time


def test_a_bot_that_does_not_repeat_is_followed_through_its_record():
    Path("wild.py").write_text(
        "import os\nfrom harness import Bot\nclass Wild(Bot):\n    def act(self, spot):\n"
        "        return spot.call() if os.urandom(1)[0] % 2 else spot.raise_pot(1)\n"
    )
    tournaments.cash("wild.py", "tag", hands=400, record=True, **ONE)
    made = tournaments.review("run", sample=400)
    turns = [hand.seats[it.seat].name for hand in tournaments.hands("run") for it in hand.turns]
    assert (made.hands, made.decisions) == (400, turns.count("wild.py"))
    assert "wild.py did not always repeat its play" in made.remarks[1]


@pytest.mark.parametrize("reviewed", ["own.py::Paid", "tag"])
def test_a_paid_bot_is_never_asked_again(reviewed):
    tournaments.cash("own.py::Paid", "tag", hands=200, game_hands=20, **ONE)
    asked = Path("asked").read_text()
    made = tournaments.review("run", bot=reviewed, sample=200)
    assert made.hands == 200
    assert Path("asked").read_text() == asked
    assert "regular finished the hands of own.py::Paid." in made.remarks[1]


def test_a_slow_bot_that_does_not_wait_counts_as_paid_too():
    Path("slow.py").write_text(
        "import time\nfrom harness import Bot\nclass Slow(Bot):\n    def act(self, spot):\n"
        "        time.sleep(0.02)\n        print('.', file=open('asked', 'a'))\n"
        "        return spot.call()\n"
    )
    tournaments.cash("slow.py", "tag", hands=12, **ONE)
    asked = Path("asked").read_text()
    assert "regular finished the hands of slow.py." in tournaments.review("run").remarks[1]
    assert Path("asked").read_text() == asked


def test_a_bot_that_has_crashed_is_not_asked_again():
    Path("frail.py").write_text(
        "import os\nfrom harness import Bot\nclass Frail(Bot):\n    def act(self, spot):\n"
        "        return os._exit(1) if spot.top_share < 0.02 else spot.call()\n"
    )
    assert tournaments.cash("frail.py", "tag", hands=400, game_hands=50, **ONE)["frail.py"].sat_out
    made = tournaments.review("run", bot="tag", sample=400)
    assert made.hands == 400
    assert "regular finished the hands of frail.py." in made.remarks[1]


def test_regular_finishes_the_hands_of_a_person_and_of_an_isolated_bot():
    with PersonsGame(["own.py::Grudge"], False, Path("run"), seed=1, isolate=True) as game:
        seen = game.step()
        while len(game.hands) < 10:
            seen = game.step(seen.call() if isinstance(seen, Spot) else None)
        game.save()
    made = tournaments.review("run", bot="you")
    assert made.hands == 10
    assert "regular finished the hands of you, own.py::Grudge." in made.remarks[1]


def test_a_tournaments_decisions_are_priced_by_icm(priced):
    """On a bubble, two bots that call everything would turn a fold into a place in the money."""
    game = {"stacks": [100, 100, 100], "blinds": "1/2", "payouts": "50/50", "games": 400}
    tournaments.mtt("station", "bob@2", **game, **ONE)
    made, decisions = priced(sample=1200)
    assert "Prices are by ICM" in made.remarks[-1]
    last = decisions[
        (decisions["hand"] == 0) & (decisions["bands"][:, TERMS.index("spot.players_behind")] == 0)
    ]
    # A fold is worth half the pool unless the others tie. A call wins that with a third of the
    # showdowns, and otherwise shares the second prize: two thirds of a half.
    gain = last["gains"][:, 0] / 300
    assert len(gain) > 100
    assert gain.mean() == pytest.approx(1 / 2 - 1 / 3, abs=0.02)


@pytest.mark.parametrize(
    ("format", "bots", "game"),
    [
        ("cash", ["tag", "lag", "own.py::Batched"], {"hands": 900, "duplicate": True}),
        ("cash", ["tag", "maniac@3"], {"hands": 900, "carry": True, "game_hands": 50}),
        ("league", ["tag", "lag", "rock", "bob"], {"cash": True, "seats": 3, "hands": 300}),
        ("league", ["tag", "lag", "bob"], {"games": 4}),
        ("compare", ["tag", "rock"], {"against": "lag@2", "hands": 600}),
        ("bracket", ["tag", "bob@3"], {"games": 10}),
        ("mtt", ["tag@2", "lag@10"], {"games": 3, "seats": 4, "structure": "hyper"}),
    ],
)
def test_every_decision_is_priced_in_any_format(priced, format, bots, game):
    tournaments.play(format, *bots, **game, **ONE)
    made, decisions = priced(bot="tag", sample=100_000)
    hands = list(tournaments.hands("run", bot="tag"))
    turns = [
        (hand.game, hand.number, it.street, it.kind)
        for hand in hands
        for it in hand.turns
        if hand.seats[it.seat].name == "tag"
    ]
    assert decisions[["game", "hand", "street", "played"]].tolist() == turns
    assert made.hands == sum(it.name == "tag" for hand in hands for it in hand.seats.values())
    assert not any("repeat" in it for it in made.remarks)


def test_a_term_has_the_value_of_its_code():
    state = HandState([200, 150, 90], seed=3)
    while not state.over:
        spot = state.spot
        idle = ("spot.ahead",) if spot.street == 0 else (*TERMS[:2], "spot.limpers")
        assert values_of(spot) == tuple(
            0 if it in idle else eval(it, {"spot": spot}) for it in TERMS
        )
        state.apply(spot.call() if spot.raises else spot.raise_pot(0.2))
    assert condition(IS_AGGRESSOR, None, 0) == "spot.aggressor != spot.seat"


def test_the_command_its_replays_and_its_page(railbird):
    railbird("new", "mine.py")
    railbird(
        "cash", "tag", "mine.py", "--hands", "20k", "--seed", 1, "--out", "run", "--workers", 1
    )
    leaks = json.loads(railbird("review", "run", "--sample", "20k", "--json").stdout)["leaks"]
    assert leaks == sorted(leaks, key=lambda it: -it["bb_per_100"]) != []
    printed = railbird("review", "run", "--sample", "20k").stdout
    assert "gains against these rivals" in printed
    page = tournaments.write_page(tournaments.report("run", sample=0)).read_text()
    for leak in leaks:
        assert 0 < leak["low"] < leak["bb_per_100"] < leak["high"]
        assert leak["text"] in printed
        assert leak["text"].replace("<", "&lt;").replace(">", "&gt;") in page
        ((_, hand),) = tournaments.replay("run", game=leak["game"], hand=leak["hand"]).asked_for()
        (place,) = (
            at
            for at, it in enumerate(hand.turns)
            if hand.seats[it.seat].name == "mine.py"
            and eval(leak["code"], vars(harness) | {"spot": hand.to_state(at).spot})
        )
        assert STREET_NAMES[hand.turns[place].street] == leak["street"]
        assert f"{leak['bb_each']:+.2f}" in hand.turns[place].note
    shown = railbird("replay", "run", "--game", leak["game"], "--hand", leak["hand"]).stdout
    assert "note: a leak. In such spots" in shown


def test_a_review_that_a_release_kept_is_shown():
    tournaments.cash("folder", "bob", hands=10, **ONE)
    shutil.copy(Path(__file__).parents[2] / "running/format_1/review.json", "run")
    notes = [it.note for _, hand in tournaments.replay("run").hands for it in hand.turns]
    assert any(it.startswith("a leak.") for it in notes)
    Path("run/review.json").write_text("[{")
    assert not any(it.note for _, hand in tournaments.replay("run").hands for it in hand.turns)


def test_what_cannot_be_reviewed_is_refused():
    tournaments.cash("own.py::Grudge", "bob", hands=10, **ONE)
    assert tournaments.review("run").leaks == []
    with pytest.raises(InputError, match="the run has no 'tag'"):
        tournaments.review("run", bot="tag")
    with pytest.raises(InputError, match="sample"):
        tournaments.review("run", sample=0)
    Path("own.py").write_text(Path("own.py").read_text() + "\n")
    with pytest.raises(InputError, match="has changed"):
        tournaments.review("run")
    run = tournaments.run("shortstack", hands=100, workers=1).run
    with pytest.raises(InputError, match="a run of shortstack, which cannot be reviewed"):
        tournaments.review(run)


@pytest.mark.slow
def test_mending_the_first_leak_of_a_new_bot_gains_what_was_promised():
    tournaments.new_bot("mine.py")
    tournaments.cash("mine.py", "tag", hands=200_000, **ONE)
    leak = tournaments.review("run", sample=200_000).leaks[0]
    Path("mended.py").write_text(
        "from harness import *\nimport mine\nclass Mended(mine.Mine):\n    def act(self, spot):\n"
        f"        usual = super().act(spot)\n        mends = usual.kind == {leak.played.upper()}\n"
        f"        return {leak.action} if mends and {leak.code} else usual\n"
    )
    won, error = lead("mended.py", "mine.py", "tag")
    assert max(leak.low, won - 2 * error, 0) < min(leak.high, won + 2 * error)
