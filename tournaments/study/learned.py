"""The exploiter that learns: it practises against copies of a bot, and a run then measures it."""

import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.machine import write_whole
from evaluator.rules.actions import FOLD, RAISE
from evaluator.rules.hand import MAX_SEATS
from harness.histories.hand import HandHistory, walk
from harness.strategy.net import net_file
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.naming import REGULAR
from tournaments.contests.exploiter import leaks
from tournaments.contests.exploiter.leaks import Leak
from tournaments.contests.formats.exploit import NAME, LocalResponse
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import Result
from tournaments.learning.learner.api import learn
from tournaments.learning.learner.practice import PracticeWatch, Practised
from tournaments.learning.training.checkpoints import OtherCheckpoint
from tournaments.running.api import play
from tournaments.running.folder import WEIGHTS, new_folder
from tournaments.running.replayer import NotRepeatable
from tournaments.study.analysis.selection import hands

_OF_THE_TABLE = {it.name for it in (*declared.STAKES, *declared.LIMITS, *declared.ISOLATION)}
_OF_THE_TABLE |= {"game_hands", "time_bank", "strikes"}
_OF_THE_LEARNER = {"seats", "train_hands", "start", "cash"}
_OF_THE_PRACTICE = _OF_THE_TABLE | _OF_THE_LEARNER | {"hands", "seed"}
_PRACTICE_FOR_A_HAND = 1000  # at most, where the hands to measure are given
_MEASURED_SHARE, _FEWEST_MEASURED, _GAMES = 10, 2000, 20
_LEAK_HANDS = 50_000


def seats_of(given: dict[str, Any]) -> int:
    return Options(given).count(declared.EXPLOIT_SEATS, low=2, high=MAX_SEATS)


def practise_against(bot: Entrant, given: dict[str, Any], watch: PracticeWatch) -> Practised:
    """`given` are the options of `exploit`. The same ones go on from a kill's checkpoint."""
    options = Options(given)
    most = _PRACTICE_FOR_A_HAND * options.count(declared.HANDS.but(default=10**9))
    game = {key: it for key, it in given.items() if key in _OF_THE_TABLE}
    # Practice takes its luck from a seed that is given. One that is drawn could not be resumed.
    game |= {"format": "cash", "raw": True, "seed": given.get("seed", 0)}
    game["bots"] = _table(REGULAR, bot, given)
    named = given.get("out") or Path("runs", "exploit-" + re.sub(r"\W+", "-", bot.name)[:60])
    chosen = {key: it for key, it in given.items() if key in _OF_THE_PRACTICE}
    mark = zlib.crc32(repr(sorted(chosen.items())).encode())  # so that others' are left alone
    checkpoint = Path(f"{Path(named).resolve()}-{mark:08x}.checkpoint")
    checkpoint.parent.mkdir(exist_ok=True, parents=True)
    how = game, options, declared.TRAIN_HANDS, checkpoint, watch, lambda usual: min(usual, most)
    try:
        practised = learn(*how)
    except OtherCheckpoint:  # of an earlier version of the bot
        checkpoint.unlink()
        practised = learn(*how)
    checkpoint.unlink(missing_ok=True)
    return practised


def measure(bot: Entrant, practised: Practised, given: dict[str, Any]) -> Result:
    """A cash run on fresh deals, in whose folder the weights lie."""
    options = {key: it for key, it in given.items() if key not in _OF_THE_LEARNER}
    if "precision" not in options:
        options.setdefault("hands", max(practised.hands // _MEASURED_SHARE, _FEWEST_MEASURED))
        deals = Options(options).count(declared.HANDS) // _GAMES
        seats = seats_of(given)
        options.setdefault("game_hands", min(max(deals // seats, 1) * seats, 1000))
    options.setdefault("adjust", declared.EXPLOIT_ADJUST.default)
    out = options.pop("out", None)
    folder = new_folder(out and Path(out), "exploit")
    write_whole(folder / WEIGHTS, lambda stream: stream.write(net_file(practised.weights)))
    exploiter = f"{REGULAR}({str((folder / WEIGHTS).absolute())!r})"
    result = play("cash", *_table(exploiter, bot, given), out=folder, **options)
    row = result[NAME]
    found = _leaks(result)
    result.add(LocalResponse("learned", bot.name, row.value, row.low, row.high, [], found))
    result.add({"train_hands": practised.hands, "improving": practised.was_improving})
    result.notes += [
        f"The exploiter learned from {practised.hands:,} other hands. This is a lower bound: the "
        f"best possible opponent takes more from {bot.name}.",
        *["It was still improving as it stopped: raise --train-hands."] * practised.was_improving,
    ]
    return result


def _table(exploiter: str, bot: Entrant, given: dict[str, Any]) -> list[Any]:
    return [{"bot": exploiter, "name": NAME}, (bot, seats_of(given) - 1)]


def _leaks(result: Result) -> list[Leak]:
    """From the run's first hands, with the luck left in."""
    games, count, unit = dict[int, Any](), 0, 1
    try:
        for hand in hands(result.run, limit=_LEAK_HANDS):
            if hand.game not in games:
                games[hand.game] = np.zeros((leaks.SITUATIONS, leaks.FIELDS))
            _add_hand(hand, games[hand.game])
            count, unit = count + 1, hand.min_bet
    except NotRepeatable:
        return []
    found = np.stack(list(games.values()))
    sums, examples = found[:, :, : leaks.FOLD_HAND].sum(axis=0), found[:, :, leaks.FOLD_HAND :]
    return leaks.leaks_in(sums, examples[:, :, :2], 100 / unit / count)


def _add_hand(hand: HandHistory, found: Any) -> None:
    own = next(seat for seat in hand.seats.values() if seat.name == NAME)
    situation, has_bet, pot, high, bet = leaks.NO_BET, False, 0, 0, 0
    for _, turn, paid, bets in walk(hand):
        if turn and turn.kind == RAISE and turn.seat == own.number:
            share, least = (turn.amount - high) / (pot + high - bet), high + max(high, hand.min_bet)
            size = leaks.size_named(share, turn.amount <= least and share < 0.7, turn.all_in)
            situation, has_bet = leaks.situation_of(turn.street, size), True
            found[situation, leaks.MET] += 1
        elif turn and turn.kind == RAISE and not has_bet:
            situation = leaks.situation_of(turn.street, leaks.FACED)
        elif turn and turn.kind == FOLD and turn.seat == own.number:
            break
        pot, high, bet = sum(paid.values()), max(bets.values()), bets[own.number]
    folded = hand.live == [own.number]
    leaks.add_to_situation(found[situation], has_bet, folded, own.won, hand.number + 1)
