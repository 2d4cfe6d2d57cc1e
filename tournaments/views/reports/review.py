"""A review on the terminal."""

from rich.text import Text

from tournaments.study.analysis.review.stored import Review
from tournaments.views.drawing import wording

_SHOWN = 8


def review_view(made: Review) -> Text:
    lines = [Text(made.heading, "bold")]
    for place, leak in enumerate(made.leaks[:_SHOWN], 1):
        lines += [Text(), Text(f"{place}. {leak.text}")]
        lines += [Text(f"   {it}", "dim") for it in wording.about_leak(made.run, leak)]
    if more := made.leaks[_SHOWN:]:
        lines += [Text(f"\n--json and the HTML report have {len(more)} smaller ones too.")]
    return Text("\n").join([*lines, Text(), *(Text(it, "yellow") for it in made.remarks)])
