"""Numbers as short text."""

from tournaments.contests.results.standings import ROI, WIN_RATE, Standing

PLACES = "first", "second", "third"


def compact(number: float, *, signed: bool = False) -> str:
    """1,234, 56.7k, 8.90M."""
    sign = "-" if number < 0 else "+" if signed and number else ""
    size = abs(number)
    if size < 9999.5:
        return f"{sign}{size:,.0f}"
    for suffix in "kMGTP":
        size /= 1000
        if size < 999.5:
            return f"{sign}{size:#.3g}".rstrip(".") + suffix
    return f"{number:.2e}"


def round_figure(number: float) -> str:
    """For an axis: 20k, where `compact` has 20.0k."""
    text = compact(number) if abs(number) >= 1000 else f"{number + 0.0:.6g}"
    return f"{float(text[:-1]):g}{text[-1]}" if text[-1].isalpha() else text


def duration(seconds: float) -> str:
    if seconds < 99.5:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    if seconds < 6000:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 172_800 else f"{seconds / 86_400:,.0f} days"


def share(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.1%}"


def figure(value: float | None, row: Standing, *, digits: int = 2) -> str:
    """A value in the row's metric. Small win rates get the digits that they need."""
    if value is None:
        return ""
    if row.metric == WIN_RATE:
        return f"{value:.{digits + (0 < row.high < 0.01) + (0 < row.high < 0.001)}%}"
    if row.metric == ROI:
        return f"{value:+z,.2%}"
    return f"{value:+z,.{2 if abs(value) < 1000 else 0}f}"


def half_width(row: Standing) -> str:
    return "?" if row.too_little else figure((row.high - row.low) / 2, row).strip("+%")
