import pytest

import tournaments
from evaluator import InputError
from tournaments.running.spec import Spec

SMALL = {"stack": 10, "seed": 1, "workers": 1}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_result_prints_iterates_and_stands_for_its_folder():
    result = tournaments.match("bob", "folder", games=10, **SMALL)
    assert str(result).splitlines()[1].startswith("bob: 100.00% won (")
    assert [row.bot for row in result] == ["bob", "folder"]
    assert "bob" in result
    with pytest.raises(KeyError, match="Its bots are: bob, folder"):
        result["alice"]
    assert len(tournaments.outcomes(result)) == 10
    assert tournaments.report(result, sample=5).result.games == 10
    assert tournaments.resume(result, games=12, workers=1).games == 12
    with pytest.raises(InputError, match="no option 'gmes'"):
        tournaments.resume(result, gmes=14)


def test_a_class_is_swept_as_its_name_is():
    from bots import Shover

    game = {"values": {"range": ["20%", "40%"]}, "against": "bob", "hands": 120, "game_hands": 10}
    by_class, by_name = (
        tournaments.sweep(it, **game, **SMALL) for it in (Shover, "shover(range=?)")
    )
    assert by_class.standings == by_name.standings


def test_files_that_replace_a_specs_own_are_in_the_working_folder(tmp_path):
    tournaments.new_bot("near.py", push_fold=True)
    (tmp_path / "levels.csv").write_text("small blind,big blind\n1,2\n2,4\n")
    (tmp_path / "specs").mkdir()
    (tmp_path / "specs/sweep.toml").write_text('format = "sweep"\nvalues = [0.5, 0.6]\n')
    spec = Spec.read(
        "specs/sweep.toml", bots=["near.py(threshold=?)"], against="near.py", structure="levels.csv"
    )
    assert [it.name for it in spec.entrants] == ["threshold=0.5", "threshold=0.6", "near.py"]
    assert {it.bot_name.source for it in spec.entrants} == {str(tmp_path / "near.py")}
    assert spec.options["structure"] == [[1, 2, 0], [2, 4, 0]]
