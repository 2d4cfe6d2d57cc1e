"""What three push/fold bots earn, in a sit-and-go and in cash."""

import math
import pickle

import numpy as np

from evaluator.rules.stakes import Stakes
from evaluator.solvers.remembering import Arrays, Watch, remembered, unwatched
from harness.bot.base import Bot
from tournaments.contests.entrants import roster
from tournaments.predicting.predictions import checked
from tournaments.predicting.refusals import NoPrediction
from tournaments.predicting.setups import Setup
from tournaments.predicting.three_handed.hands import HandEndings
from tournaments.predicting.three_handed.moves import MOST_CHIPS, SEATINGS
from tournaments.predicting.three_handed.sit_and_go import TABLE_ERROR, SitAndGoOdds, predict_finish


def sit_and_go_prediction(
    *bots: Bot, setup: Setup, patience: float = math.inf, watch: Watch = unwatched
) -> SitAndGoOdds:
    """Raises NoPrediction, with the reason, where there is none."""
    stakes = setup.structure.first
    asked = [checked(bot, max(setup.stacks), stakes) for bot in bots]
    if setup.structure.rises:
        raise NoPrediction("Three bots are predicted only at fixed blinds. Give blinds, as 25/50.")
    if sum(setup.stacks) > MOST_CHIPS:
        raise NoPrediction(f"Three bots are predicted with at most {MOST_CHIPS:,} chips in all.")

    def solve() -> Arrays:
        hands = HandEndings(asked, stakes, setup.payouts, patience, watch)
        finish = predict_finish(hands, setup, patience, watch)
        return {key: np.asarray(it) for key, it in finish._asdict().items()}

    # Built-in bots' play is frozen. A user's bot may play otherwise with the same name and code.
    if all(type(bot).__module__.startswith(f"{roster.PACKAGE}.") for bot in bots):
        found = remembered("predictions", __name__, (pickle.dumps(bots), setup), solve)
    else:
        found = solve()
    return SitAndGoOdds(found["places"], float(found["hands"]), float(found["error"]))


def three_seat_cash_prediction(
    *bots: Bot, stack: int, stakes: Stakes, watch: Watch = unwatched
) -> tuple[list[float], float]:
    """(each bot's bb/100 as the mean over all seatings, the most by which one may be off)."""
    hands = HandEndings([checked(bot, stack, stakes) for bot in bots], stakes, (), math.inf, watch)
    endings, chances = hands.endings(np.full(SEATINGS.shape, stack), SEATINGS)
    gains = (endings - stack) * (100 / stakes.unit / len(SEATINGS))
    rates = np.bincount(SEATINGS.ravel(), np.einsum("se,sep->sp", chances, gains).ravel())
    at_stake = float((chances * np.ptp(gains, axis=2)).sum())
    return (rates.round(10) + 0.0).tolist(), TABLE_ERROR * at_stake
