import json
import re

import numpy as np
import pytest

import tournaments
from evaluator.errors import InputError
from harness import Bot
from tests.harness.seating import seat
from tests.spying import Notes
from tournaments.contests.games.cash import CashGame
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options


class Diarist(Bot):
    """Writes down its first look at each hand, with how many hands this instance has seen."""

    looks: int = 0
    diary = Notes()

    def act(self, spot):
        self.looks += 1
        Diarist.diary.append((spot.hand_number, spot.seat, tuple(spot.hole), self.looks))
        return spot.all_in()


def outcomes(*bots, **options):
    spec, lineup = seat(*bots, **options)
    return spec.format.play(lineup, 0, spec.format.games)


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize(("bot", "seats"), [("tag", 2), ("nash", 2), ("chen", 3), ("random", 10)])
def test_a_bot_against_itself_in_duplicate_scores_exactly_0(bot, seats, raw):
    games = outcomes(*[bot] * seats, hands=600 * seats, game_hands=200, duplicate=True, raw=raw)
    assert games["plain"].any()
    assert not games["won"].any()
    assert raw or not games["adjusted"].any()


def test_duplicate_gives_every_seat_to_a_fresh_instance():
    Diarist.diary.clear()
    outcomes(Diarist, "bob", "bob", hands=15, game_hands=5, duplicate=True)
    rotations = [Diarist.diary[start : start + 5] for start in (0, 5, 10)]
    assert sorted(each[0][1] for each in rotations) == [0, 1, 2]
    assert all([look[3] for look in each] == [1, 2, 3, 4, 5] for each in rotations)
    in_duplicate = sorted(look[:3] for look in Diarist.diary)
    Diarist.diary.clear()
    outcomes(Diarist, Diarist, Diarist, hands=5, game_hands=5)
    assert in_duplicate == sorted(look[:3] for look in Diarist.diary)


def test_hands_count_every_rotation_and_round_up_to_whole_deals(tmp_path):
    options = {"duplicate": True, "game_hands": 20, "workers": 1, "out": tmp_path / "run"}
    found = tournaments.cash("bob", "station", "folder", hands=100, **options).to_json()
    assert [found[key] for key in ("hands", "deals", "rotations", "games")] == [102, 34, 3, 2]


@pytest.mark.parametrize("duplicate", [False, True])
def test_adjusting_changes_no_hand_and_makes_no_chips(duplicate):
    bots, options = ("lag", "random", "maniac"), {"hands": 3000, "duplicate": duplicate}
    adjusted, raw = outcomes(*bots, **options), outcomes(*bots, raw=True, **options)
    assert (adjusted["won"] == raw["won"]).all()
    assert (adjusted["adjusted"] != raw["won"]).all()
    assert adjusted["adjusted"].sum(axis=1) == pytest.approx(0, abs=1e-4)


def test_a_game_depends_on_its_number_alone():
    options = {"hands": 1200, "game_hands": 100, "duplicate": True}
    spec, lineup = seat("lag", "shover(range='100%:0.4')", **options)
    backwards = [spec.format.play(lineup, game, 1) for game in reversed(range(6))]
    assert np.concatenate(backwards[::-1]).tobytes() == spec.format.play(lineup, 0, 6).tobytes()


def test_groups_meet_the_same_luck():
    _, lineup = seat("random", "random", "lag", "tag")
    game = CashGame(Options({"duplicate": True}), (0, 1), declared.HANDS)
    raw, adjusted, _ = game.play(
        lineup, 0, np.array([100, 50]), np.array([[[0, 2], [3, 2], [1, 2]]] * 2)
    )
    for chips in (raw.sum(axis=2), adjusted):
        assert chips.shape == (2, 3, 2)
        assert (chips[:, 0] == chips[:, 2]).all()
        assert (chips[:, 0] != chips[:, 1]).any()


@pytest.mark.parametrize("stack", [200, 10**12])
def test_luck_is_not_invented_where_there_is_none(stack):
    games = outcomes("bob", "folder", hands=5000, stack=stack)
    assert games["adjusted"][:, 0].tolist() == [1500] * 5


@pytest.mark.slow
def test_a_raw_run_does_not_compile_the_adjustment(railbird, tmp_path):
    cache = {"RAILBIRD_CACHE": str(tmp_path / "cache")}
    assert railbird("cash", "bob", "bob", "--raw", "--hands", 2, env=cache).returncode == 0
    kernels = {file.name.partition("-")[0] for file in (tmp_path / "cache/kernels").iterdir()}
    assert "play_hand" in kernels
    assert "find_shares" not in kernels


def test_the_command_shows_raw_adjusted_predicted_and_the_saving(railbird):
    arguments = "cash", "nash", "bob", "--stack", 20, "--hands", "50k", "--seed", 1
    found = json.loads(railbird(*arguments, "--workers", 2, "--json").stdout)
    nash, bob = found["standings"]
    assert nash["raw"] == pytest.approx(100 * nash["chips"] / 2 / 50_000)
    assert nash["predicted"] == -bob["predicted"]
    assert abs(nash["errors_away"]) < 4
    narrower = (nash["raw_high"] - nash["raw_low"]) / (nash["high"] - nash["low"])
    assert found["saving"] == pytest.approx(narrower**2, rel=0.3)
    text = railbird(*arguments, "--workers", 1).stdout
    assert f"{nash['raw']:+.2f} ±" in text
    assert f"{nash['value']:+.2f}" in text
    assert "predicted" in text
    assert float(re.search("worth (.*) times as many hands", text)[1]) == pytest.approx(
        found["saving"], abs=0.5
    )


def test_precision_is_reached_sooner_without_the_luck(tmp_path):
    adjusted, raw = (
        tournaments.cash(
            "nash", "bob", stack=20, precision=2, raw=raw, seed=1, workers=1, out=tmp_path / name
        )
        for name, raw in (("adjusted", False), ("raw", True))
    )
    for result in (adjusted, raw):
        assert result.complete
        assert result.watched
        assert result["nash"].high - result["nash"].low <= 4
    assert 5 * adjusted.hands < raw.hands


@pytest.mark.parametrize(
    ("options", "message"),
    [({"adjust": "allins"}, "all-ins"), ({"runouts": 0}, "runouts"), ({"raw": "maybe"}, "raw")],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        seat("bob", "bob", **options)
