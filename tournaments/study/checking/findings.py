"""What a check found."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

from evaluator.errors import printable


@dataclass
class Finding:
    """One kind of fault, with its first occurrence."""

    kind: str
    message: str
    scenario: str
    spot: str = ""  # a call to `make_spot`, if it was at a decision
    traceback: str = ""
    count: int = 0


@dataclass
class Tried:
    scenario: str
    hands: int = 0
    decisions: int = 0  # the bot's own
    faults: int = 0


@dataclass
class Rerun:
    """Whether a second playing of the same hands went the same way, and if not, where it parted."""

    same: bool
    detail: str = ""
    spot: str = ""


@dataclass
class Check:
    """A value is None if the check did not get that far, or the question does not apply."""

    bot: str
    seed: int
    kind: Literal["python", "compiled", "push/fold"] | None = None
    scenarios: list[Tried] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)
    repeats: Rerun | None = None
    compiles: bool | None = None
    compile_error: str = ""
    compiled_decides: Rerun | None = None
    # For a decision against itself at six seats, the work of the engine included.
    python_microseconds: float | None = None
    compiled_microseconds: float | None = None
    complete: bool = False

    @property
    def passed(self) -> bool:
        """No fault, and repeatable. Only a bot marked `@compiled` must compile, and agree."""
        agrees = self.compiled_decides is not None and self.compiled_decides.same
        repeats = self.repeats is not None and self.repeats.same
        return not self.faults and repeats and (agrees or self.kind != "compiled")

    def to_json(self) -> dict[str, Any]:
        return {"passed": self.passed, **dataclasses.asdict(self)}

    @classmethod
    def from_json(cls, sent: dict[str, Any]) -> "Check":
        """No escape sequence is left in its text, whoever wrote it."""
        known = {it.name: _printable(sent[it.name]) for it in dataclasses.fields(cls)}
        known["scenarios"] = [Tried(**it) for it in known["scenarios"]]
        known["faults"] = [Finding(**it) for it in known["faults"]]
        for key in ("repeats", "compiled_decides"):
            known[key] = known[key] and Rerun(**known[key])
        return cls(**known)


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _printable(it) for key, it in value.items()}
    if isinstance(value, list):
        return list(map(_printable, value))
    return printable(value) if isinstance(value, str) else value
