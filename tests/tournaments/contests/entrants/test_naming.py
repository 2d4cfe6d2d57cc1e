import random

import pytest

from evaluator import InputError
from tournaments.contests.entrants.naming import BotName, parse_name

SPACES = " " * 2000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"bob{SPACES}x", "at most 1,000 characters"),
        (f"mine{SPACES}.py", "at most 1,000 characters"),
        (f"bob{SPACES}'", "Cannot read the bot"),
        ("a.py(" * 9000, "Cannot read the bot"),
        ("x" * 50_001, "at most 50,000 characters"),
        (f"bob(x=0x{'f' * 9000})", "Cannot read the arguments"),
    ],
    ids=lambda text: text[:30],
)
def test_an_outsize_name_is_refused_in_a_short_message(text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        parse_name(text)
    assert len(str(refusal.value)) < 500


def test_spaces_between_the_parts_do_not_count():
    text = SPACES.join(["me", "=", "mine.py", "::", "Careful", "(2, range='77+')", "@", "3"])
    assert parse_name(text) == ("me", BotName("mine.py", "Careful", (2,), {"range": "77+"}), 3)


def test_any_name_gives_a_bot_that_reads_back_or_an_input_error():
    pieces = [
        *"=()'\"/\\@ \n,:\0é",
        "::",
        "bob",
        ".py",
        "a.py",
        "x=1",
        "(2)",
        "('a@b')",
        "@3",
        "1k",
    ]
    draw, read = random.Random(1), 0
    for _ in range(20_000):
        try:
            _, name, entries = parse_name("".join(draw.choices(pieces, k=draw.randint(0, 7))))
        except InputError:
            continue
        read += 1
        assert parse_name(f"label={name}@{entries}") == ("label", name, entries)
    assert read > 2000


def test_a_label_or_a_file_may_hold_an_at_sign():
    assert parse_name("me@home=v@2.py@3") == ("me@home", BotName("v@2.py"), 3)
    assert parse_name("v@2.py::Mine")[1:] == (BotName("v@2.py", "Mine"), 1)
