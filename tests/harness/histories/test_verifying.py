import random
import tomllib
import tracemalloc
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.errors import InputError
from harness import CALL, CHECK, FOLD, RAISE, parse_cards
from harness.histories import files, read_phh, verify
from harness.histories.hand import Move
from harness.histories.writing import phh_text

DEAL = "d dh p1 AsAd, d dh p2 KsKd, d dh p3 QsQd"
RUN_OUT = "d db 2c7d9h, d db 3s, d db 4d"
CHECKED_DOWN = "d db 2c7d9h, p1 cc, p2 cc, d db 3s, p1 cc, p2 cc, d db 4d, p1 cc, p2 cc"
TO_SHOWDOWN = f"p3 f, p1 cc, p2 cc, {CHECKED_DOWN}"


def phh(actions, finishing=None, stacks=(50, 100, 200), blinds=(5, 10), **more):
    fields = {
        "variant": "NT",
        "antes": [0] * len(stacks),
        "blinds_or_straddles": [*blinds, *[0] * (len(stacks) - len(blinds))],
        "min_bet": 10,
        "starting_stacks": list(stacks),
        "actions": actions.split(", "),
        **({"finishing_stacks": finishing} if finishing else {}),
        **more,
    }
    return "".join(f"{key} = {value!r}\n" for key, value in fields.items()).replace("True", "true")


