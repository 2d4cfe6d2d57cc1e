"""What a notebook is given to show."""

import re
import sys
from types import SimpleNamespace

import pytest

import tournaments
from evaluator import InputError, Range
from harness.testing import make_spot

SMALL = {"games": 40, "stack": 20, "seed": 1, "workers": 1}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells(html):
    rows = re.findall(r"(?s)<tr>(.*?)</tr>", html)
    found = (re.findall(r"(?s)<t[dh][^>]*>(.*?)</t[dh]>", row) for row in rows)
    return [[re.sub("<.*?>", "", cell) for cell in row] for row in found]


def test_a_result_and_a_report_are_tables_and_the_standings_a_frame(monkeypatch):
    result = tournaments.mtt("<b>=bob", "station@3", **SMALL)
    for shown in (result, tournaments.report(result)):
        html = shown._repr_html_()
        (row,) = (it for it in cells(html) if it[:2] in (["1", "&lt;b&gt;"], ["2", "&lt;b&gt;"]))
        assert f"{result['<b>'].details['roi']['value']:+.2%}" in row
        assert ("by starting hand" in html) == (shown is not result)
        assert repr(shown).startswith(result.title)
        assert len(repr(shown)) < 500
    frame = result.to_frame()
    assert list(frame.index) == [row.bot for row in result]
    assert frame.loc["<b>", "roi.low"] == result["<b>"].details["roi"]["low"]
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(InputError, match="needs pandas"):
        result.to_frame()


def test_a_run_shows_its_progress_in_a_kernel_alone_and_then_clears_it(monkeypatch):
    shown, shell = [], SimpleNamespace()

    def display(bundle, **_):
        shown.append(bundle)
        return SimpleNamespace(update=display)

    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    tournaments.match("tag", "bob", **SMALL)
    shell.kernel = object()
    tournaments.match("tag", "bob", watch=lambda _: None, **SMALL)
    assert not shown
    tournaments.match("tag", "bob", **SMALL)
    assert '<progress value="0" max="40">' in shown[1]["text/html"]
    assert shown[-1] == {"text/plain": ""}


def test_a_range_is_a_grid_of_its_weights():
    html = Range("AA,AKs:0.5")._repr_html_()
    weights = {name: weight for weight, name in re.findall(r'title="(\d+)%".*?>(\w+)<', html)}
    assert {name: it for name, it in weights.items() if it != "0"} == {"AA": "100", "AKs": "50"}
    assert [(len(row), row[0]) for row in cells(html)[:2]] == [(13, "AA"), (13, "AKo")]
    assert "8 combinations" in html


def test_a_spot_is_a_table_of_seats():
    html = make_spot("AsKd", "Kh7c2d", "raise 6, call / raise 9")._repr_html_()
    assert sorted(row[1:] for row in cells(html)[1:]) == [
        ["", "185", "9", "", "call 4", "raise to 9"],
        ["As Kd", "194", "0", "", "raise to 6", ""],
    ]
    assert "Pot 21. To call 9. Raise to 18–194." in html
