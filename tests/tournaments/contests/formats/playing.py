"""Playing a format in this process, batch by batch, as the runner would."""

import math
from pathlib import Path

from tournaments.predicting import formats
from tournaments.running.batches import Batch, boundaries, play_batch
from tournaments.running.progress import Progress, result_of
from tournaments.running.spec import Spec


def spec_of(format, *bots, **options):
    return Spec({"format": format, "bots": bots, "seed": 1, **options})


def played(format, *bots, predict=False, **options):
    spec = spec_of(format, *bots, **options)
    lineup, progress = spec.lineup(), Progress((0,) * len(spec.entrants))
    for number, (first, count, at_look) in enumerate(boundaries(spec)):
        batch = Batch(number, first, count, progress.strikes, at_look=at_look)
        progress = progress.after(play_batch(spec, lineup, batch))
        if progress.is_complete(spec):
            break
    predictions = (
        formats.predict(spec.format) if predict and formats.may_predict(spec.format) else {}
    )
    return result_of(spec, Path("run"), progress, predictions, 1.0, False)


def outcomes_of(format, *bots, **options):
    spec = spec_of(format, *bots, **options)
    return spec.format.play(spec.lineup(), 0, spec.format.games)


def near(share, chance, games):
    """Within four standard errors."""
    return abs(share - chance) <= 4 * math.sqrt(chance * (1 - chance) / games)