ALL_IN = phh(f"{DEAL}, p3 cbr 200, p1 cc, p2 cc, {RUN_OUT}", [150, 100, 100])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("phh") / "hand.phhs"

    def save(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def verdicts(path):
    found = []
    verify(path, watch=found.append)
    return found


AGREEING = {
    "side pots": ALL_IN,
    "shown before the board": ALL_IN.replace("'d db 2c", "'p1 sm AsAd', 'p2 sm -', 'd db 2c"),
    "heads-up is reversed": phh("p2 f", [105, 95], (100, 100)),
    "a straddle moves the action": phh(
        "p4 f, p1 f, p2 f", [95, 90, 115, 100], [100] * 4, (5, 10, 20)
    ),
    "a post does not": phh(
        "p3 f, p4 cc, p1 f, p2 f", [95, 90, 100, 115], [100] * 4, (5, 10, 0, -10)
    ),
    "no small blind": phh("p2 cbr 20, p3 f, p1 f", [40, 110, 200], blinds=(10,)),
    "an empty small blind": phh("p3 f, p1 cbr 20, p2 f", [60, 90, 200], blinds=(0, 10)),
    "cents": phh(
        "p3 cbr 0.35, p1 f, p2 f", [0.95, 1.9, 3.25], (1, 2, 3.1), (0.05, 0.1), min_bet=0.1
    ),
    "the best hand mucks": phh(f"{DEAL}, {TO_SHOWDOWN}, p2 sm -, p1 sm", [40, 110, 200]),
    "an unknown hand mucks": phh(
        f"d dh p1 ????, d dh p2 ????, {TO_SHOWDOWN}, p2 sm 2d3h, p1 sm", [40, 110, 200]
    ),
    "the last to muck has the side pot": ALL_IN.replace("4d']", "4d', 'p3 sm', 'p2 sm']"),
    "a mucker's uncalled bet comes back": phh(
        f"{DEAL}, p3 cbr 200, p1 f, p2 cc, {RUN_OUT}, p3 sm", [45, 205, 100]
    ),
    "trimmed antes": phh(
        f"{DEAL}, p2 cbr 80, p3 cc, {RUN_OUT}",
        [57, 162, 0],
        (19, 100, 100),
        (0, 5, 10),
        antes=[20] * 3,
        ante_trimming_status=True,
    ),
    "dead antes": phh(
        f"{DEAL}, p2 cbr 80, p3 cc, {RUN_OUT}", [59, 160, 0], (19, 100, 100), (0, 5, 10), antes=20
    ),
    "a short big blind posts its blind before its ante": phh(
        f"d dh p1 KsKd, d dh p2 AsAd, p3 f, p1 cc, {RUN_OUT}",
        [90, 21, 100],
        (100, 11, 100),
        antes=[0, 10, 0],
    ),
    "a last check with nobody to bet against": phh(
        f"{DEAL}, p3 f, p1 cc, p2 cc, {RUN_OUT}", [20, 90, 200], (10, 100, 200)
    ),
    "an unshown hand loses": phh(f"{TO_SHOWDOWN}, p1 sm 2d3h, p2 sm ????", [60, 90, 200]),
    "so does one that shows a card": phh(f"{TO_SHOWDOWN}, p1 sm 2d3h, p2 sm As??", [60, 90, 200]),
    "an unshown hand has the side pot from a mucked one": phh(
        f"p3 cbr 200, p1 cc, p2 cc, {RUN_OUT}, p1 sm 2d3h, p2 sm, p3 sm ????", [150, 0, 200]
    ),
    "the stacks where it stops": phh("p3 cbr 30, # a pause, p1 f # tanks", [45, 90, 170]),
}


@pytest.mark.parametrize("case", AGREEING)
def test_hands_that_agree_and_differ_once_a_chip_is_moved(saved, case):
    text = AGREEING[case]
    assert [it.kind for it in verdicts(saved(text))] == ["agree"]
    stacks = tomllib.loads(text)["finishing_stacks"]
    moved = text.replace(
        f"g_stacks = {stacks}", f"g_stacks = {[stacks[0] + 1, stacks[1] - 1, *stacks[2:]]}"
    )
    assert verdicts(saved(moved))[0].kind == ("unchecked" if "stops" in case else "differ")


@pytest.mark.parametrize(
    ("stacks", "kind"),
    [
        ([45, 103, 202], "agree"),
        ([45, 102.5, 202.5], "agree"),
        ([45, 102, 203], "differ"),
        ([45, 102.5, 202], "differ"),
    ],
)
def test_an_odd_chip_goes_left_of_the_button_or_in_halves(saved, stacks, kind):
    actions = f"d dh p2 AsKd, d dh p3 AhKc, p3 cbr 100, p1 f, p2 cc, {RUN_OUT}"
    assert verdicts(saved(phh(actions, stacks)))[0].kind == kind


@pytest.mark.parametrize(
    ("actions", "stacks", "kind"),
    [
        (f"{DEAL}, {TO_SHOWDOWN}", [40, 90, 200], "agree"),
        (f"{TO_SHOWDOWN}, p1 sm AsAd", [40, 90, 200], "agree"),
        ("p3 cbr 200, p1 cc, p2 f", [0, 90, 0], "agree"),
        ("p3 cbr 200, p1 cc, p2 f", [0, 90, 150], "agree"),
        ("p3 cbr 200, p1 cc", [0, 90, 150], "unchecked"),
        (f"{DEAL}, {TO_SHOWDOWN}, p1 sm -, p2 sm -", [40, 90, 200], "differ"),
        (f"{DEAL}, {TO_SHOWDOWN}, p2 sm", [40, 90, 200], "differ"),
        ("p3 f, p1 f", [45, 90, 200], "differ"),
    ],
)
def test_the_stacks_may_be_those_before_a_showdown_that_is_not_over(saved, actions, stacks, kind):
    assert verdicts(saved(phh(actions, stacks)))[0].kind == kind


@pytest.mark.parametrize(
    "text",
    [
        phh(f"{TO_SHOWDOWN}, p1 sm ????, p2 sm ????", [60, 90, 200]),
        phh(f"{TO_SHOWDOWN}, p1 sm AsAd, p2 sm ????", [40, 110, 200]),
        phh(f"{TO_SHOWDOWN}, p1 sm AsAd, p2 sm ????", winnings=[0, 20, 0]),
        phh(f"{TO_SHOWDOWN}, p1 sm AsAd", [60, 90, 200]),
        phh(
            f"p3 cbr 200, p1 cc, p2 cc, {RUN_OUT}, p1 sm AsAd, p2 sm ????, p3 sm ????",
            [150, 50, 150],
        ),
    ],
)
def test_unshown_cards_that_may_decide_a_pot_leave_it_unsettled(saved, text):
    (verdict,), (hand,) = verdicts(saved(text)), read_phh(saved(text))
    assert (verdict.kind, hand.seats[0].finishing_stack) == ("unchecked", None)
    assert "unknown" in verdict.reason


STEAL = "p3 cbr 35, p1 f, p2 f"
CHOP = f"d dh p2 AsKd, d dh p3 AhKc, p3 cbr 100, p1 f, p2 cc, {RUN_OUT}"


@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [
        (phh(STEAL, stacks=(900.5, 1200, 700), antes=[1] * 3, winnings=[0, 0, 28]), "agree", ""),
        (phh(STEAL, winnings=[0, 0, 25]), "agree", ""),
        (phh(STEAL, winnings=[0, 0, 50]), "agree", ""),
        (phh(STEAL, winnings=[-5, -10, 15]), "agree", ""),
        (phh("p2 f", stacks=(99, 99), winnings=[15, 0]), "agree", ""),
        (phh(CHOP, winnings=[0, 102.5, 102.5]), "agree", ""),
        (phh(f"{DEAL}, p3 cbr 200, p1 cc, p2 cc, {RUN_OUT}", winnings=[150, 100, 0]), "agree", ""),
        (phh(STEAL, [45, 90, 215], winnings=[1, 2]), "agree", ""),
        (phh(STEAL, winnings=[25, 0, 0]), "differ", "p1 wins 0, not 25; p3 wins 25, not 0"),
        (phh(STEAL, winnings=[0, 0, 51]), "differ", "p3 wins 50, not 51"),
        (phh(STEAL, winnings=[0, 0, 5]), "differ", "p3 wins 25, not 5 (the record is 20 short)"),
        (
            phh(STEAL, winnings=[0, 0, 24.25]),
            "agree",
            "it agrees, but for a rake",
        ),
        (
            phh(STEAL, stacks=(50.5, 100, 200), winnings=[0, 0, 30.25]),
            "differ",
            "p3 wins 50.00, not 30.25 (the record is 19.75 short)",
        ),
        (
            phh(STEAL, winnings=[0, 0, 0]),
            "unchecked",
            "legal, but there are no finishing stacks or winnings",
        ),
        (phh(STEAL, winnings=[0, 25]), "unchecked", "winnings has 2 amounts for 3 players"),
        (
            phh(STEAL, winning=[0, 0, 25]),
            "unchecked",
            "there is no field 'winning'. Did you mean 'winnings'?",
        ),
    ],
)
def test_winnings_are_checked_where_there_are_no_finishing_stacks(saved, text, kind, reason):
    (verdict,) = verdicts(saved(text))
    assert (verdict.kind, verdict.reason) == (kind, reason)


