"""Our hands as a site's text, and reports and replays of files."""

import dataclasses
import json
import re

import pytest

import tournaments
from evaluator.errors import InputError
from harness.histories import read_histories, verify
from harness.histories.writing import write_stars
from tests.harness.histories.test_sites import CASH, UNJUDGED
from tests.harness.histories.test_verifying import ALL_IN
from tests.tournaments.study.analysis import second_opinion
from tournaments.views.hands.replay import HandPanel

ODD_NAMES = ("x: folds", "a\nSeat 9: b (5 in chips)", "<script>[red]", "*** FLOP ***", 'é", {x}')


def as_stars(hands, path):
    with path.open("w", encoding="utf-8") as file:
        write_stars(hands, file)
    return path


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return second_opinion.export_awkward_hands(tmp_path_factory.mktemp("awkward"), 2000, seed=3)


def test_hands_go_out_and_come_back_the_same(awkward, tmp_path):
    assert min(second_opinion.kinds(awkward).values()) > 0
    path = as_stars(awkward, tmp_path / "hands.txt")
    assert verify(path).agree == len(awkward)
    assert list(read_histories(path)) == awkward
    numbers = [line.split()[2] for line in path.read_text().split("\n") if "Hand #" in line]
    assert len(set(numbers)) == len(awkward)


def test_the_text_alone_gives_the_same_play(awkward, tmp_path):
    path = as_stars(awkward, tmp_path / "hands.txt")
    path.write_text("".join(it for it in path.open() if " said, " not in it))
    for ours, read in zip(awkward, read_histories(path), strict=True):
        assert (read.turns, read.board, read.pot) == (ours.turns, ours.board, ours.pot)
        assert [it.won for it in read.seats.values()] == [it.won for it in ours.seats.values()]


def test_an_entry_keeps_one_name_through_a_tournament(mtt_run, tmp_path):
    tournaments.export(mtt_run.run, path := tmp_path / "hands.txt", game=0)
    names = set(re.findall(r"Seat \d+: (\S+) \(\d+ in chips", path.read_text()))
    assert names == {f"{'random' if n < 9 else 'station'}[{n}]" for n in range(12)}


def test_pokerkit_reads_the_text(cash_run):
    for hand in tournaments.hands(cash_run.run, limit=150):
        assert second_opinion.opinion_of_text(hand) in ("same", "odd chips")


def test_names_stay_text(cash_run, tmp_path, railbird):
    hands = list(tournaments.hands(cash_run.run, limit=30))
    plain = as_stars(hands, tmp_path / "plain.txt").read_text()
    for seat in (seat for hand in hands for seat in hand.seats.values()):
        seat.name = ODD_NAMES[seat.id]
    path = as_stars(hands, tmp_path / "odd.txt")
    assert path.read_text().count(": ") == plain.count(": ")
    assert path.read_text().count("\n") == plain.count("\n")
    made = tournaments.report(path)
    assert set(made.breakdowns) == {it.replace("\n", " ") for it in ODD_NAMES[:4]}
    for page in tournaments.write_page(made).read_text(), made._repr_html_():
        assert "&lt;script&gt;[red]" in page
        assert "<script" not in page
    assert "<script>[red] ─" in railbird("report", path).stdout


@pytest.mark.parametrize("name", ["hands.txt", "hands.phhs"])
def test_an_export_has_the_report_of_its_run(cash_run, tmp_path, name):
    path = tmp_path / name
    assert tournaments.export(cash_run.run, path).count == 2000
    ours, made = tournaments.report(cash_run.run, all_games=True), tournaments.report(path)
    assert (made.games, made.hands, made.remarks) == (ours.games, 2000, [])
    assert set(made.breakdowns) == set(ours.breakdowns)
    for bot, found in made.breakdowns.items():
        for kind in "position", "street", "starting_hand", "opponent":
            rows = getattr(ours.breakdowns[bot], kind)
            for label, row in getattr(found, kind).items():
                assert vars(row) == pytest.approx(vars(rows[label]))
        worst = found.costliest[0]
        assert worst.big_blinds == ours.breakdowns[bot].costliest[0].big_blinds
        ((_, again),) = tournaments.replay(path, hand=worst.hand.number).asked_for()
        assert dataclasses.replace(again, number=worst.hand.number) == worst.hand


@pytest.fixture
def folder(tmp_path):
    """Ann wins 17.7 big blinds after the rake in each of two hands, and one is there twice."""
    second = CASH.replace("#1001", "#200000002").replace("mucked [Kc Qc]", "mucked")
    (tmp_path / "a.txt").write_text(CASH + CASH.replace("Hold'em", "Omaha") + second)
    (tmp_path / "b.txt").write_text(
        CASH + CASH.replace("Ann collected", "Bob collected") + CASH[:99]
    )
    return tmp_path


def test_a_report_of_a_site_s_hands(folder, railbird):
    made = json.loads(railbird("report", folder, "--json").stdout)
    left_out = {"another variant, Omaha No Limit": 1, "repeated": 1, "differ": 1, "unreadable": 1}
    assert (made["left_out"], made["sample"]["hands"]) == (left_out, 2)
    ((name, ann),) = made["breakdowns"].items()
    assert (name, ann["overall"]["bb_per_100"]) == ("Ann", pytest.approx(1770))
    assert ann["overall"]["low"] < 0 < ann["overall"]["high"]
    assert sum(it["bb_per_100"] for it in ann["opponent"].values()) == pytest.approx(1770)
    assert list(ann["starting_hand"]) == ["AKo"]


def test_cards_seen_only_at_showdowns_are_not_reported(folder):
    bob = tournaments.report(folder, bot="bob").breakdowns["Bob"]
    assert (bob.overall.big_blinds, bob.starting_hand, bob.costliest) == (-36, {}, [])
    with pytest.raises(InputError, match="Did you mean 'Ann'"):
        tournaments.report(folder, bot="Anne")


def test_the_players_seen_least_share_a_row(tmp_path):
    hands = (CASH.replace("#1001", f"#{n}").replace("Dan", f"Dan{n}") for n in range(40))
    (path := tmp_path / "many.txt").write_text("".join(hands))
    assert tournaments.report(path).breakdowns["Ann"].opponent["(19 more)"].hands == 19
    assert tournaments.report(path, bot="Dan39").breakdowns["Dan39"].overall.big_blinds == -1
    assert tournaments.report(path, sample=7).hands == 7


def test_a_report_of_phh_is_after_the_rake(tmp_path):
    (path := tmp_path / "raked.phh").write_text(ALL_IN.replace("[150,", "[145,"))
    assert tournaments.report(path).breakdowns["p1"].overall.big_blinds == 9.5
    path.write_text(ALL_IN.replace("[150, 100,", "[100, 150,"))
    with pytest.raises(InputError, match=r"no hand to report on.* 1 \(differ\)"):
        tournaments.report(path)


def test_a_replay_of_a_site_s_hands(folder, railbird):
    printed = railbird("replay", folder, "--hand", "200000002").stdout
    assert "hand 3 (#200000002): blinds 0.05/0.10, rake 0.18" in printed
    assert "Ann collects 3.57" in printed
    for why, (text, _) in UNJUDGED.items():
        (path := folder / "one.txt").write_text(text)
        ((title, hand),) = tournaments.replay(path).asked_for()
        assert why in next(HandPanel(hand, title).story()).plain
