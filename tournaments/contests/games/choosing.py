"""Which kind of contest the options ask for, in a format that can be played as several."""

from evaluator.errors import InputError
from evaluator.rules.hand import MAX_SEATS
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.reading import Options

_LUCK = declared.RAW, declared.ADJUST, declared.RUNOUTS
_CASH_ONLY = declared.HANDS, declared.GAME_HANDS, declared.CARRY, *_LUCK
_MATCH_ONLY = declared.STRUCTURE, declared.LEVEL_HANDS, declared.START_LEVEL, declared.MAX_HANDS
_TOURNAMENTS_ONLY = declared.SEATS, declared.PAYOUTS, declared.STACKS


def plays_cash(options: Options, option: Option) -> bool:
    """The option `cash`. Left out, it follows from any option that only one of the games has."""
    for_cash, for_matches = ([*filter(options.has, names)] for names in (_CASH_ONLY, _MATCH_ONLY))
    cash = options.flag(option.but(default=bool(for_cash) or (option.default and not for_matches)))
    if wrong := (for_matches if cash else for_cash):
        games = ("freezeouts", "cash")[:: 1 if cash else -1]
        raise InputError(
            f"{wrong[0].name} is an option of {games[0]}, and this run plays {games[1]}."
        )
    return cash


def drawn_seats(options: Options) -> int:
    """The option `seats` where `cash` is given too, and otherwise 0."""
    drawn = all(map(options.has, (declared.SEATS, declared.CASH))) and options.flag(declared.CASH)
    return drawn and options.count(declared.SEATS, low=2, high=MAX_SEATS)


def plays_tournaments(options: Options) -> bool:
    """The option `mtt`. Left out, it follows from any option that only tournaments have."""
    own = [*filter(options.has, _TOURNAMENTS_ONLY[bool(drawn_seats(options)) :])]
    if not (own or options.has(declared.MTT)):
        return False
    if not options.flag(declared.MTT.but(default=True)):
        for option in own:
            raise InputError(f"{option.name} is an option of tournaments, and mtt is false.")
        return False
    others = *_CASH_ONLY, declared.CASH, declared.HEADS_UP, declared.DUPLICATE
    for option in filter(options.has, others):
        hint = " For drawn tables, give cash too." * (own == [declared.SEATS])
        raise InputError(
            f"{option.name} does not go with mtt, and this run plays tournaments.{hint}"
        )
    return True
