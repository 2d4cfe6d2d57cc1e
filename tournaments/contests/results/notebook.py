"""A notebook asks an object itself how it looks, and the views that know lie above the results.

So the package hands them in when it is imported, by setting `load_views`.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable

TYPE_CHECKING = False  # `typing` would add half to the time of `import tournaments`
if TYPE_CHECKING:
    from typing import Any, ClassVar


class ShownInNotebooks:
    load_views: ClassVar[Callable[[], Any]]  # they have `html(shown)` and `progress()`

    def _repr_html_(self) -> str:
        return str(ShownInNotebooks.load_views().html(self))

    def __repr__(self) -> str:
        """A notebook keeps this beside the page, and a prompt shows it."""
        return str(self)


def watching(given: Callable[..., None] | None) -> contextlib.AbstractContextManager[Any]:
    """The watcher that was given, or else in a notebook one that shows the run's progress."""
    shell = (ipython := sys.modules.get("IPython")) and ipython.get_ipython()
    if given is None and hasattr(shell, "kernel"):
        return ShownInNotebooks.load_views().progress()  # type: ignore[no-any-return]
    return contextlib.nullcontext(given)
