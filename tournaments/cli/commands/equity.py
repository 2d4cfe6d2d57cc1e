"""`railbird equity`: hands and ranges against one another."""

from typing import Annotated, Any

from tournaments.cli.app import SOLVE, console, print_either
from tournaments.cli.arguments import argument
from tournaments.cli.flags import JSON, command
from tournaments.contests.options.declared import Option

_RANGES = "2 to 10 hands or ranges, such as AhKh, 77+,AJs+,KQo:0.5, 15% or random."


@command(
    SOLVE,
    "equity AhKh QQ+,AK random --board 2h7dQh",
    Option("board", "CARDS", "3, 4 or 5 cards."),
    Option("dead", "CARDS", "Cards out of the deck."),
    Option("exact", "", "Count every deal, even if slow."),
    Option("trials", "N", "Sample this many deals, such as 100m."),
    Option("seed", "N", "Decides a sample.", in_words="drawn"),
    JSON,
)
def equity(
    ranges: Annotated[list[str], argument("RANGE", _RANGES)], as_json: bool, **options: Any
) -> None:
    """Count or sample the all-in equity of hands and ranges."""
    import evaluator
    from evaluator.inputs import parse_count
    from tournaments.views.answers.equity import equity_view

    players = [evaluator.Range(text) for text in ranges]
    for note in dict.fromkeys(note for player in players for note in player.notes):
        console(stderr=True).print(f"Note: {note}")
    given = {name: it for name, it in options.items() if it is not None}
    for name in given.keys() & {"trials", "seed"}:
        given[name] = parse_count(given[name], f"--{name}")
    result = evaluator.equity(*players, **given)
    print_either(as_json, result.to_json(), equity_view(result))
