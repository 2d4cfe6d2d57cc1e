"""`train`, as Python calls it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from evaluator.inputs import fold_key
from tournaments.learning.learner.api import NetTraining, train_net
from tournaments.learning.training.api import Training, train_blueprint


def train(
    to: str | Path, *, watch: Callable[[int, int], object] | None = None, **given: Any
) -> Training | NetTraining:
    """Train a bot, and write it to a file.

    With `against` it is a net that beats that field, and with `seats` alone one from self-play.
    Both are for `regular("mine.npz")`. Otherwise it is a strategy for `blueprint("mine.npz")`.

    A call that was stopped goes on from its checkpoint when it is made again. The result is the
    same on any number of `workers`. `watch` is told how much is done, and how much there is in all.
    A net's `on_practice` is also told the bb/100 that it is winning.
    """
    given = {fold_key(name): it for name, it in given.items() if it not in (None, [], ())}
    file, shown = Path(to).expanduser(), given.pop("on_practice", None)
    tell = watch or (lambda done, total: None)
    if given.keys() & {"against", "seats"}:
        return train_net(file, shown or (lambda done, total, rate: tell(done, total)), given)
    return train_blueprint(file, tell, given)
