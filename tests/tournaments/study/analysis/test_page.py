import base64
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

import tournaments
from evaluator import InputError
from evaluator.solvers import solve_shover
from tournaments.running.store import Store
from tournaments.study.analysis.course import course
from tournaments.study.analysis.exporting import outcomes
from tournaments.study.analysis.report import report
from tournaments.study.analysis.selection import hands
from tournaments.views.reports.page import write_page
from tournaments.views.reports.plots import drawing
from tournaments.views.reports.plots.gallery import draw_convergence
from tournaments.views.reports.plots.shover import draw_shover, plot_shover

CONVERGENCE, CROSS_TABLE = "Win rate as the games add up", "Cross-table"
FINISHES, WINNINGS = "Spread of finishes", "Winnings over time"
THREE = "bob", "station", "folder"
CASH = {"hands": 240, "game_hands": 10, "stack": 10}


class Page(HTMLParser):
    """`plots` has the texts in each plot, by its title."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.plots = set(), [], {}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        attrs = dict(attrs)
        assert "href" not in attrs
        if "src" in attrs:
            svg = base64.b64decode(attrs["src"].removeprefix("data:image/svg+xml;base64,"))
            texts = ElementTree.fromstring(svg).iterfind(".//{*}text")
            self.plots.setdefault(attrs["alt"], []).extend(text.text for text in texts)

    def handle_data(self, data):
        self.texts.append(data.strip())


def course_of(result):
    with Store.open(result.run) as store:
        return course(store, result.games)


def test_names_stay_text(tmp_path):
    names = "<script>x</script>", r"$\frac{$", "_鳥 & [b]co"
    bots = [{"bot": bot, "name": name} for bot, name in zip(THREE, names, strict=True)]
    run = tournaments.league(*bots, games=20, stack=6, workers=1, out=tmp_path / "<i>").run
    page = Page(write_page(report(run)))
    assert not page.tags & {"script", "i", "link", "pre"}
    assert page.texts.count(CROSS_TABLE) == 1
    for name in names:
        assert page.texts.count(name) >= 3  # in the standings, the cross-table and the breakdowns
        assert name in page.plots[WINNINGS]
        assert any(text.startswith(f"{name}: ") for text in page.plots[CONVERGENCE])


def test_a_match_converges_on_its_prediction(tmp_path):
    result = tournaments.match("alice", "bob", games=500, stack=20, workers=1, out=tmp_path)
    plots = Page(write_page(report(result.run, sample=0))).plots
    assert list(plots) == [CONVERGENCE, WINNINGS]
    assert f"predicted {solve_shover(20, 1, 2).caller_wins:.3%}" in plots[CONVERGENCE]
    wins = np.cumsum(outcomes(result.run)["winner"] == "alice")
    moments = course_of(result)
    assert moments[-1].games == 500
    for moment in moments:
        assert moment.standings[0].value == pytest.approx(wins[moment.games - 1] / moment.games)
        assert moment.winnings.amounts[0] == 2 * wins[moment.games - 1] - moment.games


@pytest.mark.parametrize(
    ("format", "bots", "options"),
    [
        ("cash", THREE, CASH | {"duplicate": True}),
        ("league", THREE, CASH),
        ("compare", THREE[:2], CASH | {"against": "random"}),
        ("shortstack", ("random", "station"), {"hands": 240, "game_hands": 10}),
    ],
)
def test_winnings_are_the_chips_of_the_hands(tmp_path, format, bots, options):
    result = tournaments.play(format, *bots, workers=1, out=tmp_path, **options)
    won = dict.fromkeys(result.bots, 0)
    for hand in hands(result.run):
        for seat in hand.seats.values():
            won[seat.name] += seat.won / 2
    assert course_of(result)[-1].winnings.amounts == pytest.approx(
        list(won.values())[: len(result.standings)]
    )


def test_a_fields_winnings_are_its_heads_up_games(tmp_path):
    result = tournaments.play("field", *THREE, sizes=[3], games=40, workers=1, out=tmp_path)
    games = outcomes(result.run)
    lead = 2 * games["won"][games["entrants"] == 2].sum() - 20
    winnings = course_of(result)[-1].winnings.amounts
    assert winnings[0] == lead == -sum(winnings[1:])


def test_knockouts_and_tournaments_show_their_finishes(tmp_path, mtt_run):
    bracket = tournaments.bracket(*THREE, "random", games=1, stack=6, workers=1, out=tmp_path)
    plots = Page(write_page(report(bracket.run))).plots
    assert list(plots) == [CONVERGENCE, FINISHES, WINNINGS]
    assert "3–4" in plots[FINISHES]
    assert "station" in Page(write_page(report(mtt_run.run), tmp_path / "a.html")).plots[FINISHES]
    assert sum(course_of(mtt_run)[-1].winnings.amounts) == pytest.approx(0, abs=1e-9)


def test_a_curve_starts_only_once_its_bot_has_played_enough(tmp_path):
    run = tournaments.league(*THREE, "random", games=30, stack=6, seed=1, workers=1, out=tmp_path)
    with drawing.style():
        (axes,) = draw_convergence(run, "random", run["random"], course_of(run)).axes
    games = [n for n, it in enumerate(outcomes(run.run).tolist(), 1) if "random" in it]
    assert games[1] <= axes.lines[0].get_xdata()[0] < games[15]


def test_the_page_never_replaces_another_kind_of_file(cash_run):
    with pytest.raises(InputError, match="must end in"):
        write_page(report(cash_run.run, sample=0), cash_run.run / "run.sqlite")


def test_the_missing_extra_is_named(cash_run, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    made = report(cash_run.run, sample=0)
    with pytest.raises(InputError, match=r"matplotlib.*pip install ..\[report\]"):
        write_page(made)
    with pytest.raises(InputError, match=r"matplotlib.*pip install ..\[report\]"):
        plot_shover(solve_shover(20, 1, 2), tmp_path / "a.png")


def test_the_shovers_plot_has_her_chance_and_every_call():
    solution = solve_shover(20, 1, 2)
    with drawing.style():
        chance, on_button, _ = draw_shover(solution).axes
    assert chance.lines[0].get_ydata()[[0, 20, 40]].tolist() == [0, solution.caller_wins, 1]
    drawn = on_button.collections[0].get_array()
    assert drawn.sum(axis=0).tolist() == [solution.calls(it, True).sum() for it in range(1, 40)]
    assert drawn[0].all()  # aces are at the bottom


def test_solve_writes_the_plot(railbird, tmp_path):
    assert "shover.png" in railbird("solve", "shover", "--stack", 20, "--plot").stdout
    assert (tmp_path / "shover.png").read_bytes().startswith(b"\x89PNG")
    assert railbird("solve", "shover", "--to", "a.txt").returncode == 2
