import dataclasses
import hashlib
import io
import pickle
import zipfile

import numpy as np
import pytest

import tournaments
from bots import Blueprint, Tag
from evaluator import InputError, parse_cards
from evaluator.holdings import cannot_lose
from evaluator.jit.kernels import kernel
from evaluator.ranking import hand_of
from evaluator.rules.hand import hand_at
from evaluator.versions import under_version
from harness import FOLD, MIX, RAISE, Bot, HandState, compiled
from harness.bot.view import hand_address
from harness.compiler.state import State
from harness.strategy.book import SHIPPED, SIZE, STAKE, nearest_to
from harness.strategy.choosing import follow
from harness.strategy.file import read_strategy
from harness.testing import make_spot
from tournaments.running.spec import Spec

SMALL = min(SHIPPED, key=lambda path: path.stat().st_size)


@kernel
def node_of(book, address, own_seat, dice):
    return follow(book, hand_at(address), own_seat, np.uint64(dice))[0]


def played(*bets, stack=20_000):
    """Each bet is an amount to raise to, or 0 to check or call."""
    state = HandState([stack] * 2, "100/200", button=0, seed=1)
    for bet in bets:
        state.apply(state.spot.raise_to(bet) if bet else state.spot.call())
    return state.spot


@compiled
class Sizer(Bot):
    """Bets a random size, from the minimum up to many pots."""

    def act(self, spot):
        if spot.ahead < 0.5 * spot.random() + spot.pot_odds:
            return spot.fold()
        return spot.raise_pot(3 * spot.random() ** 4) if spot.random() < 0.6 else spot.call()


def test_it_ships_for_the_usual_depths_within_ten_megabytes():
    assert {read_strategy(it).recipe.big_blinds for it in SHIPPED} >= {25, 50, 100, 200}
    assert sum(it.stat().st_size for it in SHIPPED) <= 10**7


def test_its_entries_and_instances_share_one_table():
    first, second = Blueprint(), Blueprint()
    assert first.weights is second.weights
    assert len(State.of(first).fresh) < first.weights.nbytes / 100


@pytest.mark.parametrize(("bet", "smaller", "larger"), [(200, 0, 0.3), (500, 0.3, 0.8)])
def test_a_bet_between_two_sizes_counts_as_each_by_the_published_rule(bet, smaller, larger):
    book, spot = Blueprint().book(), played(600, 0, bet)
    nodes = [node_of(book, hand_address(spot), spot.seat, 1 + (it << 32)) for it in range(4000)]
    sizes, size = book.measures[nodes, SIZE].astype(float).round(2), bet / 1200
    chance = (larger - size) * (1 + smaller) / ((larger - smaller) * (1 + size))
    assert set(sizes) == {smaller, larger}
    assert np.mean(sizes == smaller) == pytest.approx(chance, abs=0.03)


@pytest.mark.parametrize(
    "bets", [(400, 600, 800, 1000, 1200, 1400, 0), (0, 0, 3000, 0), (0, 4000, 0)]
)
@pytest.mark.parametrize("stack", [14_500, 20_000, 300_000])
def test_a_street_starts_where_the_tree_has_about_the_real_pot(bets, stack):
    book, spot = Blueprint().book(), played(*bets, stack=stack)
    least = nearest_to(book, stack / 200).measures[:, STAKE].min()
    for dice in range(1, 50):
        stake = book.measures[node_of(book, hand_address(spot), spot.seat, dice << 32), STAKE]
        assert 0.4 < stake / max(spot.pot / 2 / stack, 2 * least) < 2.5


def test_it_declares_its_mixes_and_knows_the_best_and_worst_hands():
    def chances(**spot):
        action = Blueprint().act(make_spot(stacks=[200, 200], **spot))
        return action.choices or [(action, 1.0)]

    assert all(it.kind != FOLD for it, _ in chances(hole="AsAh"))
    assert any(it.kind == RAISE for it, _ in chances(hole="AsAh"))
    hands = [f"{high}s{low}h" for high in "KQJT" for low in "98765"]
    assert MIX in {Blueprint().act(make_spot(hole=it, stacks=[200, 200])).kind for it in hands}
    for hole, folds in (("AsAh", 0), ("7s2h", 1)):
        state = HandState([200, 200], button=0, holes=[None, hole])
        state.apply(state.spot.all_in())
        assert (Blueprint().act(state.spot).kind == FOLD) == folds


def test_at_a_fuller_table_it_plays_as_tag():
    def outcomes(bot):
        spec = Spec({"format": "cash", "bots": [bot, "lag", "maniac"], "seed": 1})
        return spec.format.play(spec.lineup(), 0, 2)["won"].tolist()

    assert outcomes("blueprint") == outcomes(Tag())


@pytest.mark.parametrize(
    "game",
    [
        {"stack": "100bb"},
        {"stack": "9bb", "blinds": "50/100"},
        {"stack": "70bb", "blinds": "10/20", "ante": 20, "big_blind_ante": True},
        {"stack": "1000bb", "blinds": "5/10", "ante": 1},
        {"stack": 100, "blinds": "0/0", "ante": 2},
    ],
)
def test_it_is_ahead_of_odd_sizes_at_any_stakes_with_no_fault(game, tmp_path):
    result = tournaments.cash(
        "blueprint", Sizer, hands="40k", seed=1, out=tmp_path, workers=1, **game
    )
    assert result["blueprint"].low > 0
    assert result["blueprint"].faults == 0


class Bomb:
    def __reduce__(self):
        return pytest.fail, ("the file's code has run",)


