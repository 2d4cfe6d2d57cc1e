"""The forced bets that are worked out from a later view, against some reckoned by hand."""

import pytest

from harness import HandState
from harness.bot.seating import posted_in


@pytest.mark.parametrize(
    ("stacks", "stakes", "posted"),
    [
        ([4, 50, 0, 50, 50], {"ante": 2}, {0: (2, 2), 1: (2, 10), 3: (2, 0), 4: (2, 0)}),
        ([50, 13, 50], {"ante": 10, "big_blind_ante": True}, {0: (0, 5), 1: (3, 10), 2: (0, 0)}),
        ([50, 50, 1], {"ante": 2, "blinds": "0/0"}, {0: (2, 0), 1: (2, 0), 2: (1, 0)}),
        ([50, 50, 50], {"blind_seats": (-1, 0)}, {0: (0, 10), 1: (0, 0), 2: (0, 0)}),
    ],
)
def test_short_stacks_and_dead_blinds(stacks, stakes, posted):
    state = HandState(stacks, **{"blinds": "5/10"} | stakes)
    state.apply(state.spot.raise_to(20))
    assert posted_in(state.spot) == posted
