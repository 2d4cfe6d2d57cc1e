"""A stored run's hands and outcomes: regenerating, filtering and exporting them."""

from tournaments.histories.columns import outcomes
from tournaments.histories.regenerating import NotRepeatable
from tournaments.histories.selection import hands

__all__ = ["NotRepeatable", "hands", "outcomes"]
