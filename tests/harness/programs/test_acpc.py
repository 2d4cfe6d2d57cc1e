import concurrent.futures
import contextlib
import json
import re
import socket
from pathlib import Path

import pytest

import tournaments
from evaluator import parse_cards
from evaluator.errors import InputError
from evaluator.rules.posting import set_stakes
from evaluator.versions import under_version
from harness import Bot
from harness.engine.games import play_cash_hand
from harness.engine.play import clear_seats, enter
from harness.programs.acpc import GameDefinition
from tests.harness.programs.scripts import PYTHON
from tests.harness.seating import seat
from tournaments.running.connecting import connect
from tournaments.running.spec import Spec

HEADS_UP = "holdem.nolimit.2p.reverse_blinds.game"

# Writes down what it is sent, and gives the answers in its file.
REPLAYER = """
import json, socket, sys
name, host, port = sys.argv[1:]
answers = json.load(open(name + ".json"))
dealer = socket.create_connection((host, int(port))).makefile("rwb", 1 << 16)
dealer.write(b"# a comment\\r\\nVERSION:2.0.0\\r\\n"); dealer.flush()
with open(name + ".log", "wb", 0) as log:
    for line in dealer:
        log.write(line)
        if answer := answers.get(line.decode().strip()):
            dealer.write(answer.encode() + b"\\r\\n"); dealer.flush()
"""


def replayer(name, answers):
    Path("replayer.py").write_text(REPLAYER)
    Path(f"{name}.json").write_text(json.dumps(answers))
    return f'{name}=acpc("{PYTHON} replayer.py {name} {{host}} {{port}}")'


def play_deals(bots, decks, stack=20_000, small_blind=50, big_blind=100):
    """Each deck is by position and then the board. The first bot begins in position 0."""
    _, lineup = seat(*bots, raw=True)
    table, seats, won = lineup.table, len(bots), []
    with contextlib.closing(lineup):
        clear_seats(table, seats)
        set_stakes(table.hand, small_blind, big_blind, 0)
        table.hand.stacked = True
        for place, player in enumerate(lineup.players):
            enter(table, player, place)
            table.player[place] = lineup.players.ctypes.data + place * lineup.players.itemsize
            table.hand.id[place] = place
        table.hand.dealt = table.listeners = 2**seats - 1
        for hand, text in enumerate(decks):
            cards, turned = parse_cards(text), 2 * (-hand % seats)
            deck = [*cards[turned : 2 * seats], *cards[:turned], *cards[2 * seats :]]
            table.hand.deck[:52] = list(dict.fromkeys([*deck, *range(52)]))
            play_cash_hand(table, stack, (hand - 1) % seats)
            won.append(int(table.hand.stack[0]) - stack)
    return won, lineup.take_faults()[0]


@pytest.fixture(scope="module")
def transcript(outside_data):
    """(direction, player, message) for each line that crossed the wire."""
    text = (outside_data / "acpc" / "2p.nolimit.h1000.r0.actions.log").read_text()
    return re.findall(r"^(TO|FROM) (\d) at \S+ (\S+)", text, re.MULTILINE)


@pytest.fixture(scope="module")
def logged(outside_data):
    """(the cards, what the first player won) for each hand in the dealer's log."""
    text = (outside_data / "acpc" / "2p.nolimit.h1000.r0.log").read_text()
    hands = [line.split(":") for line in text.splitlines() if line.startswith("STATE")]
    return [(it[3], int(it[4].split("|")[it[5].split("|").index("p1")])) for it in hands]


def said(transcript, direction, player):
    return [message for *where, message in transcript if where == [direction, player]]


def test_as_dealer_we_send_the_stored_transcript_line_for_line(transcript, logged):
    answers = [{it.rpartition(":")[0]: it for it in said(transcript, "FROM", n)} for n in "12"]
    bots = [replayer(f"p{n}", own) for n, own in zip("12", answers, strict=True)]
    won, faults = play_deals(bots, [cards for cards, _ in logged])
    assert not faults
    assert len(won) == 1000
    assert won == [chips for _, chips in logged]
    for n in "12":
        sent = Path(f"p{n}.log").read_bytes().decode().split("\r\n")
        assert sent == [*said(transcript, "TO", n), ""]


