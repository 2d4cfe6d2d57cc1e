import pytest

from evaluator.solvers import read_hands


@pytest.mark.parametrize(
    ("saved", "typed"),
    [
        ("big\xa0pair", "big pair"),
        ("big pair", "Big\xa0 Pair"),
        ("big\u200b pair", "big pair"),
        ("paire e\u0301leve\u0301e", "paire \xe9lev\xe9e"),
    ],
)
def test_a_hand_is_found_by_the_name_that_is_seen(tmp_path, saved, typed):
    (tmp_path / "hands.csv").write_text(f"hand,chance,win\nrag,0.7,0.4\n{saved},0.3,0.8\n")
    assert read_hands(tmp_path / "hands.csv").chances_of(typed).tolist() == [0, 1]
