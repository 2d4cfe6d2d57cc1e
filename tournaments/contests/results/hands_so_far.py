"""The progress of a run in hands. Only the results that `watch` is given have this part."""

from typing import NamedTuple


class HandsSoFar(NamedTuple):
    played: int  # with those of unfinished games
    planned: int  # 0 where that is not known
