"""The text of PokerStars and GGPoker. Every result here was worked out by hand."""

import random
import tracemalloc

import pytest

from evaluator.errors import InputError
from harness import parse_cards
from harness.histories import files, read_histories, verify

CASH = """\
PokerStars Hand #1001:  Hold'em No Limit ($0.05/$0.10 USD) - 2021/03/04 20:00:01 ET
Table 'Mira' 6-max Seat #2 is the button
Seat 1: Ann ($10 in chips)
Seat 2: Bob ($12.50 in chips)
Seat 3: Eve ($4 in chips) is sitting out
Seat 4: Cat ($9.95 in chips)
Seat 6: Dan ($1,200 in chips)
Cat: posts small blind $0.05
Dan: posts big blind $0.10
Fay: sits out
*** HOLE CARDS ***
Dealt to Ann [Ah Kd]
Ann: raises $0.20 to $0.30
Bob said, "Ann: folds"
Bob: calls $0.30
Cat has timed out
Cat: folds
Dan: folds
*** FLOP *** [Ks 7c 2d]
Ann: bets $0.50
Gus joins the table at seat #5
Bob: raises $1 to $1.50
Ann: calls $1
*** TURN *** [Ks 7c 2d] [9h]
Ann: checks
Bob: checks
*** RIVER *** [Ks 7c 2d 9h] [3s]
Ann: checks
Bob: checks
*** SHOW DOWN ***
Ann: shows [Ah Kd] (a pair of Kings)
Bob: mucks hand
Ann collected $3.57 from pot
*** SUMMARY ***
Total pot $3.75 | Rake $0.18
Board [Ks 7c 2d 9h 3s]
Seat 1: Ann showed [Ah Kd] and won ($3.57) with a pair of Kings
Seat 2: Bob (button) mucked [Kc Qc]
"""
CASH_WON = {"Cat": -5, "Dan": -10, "Ann": 177, "Bob": -180}
STARS = (
    "PokerStars Hand #7: Tournament #9, $1+$0.10 USD Hold'em No Limit - Level IV (50/100) - 2021"
)
GG = "Poker Hand #RC7: Hold'em No Limit ($0.5/$1) - 2024/01/02 03:04:05"
GG_LEVEL = (
    "Poker Hand #TM7: Tournament #9, Omaha Fans $5 Hold'em No Limit - Level4(60/120(10)) - 2024"
)
RUN_OUT = (
    "*** FLOP *** [2c 7d 9h]; *** TURN *** [2c 7d 9h] [3s]; *** RIVER *** [2c 7d 9h 3s] [Jd]; "
    "A: shows [As Ad]; B: shows [Ks Kd]"
)


def hand(header, stacks, play, total):
    """A, B and so on sit from the button's left."""
    seats = [f"Seat {n}: {'ABCD'[n - 1]} ({it} in chips)" for n, it in enumerate(stacks.split(), 1)]
    table = f"Table 'x' 6-max Seat #{len(seats)} is the button"
    ending = "*** SUMMARY ***", f"Total pot {total}", "Seat 1: A", "", ""
    return "\n".join([header, table, *seats, *play.split("; "), *ending])


def gg(play, total, stacks="$50 $50 $50 $50"):
    return hand(GG, stacks, f"A: posts small blind $0.5; B: posts big blind $1; {play}", total)


