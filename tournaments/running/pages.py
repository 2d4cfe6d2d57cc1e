"""Recorded hands, as a run stores them."""

import zlib
from typing import NamedTuple

_PAGE_HANDS = 2_000


class Page(NamedTuple):
    """Recorded hands, which may begin and end within a game."""

    first_game: int
    last_game: int
    records: bytes  # under zlib


class Pages:
    """Together they span these games, of which a disqualification may leave one with no hand."""

    def __init__(self, first: int, count: int) -> None:
        self._next_game, self._last_game = first, first + count - 1
        self._pages: list[Page] = []
        self._open: list[tuple[int, bytes]] = []

    def add(self, game: int, record: bytes) -> None:
        self._open.append((game, record))
        if len(self._open) == _PAGE_HANDS:
            self._turn(game)

    def all(self) -> tuple[Page, ...]:
        self._turn(self._last_game)
        return tuple(self._pages)

    def _turn(self, last_game: int) -> None:
        first_game = min(self._next_game, self._open[0][0] if self._open else last_game)
        records = b"".join(record for _, record in self._open)
        self._pages.append(Page(first_game, last_game, zlib.compress(records, 1)))
        self._next_game = last_game + 1
        self._open = []
