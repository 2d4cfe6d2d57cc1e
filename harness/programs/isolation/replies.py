"""Reading what an isolated bot's process has answered."""

from typing import Any

from evaluator.rules.actions import Action, action_of
from harness.engine.faults import SeatError


def raise_fault(reply: dict[str, Any]) -> None:
    if fault := reply.get("fault"):
        kind, message, traceback = map(str, fault)
        raise SeatError("".join(filter(str.isprintable, kind))[:80], message, traceback)


def action_in(reply: dict[str, Any]) -> Action:
    raise_fault(reply)
    if "mix" in reply:
        action = Action._of_mix((action_of(code), float(it)) for code, it in reply["mix"])
    else:
        action = action_of(reply["code"])
    return action.with_note(reply["note"]) if "note" in reply else action
