"""Faults: what a bot can do wrong. At a fault it checks or folds, and the game goes on."""

import traceback
from dataclasses import dataclass

from evaluator.errors import printable
from evaluator.jit.cache import ROOT
from evaluator.jit.kernels import inline
from evaluator.rules.actions import encode

NO_ACTION, EXCEPTION, SHORT_RAISE, ILLEGAL_CHECK, FORCED = range(5)

# A bot that has cost its process this many times, by hanging or crashing, sits out.
MAX_STRIKES = 3

OUR_CODE = (f"{ROOT / 'harness'}/", f"{ROOT / 'tournaments'}/", "<frozen")


@inline
def failure(fault: int) -> int:
    """A seat's reply in place of an action. The reply 0 is NO_ACTION."""
    return encode(0, fault)


@dataclass(frozen=True)
class Fault:
    """One fault, and where to find it again."""

    bot: int  # the index in the lineup
    kind: str  # an exception's name, "no action", "short raise", "time limit", "crash", ...
    message: str
    game: int
    hand: int
    call: int  # counts the calls to bots in that game
    traceback: str = ""

    def __post_init__(self) -> None:
        for name in ("kind", "message", "traceback"):  # they are the bot's own words
            object.__setattr__(self, name, printable(getattr(self, name)))


class SeatError(Exception):
    """Raised by a bot that wraps a program or a guest, to name the kind of its fault."""

    def __init__(self, kind: str, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.kind, self.traceback = kind, traceback


class Strike(SeatError):
    """A bot's own process hung or crashed. Its worker then ends too, as for a bot run in it."""

    def __init__(self, kind: str, message: str, certain: bool = True) -> None:
        super().__init__(kind, message)
        self.certain = certain  # that this call is to blame; if not, it is only once this recurs

    def __reduce__(self) -> tuple[type, tuple[str, str, bool]]:
        return Strike, (self.kind, str(self), self.certain)


class StrictFault(Exception):
    """Ends a strict run at its first fault."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def own_traceback(error: BaseException) -> str:
    """A traceback of the bot's frames, without the harness's around them."""
    account = traceback.TracebackException.from_exception(error)
    account.stack[:] = [frame for frame in account.stack if not frame.filename.startswith(OUR_CODE)]
    return "".join(account.format()).rstrip()
