"""A seat's view of a hand, as a table in a notebook."""

from typing import Any

from evaluator.cards import card_text
from harness.bot.wording import STREET_NAMES, in_words

_SUIT_COLOURS = {"c": "#128a3a", "d": "#2a6bd4", "h": "#d02828", "s": "inherit"}
_STATUSES = ("", "folded", "all in", "")


def view_html(view: Any) -> str:
    """Of a `Spot`, a `HandView` or a `HandResult`."""
    over, streets = hasattr(view, "winnings"), range(view.street + 1)
    headings = "seat", "cards", "stack", "won" if over else "bet", "", *STREET_NAMES[: len(streets)]
    rows = [_row("th", headings)]
    for seat in filter(view.status, range(view.seats)):
        own, shown = seat == view.seat, view.shown(seat) if over and view.showed(seat) else ()
        turns = [it for it in view.actions if it.seat == seat]
        cells = (
            f"{seat}{' (you)' * own}{' button' * (seat == view.button)}",
            _cards(view.hole if own else shown),
            f"{view.stacks[seat]:,}",
            f"{view.winnings[seat]:+,}" if over else f"{view.bets[seat]:,}",
            _STATUSES[view.status(seat)],
            *(", ".join(in_words(it) for it in turns if it.street == street) for street in streets),
        )
        rows.append(_row("td", cells))
    facts = [f"Board {_cards(view.board)}"] * bool(view.board) + [f"Pot {view.pot:,}"]
    if hasattr(view, "to_call"):
        facts.append(f"To call {view.to_call:,}")
        facts += [f"Raise to {view.min_raise_to:,}–{view.max_raise_to:,}"] * view.can_raise
    return f"<p>{'. '.join(facts)}.</p><table>{''.join(rows)}</table>"


def _row(tag: str, cells: Any) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def _cards(cards: Any) -> str:
    texts = map(card_text, cards)
    return " ".join(f'<b style="color: {_SUIT_COLOURS[it[1]]}">{it}</b>' for it in texts)
