"""Random numbers: a key by SipHash for (seed, game, purpose), and a SplitMix64 stream from it."""

import hashlib
import itertools
from collections.abc import Iterator
from typing import Any, cast

import numpy as np
from numpy import uint64

from evaluator.jit.kernels import inline, kernel
from evaluator.jit.streams import STEP, scrambled

_LOW_HALF = uint64(0xFFFFFFFF)


def seed_words(seed: int) -> Any:
    """The 128-bit key of a run."""
    return np.frombuffer(hashlib.blake2b(str(seed).encode(), digest_size=16).digest(), "<u8")


@inline
def _rotated(word: Any, bits: int) -> Any:
    return (word << uint64(bits)) | (word >> uint64(64 - bits))


@kernel
def derive_key(low: Any, high: Any, game: int, purpose: int) -> Any:
    """SipHash-2-4 (Aumasson and Bernstein) of (game, purpose) under the key (low, high)."""
    a, b = low ^ uint64(0x736F6D6570736575), high ^ uint64(0x646F72616E646F6D)
    c, d = low ^ uint64(0x6C7967656E657261), high ^ uint64(0x7465646279746573)
    words = (uint64(game), uint64(purpose), uint64(16 << 56), uint64(0))
    for place in range(4):
        closing = place == 3
        d ^= words[place]
        c ^= uint64(0xFF if closing else 0)
        for _ in range(4 if closing else 2):
            a, c = a + b, c + d
            b, d = _rotated(b, 13) ^ a, _rotated(d, 16) ^ c
            a, c = _rotated(a, 32) + d, c + b
            b, d = _rotated(b, 17) ^ c, _rotated(d, 21) ^ a
            c = _rotated(c, 32)
        a ^= words[place]
    return a ^ b ^ c ^ d


@inline
def uniform(stream: Any) -> float:
    """The number in [0, 1) at this place in a stream."""
    return float(np.int64(scrambled(stream) >> uint64(11))) * 2.0**-53


@inline
def below(stream: Any, limit: int) -> tuple[Any, int]:
    """(the stream moved on, a whole number under `limit`), by Lemire's unbiased method."""
    bound = uint64(limit)
    while True:
        stream += STEP
        product = (scrambled(stream) >> uint64(32)) * bound
        rest = product & _LOW_HALF
        if rest >= bound or rest >= uint64(1 << 32) % bound:
            return stream, int(np.int64(product >> uint64(32)))


@kernel
def fill_uniform(key: Any, drawn: int, numbers: Any) -> None:
    """The next numbers of the stream that began at `key` and has given `drawn` already."""
    for place in range(len(numbers)):
        numbers[place] = uniform(key + uint64(drawn + place + 1) * STEP)


class _Stream(itertools.chain):  # type: ignore[type-arg]
    key: int

    def __reduce__(self) -> tuple[Any, ...]:
        """It starts again from its first number."""
        return random_stream, (self.key,)


def random_stream(key: int) -> Iterator[float]:
    """From Python: the numbers that a compiled bot with this key gets from `spot.random()`."""

    def blocks() -> Iterator[list[float]]:
        drawn, size = 0, 16
        while True:
            numbers = np.empty(size)
            fill_uniform(np.uint64(key), drawn, numbers)
            yield numbers.tolist()
            drawn, size = drawn + size, min(4 * size, 1024)

    stream = cast(_Stream, _Stream.from_iterable(blocks()))
    stream.key = int(key)
    return stream
