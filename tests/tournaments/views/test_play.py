"""A person's seat, and following one bot through a tournament."""

import io
import json
import re
import signal
import subprocess
from pathlib import Path

import pytest
from rich.console import Console

import tournaments
from evaluator import InputError, card_text
from evaluator.rules.actions import Kind
from harness import Spot
from harness.histories import HandHistory
from tests.terminal import on_a_terminal
from tournaments.running.person import PersonsGame
from tournaments.views.drawing.felt import Chair, Felt
from tournaments.views.hands.sitting import sit

QUICK = "--pace", 0, "--seed", 1, "--out", "run"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cards_in(text):
    return set(re.findall(r"\b[2-9TJQKA][cdhs]\b", text))


def own_turns(hand):
    return [(it.kind, it.amount) for it in hand.turns if hand.seats[it.seat].name == "you"]


def test_a_carried_stack_is_stored_after_any_hand_and_lost_for_good():
    with PersonsGame(["bob@2"], False, Path("run"), carry=True, stack=9, seed=1) as game:
        action = None
        while (seen := game.step(action)) is not None:
            action = seen.fold() if isinstance(seen, Spot) else None
            if isinstance(seen, HandHistory):
                assert game.save().hands == len(game.hands)
        row = game.save()["you"]
    stacks = [it.finishing_stack for hand in game.hands for it in hand.seats.values() if not it.id]
    assert (stacks[-1], stacks.count(0), row.details["chips"], row.details["bust_rate"]) == (
        0,
        1,
        -9,
        1,
    )
    assert len(list(tournaments.hands("run"))) == len(game.hands)


def test_cash_by_the_keys_is_stored_and_scored_as_a_bot_with_those_choices_would_be():
    with on_a_terminal(".", "play", "station", *QUICK) as terminal:
        terminal.wait_for("q quit")
        terminal.press("xr1\n")
        terminal.wait_for("1 is outside that")
        terminal.press("79\x7f\n")
        terminal.wait_for(r"(?s)Flop.*4 pot 14")
        terminal.press("4")
        terminal.wait_for(r"(?s)Turn.*2 ½ pot 21")
        terminal.press("c")
        terminal.wait_for(r"(?s)River.*a all in 179")
        before = terminal.text
        terminal.press("a")
        score = terminal.wait_for(r"1 hand: (\S+) bb won, (\S+) bb with the luck taken out")
        showdown = terminal.text
        terminal.press(" ")
        terminal.wait_for(r"(?s)Hand 1.*c (call|check)")
        terminal.press("q")
        assert terminal.status() == 0
        assert "stored in run" in terminal.text
    first, second = tournaments.hands("run")
    bets = [(Kind.RAISE, 7), (Kind.RAISE, 14), (Kind.CHECK, 0), (Kind.RAISE, 179)]
    assert own_turns(first) == bets
    assert {kind for kind, _ in own_turns(second)} <= {Kind.FOLD, Kind.CHECK}
    you, other = sorted(first.seats.values(), key=lambda it: it.id)
    assert cards_in(before) == set(map(card_text, you.hole + first.board))
    assert cards_in(showdown) == set(map(card_text, you.hole + other.hole + first.board))
    twin = tournaments.cash(
        "person('7 14 c 179')", "station", hands=1, adjust="cards", seed=1, workers=1
    )
    assert float(score[1]) == you.won / 2
    assert float(score[2]) == pytest.approx(twin[twin.bots[0]].value / 100, abs=0.05)
    assert tournaments.report("run").breakdowns["you"].overall.hands == 2
    assert tournaments.debug("run", 0)
    with pytest.raises(InputError, match="A person played this run"):
        tournaments.resume("run", hands=10)


def test_ctrl_c_in_a_sit_and_go_leaves_the_places_to_the_chips_and_prints_only_the_json():
    command = "play", "folder@2", "--sit-and-go", "--json", *QUICK
    with on_a_terminal(".", *command, columns=60, lines=12, stdout=subprocess.PIPE) as terminal:
        for hand in range(2):
            if terminal.wait_for(rf"(?s)Hand {hand}.*(all in|next hand)")[1] == "all in":
                terminal.press("a")
            terminal.wait_for("3 of 3 left(?s:.*)next hand")
            terminal.process.send_signal(signal.SIGINT) if hand else terminal.press(" ")
        assert terminal.status() == 0
        result = json.load(terminal.process.stdout)
    assert (result["hands"], result["complete"], result["capped"]) == (2, True, 1)
    assert (result["standings"][0]["bot"], result["standings"][0]["wins"]) == ("you", 1)
    assert tournaments.debug("run", 0)


def played(*bots, hands=1000, sit_and_go=False, **options):
    """By a person who calls, and stores after every hand."""
    with PersonsGame(bots, sit_and_go, Path("run"), seed=1, **options) as game:
        seen = game.step()
        while seen is not None and len(game.hands) < hands:
            if isinstance(seen, HandHistory):
                assert game.save().hands == len(list(tournaments.hands("run"))) == len(game.hands)
            seen = game.step(seen.call() if isinstance(seen, Spot) else None)
        return game.save(), game.hands