def test_three_seats_see_their_own_cards_and_those_at_the_showdown():
    answers = [
        {"MATCHSTATE:0:0:r300:2c2d||": "f"},
        {
            "MATCHSTATE:1:0:r300f:|AcAd|": "c",
            "MATCHSTATE:1:0:r300fc/:|AcAd|/3h8sJd": "r700",
            "MATCHSTATE:1:0:r300fc/r700r20000:|AcAd|/3h8sJd": "c",
        },
        {"MATCHSTATE:2:0::||KcKd": "r300", "MATCHSTATE:2:0:r300fc/r700:||KcKd/3h8sJd": "r99999"},
    ]
    bots = [
        replayer(f"p{n}", {state: f"{state}:{action}" for state, action in own.items()})
        for n, own in enumerate(answers)
    ]
    assert play_deals(bots, ["2c2d|AcAd|KcKd/3h8sJd/4s/9c"]) == ([-50], {})
    end = "0:r300fc/r700r20000c//:{}|AcAd|KcKd/3h8sJd/4s/9c"
    for n, folded in enumerate(["2c2d", "", ""]):
        lines = Path(f"p{n}.log").read_text().split()
        assert (len(lines), lines[-1]) == (7, f"MATCHSTATE:{n}:{end.format(folded)}")


@pytest.mark.parametrize(
    ("answer", "kind"),
    [("hello\r\n{}:c", "rubbish"), ("{}:x", "no action"), ("{}:r101", "short raise")],
)
def test_a_client_s_fault_costs_one_decision(answer, kind):
    first, later = "MATCHSTATE:1:0::|KcKd", "MATCHSTATE:0:1:c:AcAd|"
    button = replayer("button", {first: answer.format(first), later: f"{later}:r500"})
    folds = ["MATCHSTATE:0:0:r200:AcAd|", "MATCHSTATE:1:1:cr500:|KcKd"]
    limp = "MATCHSTATE:1:1::|KcKd"
    other = replayer("other", {it: f"{it}:f" for it in folds} | {limp: f"{limp}:c"})
    won, faults = play_deals([other, button], ["AcAd|KcKd"] * 2)
    assert faults == {(1, kind): 1}
    assert won == [-100 if kind == "short raise" else 50, -100]


def first_action(answer):
    """What the big blind is told that the button did, and the faults."""
    asked = "MATCHSTATE:1:0::|KcKd"
    folds = [f"MATCHSTATE:0:0:{betting}:AcAd|" for betting in ("c", "r300")]
    other = replayer("other", {it: f"{it}:r20000" for it in folds})
    later = [f"MATCHSTATE:1:0:{betting}r20000:|KcKd" for betting in ("c", "r300")]
    button = replayer("button", {asked: f"{asked}:{answer}"} | {it: f"{it}:f" for it in later})
    _, faults = play_deals([other, button], ["AcAd|KcKd"])
    return Path("other.log").read_text().split()[1].split(":")[3], faults


@pytest.mark.parametrize(
    ("answers", "played"),
    [
        (["k", "C", "K", "call", "c100"], "c"),
        (["b300", "r300.0", "R300", "B 300", "r+300"], "r300"),
        (["F", "fold"], "f"),
    ],
)
def test_a_client_s_action_is_read_as_the_dealer_reads_it(answers, played):
    assert [first_action(answer) for answer in answers] == [(played, {})] * len(answers)


@pytest.mark.parametrize("answer", ["r", "raise 300", "300"])
def test_what_the_dealer_cannot_read_is_a_fault(answer):
    assert first_action(answer) == ("f", {(1, "no action"): 1})


def test_version_1_of_play_reads_only_the_protocol_s_own_spelling():
    with under_version(1):
        assert first_action("r300") == ("r300", {})
        assert first_action("k") == first_action("r300.0") == ("f", {(1, "no action"): 1})


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"format": "match"}, "never sends stacks"),
        ({"format": "bracket"}, "never sends stacks"),
        ({"format": "mtt"}, "never sends stacks"),
        ({"format": "cash", "ante": 1}, "with an ante"),
        ({"format": "cash", "stack": 2**31}, "stack above it of up to"),
    ],
)
def test_a_game_that_the_protocol_cannot_describe_is_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        Spec({"bots": ['acpc("./player {host} {port}")', "bob"], **options})


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ('"true"', "where to connect"),
        ('"false {port}"', "status 1"),
        ('"sleep {port}", startup=0.2', "within 0.2 s"),
    ],
)
def test_a_client_that_does_not_connect_is_refused(command, cause):
    with pytest.raises(InputError, match=cause):
        tournaments.cash(f"acpc({command})", "bob", workers=1)