def test_raked_hands_are_counted_apart_and_hide_no_other_difference(saved, railbird):
    hands = [phh(STEAL, winnings=[0, 0, 24])] * 150 + [phh(STEAL, winnings=[25, 0, 0])]
    done = railbird("verify", saved("".join(f"[{n}]\n{it}" for n, it in enumerate(hands))))
    assert done.returncode == 1
    assert "[150]" in done.stdout
    assert "150 agree\n    150: but for what may be a rake\n  1 differ" in done.stdout


@pytest.mark.parametrize(
    ("start", "kind"),
    [
        ("Main PokerStars n°1 : Hold'em No Limit", "a history that is not in English"),
        ("\ufeffWinamax Poker - CashGame", "a Winamax history"),
        ("Game #1 starts.\n***** Hand History for Game 1 *****", "a partypoker history"),
        ("Hand #1 at the club", "a poker site's history"),
    ],
)
def test_another_site_s_history_is_refused_by_name(saved, start, kind):
    path = saved(f"{start}\nSeat 1: Ann (500 in chips)\nAnn: folds\n")
    found = verify(path)
    assert found.hands == 0
    assert f"{kind}. Only PHH and the English" in found.bad_files[0]
    with pytest.raises(InputError, match=kind):
        list(read_phh(path))
    assert verify(saved(f'_source = """\n{start}\nPokerStars Hand #1: x\n"""\n{ALL_IN}')).agree == 1


