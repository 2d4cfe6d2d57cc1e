"""A notebook asks an object itself how it looks. So this one module reaches up to the views."""

import contextlib
import importlib
import sys
from collections.abc import Callable
from typing import Any


class ShownInNotebooks:
    def _repr_html_(self) -> str:
        return str(_views().html(self))

    def __repr__(self) -> str:
        """A notebook keeps this beside the page, and a prompt shows it."""
        return str(self)


def watching(given: Callable[..., None] | None) -> contextlib.AbstractContextManager[Any]:
    """The watcher that was given, or else in a notebook one that shows the run's progress."""
    shell = (ipython := sys.modules.get("IPython")) and ipython.get_ipython()
    if given is None and hasattr(shell, "kernel"):
        return _views().progress()  # type: ignore[no-any-return]
    return contextlib.nullcontext(given)


def _views() -> Any:
    return importlib.import_module("tournaments.views.reports.notebook")
