"""Hand histories: a hand as data, recording, and reading, writing and verifying files."""

from harness.histories.hand import HandHistory, Seat
from harness.histories.reading import read_histories
from harness.histories.verifying import Verdict, verify
from harness.histories.writing import write_phhs

read_phh = read_histories

__all__ = ["HandHistory", "Seat", "Verdict", "read_histories", "read_phh", "verify", "write_phhs"]
