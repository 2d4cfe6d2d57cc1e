import signal
from typing import Any

import typer

import tournaments
from tournaments.cli.app import console, refuse
from tournaments.cli.arguments import Bots
from tournaments.cli.playing import plays
from tournaments.contests.options import declared
from tournaments.views.terminal.waiting import now_waiting_for

_WATCH = declared.Option("watching", "--watch", "Show one tournament at human speed.")
_FOLLOW = declared.Option("follow", "BOT", "Watch this bot's table, and see its cards.")


@plays(
    "mtt mine.py tag@179 --games 1000",
    *(declared.TOURNAMENTS, declared.SEATS, declared.PAYOUTS, *declared.FREEZEOUTS),
    *(declared.MTT_STACK, declared.MTT_BLINDS, declared.MTT_STRUCTURE, declared.MTT_MAX_HANDS),
    declared.STACKS,
    *(declared.PRECISION, *(it.but(panel=declared.RUNNING) for it in (_WATCH, _FOLLOW))),
    *(declared.PACE, *declared.NEW_RUN),
)
def mtt(context: typer.Context, bots: Bots, **options: Any) -> "tournaments.Result":
    """Play multi-table tournaments. One table is a sit-and-go."""
    watching, follow, pace = map(options.pop, ("watching", "follow", "pace"))
    if watching or follow is not None or pace is not None:
        return _watch_one(bots, follow, pace, options, context.params["as_json"])
    return tournaments.mtt(*bots, **options)


def _watch_one(
    bots: list[str], follow: str | None, pace: Any, options: dict[str, Any], as_json: bool
) -> "tournaments.Result":
    """It is played first as any run is, so that a bot that hangs cannot hang the showing."""
    from tournaments.contests.options.reading import Options
    from tournaments.running.spec import Spec
    from tournaments.study.analysis.rounds import tournament_rounds
    from tournaments.study.analysis.selection import bot_named
    from tournaments.views.hands.tournament import show_tournament

    if options["games"] not in (None, "1") or options["precision"]:
        refuse("--watch shows one tournament, so leave out --games and --precision.")
    seconds = pace and Options({"pace": pace}).positive(declared.PACE, or_zero=True)
    if follow is not None:  # a misspelt name is refused before anything is played
        bot_named(Spec({"format": "mtt", "bots": bots}), follow)
    playing = lambda _: now_waiting_for("Playing the tournament, to show it")  # noqa: E731
    result = tournaments.mtt(*bots, **options | {"games": 1, "watch": playing})
    signal.signal(signal.SIGINT, signal.default_int_handler)  # so that the screen is put right
    try:
        show_tournament(console(stderr=as_json), tournament_rounds(result.run, 0, follow), seconds)
    except tournaments.NotRepeatable as why:
        console(stderr=True).print(f"The tournament cannot be shown. {why}", soft_wrap=True)
    except KeyboardInterrupt:
        raise tournaments.Interrupted(result) from None
    return result