ALL_IN = "C: folds; D: folds; A: raises $49 to $50 and is all-in; B: calls $49 and is all-in"
AGREEING = {
    "antes and side pots": (
        hand(
            STARS,
            "300 1,000 2,000",
            "A: posts the ante 10; B: posts the ante 10; C: posts the ante 10; "
            "A: posts small blind 50; B: posts big blind 100; "
            "C: raises 1,890 to 1,990 and is all-in; A: calls 240 and is all-in; "
            f"B: calls 890 and is all-in; Uncalled bet (1,000) returned to C; {RUN_OUT}; "
            "C: shows [Qs Qd]; B collected 1,400 from side pot; A collected 900 from main pot",
            "2,300 Main pot 900. Side pot 1,400. | Rake 0",
        ),
        [600, 400, -1000],
    ),
    "a big-blind ante, which a short stack wins whole": (
        hand(
            STARS,
            "70 1000 1000",
            "B: posts the ante 100; A: posts small blind 50; B: posts big blind 100; C: folds; "
            f"A: calls 20 and is all-in; Uncalled bet (30) returned to B; {RUN_OUT}; "
            "A collected 240 from pot",
            "240 | Rake 0",
        ),
        [170, -170, 0],
    ),
    "a big blind that is all in for the ante": (
        hand(
            STARS,
            "1000 4 1000",
            "A: posts the ante 10; B: posts the ante 4 and is all-in; C: posts the ante 10; "
            "A: posts small blind 50; C: calls 100; A: raises 200 to 300; C: folds; "
            f"Uncalled bet (200) returned to A; {RUN_OUT}; A collected 224 from pot",
            "224 | Rake 0",
        ),
        [114, -4, -110],
    ),
    "an absent player's all-in is folded": (
        hand(
            STARS,
            "1000 60 1000",
            "A: posts small blind 50; B: posts big blind 60 and is all-in; C: calls 100; A: folds; "
            "B: folds; Uncalled bet (40) returned to C; C collected 170 from pot",
            "170 | Rake 0",
        ),
        [-50, -60, 110],
    ),
    "a header that is a level ahead": (
        hand(
            GG_LEVEL,
            "1,000 1,000",
            "B: posts small blind 50; A: posts big blind 100; B: raises 100 to 200; A: folds; "
            "Uncalled bet (100) returned to B; B collected 200 from pot",
            "200",
        ),
        [-100, 100],
    ),
    "dead blinds and posts": (
        gg(
            "C: posts small & big blinds $1.5; D: posts missed blind $0.5; C: checks; "
            "D: raises $3 to $4; A: folds; B: folds; C: folds; Uncalled bet ($3) returned to D; "
            "D collected $4.5 from pot",
            "$4.5 | Rake $0",
        ),
        [-50, -100, -150, 300],
    ),
    "a second small blind is dead, and a second big one live": (
        gg(
            "C: posts small blind $0.5; D: posts big blind $1; C: folds; D: checks; A: folds; "
            "B: raises $2 to $3; D: folds; Uncalled bet ($2) returned to B; "
            "B collected $3 from pot",
            "$3 | Rake $0",
        ),
        [-50, 200, -50, -100],
    ),
    "a straddle, and another": (
        gg(
            "C: straddle $2; C: straddle $4; D: folds; A: folds; B: folds; "
            "Uncalled bet ($3) returned to C; C collected $2.5 from pot",
            "$2.5 | Rake $0",
        ),
        [-50, -100, 150, 0],
    ),
    "rake and a jackpot": (
        gg(
            f"{ALL_IN}; {RUN_OUT}; A collected $96 from pot", "$100 | Rake $3 | Jackpot $1 | Tax $2"
        ),
        [4600, -5000, 0, 0],
    ),
    "a raked split with an odd cent": (
        gg(
            f"{ALL_IN}; {RUN_OUT.replace('Ks Kd', 'Ac Ah')}; A collected $48.49 from pot; "
            "B collected $48.50 from pot",
            "$100 | Rake $3.01",
        ),
        [-151, -150, 0, 0],
    ),
    "older text, with no line for an uncalled bet": (
        gg("C: raises $2 to $3; D: folds; A: folds; B: folds; C collected $2.5 from pot", "$2.5"),
        [-50, -100, 150, 0],
    ),
}
UNJUDGED = {
    "the board is run more than once": (
        gg(
            f"{ALL_IN}; {RUN_OUT.replace('; *** RIVER', '; *** FIRST RIVER')}; "
            "*** SECOND RIVER *** [2c 7d 9h 3s] [Kh]; A collected $49 from pot; "
            "B collected $49 from pot",
            "$100 | Rake $2",
        ),
        [-100, -100, 0, 0],
    ),
    "a player cashes out": (
        gg(
            f"{ALL_IN}; {RUN_OUT}; A: Pays Cashout Risk ($19); B: Receives Cashout ($17); "
            "A collected $98 from pot",
            "$100 | Rake $2",
        ),
        [2900, -3300, 0, 0],
    ),
    "cashes out": (
        gg(
            f"{ALL_IN}; {RUN_OUT}; A cashed out the hand for $79.20 | Cash Out Fee $0.80",
            "$100 | Rake $2",
        ),
        [2920, -5000, 0, 0],
    ),
    "the site adds to the pot": (
        gg(
            "Cash Drop to Pot : total $10; C: folds; D: folds; A: folds; "
            "Uncalled bet ($0.5) returned to B; B collected $11 from pot",
            "$11 | Rake $0",
        ),
        [-50, 1050, 0, 0],
    ),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "hands.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def verdicts(path):
    found = []
    verify(path, watch=found.append)
    return found


def won(history):
    return {seat.name: seat.won for seat in history.seats.values()}


def test_a_hand_of_cash(saved):
    path = saved(CASH)
    assert verify(path).agree == 1
    (read,) = read_histories(path)
    assert won(read) == CASH_WON
    assert [read.position(seat) for seat in read.seats] == ["SB", "BB", "CO", "BTN"]
    assert (list(read.seats), read.table_size, read.decimals) == ([3, 5, 0, 1], 6, 2)
    assert (read.small_blind, read.big_blind, read.pot, read.caveat) == (5, 10, 375, "")
    assert (read.seats[1].hole, read.seats[3].hole) == (parse_cards("KcQc"), ())


@pytest.mark.parametrize("name", AGREEING)
def test_agrees(saved, name):
    text, results = AGREEING[name]
    assert [it[2:4] for it in verdicts(saved(text))] == [("agree", "")]
    assert [list(won(it).values()) for it in read_histories(saved(text))] == [results]


@pytest.mark.parametrize("why", UNJUDGED)
def test_an_ending_outside_the_rules_is_named_and_keeps_its_result(saved, why):
    text, results = UNJUDGED[why]
    ((verdict,), (read,)) = verdicts(saved(text)), read_histories(saved(text))
    assert (verdict.kind, verdict.unreadable) == ("unchecked", False)
    assert why in verdict.reason == read.caveat
    assert list(won(read).values()) == results


@pytest.mark.parametrize(
    ("old", "new", "kind", "why"),
    [
        ("Ann collected", "Bob collected", "differ", "Ann ends with 11.95, not 8.20"),
        ("$3.57 from", "$3.50 from", "differ", "3.68 is paid from a pot of 3.75"),
        ("Ann: calls $1", "Ann: calls $0.90", "differ", "the bets come to 3.65"),
        ("Bob: checks\n*** SHOW DOWN ***", "", "illegal", "Bob has yet to act"),
        ("$1 to $1.50", "$0.10 to $0.60", "illegal", "to $0.60': the minimum is 1.00"),
        ("Cat: folds\n", "", "illegal", "it is Cat's turn"),
        ("[Kc Qc]", "[Ks Qc]", "illegal", "a card is dealt twice"),
        ("Cat: folds", "Cat: dances", "unreadable", "'Cat: dances' is not understood"),
        ("Cat: folds", "Kit: folds", "unreadable", "'Kit' is in the hand, and has no seat"),
        ("$12.50", "$12,50", "unreadable", "'$12,50' is not an amount"),
        ("[9h]", "[9x]", "unreadable", "'9x' are not cards"),
        ("Seat 2: Bob ($", "Seat 2: Ann ($", "unreadable", "a name of their own"),
        ("$1,200", "$" + "9" * 15, "unchecked", "over the limit"),
        ("Hold'em No", "Omaha Pot", "unchecked", "another variant, Omaha Pot Limit"),
        ("Hold'em No", "6+ Hold'em No", "unchecked", "another variant, 6+ Hold'em No Limit"),
        ("Hold'em No Limit (", "HORSE (Razz Limit, ", "unchecked", "another variant, Razz Limit"),
        ("Hold'em No", "x\nHold'em No", "unreadable", "do not give the game"),
        (" USD)", " - $2 Cap -  USD)", "unchecked", "with a cap"),
    ],
)
def test_a_bad_hand_is_named_and_does_not_stop_the_rest(saved, old, new, kind, why):
    path = saved("\n\n".join([CASH, CASH.replace(old, new).replace("#1001", "#1002"), CASH]))
    first, bad, last = verdicts(path)
    assert (first.kind, last.kind, bad.hand) == ("agree", "agree", "1002")
    assert ("unreadable" if bad.unreadable else bad.kind) == kind
    assert why in bad.reason
    results = [won(it) for it in read_histories(path, list[InputError]().append)]
    assert [it for it in results if any(it.values())] == [CASH_WON] * 2


@pytest.mark.parametrize(
    "name",
    [
        *("a: folds", "Ann: x", "[Ah Kd]", "x (5 in chips)", "Seat 1", "*** FLOP ***", "Zoë 扑克"),
        *(
            "Dealt to Ann",
            'x said, "',
            "x collected $1 from pot",
            "#1 fan",
            "Ann ",
            "*** SUMMARY ***",
        ),
    ],
)
def test_any_name(saved, name):
    (read,) = read_histories(saved(CASH.replace("Bob", name).replace("Cat has", f"{name} has")))
    assert won(read) == {name if it == "Bob" else it: chips for it, chips in CASH_WON.items()}
    assert not any(turn.note for turn in read.turns)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", " \r\n").encode("utf-8-sig"),
        lambda text: text.replace("Hold'em No Limit", "HOLD'EM NO LIMIT").encode("utf-16"),
        lambda text: text.replace("$", "€").encode("cp1252"),
        lambda text: "Transcript of your hands\n***** # 1 *****\n" + text.replace("\n", "\n "),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("Ann: folds", CASH.splitlines()[0]),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved, save):
    clean = list(read_histories(saved(CASH * 2)))
    assert list(read_histories(saved(save(CASH * 2)))) == clean


