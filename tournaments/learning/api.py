"""`train`, as Python calls it, and the options of a net's practice."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from evaluator.inputs import fold_key
from evaluator.machine import MAX_WORKERS, all_cores, write_whole
from evaluator.rules.hand import MAX_SEATS
from harness.strategy.net import net_file, read_net
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.naming import REGULAR
from tournaments.contests.entrants.supervising import ask_apart
from tournaments.contests.formats.parts.contenders import read_field
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.learning.checkpoints import check_target, checkpoint_of
from tournaments.learning.learner import practice
from tournaments.learning.learner.gradient import first_weights
from tournaments.learning.training import Training, train_blueprint
from tournaments.running.spec import Spec

_RANDOM = "random"
_OWN = "against", "any_table", "mtt", "hands", "start", "workers", "seed"
_WITH_ANY_TABLE = {"any_table", "seats", "hands", "start", "workers", "seed"}


@dataclass(frozen=True)
class NetTraining:
    """What `train` made for `regular`. `seconds` is this call's time by the clock."""

    file: Path
    against: list[str]
    seed: int
    practised: practice.Practised
    seconds: float

    def to_json(self) -> dict[str, Any]:
        done = self.practised
        return {
            "file": str(self.file),
            "bytes": self.file.stat().st_size,
            "against": self.against,
            "seed": self.seed,
            "hands": done.hands,
            "resumed_at": done.resumed_at,
            "bb_per_100": done.rates,
            "improving": done.was_improving,
            "seconds": self.seconds,
        }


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
        return _train_net(file, shown or (lambda done, total, rate: tell(done, total)), given)
    return train_blueprint(file, tell, given)


def _train_net(file: Path, watch: practice.PracticeWatch, given: dict[str, Any]) -> NetTraining:
    started, options = time.monotonic(), Options(given)
    check_target(file, read_net)
    field, mtt = read_field(options), options.flag(declared.MTT)
    seats = options.has(declared.SEATS) and options.count(declared.SEATS, low=2, high=MAX_SEATS)
    if options.flag(declared.ANY_TABLE) and (fixed := sorted(given.keys() - _WITH_ANY_TABLE)):
        raise InputError(
            f"any_table is self-play at tables that it draws, so it takes no {fixed[0]}."
        )
    if seats and field and not mtt:
        field = _filling(field, seats - 1)
    game = {key: it for key, it in given.items() if key not in _OWN and (mtt or key != "seats")}
    game |= {"format": "mtt"} if mtt else {"format": "cash", "raw": True}
    game["bots"] = [f"learner={REGULAR}@{1 if field else seats}", *field]
    game["seed"] = options.count(declared.TRAIN_SEED, low=0, high=2**63 - 1)
    practised = learn(game, options, declared.PRACTICE_HANDS, checkpoint_of(file), watch)
    write_whole(file, lambda stream: stream.write(net_file(practised.weights)))
    checkpoint_of(file).unlink(missing_ok=True)
    names = [entrant.name for entrant in field]
    return NetTraining(file, names, game["seed"], practised, time.monotonic() - started)


def learn(
    game: dict[str, Any],
    options: Options,
    length: declared.Option,
    checkpoint: Path,
    watch: practice.PracticeWatch,
    default: Callable[[int], int] = lambda hands: hands,
) -> practice.Practised:
    """`game` is a spec's options, with the learner as its first bot.

    `options` may have `workers`, `start`, `any_table` and the option `length`. Without that,
    `default` may cut the usual number of hands.
    """
    workers = options.count(declared.WORKERS.but(default=all_cores()), high=MAX_WORKERS)
    spec = Spec(game)
    hands = options.count(length) if options.has(length) else default(_usual_hands(spec, length))
    if "game_hands" in spec.options and "game_hands" not in game:
        game = game | {"game_hands": practice.game_hands_for(hands, spec.options["game_hands"])}
    # Its games have numbers that no run reaches, so the spec must never end.
    endless = {"games" if spec.format.length_option == "games" else "hands": 10**12}
    start = options.read(declared.START.but(default=REGULAR if spec.entrants[1:] else _RANDOM), str)
    file = "" if start == REGULAR else start
    weights = first_weights(spec.seed) if start == _RANDOM else read_net(file)
    any_table = options.flag(declared.ANY_TABLE)
    return practice.practise(
        Spec(game | endless), weights, hands, workers, checkpoint, watch, any_table
    )


def _usual_hands(spec: Spec, length: declared.Option) -> int:
    rivals = [entrant.renamed(entrant.name) for entrant in spec.entrants[1:]]
    hands = ask_apart(practice.usual_hands, rivals, spec.limits)
    if not hands:
        raise InputError(
            "A bot waits for its answers, which may cost money, and learning takes many thousands "
            f"of them. Say how many hands to practise with --{length.name.replace('_', '-')}."
        )
    return hands // spec.format.table_size


def _filling(field: list[Entrant], places: int) -> list[Entrant]:
    """The field, with more entries of each bot in turn until it has so many."""
    if (missing := places - sum(entrant.entries for entrant in field)) < 0:
        raise InputError(f"against has {places - missing:,} entries, for {places} other seats.")
    for entrant in itertools.islice(itertools.cycle(field), missing):
        entrant.entries += 1
    return field
