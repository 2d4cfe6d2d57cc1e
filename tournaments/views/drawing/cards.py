"""Cards on the screen, in a four-colour deck. The suit is always spelt out as well."""

from collections.abc import Iterable

from rich.text import Text

from evaluator import card_text, suit_of

# Spades keep the terminal's own colour, which shows on dark and light alike.
_SUIT_STYLES = ("bold green", "bold blue", "bold red", "bold")


def cards_view(cards: Iterable[int], separator: str = " ") -> Text:
    return Text(separator).join(
        Text.assemble((card_text(card), _SUIT_STYLES[suit_of(card)])) for card in cards
    )