def test_a_hand_that_is_cut_anywhere_is_right_or_unreadable(saved):
    for end in range(len("PokerStars Hand #1001:"), len(CASH), 3):
        path = saved(CASH[:end] + CASH + CASH[:end])
        first, whole, last = verdicts(path)
        assert whole.kind == "agree"
        assert all(it.kind == "agree" or it.reason == "it is cut short" for it in (first, last))
        assert all(won(it) == CASH_WON for it in read_histories(path, lambda error: None))


def test_no_hand_is_lost_to_a_damaged_header_or_between_chunks(saved, monkeypatch):
    text = CASH[200:] + CASH + CASH.replace("PokerStars", "Poker?tars") + CASH * 9
    for chunk in range(len(CASH), len(CASH) + 100, 7):
        monkeypatch.setattr(files, "_CHUNK", chunk)
        assert [it.kind for it in verdicts(saved(text))] == ["unchecked"] + ["agree"] * 11


def test_a_folder_gives_its_hands_and_not_its_other_text(saved):
    path = saved(CASH)
    path.with_name("notes.txt").write_text("PokerStars Tournament #9, No Limit Hold'em")
    found = verify(path.parent)
    assert (found.hands, found.passed) == (1, True)


def test_any_damage_gives_a_verdict(saved):
    draw, texts = random.Random(1), [CASH, *(it for it, _ in (AGREEING | UNJUDGED).values())]
    pieces = ["0", "-1", "9" * 30, "9" * 5000, ": ", "[", "\n", "", ",", ".", "²", "٣", '"', "A"]
    damaged = []
    for _ in range(3000):
        lines = draw.choice(texts).split("\n")
        at, other = draw.randrange(1, len(lines)), draw.choice(lines[2:])
        place = draw.randint(0, len(lines[at]))
        edited = lines[at][:place] + draw.choice(pieces) + lines[at][place + draw.randrange(3) :]
        lines[at] = draw.choice([edited, edited, other, f"{lines[at]}\n{other}", ""])
        damaged.append("\n".join(lines))
    errors = []
    read = list(read_histories(path := saved("\n".join(damaged)), errors.append))
    assert len(read) + len(errors) == verify(path).hands == 3000
    assert all(sum(won(it).values()) <= 0 for it in read if not it.caveat)


def test_memory_does_not_grow_with_the_file(saved):
    def peak(hands):
        path = saved(CASH * hands)
        tracemalloc.start()
        assert verify(path).agree == hands
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(1200) < 1.3 * peak(300)
