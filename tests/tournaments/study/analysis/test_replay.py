import io
import os
import pty
import re
import select
import termios

import pokerkit
import pytest
from rich.console import Console

import tournaments
from evaluator import InputError, parse_cards
from harness.histories import read_phh
from tests.command import started
from tournaments.study.analysis.replays import replay
from tournaments.study.analysis.selection import hands
from tournaments.study.analysis.steps import equities, steps
from tournaments.views.hands.replay import HandPanel, Stepper

HAND = """
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 40, 70]
players = ["Ann", "Ben", "Cy"]
actions = [
    "d dh p1 AhAs", "d dh p2 KdKc", "d dh p3 5h6h", "p3 cbr 6", "p1 cc", "p2 cc",
    "d db Kh7h2c", "p1 cbr 10", "p2 cbr 34", "p3 cc", "p1 cc",
    "d db 9s", "p1 cbr 60", "p3 f", "p1 sm AhAs", "p2 sm KdKc", "d db 3d",
]
"""
NOTER = """
from harness import Bot, compiled
@compiled
class Noter(Bot):
    def act(self, spot):
        return spot.call().with_note("[red]priced in\\x1b[2J")
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "hand.phh").write_text(HAND)
    return tmp_path / "hand.phh"


def screen_of(stepper, height=24):
    screen = Console(file=io.StringIO(), width=80, height=height)
    screen.print(stepper)
    return screen.file.getvalue()


def test_stacks_and_pot_are_pokerkits_after_every_turn(file):
    theirs = [
        (list(state.stacks), state.total_pot_amount)
        for state, action in pokerkit.HandHistory.loads(HAND).state_actions
        if action and re.match(r"p\d (cc|cbr)", action)
    ]
    (hand,) = read_phh(file)
    turns = [step for step in steps(hand) if step.move]
    assert [(list(step.stacks.values()), step.pot) for step in turns[:-1]] == theirs


def test_chips_are_conserved_at_every_step(mtt_run):
    side_pots = 0
    for hand in hands(mtt_run.run):
        *during, end = steps(hand)
        chips = sum(seat.starting_stack for seat in hand.seats.values())
        assert all(sum(step.stacks.values()) + step.pot == chips for step in during)
        assert all(min(step.stacks.values()) >= 0 for step in during)
        assert sum(end.collected.values()) == end.pot
        assert set(end.collected) <= set(hand.live)
        side_pots += len(set(end.collected.values())) > 1
    assert side_pots


def test_equity_counts_outs_among_the_unseen_cards(file):
    (hand,) = read_phh(file)
    assert equities(hand, 2, [0, 1]) == pytest.approx({0: 2 / 42, 1: 40 / 42})
    hand.seats[2].hole = parse_cards("Ac6h")
    assert equities(hand, 2, [0, 1])[0] == pytest.approx(1 / 42)
    hand.seats[0].hole = hand.seats[1].hole = ()
    assert equities(hand, 2, [0, 1]) == {}


def test_a_pipe_gets_plain_text(railbird, file):
    printed = railbird("replay", file).stdout
    assert "\x1b" not in printed
    assert printed.endswith(
        "Turn Kh 7h 2c 9s, pot 120\n"
        "  equity: Ann 4.8%, Ben 73.8%, Cy 21.4%\n"  # two aces; six hearts and three eights
        "  Ann bets 60 and is all in\n"
        "  Cy folds\n"
        "  Ann takes back 60, uncalled\n"
        "River Kh 7h 2c 9s 3d, pot 120\n"
        "  equity: Ann 0.0%, Ben 100.0%\n"
        "Showdown\n"
        "  Ann has Ah As: pair of aces, K-9-7 kickers\n"
        "  Ben has Kd Kc: three kings, 9-7 kickers\n"
        "  Ben collects 120\n"
        "Stacks: Ann 60 (-40), Ben 120 (+80), Cy 30 (-40)\n"
    )


def test_a_compiled_bots_note_is_shown_as_text(railbird, tmp_path):
    (tmp_path / "noter.py").write_text(NOTER)
    run = tournaments.cash(tmp_path / "noter.py", "bob", hands=3, workers=1, out=tmp_path / "r").run
    printed = railbird("replay", run).stdout
    assert printed.count("Preflop") == 3
    assert "    note: [red]priced in?[2J\n" in printed


def test_stepping_forwards_and_back_through_a_game(mtt_run):
    views = [HandPanel(hand, title) for title, hand in replay(mtt_run.run, game=1).hands][:3]
    stepper, screens = Stepper(views), []
    for _ in range(sum(len(view.steps) for view in views)):
        screens.append(screen_of(stepper))
        stepper.press("right")
    assert "This is the last hand" in screen_of(stepper)
    assert len(set(screens)) == len(screens)
    assert {screen.count("\n") for screen in screens} == {24}
    for screen in screens[-2::-1]:
        stepper.press("left")
        assert screen_of(stepper) == screen
    assert screen_of(stepper, height=5).count("\n") == 5


def test_keys_on_a_real_terminal(file):
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with started(".", "replay", file, env={"TERM": "xterm", "LINES": "24"}, **terminal) as process:
        for keys, place in (b"", 1), (b"\x1b[C ", 3), (b"\x1bOD", 2), (b"\x1b[F", 14):
            os.write(ours, keys)
            shown = b""
            while f"step {place} of 14".encode() not in shown:
                assert select.select([ours], [], [], 120)[0] or process.kill(), shown
                shown += os.read(ours, 65536)
        os.write(ours, b"q")
        assert process.wait(60) == 0
    assert termios.tcgetattr(theirs) == before


def test_a_bad_hand_in_a_file_is_passed_over(tmp_path):
    file = tmp_path / "some.phhs"
    short = HAND[: HAND.index('"p1 cbr 10"')] + "]\n"
    file.write_text(f"[1]{HAND}[2]{HAND.replace('cbr 6', 'cbr 3')}[3]{short}")
    chosen = replay(file)
    assert [title for title, _ in chosen.asked_for()] == ["some.phhs, hand 1", "some.phhs, hand 3"]
    assert len(chosen.passed_over) == 1
    ((title, hand),) = replay(file, hand=3).asked_for()
    assert "does not say how the hand ended" in list(HandPanel(hand, title).story())[-1].plain
    with pytest.raises(InputError, match="cbr 3"):
        replay(file, hand=2)


def test_every_real_hand_of_the_final_table(outside_data):
    files = sorted((outside_data / "phh" / "wsop2023").glob("*.phh"))
    assert files
    for file in files:
        ((_, hand),) = replay(file).asked_for()
        end = steps(hand)[-1]
        assert sum(end.collected.values()) == end.pot == hand.pot


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": 40}, "0 to 39"),
        ({"hand": 50}, "the last is 49"),
        ({"bot": "nobody"}, "no 'nobody'"),
        ({"worst": True, "hand": 1}, "itself"),
        ({"all_games": True}, "--worst"),
    ],
)
def test_bad_input(cash_run, options, message):
    with pytest.raises(InputError, match=message):
        replay(cash_run.run, **options)