@pytest.mark.slow
def test_a_client_plays_a_run_on_a_loopback_port_with_the_game_file_that_we_write():
    Path("shover.py").write_text(
        "import socket, sys\n"
        "game, host, port = sys.argv[1:]\n"
        "stack = open(game).read().split('stack = ')[1].split()[0]\n"
        "dealer = socket.create_connection((host, int(port)))\n"
        "assert dealer.getpeername()[0] == '127.0.0.1'\n"
        "dealer.sendall(b'VERSION:2.0.0\\n')\n"
        "for line in dealer.makefile():\n"
        "    dealer.sendall(f'{line.strip()}:r{stack}\\r\\n'.encode())\n"
    )
    name = f'bob=acpc("{PYTHON} shover.py {{game}} {{host}} {{port}}")'
    options = {"hands": 200, "game_hands": 50, "duplicate": True, "seed": 1, "raw": True}
    played = tournaments.cash(name, "random", workers=1, **options)
    assert played.standings == tournaments.cash("bob", "random", workers=1, **options).standings


@pytest.mark.parametrize("file", [HEADS_UP, "holdem.nolimit.3p.game"])
def test_the_standard_game_files_read_and_write_back(outside_data, file):
    path = outside_data / "acpc" / file
    assert GameDefinition.read(path).definition.split() == path.read_text().split()


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("nolimit", "limit", "nolimit"),
        ("200 200", "200 100", "equal stacks"),
        ("200 200", "20k 20k", "stack must be whole numbers"),
        ("blind = 2 1", "blind = 1 2", "blind = 2 1"),
        ("numRanks = 13", "numRanks = 3", "numRanks = 13"),
        ("numRounds", "maxRaises = 3 4 4 4\nnumRounds", "maxRaises"),
        ("stack", "# stack", "does not give stack"),
    ],
)
def test_a_game_file_that_we_do_not_play_is_refused(old, new, reason):
    Path("odd.game").write_text(GameDefinition(2, 200, 1, 2).definition.replace(old, new))
    with pytest.raises(InputError, match=reason):
        GameDefinition.read("odd.game")


@contextlib.contextmanager
def dealer(script):
    """A dealer on loopback that follows (direction, line)s. Gives its port and what it heard."""

    def deal():
        connection, _ = listener.accept()
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with connection, connection.makefile("rb") as client:
            heard.append(client.readline().decode())
            for direction, line in script:
                if direction == "TO":
                    connection.sendall(f"{line}\r\n".encode())
                elif direction == "PART":
                    connection.sendall(line.encode())
                else:
                    heard.append(client.readline().decode())

    heard = []
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        concurrent.futures.ThreadPoolExecutor() as threads,
    ):
        listener.settimeout(300)
        threads.submit(deal)
        yield listener.getsockname()[1], heard


@pytest.mark.slow
def test_as_client_we_send_the_stored_transcript_line_for_line(transcript, logged, outside_data):
    actions, results = (it.rpartition(":")[2] for it in said(transcript, "FROM", "1")), []

    class Replayer(Bot):
        def act(self, spot):
            assert spot.hole[0] in parse_cards(logged[spot.hand_number][0])[:4]
            if (action := next(actions))[0] == "r":
                return spot.raise_to(int(action[1:]) - (spot.starting_stack - spot.max_raise_to))
            return spot.call() if action == "c" else spot.fold()

        def hand_ended(self, result):
            results.append(result)

    script = [(direction, line) for direction, player, line in transcript if player == "1"]
    with dealer(script) as (port, heard):
        match = connect(Replayer, "127.0.0.1", port, game=outside_data / "acpc" / HEADS_UP)
    assert heard == [f"{line}\r\n" for line in ["VERSION:2.0.0", *said(transcript, "FROM", "1")]]
    assert [result.won for result in results] == [chips for _, chips in logged]
    assert results[0].shown(1) == parse_cards("9hQd")
    assert (match.hands, match.faults) == (1000, [])
    assert match.chips == sum(chips for _, chips in logged)


