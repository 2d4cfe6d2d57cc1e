"""Starting a run, and going on with one."""

import contextlib
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from evaluator.support.errors import InputError
from evaluator.support.reading import parse_count
from harness.processes.supervisor import start_method
from tournaments.results.standings import Result
from tournaments.running.cluster.pool import ClusterPool, check_cluster
from tournaments.running.coordinator import Coordinator, Watcher
from tournaments.running.errors import RunError
from tournaments.running.folder import UNFINISHED, check_unused, holding, new_folder
from tournaments.running.loading import load_bots
from tournaments.running.log import RunLog
from tournaments.running.pool import MAX_WORKERS, LocalPool, Pool, all_cores
from tournaments.running.replayer import check_last_game
from tournaments.running.spec import Spec
from tournaments.running.store import Store

SPEC_FILE = "spec.toml"


@dataclass
class Execution:
    """Where a run is played and who watches. None of this changes its results."""

    workers: Any = None
    cluster: str | None = None  # a Dask scheduler's address
    watch: Watcher | None = None

    def __post_init__(self) -> None:
        given = all_cores() if self.workers is None else self.workers
        self.workers = parse_count(given, "workers", low=1, high=MAX_WORKERS)
        start_method()
        if self.cluster is not None:
            check_cluster(self.cluster)

    def pool(self, spec: Spec, log: RunLog) -> Pool:
        if self.cluster is not None:
            return ClusterPool(spec, log, self.cluster)
        return LocalPool(spec, log, min(self.workers, spec.format.games))


def start(spec: Spec, execution: Execution, out: str | Path | None = None) -> Result:
    out = None if out is None else Path(out)
    check_unused(out)
    printed = load_bots(spec)
    existed = out is not None and out.is_dir()
    folder = new_folder(out, spec.format.name)
    with holding(folder):
        check_unused(folder)
        try:
            store = Store.create(folder, spec)
            _write_spec(folder, spec)
        except (OSError, sqlite3.Error) as error:
            _clear(folder, keep=existed)
            raise RunError(f"Cannot write to {folder}: {error}.") from None
        with store:
            return _play(spec, store, execution, printed)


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
        printed = load_bots(spec)
        store.check_sources(spec)
        check_last_game(store)
        try:
            store.make_writable()
            if spec.options != stored.options:
                store.extend(spec)
                _write_spec(store.folder, spec)
        except (OSError, sqlite3.Error) as error:
            raise RunError(f"Cannot write to {store.folder}: {error}.") from None
        return _play(spec, store, execution, printed)


def _extended(stored: Spec, played: int, changes: dict[str, Any]) -> Spec:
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


def _write_spec(folder: Path, spec: Spec) -> None:
    (folder / UNFINISHED).write_bytes(tomli_w.dumps(spec.options).encode(errors="replace"))
    (folder / UNFINISHED).replace(folder / SPEC_FILE)


def _play(spec: Spec, store: Store, execution: Execution, printed: str) -> Result:
    with contextlib.closing(RunLog(store.folder)) as log:
        names = ", ".join(entrant.name for entrant in spec.entrants)
        log.write(f"{spec.format.title}. Bots: {names}. Seed {spec.seed}.")
        log.from_worker("loading", printed)
        return Coordinator(spec, store, log, execution.watch).run(lambda: execution.pool(spec, log))
