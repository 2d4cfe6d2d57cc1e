import shutil
import zipfile
from pathlib import Path

import pytest

from tests.tournaments.club.handing_in import figures, hand_in, ladder, shover, versions
from tournaments.club.site import since_the_marks_changed

CASH = {"hands": 40, "game_hands": 20, "stack": 20}
STRAYS = "ann.md", "ann.py.txt", "ben.py~", "#ben.py#", "ben.py.orig", "team.pdf", "team/bot.py~"


def test_stray_files_change_nothing():
    hand_in("ann.py", shover(8)), hand_in("ben.py"), hand_in("team/bot.py", shover(11))
    ladder(**CASH)
    hand_in("ann.py", top="import nowhere")
    before, history = ladder(), Path("club/site/history.html").read_text()
    for name in STRAYS:
        Path("entries", name).write_text("#!/bin/sh" if "ben" in name else "notes")
    hand_in("__MACOSX/._ann.py")
    after = ladder()
    assert (figures(after), after.rejected) == (figures(before), before.rejected)
    assert (after.new_pairings, Path("club/site/history.html").read_text()) == (0, history)
    Path("entries/ann.py").unlink()
    assert sorted(versions(withdrawn := ladder())) == ["ben", "team"]
    assert withdrawn.rejected == []


def test_an_entry_keeps_its_name_when_a_namesake_comes_and_when_it_changes_its_form():
    hand_in("ann.py", shover(8))
    ladder(**CASH, mark="bob")
    hand_in("ann/bot.py", shover(11))
    joined = ladder()
    assert (versions(joined), joined.new_pairings) == ({"ann": 1, "ann'": 1, "bob": None}, 2)
    Path("entries/ann.py").unlink()
    assert (sorted(versions(left := ladder())), left.new_pairings) == (["ann'", "bob"], 0)
    shutil.make_archive("entries/ann", "zip", "entries/ann")
    assert versions(ladder()) == {"ann": 2, "ann'": 1, "bob": None}


def test_an_entry_with_the_name_of_a_mark_does_not_start_the_charts_again():
    marks = [{"bot": it, "version": None} for it in ("tag", "tag (built in)")]
    history = [{"standings": [mark]} for mark in marks]
    assert since_the_marks_changed(history) == history


@pytest.mark.parametrize("top", ["", "my bot/"])
def test_a_zip_plays_as_its_folder_does_and_a_bad_one_is_set_aside(top):
    hand_in("ann/bot.py", shover("RANK"), top="from helper import RANK")
    Path("entries/ann/helper.py").write_text("RANK = 9")
    plain = ladder("plain", **CASH, mark="bob", seed=1)
    with zipfile.ZipFile("entries/ann.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.write("entries/ann/bot.py", f"{top}bot.py")
        zipped.writestr(f"{top}helper.py", "RANK = 9")
        zipped.writestr(f"__MACOSX/{top}._bot.py", "")
    shutil.rmtree("entries/ann")
    assert figures(ladder(**CASH, mark="bob", seed=1)) == figures(plain)
    shutil.rmtree("club/versions/ann/1")  # which is copied and unpacked again
    assert versions(ladder(mark="bob,alice"))["ann"] == 1
    with zipfile.ZipFile("entries/ann.zip", "a") as zipped:
        zipped.writestr("../../../../../escaped.py", "")
    ((entry, _, version, reason, plays_on),) = ladder().rejected
    assert (entry, version, plays_on, "leads out of it" in reason) == ("ann", 2, 1, True)
    assert not list(Path().rglob("escaped.py"))
