"""The terms in which a kind of spot is described. Each is an expression that a bot can use."""

from typing import Any

import numpy as np

from evaluator.jit.kernels import inline

MOST_RAISES = 3  # this many or more are one kind
IS_AGGRESSOR = "spot.aggressor == spot.seat"

# The values at which each term may be cut. Of terms that cut alike, the earliest is chosen.
CUTS: dict[str, Any] = {
    "spot.top_share": np.r_[1:4, 5:26:2.5, 30:96:5] / 100,
    "spot.preflop_equity": np.r_[36:68, 70, 75] / 100,
    "spot.ahead": np.r_[10:91:5, 92.5, 95, 97, 99] / 100,
    "spot.outs": [3, 7, 11],
    "spot.category": range(5),
    "spot.pot_odds": [0, 0.125, 0.175, 0.225, 0.275, 0.32, 0.37, 0.42, 0.47],
    "spot.position": range(9),
    "spot.players_behind": range(9),
    "spot.opponents": range(1, 5),
    "spot.limpers": range(2),
    IS_AGGRESSOR: [0],
    "spot.effective_stack / spot.big_blind": [3, 5, 8, 12, 16, 20, 30, 50, 75, 150],
    "spot.pot / spot.big_blind": [3, 6, 12, 25, 50, 100],
    "spot.players_left": [2, 3, 4, 5, 6, 9, 18, 45],
}
TERMS = tuple(CUTS)
BANDS = 1 + max(map(len, CUTS.values()))  # the most that a term's cuts make
_CUTS = np.array([[*cuts, *[np.inf] * (BANDS - len(cuts))] for cuts in CUTS.values()])


@inline
def values_of(spot: Any) -> tuple[float, ...]:
    """Of each term. One that says nothing on this street is 0."""
    early, blind = 1.0 * (spot.street == 0), spot.big_blind
    cards = early * spot.top_share, early * spot.preflop_equity, (1 - early) * spot.ahead
    made = 1.0 * spot.outs, 1.0 * spot.category, spot.pot_odds
    seat = 1.0 * spot.position, 1.0 * spot.players_behind, 1.0 * spot.opponents
    line = early * spot.limpers, 1.0 * (spot.aggressor == spot.seat)
    chips = spot.effective_stack / blind, spot.pot / blind, 1.0 * spot.players_left
    return cards + made + seat + line + chips


@inline
def fill_bands(spot: Any, bands: Any) -> None:
    """For each term, how many of its cuts the spot lies above."""
    values = values_of(spot)
    for term in range(len(values)):
        bands[term] = 0
        while values[term] > _CUTS[term, bands[term]]:
            bands[term] += 1


def condition(term: str, low: float | None, high: float | None) -> str:
    """As code: the term is above `low`, and at most `high`."""
    if term == IS_AGGRESSOR:
        return term if high is None else term.replace("==", "!=")
    if high is None:
        return f"{term} > {low:g}"
    return f"{term} <= {high:g}" if low is None else f"{low:g} < {term} <= {high:g}"
