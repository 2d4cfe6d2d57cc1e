import collections

import numpy as np
from scipy import stats

from evaluator.rules.chance import derive_key, random_stream
from harness import Bot
from tests.harness.seating import play


def test_keys_are_siphash():
    # The reference vector for the key 00..0f and the message 00..0f.
    low, high = np.frombuffer(bytes(range(16)), "<u8")
    assert derive_key(low, high, int(low), int(high)) == 0x3F2ACC7F57C29BDB


def test_a_stream_is_splitmix64():
    def splitmix(state):
        while True:
            state = bits = (state + 0x9E3779B97F4A7C15) % 2**64
            bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
            bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
            yield ((bits ^ bits >> 31) >> 11) / 2**53

    ours, twin = random_stream(2**64 - 5), splitmix(2**64 - 5)
    assert [next(ours) for _ in range(3000)] == [next(twin) for _ in range(3000)]


class Watcher(Bot):
    DEALS = []

    def act(self, spot):
        return spot.call()

    def hand_ended(self, result):
        self.DEALS.append([*result.shown(0), *result.shown(1), *result.board])


def test_every_card_is_as_likely_in_every_place_and_none_comes_twice():
    Watcher.DEALS.clear()
    play(Watcher, "station", hands=30_000)
    deals = np.array(Watcher.DEALS)
    assert all(len(set(deal)) == 9 for deal in deals)
    for place in range(9):
        assert stats.chisquare(np.bincount(deals[:, place], minlength=52)).pvalue > 1e-4
    # Nor does a card depend on the same place in the hand before.
    pairs = collections.Counter(zip(deals[1:, 0] // 4, deals[:-1, 0] // 4, strict=True))
    assert stats.chisquare(list(pairs.values())).pvalue > 1e-4


def test_the_deal_does_not_depend_on_the_play():
    class Collector(Bot):
        HOLES = []

        def act(self, spot):
            return spot.call()

        def hand_ended(self, result):
            self.HOLES.append(result.hole)

    for opponent in ("station", "random", "folder"):
        play(Collector, opponent)
    assert Collector.HOLES[:200] == Collector.HOLES[200:400] == Collector.HOLES[400:]
