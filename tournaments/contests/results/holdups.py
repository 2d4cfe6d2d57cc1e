"""How long each bot has kept a run waiting. Only the results that `watch` is given have this."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Holdups:
    """By each bot's place, since the run started or resumed. A cluster's workers tell of none."""

    milliseconds: Counter[int] = field(default_factory=Counter)  # of workers' time, as sampled
    overruns: Counter[int] = field(default_factory=Counter)  # of the time limit, that are no strike
    games_begun: int = 0  # one past the last that has been handed out

    def take_from(self, other: "Holdups") -> None:
        for ours, theirs in (
            (self.milliseconds, other.milliseconds),
            (self.overruns, other.overruns),
        ):
            ours.update(theirs)
            theirs.clear()
