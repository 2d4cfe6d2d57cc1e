"""A new version's trial: a few hands that show whether it can play at all."""

import dataclasses
import shutil
import sqlite3
from pathlib import Path
from typing import Any

from evaluator import card_text
from evaluator.support.errors import InputError
from harness.engine.faults import Fault
from harness.histories import STREET_NAMES, HandHistory
from harness.processes.sandbox import NoSandbox
from tournaments.analysis.selection import hands
from tournaments.analysis.steps import board_on
from tournaments.club.rules import ClubRules
from tournaments.results.standings import Result
from tournaments.running.errors import RunError
from tournaments.running.runs import Execution, start
from tournaments.running.spec import Spec
from tournaments.views.replay import HandPanel

HANDS, RIVAL = 100, "lag"
_MENDED = ("short raise", "illegal check")  # faults after which a bot still plays much as it meant
_SHOWN = 2  # of its best hands, and of its worst


def try_out(bot: dict[str, str], rules: ClubRules, out: Path) -> tuple[str, list[dict[str, Any]]]:
    """(why it must be set aside, or nothing; a few of its hands). All trials have one deal."""
    shutil.rmtree(out, ignore_errors=True)
    options = {"format": "cash", "bots": [bot, RIVAL], "hands": HANDS, "seed": 0, "record": True}
    try:
        result = start(Spec(rules.for_a_trial | options), Execution(workers=1), out)
    except (InputError, RunError) as error:
        if is_the_machines(error):
            raise
        return str(error), []
    played = list(hands(out))
    own = [it for hand in played for it in hand.turns if hand.seats[it.seat].id == 0]
    failed = sum(bool(it.fault) and not it.fault.startswith(_MENDED) for it in own)
    if why := unfit(result, 0, rules.spec.strict):
        return why, []
    if 2 * failed > len(own):
        first = next(it for it in result.faults if it.kind not in _MENDED)
        return f"It failed at {failed} of its {len(own)} turns in a trial. {_told(first)}", []
    played.sort(key=lambda hand: -sum(it.won for it in hand.seats.values() if it.id == 0))
    return "", [_story(hand) for hand in played[:_SHOWN] + played[-_SHOWN:]]


def is_the_machines(error: Exception) -> bool:
    """Whether no entry is to blame, as when the disk is full."""
    writing = isinstance(error, RunError) or str(error).startswith("out:")
    return isinstance(error, NoSandbox) or (
        writing and isinstance(error.__context__, OSError | sqlite3.Error)
    )


def unfit(result: Result, bot: int, strict: bool) -> str:
    """Why this bot's games in a run cannot count, if they cannot."""
    faults = [fault for fault in result.faults if fault.bot == bot]
    if result[result.bots[bot]].sat_out:
        strikes = [it for it in faults if it.kind in ("time limit", "crash", "memory")] or faults
        return f"It hung or crashed. {_told(strikes[0])}"
    return f"The club allows no fault. {_told(faults[0])}" if strict and faults else ""


def _told(fault: Fault) -> str:
    return f"The first time:\n{fault.traceback or f'{fault.kind}: {fault.message}'}"


def _story(hand: HandHistory) -> dict[str, Any]:
    """With none of the bot's own words."""
    turns = [turn._replace(note="", fault="") for turn in hand.turns]
    panel = HandPanel(dataclasses.replace(hand, turns=turns), "")
    streets: list[dict[str, Any]] = []
    for step in panel.steps:
        if step.move:
            streets[-1]["turns"] += [line.plain.strip() for line in panel.lines(step)]
        elif step.event != "end":
            board = list(map(card_text, board_on(hand, step.street)))
            name = STREET_NAMES[step.street].title()
            streets.append({"name": name, "board": board, "pot": step.pot, "turns": []})
    seats = [
        {"name": it.name, "position": hand.position(it.number), "won": it.won}
        | {"cards": list(map(card_text, it.hole))}
        for it in sorted(hand.seats.values(), key=lambda it: it.id)
    ]
    return {"seats": seats, "streets": streets}
