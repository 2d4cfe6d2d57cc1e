"""Hand histories: a hand as data, recording, and reading, writing and verifying PHH."""

from harness.histories.hand import HandHistory, Seat
from harness.histories.reading import read_phh
from harness.histories.verifying import Verdict, verify
from harness.histories.writing import write_phhs

__all__ = ["HandHistory", "Seat", "Verdict", "read_phh", "verify", "write_phhs"]