@pytest.mark.parametrize("isolate", [False, True])
def test_a_bot_that_does_not_repeat_is_asked_once_and_its_faults_are_kept(isolate):
    Path("wild.py").write_text("""
import os
from evaluator.rules.actions import Kind
from harness import Bot
class Wild(Bot):
    def act(self, spot):
        with open(__file__ + ".asked", "a") as file: file.write(".")
        return 1 / 0 if spot.street == 2 else spot.raise_pot(0.01 * (os.urandom(1)[0] % 20))
""")
    result, hands = played("wild.py", "station@2", hands=6, isolate=isolate)
    turns = [it for hand in hands for it in hand.turns if hand.seats[it.seat].name == "wild.py"]
    assert list(tournaments.hands("run")) == hands
    assert len(Path("wild.py.asked").read_text()) == len(turns)
    assert result["wild.py"].faults == sum(it.street == 2 for it in turns) == 6
    won = sum(it.won for hand in hands for it in hand.seats.values() if it.name == "you")
    assert result["you"].details["chips"] == won


@pytest.mark.parametrize(
    "text",
    [
        "from harness import Bot\nclass Mine(Bot):\n    async def act(self, spot): return spot.call()",
        "from harness import BatchBot\nclass Mine(BatchBot):\n    def act_batch(self, rows, masks): return [1] * len(rows)",
        "def decide(state): return {'action': 'call'}",
    ],
    ids=["async", "batch", "guest"],
)  # fmt: skip
def test_any_kind_of_bot_sits_opposite(text):
    Path("mine.py").write_text(text)
    result, hands = played("mine.py", hands=3)
    assert (result.faults, [hand.showdown for hand in hands]) == ([], [True] * 3)


def test_a_bot_that_hangs_ends_the_game_and_the_finished_hands_stay():
    Path("slow.py").write_text("""
from evaluator.rules.actions import Kind
from harness import Bot
class Slow(Bot):
    def act(self, spot):
        while spot.hand_number == 3: pass
        return spot.call()
""")
    result, _ = played("slow.py", time_limit=0.3)
    assert result.hands == 3
    assert "hand 3, when slow.py failed: took more than 0.3 s" in result.notes[-1]


def test_a_whole_sit_and_go_has_the_places_of_a_bot_that_plays_alike():
    result, hands = played("maniac@3", sit_and_go=True, structure="hyper")
    twin = tournaments.mtt("station", "maniac@3", games=1, seats=4, structure="hyper", seed=1)
    assert tournaments.outcomes(result).tobytes() == tournaments.outcomes(twin).tobytes()
    assert (result.details["capped"], len(hands)) == (0, twin.hands)


@pytest.mark.parametrize(
    ("bots", "options", "cause"),
    [
        (["tag"], {}, "needs a terminal"),
        (["person"], {}, "room for one person"),
        (["tag@10"], {}, "1 to 9 entries, not 10"),
        (["tag"], {"hands": 5000}, "2,000"),
        (["tag"], {"duplicate": True}, "no option 'duplicate'"),
        (["tag"], {"payouts": "60/40"}, "payouts is for a sit-and-go"),
        (["tag"], {"sit_and_go": True, "hands": 5}, "hands is for cash"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(bots, options, cause):
    with pytest.raises(InputError, match=cause):
        sit(*bots, **options)
    assert not list(Path().iterdir())


def test_a_key_among_a_rivals_arguments_is_refused_as_in_any_run():
    with pytest.raises(InputError, match="holds a key"):
        played("chat.py(api_key='sk-0123456789')")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("players", range(2, 11))
def test_the_felt_seats_everyone_clockwise_from_the_bottom_at_60_columns(players):
    chairs = {seat: Chair(f"p{seat}", 1000) for seat in range(players)}
    console = Console(file=io.StringIO(), width=60)
    console.print(Felt(chairs, own=1, button=0, board=(), pot=3))
    lines = console.file.getvalue().splitlines()
    top, bottom = (list(map(int, re.findall(r"p(\d)", lines[at]))) for at in (0, -2))
    around = top + bottom[::-1]
    assert 1 in bottom
    assert around == [(around[0] + step) % players for step in range(players)]
    assert (len(lines), console.file.getvalue().count("1,000")) == (11, players)


def test_a_followed_bots_hands_are_those_of_its_first_entry_that_is_left():
    run = tournaments.mtt("tag@5", "maniac@3", games=1, seats=3, structure="hyper", seed=1)
    rounds = [it for it in tournaments.tournament_rounds(run, follow="maniac") if it.hand]
    hands = list(tournaments.hands(run, bot="maniac"))
    assert all(now.hand in hands for now in rounds)
    assert [it.followed for it in rounds] == sorted(it.followed for it in rounds)
    first = [hand for hand in hands if any(seat.id == 5 for seat in hand.seats.values())]
    assert [now.hand for now in rounds if now.followed == 5] == first


def test_following_shows_that_bots_cards_alone_and_ctrl_c_gives_the_standings():
    command = "mtt", "bob", "tag@8", "--follow", "bob", "--pace", 1, "--seed", 1, "--out", "run"
    with on_a_terminal(".", *command) as terminal:
        terminal.wait_for("bob is 1st in chips(?s:.*)posts 20")
        shown = cards_in(terminal.text)
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.status() == 130
        assert "Seed 1, stored in run" in terminal.text
        assert "resume" not in terminal.text
    hand = next(tournaments.hands("run"))
    (bob,) = (it for it in hand.seats.values() if it.name == "bob")
    assert shown - set(map(card_text, hand.board)) == set(map(card_text, bob.hole))
