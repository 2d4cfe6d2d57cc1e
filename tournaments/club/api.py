"""The Python call behind `ladder`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from harness.processes.mounts import installed, lies_in
from tournaments.club.entries import handed_in
from tournaments.club.history import add_update
from tournaments.club.roll import Roll
from tournaments.club.rules import ClubRules, read_rules
from tournaments.club.season import Season
from tournaments.club.site import publish
from tournaments.club.standings import LadderResult
from tournaments.club.store import opened
from tournaments.contests.entrants.building import refuse_while_importing
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.running.club_paths import CLUB_FILE
from tournaments.running.coordinator import Watcher
from tournaments.running.errors import Interrupted, RunError
from tournaments.running.runs import Execution
from tournaments.running.spec import read_spec

_CONFINEMENTS = {
    "sandbox": "Entries play in the sandbox",
    "isolate": "Entries are isolated, with no sandbox, so they can read the club's files",
    "none": "Entries are not isolated, so they can see each other's cards",
}


def ladder(
    entries: str | Path,
    out: str | Path,
    *,
    preset: str | Path | None = None,
    retry: bool | None = None,
    workers: int | str | None = None,
    cluster: str | None = None,
    watch: Watcher | None = None,
    tell: Callable[[str], None] = lambda text: None,
    **options: Any,
) -> LadderResult:
    """Bring the club `out` up to date with the folder `entries`, and write its site.

    The options are a league's, with `mark`, `allowance` and `trusted`. They replace those of a
    `preset`, or a spec file. `watch` is called with the ladder so far, and `tell` with a sentence
    as each step begins.
    """
    refuse_while_importing("a ladder")
    if not callable(watch or print):
        raise InputError("watch must be a function, which is called with the ladder so far.")
    if preset is not None:
        options = read_spec(preset, options)[0]
        if options.pop("format", None) != "league":
            raise InputError(f"preset: {preset} is not a league, so no ladder can play it.")
        options.pop("bots", None)
    execution = Execution(workers, cluster, watch)
    retry = Options({"retry": retry}).flag(declared.RETRY)
    entries, out = Path(entries).expanduser().resolve(), Path(out).expanduser().resolve()
    paths = handed_in(entries, out)
    if lies_in(out, installed()):
        raise InputError(f"out: a sandbox shows {out} to every entry. Name a folder elsewhere.")
    if not (out / CLUB_FILE).exists():
        ClubRules(options).check_confinement()  # bad input leaves no folder behind
    with opened(out, entries) as store:
        rules = read_rules(options, store.fact("options"))
        rules.check_confinement()
        store.save(options=rules.remembered)
        how = _CONFINEMENTS[rules.confinement], rules.why_no_sandbox
        tell(kept := ": ".join(filter(None, how)) + ".")
        roll = Roll(store, rules, paths, tell)
        season = Season(roll, execution)
        try:
            roll.try_the_new(retry)
            result = season.play()
        except (Interrupted, RunError) as stop:
            stop.result = season.so_far()
            raise
        add_update(store, result)
        publish(store, roll, result)
    result.notes.append(kept)
    return result