def test_a_blind_that_is_all_in_cannot_fold(saved):
    (verdict,) = verdicts(saved(phh("p3 cbr 90, p1 f, p2 f", stacks=(1000, 7, 1000))))
    assert (verdict.kind, verdict.reason) == ("illegal", "action 3, 'p2 f': p2 is all in")


def test_a_difference_names_the_players(saved):
    (verdict,) = verdicts(saved(ALL_IN.replace("[150,", "[147,")))
    assert verdict.reason == "p1 ends with 150, not 147 (the record is 3 short, as after a rake)"


@pytest.mark.parametrize(
    ("actions", "why"),
    [
        ("p1 f", "it is p3's turn"),
        ("p3 cbr 19", "the minimum is 20"),
        ("p3 cbr 19.5", "the minimum is 20.00"),
        ("p3 cbr 201", "p3 has only 200"),
        ("p3 cbr 40, p1 cbr 50, p2 cc, p3 cbr 200", "does not reopen"),
        ("p3 cbr 60, p1 cbr 50", "too few chips"),
        ("p3 cc, p1 cbr 50, p2 f, p3 cbr 100", "every opponent is all in"),
        ("p3 f, p1 f, p2 cc", "the hand is over"),
        ("p3 f, p1 f, d db 2c3c4c", "the hand is over"),
        ("p3 cbr 200, p1 cc, p2 cc, p3 f", "the betting is over"),
        ("p3 cbr 90, p1 cc, p2 f, p1 f", "p1 is all in"),
        ("p3 cbr 90, p1 cc, p1 cc", "p1 is all in"),
        ("p3 f, p3 cc", "p3 has folded"),
        (f"p3 cbr 200, p1 cc, p2 cc, {RUN_OUT}, d db 5c", "the board five"),
        ("p3 cc, d db 2c3c4c", "p1 has yet to act"),
        ("p3 cc, p3 sm", "p1 has yet to act"),
        ("p3 f, p1 cc, p2 cc, p1 cc", "the flop has not been dealt"),
        ("p3 f, p1 cc, p2 cc, d db 2c3c4c5c", "p1 has yet to act"),
        (f"{DEAL}, p3 f, p1 cc, p2 cc, d db As3c4c", "dealt twice"),
        ("d dh p1 AsAs", "dealt twice"),
        ("d dh p1 AsAdAh", "two cards"),
        (f"{DEAL}, {TO_SHOWDOWN}, d db 5c", "the board five"),
        (f"{DEAL}, {TO_SHOWDOWN}, p1 sm AhAc", "not the cards that were dealt"),
        ("p4 f", "only 3 players"),
        ("p3 sd", "not an action"),
        ("p3 cbr -5", "negative"),
        ("d dh p1 Ax2c", "'Ax'"),
    ],
)
def test_an_illegal_action_is_named_with_its_reason(saved, actions, why):
    (verdict,), listed = verdicts(saved(phh(actions))), actions.split(", ")
    assert verdict.kind == "illegal"
    assert verdict.reason.startswith(f"action {len(listed)}, '{listed[-1]}': ")
    assert why in verdict.reason


