"""Writing a new bot to start from."""

import re
from pathlib import Path

from evaluator.errors import InputError

_FULL = '''\
from harness import PREFLOP, Action, Bot, Spot


# For speed, import `compiled` too and put @compiled here. `railbird check {file}` tries it.
class {name}(Bot):
    """Raises its good hands, and after the flop calls when the price is right."""

    # Annotated attributes are parameters: '{file}(threshold=0.65)'.
    threshold: float = 0.58

    def act(self, spot: Spot) -> Action:
        if spot.street == PREFLOP:
            if spot.preflop_equity < self.threshold:
                return spot.fold()  # checks where that is free
            return spot.call() if spot.raises else spot.raise_pot(1.0)
        equity = spot.equity()
        if equity > 0.8:
            return spot.raise_pot(0.66)
        return spot.call() if equity > spot.pot_odds + 0.2 else spot.fold()
'''

_PUSH_FOLD = '''\
from harness import PushFoldBot, PushFoldSpot


class {name}(PushFoldBot):
    """Moves in with strong hands, and with more of them when it is short."""

    # Annotated attributes are parameters: '{file}(threshold=0.65)'.
    threshold: float = 0.6

    def shove_chance(self, spot: PushFoldSpot) -> float:
        short = spot.effective_stack < 10 * spot.big_blind
        return 1.0 if spot.preflop_equity >= self.threshold - 0.1 * short else 0.0
'''


def new_bot(file: str | Path, *, push_fold: bool = False) -> Path:
    """Write a working bot to a new file, and return its path."""
    path = Path(file) if Path(file).suffix == ".py" else Path(f"{file}.py")
    name = "".join(word.title() for word in re.findall(r"[A-Za-z][A-Za-z0-9]*", path.stem))
    taken = name in ("", "Bot", "Spot", "Action", "None", "True", "False")
    source = (_PUSH_FOLD if push_fold else _FULL).format(
        name="Mine" if taken else name, file=path.name
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as stream:
            stream.write(source)
    except OSError as error:
        why = "it already exists" if path.exists() else error.strerror
        raise InputError(f"Cannot write {path}: {why}.") from None
    return path
