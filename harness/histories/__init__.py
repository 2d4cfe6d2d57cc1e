"""Hand histories: a hand as data, recording, and reading, writing and verifying PHH."""

from harness.histories.hand import STREET_NAMES, HandHistory, Move, Seat

__all__ = ["STREET_NAMES", "HandHistory", "Move", "Seat"]