@pytest.mark.parametrize(
    ("text", "why", "unreadable"),
    [
        (phh("p3 f, p1 f"), "no finishing stacks", False),
        (phh("p3 cc", [1, 2, 3]), "stops early", False),
        (ALL_IN.replace(", 'd db 4d'", ""), "stops early", False),
        (ALL_IN.replace("KsKd", "Ks??"), "unknown", False),
        (ALL_IN.replace("db 4d", "db ??"), "unknown", False),
        (ALL_IN.replace("4d']", "4d', 'd db Kc7s8d', 'd db 3d', 'd db Jc']"), "run more", False),
        (
            phh("p3 f, p1 cc, p2 cc, d db 2c7d9h, p1 cbr 40, p2 cc, d db 3s4s, d db 5s, d db 6s"),
            "the board is run more than once",
            False,
        ),
        (ALL_IN.replace("NT", "PO"), "pot-limit Omaha", False),
        (ALL_IN.replace("[50,", "[inf,"), "stack is unknown", False),
        (ALL_IN.replace("[50,", f"[{10**15},"), "over the limit", False),
        (phh("", stacks=[100] * 11), "11 players", False),
        (ALL_IN.replace("finishing_stacks", "finishing_stack"), "mean 'finishing_stacks'", True),
        (ALL_IN.replace("min_bet = 10\n", ""), "no min_bet", True),
        (ALL_IN.replace("min_bet = 10", "min_bet = ten"), "line 4", True),
        pytest.param(ALL_IN + "a." * 10_000 + "a = 1\n", "limit of 16", True, id="dotted key"),
        pytest.param(ALL_IN + f"_a = {{{'a.' * 10_000}a = 1}}", "limit of 16", True, id="inline"),
        (ALL_IN + "min_bet = 20\n", "overwrite", True),
        (ALL_IN.replace("100, 100]", "200]"), "2 amounts for 3 players", True),
    ],
)
def test_what_cannot_be_checked_says_why(saved, text, why, unreadable):
    (verdict,) = verdicts(saved(text))
    assert (verdict.kind, verdict.unreadable) == ("unchecked", unreadable)
    assert why in verdict.reason


@pytest.mark.parametrize("chunk", [1, 7, 1 << 16])
def test_one_bad_hand_does_not_stop_the_rest(saved, monkeypatch, chunk):
    monkeypatch.setattr(files, "_CHUNK", chunk)
    hands = [ALL_IN, "\nactions = 'p1' x\n", phh("p1 f"), ALL_IN + "[4._mine]\nx = 1\n", ALL_IN]
    path = saved("# Five\n" + "".join(f"[{n}]\n{text}\n" for n, text in enumerate(hands, 1)))
    found = verify(path, path.with_name("absent.phh"), path)
    assert (found.hands, found.agree, found.illegal, found.unreadable) == (10, 6, 2, 2)
    assert [it.hand for it in found.problems] == ["2", "3", "2", "3"]
    assert "line 13" in found.problems[0].reason
    assert "There is no file" in found.bad_files[0]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: text.replace(" = ", "=").replace("\n", "  # so\n\t"),
        lambda text: text.replace("'", '"').replace(", ", ",\n  "),
        lambda text: "```toml\n" + text.replace(" ", "\xa0").replace("'", "’") + "```",
        lambda text: (
            text.replace("min_bet", "Min-Bet").replace("NT", "nt").replace("p3 cbr", "P3 CBR")
        ),
        lambda text: text.replace("AsAd", "a♠ A♦").replace("2c7d9h", "2c 7d 9h"),
        lambda text: text.replace("200", "200.0"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved, save):
    text = f"[1]\n{ALL_IN}players = ['Zoë', 'b', 'c']\n"
    clean = list(read_phh(saved(text)))
    assert clean[0].seats[0].name == "Zoë"
    assert list(read_phh(saved(save(text)))) == clean


def test_no_hand_is_lost_to_an_odd_header(saved):
    found = verdicts(saved(f"['day 1/2']\n{ALL_IN}[_b]\n{ALL_IN}[c]\n{ALL_IN}['d,e']\n{ALL_IN}[5]"))
    kinds = [(it.hand, it.kind) for it in found]
    assert kinds == [("day 1/2", "agree"), ("_b", "agree"), ("c", "unchecked"), ("5", "unchecked")]
    assert "holds other hands" in found[2].reason


