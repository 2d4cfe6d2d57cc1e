import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

import tournaments
from evaluator import card_text
from tests.tournaments.club.handing_in import hand_in, ladder, runs, shover
from tournaments.club.site import redacted
from tournaments.club.store import slug

NAME = "<img src=x onerror=alert(1)> & 'co'"
WORDS = "<script>alert(2)</script>"


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(file.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}
        self.links += [it for name, it in attributes if name == "href"]

    def handle_data(self, text):
        self.text += text


def test_the_site_has_the_results_and_no_source_path_seed_or_markup(tmp_path):
    hand_in(f"{NAME}.py", f"if spot.hand_number == 3: hidden_trick = int({WORDS!r})")
    hand_in("ann.py", "return spot.call().with_note('a private plan')"), hand_in("leaver.py")
    hand_in("lost.py", top="hidden_weights = open(__file__ + '.weights')")
    Path("entries/typo.py").write_text("hidden_threshold = 0.73 0.74")
    ladder(hands=200, game_hands=20, stack=20, mark="bob", seed=987654321)
    (cname := Path("club/site/CNAME")).write_text("poker.example")
    hand_in("ann.py", shover(9)), Path("entries/leaver.py").unlink()
    result = ladder(seed=987654321)

    files = sorted(result.site.rglob("*.html"))
    pages = {file.stem: Page(file) for file in files}
    entries = {slug(NAME), "ann", "bob", "lost", "typo"}
    assert pages.keys() == {"index", "cross-table", "history", *entries}
    assert cname.exists()
    secrets = ["hidden_", "0.73", "private plan", tmp_path.name, "versions/", "987654321"]
    secrets += [str(spec.seed) for spec, _ in runs()]
    for file in files:
        assert [it for it in secrets if it in file.read_text()] == []
        assert pages[file.stem].tags.isdisjoint({"script", "img", "onerror"})
        assert all((file.parent / link).is_file() for link in pages[file.stem].links)

    index = pages["index"].text.replace("−", "-")
    rows = [f"{re.escape(row.bot)}.*?{re.escape(f'{row.value:+.1f}')}" for row in result]
    assert re.search(".*".join(rows), index, re.DOTALL)
    assert re.search(r"SyntaxError.*\(typo.py, line 1\)", pages["typo"].text)
    assert "FileNotFoundError" in pages["lost"].text
    assert WORDS in pages[slug(NAME)].text
    assert f"ValueError: {result[NAME].faults} times" in pages[slug(NAME)].text
    assert {pages[it].text.count("Preflop") for it in ("ann", "bob", slug(NAME))} == {4}
    own = [
        it for hand in tournaments.hands("club/runs/0002", range(2)) for it in hand.seats.values()
    ]
    best = max((it for it in own if it.name == "ann"), key=lambda it: it.won)
    ranks = ".{2}".join(card_text(card)[0] for card in best.hole)
    assert re.search(rf"Won {best.won} chips\s+{ranks}", pages["ann"].text)
    assert "Changed: ann (version 2)" in pages["history"].text
    assert "Left: leaver" in pages["history"].text

    assert "Rating over time" in pages["ann"].text
    ladder(mark="bob,station")  # on whose scale there is only one rating so far
    assert "Rating over time" not in Page(result.site / "entries/ann.html").text

    files[0].unlink()
    ladder()
    assert files[0].exists()


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("No such file: '/srv/my club/versions/a/1/w.npz'", "No such file: 'w.npz'"),
        ("cannot read /srv/my club/runs/0001/spec.toml", "cannot read …/spec.toml"),
        ("denied: /home/ann/key.txt, /srv/x", "denied: …/key.txt, …/x"),
        ("blinds 1/2/3 and </b></i>", "blinds 1/2/3 and </b></i>"),
        ("It failed. Its output ends:\nx = secret()", "It failed."),
        (
            "PermissionDeniedError: bad key sk-a1B2c3D4e5F6g7H8i9",
            "PermissionDeniedError: bad key …",
        ),
    ],
)
def test_paths_and_output_are_taken_out_of_a_message(text, published):
    assert redacted(text, Path("/srv/my club/versions/a/1"), Path("/srv/my club")) == published


def test_names_that_look_alike_have_pages_of_their_own():
    names = ["ann", "Ann", "a n n", "a-n-n", "..", "?", "日本", "x" * 50, "x" * 51, slug("Ann")]
    assert len({slug(it).lower() for it in names}) == len(names)
    assert all(re.fullmatch(r"[\w-]{1,50}", slug(it), re.ASCII) for it in names)
