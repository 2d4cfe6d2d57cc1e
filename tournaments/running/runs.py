"""Starting a run, and going on with one."""

import contextlib
import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from evaluator.errors import KEY_NAME, LIKE_A_KEY, InputError, masked
from evaluator.inputs import parse_count
from evaluator.machine import MAX_WORKERS, all_cores
from harness.processes.supervisor import start_method
from tournaments.contests.entrants.entrant import Entrant, check_out_of_sight
from tournaments.contests.results.standings import Result
from tournaments.running.cluster.parcel import Parcel
from tournaments.running.cluster.pool import ClusterPool, check_cluster
from tournaments.running.coordinator import Coordinator, Pool, Watcher
from tournaments.running.errors import RunError
from tournaments.running.folder import UNFINISHED, check_unused, holding, new_folder
from tournaments.running.notes import title_of
from tournaments.running.pool import LocalPool, first_worker
from tournaments.running.replayer import check_last_game
from tournaments.running.spec import Spec
from tournaments.running.store import Store
from tournaments.running.worker import Worker, WorkerSetup

SPEC_FILE = "spec.toml"

# In a command or an address, as `KEY=...`, `--api-key ...` or `?token=...`.
_SETTING = re.compile(r"(?:\b(?=\w+=)|(?<=-))(\w+)(?=[= ]['\"]?([\w+=:-]+))")


@dataclass
class Execution:
    """Where a run is played and who watches. None of this changes its results."""

    workers: Any = None
    cluster: str | None = None  # a Dask scheduler's address
    watch: Watcher | None = None

    def __post_init__(self) -> None:
        if not callable(self.watch or print):
            raise InputError("watch must be a function, which is called with the result so far.")
        given = all_cores() if self.workers is None else self.workers
        self.workers = parse_count(given, "workers", low=1, high=MAX_WORKERS)
        start_method()
        if self.cluster is not None:
            check_cluster(self.cluster)

    def play(self, first: Worker, store: Store) -> Result:
        setup = first.setup

        def new_pool() -> Pool:
            if self.cluster is not None:
                return ClusterPool(Parcel.of(first), setup.log, self.cluster)
            return LocalPool(setup, min(self.workers, setup.spec.format.games), first)

        setup.log.open(store.folder)
        return Coordinator(setup, store, self.watch).run(new_pool)


@contextlib.contextmanager
def loaded(spec: Spec, about: str = "") -> Iterator[Worker]:
    """A first worker that has loaded the bots. In the log, `about` stands for their names."""
    setup, about = WorkerSetup(spec), about or f". Bots: {', '.join(spec.format.names)}"
    setup.log.write(f"{title_of(spec.format)}{about}. Seed {spec.seed}.")
    with contextlib.closing(setup.log), contextlib.closing(first_worker(setup)) as first:
        yield first


def check_storable(spec: Spec, out: Path | None) -> None:
    """Refuse a run whose folder is taken, or which would give away a key or its seed."""
    check_unused(out)
    refuse_keys_in(spec.entrants)
    check_out_of_sight(out or Path("runs"), spec.entrants)


def start(spec: Spec, execution: Execution, out: str | Path | None = None) -> Result:
    out = None if out is None else Path(out)
    check_storable(spec, out)
    with loaded(spec) as first:
        existed = out is not None and out.is_dir()
        folder = new_folder(out, spec.format.name)
        with holding(folder):
            check_unused(folder)
            try:
                store = Store.create(folder, spec, first.setup.sources.to_json(spec.entrants))
                write_spec(folder, spec)
            except (OSError, sqlite3.Error) as error:
                _clear(folder, keep=existed)
                raise RunError(f"Cannot write to {folder}: {error}.") from None
            with store:
                return execution.play(first, store)


def _clear(folder: Path, keep: bool) -> None:
    """Take back a run that could not begin. The folder was empty, and may be the user's own."""
    with contextlib.suppress(OSError):
        for file in folder.iterdir():
            file.unlink()
        if not keep:
            folder.rmdir()


def go_on(folder: str | Path, execution: Execution, **length: Any) -> Result:
    """Finish a run. `length` may raise its games, or its hands, or tighten its precision."""
    with Store.open(folder) as store, holding(store.folder):
        stored = store.spec()
        changes = {key: it for key, it in length.items() if it is not None}
        spec = _extended(stored, store.progress().games, changes)
        if game_hands := store.game_hands_to_keep(spec):
            spec = spec.changed(game_hands=game_hands)
        with loaded(spec) as first:
            first.setup.sources.match(store.fact("sources"), spec.entrants, store.folder)
            remark = check_last_game(store)
            try:
                store.make_writable()
                if remark:
                    first.setup.log.write(remark)
                    store.save(remarks=[remark])
                if spec.options != stored.options:
                    store.extend(spec)
                    write_spec(store.folder, spec)
            except (OSError, sqlite3.Error) as error:
                raise RunError(f"Cannot write to {store.folder}: {error}.") from None
            return execution.play(first, store)


def _extended(stored: Spec, played: int, changes: dict[str, Any]) -> Spec:
    if changes and any(it.bot_name.source == "person" for it in stored.entrants):
        raise InputError("A person played this run, so it cannot be made longer. Use `play` again.")
    option = stored.format.length_option
    if option == "hands" and "games" in changes:
        if "hands" in changes:
            raise InputError("Give games or hands, not both.")
        games = parse_count(changes.pop("games"), "games", low=1)
        changes["hands"] = games * stored.format.length_per_game
    if option in changes:
        changes.setdefault("precision", None)
    elif "precision" in changes:
        changes[option] = None
    spec = stored.changed(**changes)
    if not stored.precision and spec.options[option] < stored.options[option]:
        raise InputError(
            f"{option}: the run has {stored.options[option]:,} already. Give a larger total."
        )
    if stored.precision and changes and spec.format.first_short_game < played - 1:
        raise InputError(f"{option}: the run is past that already. Give a larger total.")
    return spec


def write_spec(folder: Path, spec: Spec) -> None:
    (folder / UNFINISHED).write_bytes(tomli_w.dumps(spec.options).encode(errors="replace"))
    (folder / UNFINISHED).replace(folder / SPEC_FILE)


def refuse_keys_in(entrants: Iterable[Entrant]) -> None:
    """A bot's arguments are stored as they are given."""
    for name in (entrant.bot_name for entrant in entrants):
        arguments = {key: it for key, it in name.keywords.items() if key != "folder"}
        if _holds_a_key([name.positional, arguments]):
            raise InputError(
                f"An argument of {name.source} holds a key, and a run stores its bots' "
                "arguments. Have the bot read the key from an environment variable."
            )


def _holds_a_key(value: object, name: str = "") -> bool:
    if isinstance(value, dict):
        return any(_holds_a_key(it, str(key)) for key, it in value.items())
    if isinstance(value, list | tuple | set):
        return any(_holds_a_key(it, name) for it in value)
    if not isinstance(value, str):
        return False
    named = [(name, value), *_SETTING.findall(value)]
    return masked(value) != value or any(
        KEY_NAME.search(key) and LIKE_A_KEY.fullmatch(it) for key, it in named
    )
