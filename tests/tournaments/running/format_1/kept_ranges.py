"""A user's bot in a kept run. That run holds this file's hash, so it must never be edited."""

from evaluator import Range
from harness import Bot

LABELLED = "13.7%, 22+ A9s+ A5s AJo+ K9s+ KQo QTs+ JTs T9s"
RAISES = Range(LABELLED)


class Paster(Bot):
    """Reads a range at import and another in play. Version 1 adds the share to each list."""

    def act(self, spot):
        if spot.raises == 0 and spot.hole in RAISES:
            return spot.raise_pot(1)
        return spot.call() if spot.hole in Range("5.9%, 22+") else spot.fold()
