from collections.abc import Iterator

from rich.text import Text

from tournaments.contests.results.parts import Comparison, Role
from tournaments.contests.results.standings import WIN_RATE, Result
from tournaments.stats import Verdict
from tournaments.views.drawing.figures import Scale, amount, estimate
from tournaments.views.standings.pieces import Column, Drawing, is_adjusted, savings, unadjusted

_STYLES: dict[str, str] = {Verdict.BETTER: "bold green", Verdict.WORSE: "bold red"}
_BAR = 41


def columns(result: Result) -> list[Column]:
    return [Column("as", lambda row: row.part(Role).role), *unadjusted(result)]


def conclusion(result: Result, width: int) -> Iterator[Text]:
    test = result.part(Comparison)
    difference = test.difference
    if len(result.bots) > 2:
        what = "New less old"
    else:
        what = "New's edge over 50%" if result.standings[0].metric == WIN_RATE else "New's edge"
    yield Text()
    yield Text(f"{what}: {estimate(difference[:3], result)}")
    if difference.beside and is_adjusted(result):
        yield Text(f"{'Raw':>{len(what)}}: {estimate(difference.beside[:3], result)}")
    if difference.predicted is not None:
        yield Text(f"{'Predicted':>{len(what)}}: {amount(difference.predicted, result)}")
    yield from savings([difference.beside])
    if not all(row.too_little for row in result.standings):
        yield _against_the_margin(test, min(width - 28, _BAR))
    yield Text(_verdict(result), _STYLES.get(test.verdict, "bold"))
    margin = amount(test.margin, result, signed=False)
    yield Text(
        f"Margin ±{margin}. Risk of a false better or worse {100 * test.alpha:g}%, "
        f"of a missed one {100 * test.beta:g}%.",
        "dim",
    )


def _against_the_margin(test: Comparison, width: int) -> Text:
    """The difference around 0, with the margin between brackets."""
    margin, (value, low, high, *_) = test.margin, test.difference
    reach, width = max(-low, high, 1.5 * margin) or 1, max(width - 1 + width % 2, 5)
    drawn = Scale(-reach, reach, "difference", width).draw(low, value, high)
    cells, away = list(drawn.divide(range(1, width))), round(margin / reach * (width // 2))
    for place, bracket in ((width // 2 - away, "["), (width // 2 + away, "]")):
        if away and cells[place].plain != "●":
            cells[place] = Text(bracket, "yellow")
    return Drawing.assemble(("worse ", "dim"), *cells, (" better   [ ] margin", "dim"))


def _verdict(result: Result) -> str:
    new, old, verdict, *_ = test = result.part(Comparison)
    if test.withheld:
        return f"No verdict, since {test.withheld}."
    if verdict == Verdict.UNDECIDED:
        more = "; resume the run with a greater length" if result.complete else " so far"
        return f"Verdict: undecided{more}."
    if verdict == Verdict.NO_DIFFERENCE:
        # It rests on a narrower interval than the one above, which may still cross the margin.
        return f"Verdict: {verdict}, by the {100 - 200 * test.beta:g}% interval."
    return f"Verdict: {new} is {verdict} than {old}."
