import signal
from typing import TYPE_CHECKING, Annotated, Any

import typer

import tournaments
from tournaments.cli.app import console
from tournaments.cli.arguments import Bots
from tournaments.cli.playing import (
    NEW_RUN,
    PRECISION,
    RUNNING,
    STAKES,
    VENUE,
    Flag,
    Text,
    option,
    plays,
    switch,
)
from tournaments.cli.structure import STRUCTURE

if TYPE_CHECKING:
    from tournaments.results import Result

TOURNAMENT = {
    "games": Annotated[Text, option("N", "How many tournaments.", "1,000; fewer if large")],
    "seats": Annotated[Text, option("N", "At each table, 2 to 10.", "9")],
    "stack": Annotated[Text, option("CHIPS", "Each player's chips, as 1500 or 75bb.", "1,500")],
    "payouts": Annotated[
        Text, option("SHARES", "As 50/30/20, winner-takes-all or a CSV file.", "usual")
    ],
    **STRUCTURE,
    "blinds": Annotated[Text, option("SB/BB", "Fixed blinds, in place of the standard structure.")],
    "ante": Annotated[Text, option("CHIPS", "Goes with fixed blinds.", "0")],
    "big_blind_ante": STAKES["big_blind_ante"],
    "max_hands": Annotated[Text, option("N", "At each table; then the chips decide.", "100,000")],
}


@plays("mtt mine.py tag@179 --games 1000", TOURNAMENT, PRECISION, NEW_RUN, VENUE)
def mtt(
    context: typer.Context,
    bots: Bots,
    watching: Annotated[
        Flag, switch("--watch", "Show one tournament at human speed.", RUNNING)
    ] = None,
    pace: Annotated[Text, option("SECONDS", "For each hand of --watch.", "0.4", RUNNING)] = None,
    **options: Any,
) -> "Result":
    """Play multi-table tournaments. One table is a sit-and-go."""
    if watching or pace is not None:
        return _watch_one(bots, pace, options, context.params["as_json"])
    return tournaments.mtt(*bots, **options)


def _watch_one(bots: list[str], pace: Text, options: dict[str, Any], as_json: bool) -> "Result":
    """It is played first as any run is, so that a bot that hangs cannot hang the showing."""
    from evaluator.errors import InputError
    from tournaments.histories.rounds import tournament_rounds
    from tournaments.options import Options
    from tournaments.views.tournament import show_tournament

    if options["games"] not in (None, "1") or options["precision"]:
        raise InputError("--watch shows one tournament, so leave out --games and --precision.")
    seconds = None if pace is None else Options({"pace": pace}).positive("pace", None, or_zero=True)
    result = tournaments.mtt(*bots, **options | {"games": 1, "watch": None})
    signal.signal(signal.SIGINT, signal.default_int_handler)  # so that the screen is put right
    try:
        show_tournament(console(stderr=as_json), tournament_rounds(result.run), seconds)
    except tournaments.NotRepeatable as why:
        console(stderr=True).print(f"The tournament cannot be shown. {why}", soft_wrap=True)
    return result
