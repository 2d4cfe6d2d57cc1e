"""Stopping a run that one entry holds up, though it never hangs or crashes."""

from collections import Counter
from collections.abc import Callable

from tournaments.club.rules import ClubRules
from tournaments.contests.results.parts import Holdups
from tournaments.contests.results.standings import Result
from tournaments.running.errors import RunError

_HEAD_START = 1 / 20  # of the allowance
_MOST_KINDS = 50  # of fault. A run keeps the first of each, and writes them all at every commit


class HeldUp(RunError):
    """The message is why that bot is to be set aside."""

    def __init__(self, bot: int, why: str) -> None:
        super().__init__(why)
        self.bot = bot


def check_pace(run: Result, rules: ClubRules, shares: Callable[[int], dict[int, float]]) -> None:
    """From the games begun, `shares` gives how many allowances each entry has had the use of."""
    holdups, spec = run.part(Holdups), rules.spec
    limit, kinds = spec.limits.seconds, Counter(fault.bot for fault in run.faults)
    # One that simply hangs is to sit out first, which says more.
    head_start = max(_HEAD_START * rules.allowance, (spec.strikes + 1) * (limit + spec.limits.bank))
    for bot, share in shares(holdups.games_begun).items():
        seconds, overruns = holdups.milliseconds[bot] / 1000, holdups.overruns[bot]
        if overruns >= spec.strikes and 2 * overruns * limit > seconds * max(spec.concurrency, 1):
            raise HeldUp(bot, f"It hung: {overruns} of its decisions took more than {limit:g} s.")
        if rules.allowance and seconds > head_start + share * rules.allowance:
            raise HeldUp(
                bot,
                f"It is too slow to play a pairing within the club's allowance of "
                f"{rules.allowance:g} s. The organiser can raise --allowance, or play less.",
            )
        if kinds[bot] > _MOST_KINDS:
            raise HeldUp(bot, f"It had more than {_MOST_KINDS} kinds of fault.")
