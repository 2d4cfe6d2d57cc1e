import contextlib
import sys
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import CHECK_FAILED, INTERRUPTED, PLAY, hosting, print_either
from tournaments.cli.arguments import Bot, argument
from tournaments.cli.flags import JSON, command
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option


@command(
    PLAY,
    "connect mine.py localhost 18791 --game holdem.nolimit.2p.game",
    Option("seed", "N", "The bot's own.", in_words="drawn"),
    *(declared.SANDBOX, declared.PASS_ENV, JSON),
)
def connect(
    bot: Bot,
    host: Annotated[str, argument("HOST", "The dealer's machine.")],
    port: Annotated[str, argument("PORT", "This seat's port.")],
    game: Annotated[str, typer.Option(metavar="FILE", help="The dealer's .game file.")],
    seed: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play a bot on an ACPC dealer, until the dealer hangs up."""
    from evaluator.errors import printable

    hosting.set()
    with contextlib.redirect_stdout(sys.stderr):
        match = tournaments.connect(bot, host, port, game=game, seed=seed, **options)
    row = match.standing
    said = f"{row.bot} played {match.hands:,} hands for {match.chips:+,} chips"
    if match.hands:
        said += f": {row.value:+,.1f} bb/100 (95%: {row.low:+,.1f} to {row.high:+,.1f})"
    said += f", with {row.faults or 'no'} faults."
    print_either(as_json, match.to_json(), said, soft_wrap=True)
    for fault in match.faults:
        account = f"Hand {fault.hand}: {fault.kind}: {fault.message}\n{fault.traceback}"
        print(printable(account.rstrip()), file=sys.stderr)
    if not match.complete:
        print("railbird: the match was cut short.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED if match.interrupted else CHECK_FAILED)
