"""A stored run's hands and outcomes: regenerating, filtering and exporting them."""

from tournaments.histories.columns import outcomes
from tournaments.histories.exporting import Exported, export
from tournaments.histories.selection import hands

__all__ = ["Exported", "export", "hands", "outcomes"]