def rewritten(**changes):
    with np.load(SMALL) as saved:
        arrays = {name: changes.get(name, lambda it: it)(it) for name, it in saved.items()}
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("notes.txt", "hello")
    return content.getvalue()


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lambda: b"", "not a strategy"),
        (lambda: pickle.dumps(Bomb()), "not a strategy"),
        (zipped, "not a strategy"),
        (
            lambda: rewritten(about=lambda it: np.frombuffer(b'{"model": 1}', np.uint8)),
            "not a strategy",
        ),
        (
            lambda: rewritten(
                about=lambda it: np.frombuffer(it.tobytes().replace(b": 1,", b": 2,", 1), np.uint8)
            ),
            "later version",
        ),
        (lambda: SMALL.read_bytes()[:-200], "damaged"),
        (lambda: flipped(SMALL.read_bytes(), SMALL.stat().st_size * 2 // 3), "damaged"),
        (lambda: rewritten(weights=lambda it: np.array([Bomb()])), "damaged"),
        (lambda: rewritten(weights=lambda it: it[:-1]), "damaged"),
        (lambda: rewritten(first=lambda it: it + 1), "damaged"),
        (lambda: rewritten(first=lambda it: it * 0), "damaged"),
        (lambda: rewritten(children=lambda it: it * 9), "damaged"),
        (lambda: rewritten(round=lambda it: it * 2), "damaged"),
        (lambda: rewritten(sizes=lambda it: it * np.nan), "damaged"),
        (lambda: rewritten(stake=lambda it: -it), "damaged"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_by_name(content, words, tmp_path):
    (file := tmp_path / "mine.npz").write_bytes(content())
    with pytest.raises(InputError, match=words) as refusal:
        Blueprint(file=str(file))
    assert "mine.npz" in str(refusal.value)


def test_a_run_finds_its_strategy_from_elsewhere_and_notices_another(
    railbird, tmp_path, monkeypatch
):
    (tmp_path / "mine.npz").write_bytes(SMALL.read_bytes())
    made = railbird(
        "cash", 'blueprint("mine.npz")', "bob", "--stack", 4, "--hands", 50, "--out", "run"
    )
    assert made.returncode == 0, made.stderr
    monkeypatch.chdir(tmp_path.parent)
    assert len(list(tournaments.hands(tmp_path / "run"))) == 50
    strategy = read_strategy(SMALL)
    other = dataclasses.replace(strategy, weights=strategy.weights[:, ::-1])
    (tmp_path / "mine.npz").write_bytes(other.to_bytes())
    with pytest.raises(InputError, match=r"mine\.npz"):
        tournaments.resume(tmp_path / "run", hands=2000)
    missing = railbird("cash", 'blueprint("none.npz")', "bob")
    assert missing.returncode == 2
    assert "none.npz" in missing.stderr


def test_the_shipped_strategies_are_frozen():
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in SHIPPED))
    assert digest.hexdigest()[:16] == "718219d1ee97ddeb"


def folding_chance(action):
    return sum(chance for it, chance in action.choices or [(action, 1)] if it.kind == FOLD)


@pytest.mark.parametrize("board", ["AsKsQsJsTs", "AsKdQcJhTs", "9s9d9c9hAs"])
@pytest.mark.parametrize("players", [2, 3])
def test_it_never_folds_when_the_board_cannot_lose(board, players):
    before = "fold, " * (players - 2) + "call, check / check, check / check, check / "
    spot = make_spot("7d2c", board, before + "all in", stacks=[200] * players)
    assert folding_chance(Blueprint().act(spot)) == 0
    with under_version(2):
        assert folding_chance(Blueprint().act(spot)) == 1


def test_it_still_folds_a_board_that_a_rival_can_beat():
    spot = make_spot("7d2c", "AsKsQsJhTd", "call, check / check, check / check, check / all in")
    assert folding_chance(Blueprint().act(spot)) > 0


@pytest.mark.parametrize(
    ("hole", "board", "safe"),
    [
        ("AsKs", "QsJsTs", True),
        ("AsAd", "AhAc2d", False),  # to a straight flush, by two more cards
        ("AsAd", "AhAc7d8s", True),
        ("AsAd", "AhAc7d8d", False),
        ("AsKd", "QhJcTd2s", False),  # once the board pairs
        ("AsKd", "QhJcTd2s3h", True),
        ("Kd2c", "9s9d9c9hQs", False),
        ("Ad2c", "9s9d9c9hQs", True),
    ],
)
def test_a_hand_that_cannot_lose_is_told_on_every_street(hole, board, safe):
    assert cannot_lose(hand_of(parse_cards(hole)), hand_of(parse_cards(board))) == safe


@pytest.mark.parametrize(
    ("format", "bots", "options", "where"),
    [
        ("cash", ["bob", "blueprint@5"], {"hands": 12}, "three or more"),
        ("mtt", ["blueprint@9"], {"games": 1}, "three or more"),
        ("field", ["bob", "blueprint"], {"games": 1, "sizes": [3]}, "three or more"),
        ("compare", ["bob", "rock"], {"against": ["blueprint@2"], "game_hands": 1, "hands": 600}, "three or more"),
        ("cash", ["bob", "blueprint"], {"hands": 12, "ante": 1, "blinds": "0/0"}, "before the flop"),
        ("cash", ["bob", "blueprint"], {"hands": 12}, None),
        ("league", ["bob", "rock", "blueprint"], {"games": 1}, None),
    ],
)  # fmt: skip
def test_a_result_says_where_it_played_as_tag(format, bots, options, where, tmp_path):
    run = tournaments.play(format, *bots, **options, workers=1, out=tmp_path)
    said = [note for note in run.to_json()["notes"] if note.startswith("blueprint plays as tag")]
    assert [where in note for note in said] == [True] * bool(where)