def test_the_command_plays_a_push_fold_bot_and_prints_json(railbird):
    Path("small.game").write_text(GameDefinition(2, 200, 1, 2).definition)
    script = [("TO", "MATCHSTATE:1:0::|AcAd"), ("FROM", ""), ("TO", "MATCHSTATE:1:0:r200f:|AcAd")]
    with dealer(script) as (port, heard):
        done = railbird("connect", "bob", "127.0.0.1", port, "--game", "small.game", "--json")
    assert heard[1] == "MATCHSTATE:1:0::|AcAd:r200\r\n"
    assert (done.returncode, json.loads(done.stdout)["chips"]) == (0, 2)


@pytest.mark.parametrize(
    "line",
    ["hello", "MATCHSTATE:0:0:r900:AcAd|", "MATCHSTATE:0:0::AcAd||", "MATCHSTATE:0:0:cc/:AcAd|"],
)
def test_a_dealer_of_another_game_is_named_as_the_cause(line):
    Path("small.game").write_text(GameDefinition(2, 200, 1, 2).definition)
    with dealer([("TO", line)]) as (port, _), pytest.raises(InputError, match="Is it dealing"):
        connect("bob", "127.0.0.1", port, game="small.game")


def test_a_dealer_that_deals_nothing_leaves_the_match_incomplete():
    Path("small.game").write_text(GameDefinition(2, 200, 1, 2).definition)
    with dealer([]) as (port, _):
        match = connect("bob", "127.0.0.1", port, game="small.game")
    assert json.loads(json.dumps(match.to_json(), allow_nan=False))["complete"] is False


@pytest.mark.parametrize(
    "last",
    [
        [("TO", "MATCHSTATE:0:1::KcKd|")],
        [("TO", "MATCHSTATE:0:1::KcKd|"), ("TO", "MATCHSTATE:0:1:c:KcKd|"), ("FROM", "")],
        [("PART", "MATCHSTATE:0:1::Kc")],
    ],
    ids=["at the rival's turn", "after our answer", "within a line"],
)
def test_a_dealer_that_aborts_cuts_the_match_short(railbird, last):
    Path("small.game").write_text(GameDefinition(2, 200, 1, 2).definition)
    first = [("TO", "MATCHSTATE:1:0::|AcAd"), ("FROM", ""), ("TO", "MATCHSTATE:1:0:r200f:|AcAd")]
    with dealer([*first, *last]) as (port, _):
        done = railbird("connect", "bob", "127.0.0.1", port, "--game", "small.game", "--json")
    match = json.loads(done.stdout)
    assert (done.returncode, match["complete"], match["hands"], match["chips"]) == (1, False, 1, 2)
    assert "cut short" in done.stderr


def test_a_port_with_no_dealer_is_bad_input():
    Path("small.game").write_text(GameDefinition(2, 200, 1, 2).definition)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Cannot reach a dealer"):
            connect("bob", *ours.getsockname(), game="small.game")


def test_as_client_a_bot_s_hooks_hear_of_each_action_once():
    heard = []

    class Follower(Bot):
        def act(self, spot):
            return spot.call()

        def on_hand_start(self, view):
            heard.append(view.hole)

        def on_action_seen(self, view, turn):
            heard.append((turn.seat, turn.amount, view.pot, view.hole))

        def on_game_end(self):
            heard.append("over")

    states = ["0:0::TdAs|", "0:0:r300:TdAs|", None, "0:0:r300c/:TdAs|/2c8c3h", None]
    states += ["0:0:r300c/r600:TdAs|/2c8c3h", "0:0:r300c/r600f:TdAs|/2c8c3h"]
    script = [("TO", f"MATCHSTATE:{it}") if it else ("FROM", "") for it in states]
    Path("small.game").write_text(GameDefinition(2, 20_000, 50, 100).definition)
    with dealer(script) as (port, _):
        connect(Follower, "127.0.0.1", port, game="small.game")
    hole = parse_cards("TdAs")
    turns = [(1, 300, 400), (0, 200, 600), (0, 300, 900), (1, 0, 900)]
    assert heard == [hole, *((*turn, hole) for turn in turns), "over"]
