from pathlib import Path

import pytest

from tournaments.contests.entrants.kinds import FULLHOUSE, PYPOKERENGINE, RAILBIRD, kind_of_source

EXAMPLES = Path(__file__).parents[4] / "examples"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ((EXAMPLES / "pot_odds.py").read_text(), RAILBIRD),
        ((EXAMPLES / "run_from_python.py").read_text(), None),
        ("import harness\nclass A(harness.PushFoldBot): ...", RAILBIRD),
        ("from harness import Bot as B\nclass A(B): ...", RAILBIRD),
        ("from bots import Tag\nclass A(Tag): ...", RAILBIRD),
        ("from base import Base\nclass A(Base):\n  def act(self, spot): ...", RAILBIRD),
        ("def decide(spot): ...\nclass A(Bot): ...", RAILBIRD),
        ("class A(BasePokerPlayer): ...", PYPOKERENGINE),
        ("from mine import Player\ndef setup_ai(): return Player()", PYPOKERENGINE),
        ("def decide(state): ...", FULLHOUSE),
        ("class Bot: ...\nclass A(Bot): ...\ndef decide(state): ...", FULLHOUSE),
        ("try:\n  from fast import decide\nexcept ImportError:\n  pass", FULLHOUSE),
        ("class Brain:\n  def decide(self, state): ...", None),
        ("class Brain:\n  def decide(self, state): ...\ndecide = Brain().decide", FULLHOUSE),
        ("# class A(Bot):\nTEXT = 'def decide(state):'", None),
    ],
)
def test_a_files_kind_is_told_without_running_it(tmp_path, text, kind):
    source = f"{text}\nopen({str(tmp_path / 'ran')!r}, 'w')\n"
    assert kind_of_source(source.encode(), "bot.py") == kind
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "text", [b"def decide(:", b"\0", b"\xff\xfe", b"x = " + b"-" * 100_000 + b"1"]
)
def test_what_is_not_python_is_a_syntax_error(text):
    with pytest.raises(SyntaxError):
        kind_of_source(text, "bot.py")
