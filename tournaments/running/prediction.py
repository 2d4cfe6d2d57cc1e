"""A run's prediction, made in a worker of its own under the same limits as play."""

from dataclasses import dataclass

from tournaments.contests.entrants.supervising import asked_directly
from tournaments.contests.formats import Predictions
from tournaments.predicting.formats import predict
from tournaments.running.worker import Seated


@dataclass(frozen=True)
class Predict:
    """The task. A `barred` entrant has cost the solver a process, and is not asked again."""

    barred: frozenset[int] = frozenset()

    def __call__(self, seated: Seated) -> Predictions:
        with asked_directly(seated.spec.entrants, seated.lineup.table, self.barred):
            return predict(seated.spec.format)
