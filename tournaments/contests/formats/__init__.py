"""Formats: who plays whom, and what that comes to. They know nothing of processes or screens.

The module `match` holds the class `Match`, and so on: a new module here is a new format.
"""

import importlib
import pkgutil

from tournaments.contests.formats._format import Format, Outcomes, Predictions, from_columns

NAMES = sorted(
    it.name for it in pkgutil.iter_modules(__path__) if not (it.ispkg or it.name.startswith("_"))
)


def format_named(name: str) -> type[Format]:
    module = importlib.import_module(f".{name}", __name__)
    format_class: type[Format] = getattr(module, name.title())
    return format_class


__all__ = ["NAMES", "Format", "Outcomes", "Predictions", "format_named", "from_columns"]
