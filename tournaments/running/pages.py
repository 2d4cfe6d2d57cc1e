"""Recorded hands, as a run stores them.

The last page of a batch is its records under zlib. That is too slow for the full ones, where each
record is XORed with the one before it, the words of 0 are taken out, and then the bytes.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np

from evaluator.jit.kernels import kernel
from harness.histories.records import PLACES

_PAGE_BYTES = 1 << 20
_THINNED = b"\0"  # leads a full page, as it never does a zlib stream
_LENGTHS, _GAME, _HEAD = 2, 3, 3 + len(PLACES)  # in a record's words


class Page(NamedTuple):
    """Recorded hands, which may begin and end within a game."""

    first_game: int
    last_game: int
    records: bytes  # for `unpacked`


class Pages:
    """Together they span these games, of which a disqualification may leave one with no hand."""

    def __init__(self, first: int, count: int) -> None:
        self._next_game, self._last_game = first, first + count - 1
        self._pages: list[Page] = []
        self._open = bytearray()

    def add(self, records: bytes) -> None:
        self._open += records
        if len(self._open) >= _PAGE_BYTES:
            plain = np.frombuffer(self._open, np.int64)
            last = _flip(words := plain.copy(), plain)
            checked = zlib.compress(_thinned(_thinned(words)), 0)
            self._turn(int(plain[_GAME]), int(plain[last + _GAME]), _THINNED + checked)

    def all(self) -> tuple[Page, ...]:
        games = [*memoryview(self._open).cast("q")[_GAME:][:1], self._last_game]
        self._turn(games[0], games[-1], zlib.compress(self._open, 1))
        return tuple(self._pages)

    def _turn(self, first_game: int, last_game: int, packed: bytes) -> None:
        self._pages.append(Page(min(self._next_game, first_game), last_game, packed))
        self._next_game, self._open = last_game + 1, bytearray()


def unpacked(page: bytes) -> bytes:
    if not page.startswith(_THINNED):
        return zlib.decompress(page)
    words = _filled(_filled(np.frombuffer(zlib.decompress(page[1:]), np.uint8), np.uint8), np.int64)
    _flip(words, words)
    return bytes(words)


@kernel
def _flip(words: Any, plain: Any) -> int:
    """XOR each record, between its lengths and its turns, with the `plain` one before it.

    Returns where the last one starts.
    """
    before = 0
    while True:
        start = before + _HEAD + words[before] + words[before + 1] // 8
        if not before < start <= len(words) - _HEAD:
            return before
        for place in range(_LENGTHS, _HEAD):
            words[start + place] ^= plain[before + place]
        before = start


def _thinned(numbers: Any) -> Any:
    """As bytes: how many they are, a bit for each, and those that are not 0."""
    parts = np.array([len(numbers)]), np.packbits(kept := numbers != 0), numbers.compress(kept)
    return np.concatenate([it.view(np.uint8) for it in parts])


def _filled(thinned: Any, kind: type) -> Any:
    kept = np.unpackbits(thinned[8:])[: thinned[:8].view(np.int64).item()].view(bool)
    numbers: Any = np.zeros(len(kept), kind)
    numbers[np.flatnonzero(kept)] = thinned[8 + (len(kept) + 7) // 8 :].view(kind)
    return numbers
