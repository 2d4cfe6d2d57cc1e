"""`railbird ladder`: a club's season."""

import os
import signal
import textwrap
from typing import Annotated, Any

import tournaments
from tournaments.cli.app import INTERRUPTED, PLAY, console, print_json
from tournaments.cli.arguments import argument
from tournaments.cli.flags import JSON, command
from tournaments.cli.playing import show_faults
from tournaments.contests.options import declared

_SANDBOX = f"{declared.SANDBOX.help} Default: on."


@command(
    PLAY,
    "ladder entries --out club --cash --mark tag",
    *(declared.MARK, declared.RETRY, declared.LEAGUE_GAMES, declared.LEAGUE_CASH),
    *(declared.LEAGUE_HANDS, *declared.EITHER_GAME, declared.PRECISION, *declared.NEW_RUN),
    *(declared.LADDER_STRUCTURE, declared.LADDER_LEVEL_HANDS, declared.LADDER_MAX_HANDS),
    *(declared.LEAGUE_SEATS, declared.PRESET, declared.ALLOWANCE, declared.TRUSTED),
    declared.OUT.but(help="The club's folder, new or not.", default="club", in_words=""),
    declared.STRICT.but(help="Set an entry aside for any fault.", metavar="--strict/--no-strict"),
    declared.ISOLATE.but(
        metavar="--isolate/--no-isolate", help=f"{declared.ISOLATE.help} Default: on."
    ),
    declared.SANDBOX.but(metavar="--sandbox/--no-sandbox", help=_SANDBOX),
    declared.STYLES.but(metavar="--styles/--no-styles"),
    declared.RECORD.but(metavar="--record/--no-record"),
    JSON,
)
def ladder(
    entries: Annotated[str, argument("ENTRIES", "A folder with a file or folder for each bot.")],
    out: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Play a club's new and changed entries, and write its site.

    The club remembers its options, so later calls need none.
    """
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))  # the club survives a kill
    from tournaments.running.errors import Interrupted, RunError
    from tournaments.views.standings.leaderboard import LiveBoard

    screen = console(stderr=True)

    def tell(text: str) -> None:
        screen.print(text, style="dim", soft_wrap=True)

    try:
        with LiveBoard(screen, names_seed=False) as board:
            result = tournaments.ladder(entries, out, watch=board, tell=tell, **options)
    except (Interrupted, RunError) as stop:
        if isinstance(stop.result, tournaments.LadderResult):
            _show(stop.result, as_json)
        if isinstance(stop, Interrupted):
            stop.add_note("Run it again to go on.")
        raise
    _show(result, as_json)


def _show(result: "tournaments.LadderResult", as_json: bool) -> None:
    from tournaments.contests.results.parts import Pairings
    from tournaments.views.standings.leaderboard import Leaderboard, summary

    if as_json:
        print_json(result.to_json())
        return
    screen, seats = console(), result.part(Pairings).seats
    show_faults(screen, result, result.fault_runs)
    for it in result.rejected:
        instead = f", and version {it.plays_on} plays on" if it.plays_on else ""
        screen.print(f"{it.file} is set aside{instead}:", style="red", soft_wrap=True)
        screen.print(textwrap.indent(it.reason, "  "), soft_wrap=True)
    if result.standings:
        screen.print(Leaderboard(result))
        screen.print(f"In all, {summary(result)}", style="dim", soft_wrap=True)
    else:
        waiting = f"There are no standings until {seats or 'two'} bots can play."
        screen.print(waiting, *result.notes, sep="\n")
    new = f"{result.new_pairings:,} new {'table' if seats else 'pairing'}"
    new += "s" * (result.new_pairings != 1)
    if result.complete:
        screen.print(f"{new}. The site is {result.site / 'index.html'}", soft_wrap=True)
