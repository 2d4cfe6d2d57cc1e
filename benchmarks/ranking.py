"""Seven-card hands ranked a second on one core, beside pkrbot and OMPEval."""

import numpy as np

from benchmarks.peers import driven
from benchmarks.rates import median_seconds, require
from evaluator import card_text, category, count_strengths, evaluate

BATCH, PEER_BATCH = 1_000_000, 200_000
REPEATS = 20
BY_CATEGORY = [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]


def main() -> None:
    import pkrbot

    decks = np.tile(np.arange(52, dtype=np.uint8), (BATCH, 1))
    hands = np.random.default_rng(1).permuted(decks, axis=1)[:, :7].copy()
    cards = [pkrbot.Card(card_text(card)) for card in range(52)]
    peer_hands = [[cards[card] for card in hand] for hand in hands[:PEER_BATCH].tolist()]

    def rank_batches() -> np.ndarray:
        for _ in range(REPEATS):
            strengths = evaluate(hands)
        return strengths

    (batch, ours), (peer, theirs), (every, counts) = median_seconds(
        rank_batches, lambda: list(map(pkrbot.evaluate, peer_hands)), count_strengths
    )
    places = [np.unique(values, return_inverse=True)[1] for values in (ours[:PEER_BATCH], theirs)]
    require(np.array_equal(*places), "pkrbot puts the hands in another order")
    categories = [category(strength) for strength in range(1, len(counts))]
    require(np.bincount(categories, counts[1:]).tolist() == BY_CATEGORY, "the category counts")

    peer_rate = PEER_BATCH / peer
    for name, rate in (
        ("pkrbot, hand by hand", peer_rate),
        ("a random batch, checked", REPEATS * BATCH / batch),
        ("all 133,784,560 hands", sum(BY_CATEGORY) / every),
    ):
        print(f"{name:26}{rate / 1e6:8.1f} million hands a second {rate / peer_rate:7.1f} x pkrbot")
    for seconds, *words in (batch, "rank", BATCH, REPEATS), (every, "count"):
        if other := driven("ompeval", *words, rounds=5):
            require(abs(other["value"] - BY_CATEGORY[1] / sum(BY_CATEGORY)) < 0.002, "its pairs")
            print(f"{words[0]:26}{other['seconds'] / seconds:8.2f} x OMPEval")


if __name__ == "__main__":
    main()