def test_a_hand_read_from_a_file(saved):
    actions = "d dh p1 AsAd, p3 cbr 30 # a steal, p1 cc, p2 f, d db 2c7d9h, p1 cc, p3 cbr 60, p1 f"
    (hand,) = read_phh(saved(phh(actions, seats=[7, 9, 2], hand=41)))
    assert hand.turns == [
        Move(0, 1, RAISE, 30, False, "a steal"),
        Move(0, 6, CALL, 25, False),
        Move(0, 8, FOLD, 0, False),
        Move(1, 6, CHECK, 0, False),
        Move(1, 1, RAISE, 60, False),
        Move(1, 6, FOLD, 0, False),
    ]
    assert [(it.hole, it.won) for it in hand.seats.values()] == [
        (parse_cards("AsAd"), -30),
        ((), -10),
        ((), 40),
    ]
    assert [hand.position(seat) for seat in hand.seats] == ["SB", "BB", "BTN"]
    assert (hand.number, hand.pot, hand.street, hand.showdown) == (41, 70, 1, False)
    assert list(read_phh(saved(phh_text(hand)))) == [hand]


def test_reading_raises_at_a_bad_hand_or_passes_over_it(saved):
    path, errors = saved(f"[1]\n{phh('p1 f')}[2]\n{ALL_IN}"), []
    with pytest.raises(InputError, match=r"\[1\]: action 1, 'p1 f': it is p3's turn"):
        list(read_phh(path))
    assert (len(list(read_phh(path, errors.append))), len(errors)) == (1, 1)


def read_or_refused(path):
    found, errors = verify(path), []
    if not found.bad_files:
        hands = list(read_phh(path, errors.append))
        assert len(hands) + len(errors) == found.hands
        for hand in hands:
            assert hand.pot >= 0
            assert tomllib.loads(phh_text(hand))["variant"] == "NT"
            assert sum(seat.won for seat in hand.seats.values()) <= 0  # less any rake
    assert found.hands or found.bad_files


@settings(max_examples=100)
@given(st.text() | st.binary())
def test_any_content_gives_a_verdict_or_our_own_error(saved, content):
    read_or_refused(saved(content))


def test_any_damage_gives_a_verdict_or_our_own_error(saved):
    draw = random.Random(1)
    pieces = [
        *("0", "-1", "1e400", "1e-9", ".5", "nan", "inf", "null", "true", "{}", "[]", "[[1]]"),
        *("'", '"', "\\", "#", "??", "p10", "sm", "cbr", "As", "[2]", "²"),
        *("9" * 30, "9" * 5000, "[" * 2000, "\n", "\0", ", ", "", "1e99999999999999999999"),
    ]
    extras = "seats = [1, 2, 3]\nhand = 1\n_button = 4\nplayers = ['a', 'b', 'c']\n"
    for _ in range(1500):
        text = draw.choice(list(AGREEING.values())) + extras
        text = text.replace("finishing_stacks", draw.choice(["finishing_stacks", "winnings"]))
        for _ in range(draw.randint(1, 2)):
            place = draw.randrange(len(text))
            text = text[:place] + draw.choice(pieces) + text[place + draw.randrange(3) :]
        read_or_refused(saved(text))


def test_memory_does_not_grow_with_the_file(saved):
    def peak(hands):
        path = saved("".join(f"[{n}]\n{ALL_IN}hand = {n}\n" for n in range(hands)))
        tracemalloc.start()
        assert verify(path).agree == hands
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(4000) < 1.3 * peak(1000)


def test_the_quick_reader_reads_real_files_as_tomllib_does(outside_data):
    for path in (outside_data / "phh").rglob("*.phh*"):
        document = tomllib.loads(path.read_text(), parse_float=Decimal)
        read = {it.label: it.fields() for it in files.sections(path)}
        assert read == (document if path.suffix == ".phhs" else {"": document})


def test_real_hands_agree_or_are_refused_by_name(outside_data):
    found = verify(outside_data / "phh")
    assert (found.agree, found.differ, found.illegal) == (2099 + 11 + 2, 0, 0)
    assert found.raked == 1
    assert found.reasons == {
        "legal, but there are no finishing stacks or winnings": 3,
        "another variant, pot-limit Omaha (PO)": 1,
        "another variant, no-limit short-deck hold'em (NS)": 1,
    }
    (hand,) = read_phh(outside_data / "phh" / "dwan-ivey-2009.phh")
    assert (hand.pot, hand.seats[2].name, hand.seats[2].won) == (1_109_500, "Tom Dwan", 556_000)
