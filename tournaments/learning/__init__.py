"""Bots that learn: environments for other people's learners, and our own training.

The environments are imported on first use, since they need Gymnasium and PettingZoo.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
