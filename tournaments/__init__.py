"""Many games: formats, running, statistics, views and the command line.

Names are imported on first use, so that `railbird --help` loads nothing heavy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
