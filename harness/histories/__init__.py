"""Hand histories: a hand as data, recording, and reading, writing and verifying PHH."""

from harness.bot.wording import STREET_NAMES
from harness.histories.hand import HandHistory, Move, Seat
from harness.histories.reading import read_phh
from harness.histories.verifying import Verdict, Verification, verify
from harness.histories.writing import phh_text, write_phhs

__all__ = [
    "STREET_NAMES",
    "HandHistory",
    "Move",
    "Seat",
    "Verdict",
    "Verification",
    "phh_text",
    "read_phh",
    "verify",
    "write_phhs",
]
