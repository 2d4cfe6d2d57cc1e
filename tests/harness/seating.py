"""Plays bots in this process."""

from tournaments.running.spec import Spec


def seat(*bots, plain=False, format="cash", **options):
    spec = Spec({"format": format, "bots": bots, "seed": 1, **options})
    return spec, spec.lineup(plain=plain)


def play(*bots, hands=200, plain=False, **options):
    """(the public record of every hand, the faults by bot and kind, the first of each)."""
    spec, lineup = seat(*bots, plain=plain, hands=hands, game_hands=100, raw=True, **options)
    records = []
    lineup.table.recorder = lineup.context.hold(lambda public: records.append(public) or 0)
    spec.format.play(lineup, 0, spec.format.games)
    return records, *lineup.take_faults()
