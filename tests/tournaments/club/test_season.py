import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest

import tournaments
from evaluator.rules.actions import FOLD
from tests.command import started
from tests.tournaments.club.handing_in import figures, hand_in, ladder, runs, shover, versions
from tests.tournaments.running.processes import answer, stored_games, wait_until

GAME = {"cash": True, "hands": 1000, "game_hands": 50, "stack": 20}


def pairings_of(run):
    spec, outcomes = run
    names = [entrant.name for entrant in spec.entrants]
    return {frozenset(names[it] for it in pair) for pair in outcomes["entries"].tolist()}


def means_from_the_outcomes(playing):
    """Each bot's mean over its rivals, and each pairing's hands. `playing` has their folders."""
    won = {pair: [0.0, 0] for pair in itertools.permutations(playing, 2)}
    for spec, outcomes in runs():
        names = [
            it.name if playing.get(it.name) == it.folder.name else None for it in spec.entrants
        ]
        for game in outcomes:
            first, second = (names[it] for it in game["entries"])
            for pair, sign in ((first, second), 1), ((second, first), -1):
                if pair in won:
                    won[pair][0] += sign * game["score"]
                    won[pair][1] += int(game["weight"])
    rates = {pair: total / hands for pair, (total, hands) in won.items()}
    means = {bot: np.mean([it for pair, it in rates.items() if pair[0] == bot]) for bot in playing}
    return means, {hands for _, hands in won.values()}


@pytest.mark.slow
def test_a_season(railbird, tmp_path):
    for rank in range(4, 12):
        hand_in(f"rank{rank}.py", shover(rank))
    for team, rank in ("meek", 12), ("wild", 0):
        hand_in(f"{team}/player.py", shover("RANK"), top="from helper import RANK")
        Path(f"entries/{team}/helper.py").write_text(f"RANK = {rank}")
    Path("entries/broken.py").write_text("def act(:")
    hand_in("hangs.py", "while True: pass")
    hand_in(".hidden.py"), hand_in("__pycache__/old.py")
    good = [*(f"rank{it}" for it in range(4, 12)), "meek", "wild"]

    first = ladder(**GAME, time_limit=0.5, seed=1)
    assert sorted(versions(first)) == sorted(good)
    reasons = {it.entry: it.reason for it in first.rejected}
    assert reasons.keys() == {"broken", "hangs"}
    assert 'File "broken.py", line 1' in reasons["broken"]
    assert "took more than 0.5 s over one decision" in reasons["hangs"]
    assert first.new_pairings == 45
    hands = tournaments.hands("club/runs/0001", range(9))
    folded = {hand.seats[it.seat].name for hand in hands for it in hand.turns if it.kind == FOLD}
    assert set(good) - folded == {"wild"}  # so each has its own helper
    ((spec, _),) = runs()
    bots = [{"name": it.name, "bot": str(it.bot_name)} for it in spec.entrants]
    assert figures(first) == figures(tournaments.league(*bots, **GAME, seed=spec.seed, workers=1))

    Path("entries/rank4.py").touch()
    unchanged = answer(railbird("ladder", "entries", "--out", "club", "--no-isolate", "--json"))
    assert (unchanged["new_pairings"], len(unchanged["rejected"]), len(runs())) == (0, 2, 1)
    assert unchanged["standings"] == first.to_json()["standings"]

    # A new version, and a broken one.
    hand_in("rank5.py", shover(10)), hand_in("rank6.py", "return 1 / 0")
    second = ladder(time_limit=5, seed=1)
    assert versions(second) == dict.fromkeys(good, 1) | {"rank5": 2}
    assert [(it.version, it.plays_on) for it in second.rejected if it.entry == "rank6"] == [(2, 1)]
    assert second.new_pairings == 9
    assert pairings_of(runs()[1]) == {frozenset({"rank5", it}) for it in good if it != "rank5"}

    Path("entries/rank7.py").unlink()
    good.remove("rank7")
    third = ladder()
    assert (third.new_pairings, len(runs()), sorted(versions(third))) == (0, 2, sorted(good))

    # A kill, with a second ladder started by mistake before it.
    (slow := tmp_path / "slow").touch()
    dawdle = f"time.sleep(0.002 * os.path.exists({str(slow)!r}))\n"
    hand_in("late.py", dawdle + shover(8))
    shutil.copytree("club", "twin")
    words = "ladder", "entries", "--out", "club", "--no-isolate", "--seed", 1, "--workers", 1
    with started(tmp_path, *words) as process:
        wait_until(lambda: stored_games("club/runs/0003"))
        mistake = railbird(*words)
        assert (mistake.returncode, "Another ladder" in mistake.stderr) == (2, True)
        process.kill()
    assert 0 < stored_games("club/runs/0003") < 9 * 20
    slow.unlink()
    last = ladder()
    assert (last.new_pairings, len(runs())) == (9, 3)
    assert pairings_of(runs()[2]) == {frozenset({"late", it}) for it in good}
    assert figures(last) == figures(ladder("twin", seed=1))

    assert len({spec.seed for spec, _ in runs()}) == 3
    playing = {name: str(number) for name, number in versions(last).items()}
    means, hands = means_from_the_outcomes(playing)
    assert hands == {1000}
    assert {row.bot: row.value for row in last} == pytest.approx(means)
    assert [row.value for row in last] == sorted((row.value for row in last), reverse=True)
    folders = [{"name": name, "bot": f"club/versions/{name}/{it}"} for name, it in playing.items()]
    league = tournaments.league(*folders, **GAME, seed=2, workers=1)
    for row in last:
        assert max(row.low, league[row.bot].low) < min(row.high, league[row.bot].high)
