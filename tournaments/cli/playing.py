"""What the commands that play have in common: the live board and the ending."""

import functools
import os
import shlex
import signal
import sys
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import typer

import tournaments
from tournaments.cli.app import INTERRUPTED, JSON, PLAY, command, console, print_json
from tournaments.contests.options.declared import Option
from tournaments.views.terminal.waiting import end_wait


def plays(example: str, *options: Option) -> Callable[[Callable[..., "tournaments.Result"]], None]:
    """Make a command of a function that takes these `**options` and returns a run's result."""

    def register(function: Callable[..., "tournaments.Result"]) -> None:
        @functools.wraps(function)
        def play(as_json: bool | None, **given: Any) -> None:
            play_and_show(functools.partial(function, **given), bool(as_json))

        command(PLAY, example, *options, JSON)(play)

    return register


def play_and_show(play: Callable[..., "tournaments.Result"], as_json: bool) -> None:
    # Until there is a run to save, Ctrl-C ends the process, even in the middle of a compile.
    signal.signal(signal.SIGINT, _end_at_once)
    from tournaments.contests.results.parts import Comparison
    from tournaments.running.errors import FaultError, FaultWarning, Interrupted, RunError
    from tournaments.views.standings.leaderboard import LiveBoard

    warnings.simplefilter("ignore", FaultWarning)  # `show` says it
    try:
        with LiveBoard(console(stderr=True)) as board:
            result = play(watch=board)
    except (Interrupted, RunError) as stop:
        if stop.result is not None:
            show(stop.result, as_json)
        if stop.result and not (stop.result.complete or isinstance(stop, FaultError)):
            stop.add_note(f"To go on: railbird resume {shlex.quote(str(stop.result.run))}")
        raise
    try:
        show(result, as_json)
        sys.stdout.flush()
    except OSError as error:
        error.add_note(f"The run is stored: railbird report {shlex.quote(str(result.run))}")
        raise
    if test := result.find(Comparison):
        raise typer.Exit(test.exit_status)


def _end_at_once(*_: object) -> None:
    end_wait()
    os._exit(INTERRUPTED)


def _show_faults(screen: Any, result: "tournaments.Result", runs: Sequence[Any]) -> None:
    """The first few, with the command that debugs each. `runs` has each fault's run."""
    from tournaments.running.coordinator import debug_command

    for fault, run in zip(result.faults[:5], runs, strict=False):
        message = fault.message[:200].replace("\n", "\\n")
        said = f"{result.bots[fault.bot]}: {fault.kind}: {message}"
        screen.print(said, style="red", soft_wrap=True)
        screen.print(f"  {debug_command(run, fault.game)}", soft_wrap=True)


def show(result: "tournaments.Result", as_json: bool) -> None:
    """The first faults on standard error, and then the standings on standard output."""
    from tournaments.views.standings.leaderboard import Leaderboard, summary

    warn = console(stderr=True)
    _show_faults(warn, result, [result.run] * len(result.faults))
    if result.faults:
        said = f"The first fault of each kind is in {result.run / 'run.log'}, with its traceback."
        warn.print(said, soft_wrap=True)
    if as_json:
        print_json(result.to_json())
    else:
        screen = console()
        screen.print(Leaderboard(result))
        screen.print(summary(result), style="dim", soft_wrap=True)
        screen.print(f"Seed {result.seed}, stored in {result.run}", style="dim", soft_wrap=True)


def show_ladder(result: "tournaments.LadderResult", as_json: bool) -> None:
    from tournaments.contests.results.parts import Pairings
    from tournaments.views.standings.leaderboard import Leaderboard, summary

    if as_json:
        print_json(result.to_json())
        return
    screen, seats = console(), result.part(Pairings).seats
    _show_faults(screen, result, result.fault_runs)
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
