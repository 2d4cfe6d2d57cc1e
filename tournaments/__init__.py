"""Many games: formats, running, statistics, views and the command line.

Names are imported on first use, so that `railbird --help` loads nothing heavy.
"""

import lazy_loader

from tournaments.contests.results.notebook import ShownInNotebooks as _Shown

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _notebook_views() -> object:
    from tournaments.views.reports import page

    return page


_Shown.load_views = _notebook_views
