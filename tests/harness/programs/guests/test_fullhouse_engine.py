"""Carried games beside Fullhouse's own engine, on the same cards.

They need `eval7`, and a checkout of github.com/uzlez/fullhouse-engine in FULLHOUSE_ENGINE.
"""

import itertools
import os
import runpy
from collections import Counter
from pathlib import Path

import pytest

import tournaments
from evaluator import card_text
from evaluator.rules.actions import RAISE
from evaluator.rules.hand import NO_SEAT

pytestmark = pytest.mark.skipif("FULLHOUSE_ENGINE" not in os.environ, reason="needs that engine")

# It decides by a checksum of what it is shown, so any difference there changes the stacks too.
BOT = """
import json, zlib

def decide(state):
    shown = {key: state.get(key) for key in ("street", "seat_to_act", "pot", "community_cards",
        "current_bet", "amount_owed", "your_cards", "your_stack", "players", "action_log")}
    number = zlib.crc32(json.dumps(shown, sort_keys=True).encode()) % 100
    if number < FOLDS and state["amount_owed"]:
        return {"action": "fold"}
    if number < 93 or state["amount_owed"] >= state["your_stack"]:
        return {"action": "call"}
    return {"action": "raise", "amount": state["current_bet"] + 120 * (state["pot"] // 120 + 1)}
"""


def their_hand(game, hand, stacks, bots):
    """The stacks after it. The button is ours, since theirs skips seats when a player leaves."""
    seats = sorted(hand.seats)
    ids = [f"player_{hand.seats[it].id}" for it in seats]
    big, dead = seats.index(hand.big_blind_seat), hand.small_blind_seat == NO_SEAT
    known = [*(card for it in seats for card in hand.seats[it].hole), *hand.board]

    class Engine(game["PokerEngine"]):
        def _build_deck(self):
            cards = dict.fromkeys([*known, *range(52)])
            self._deck_cards = [game["eval7"].Card(card_text(it)) for it in cards]

        def _sb_seat(self):
            return (big - 1) % len(seats)

        def _bb_seat(self):
            return big

    button = max(range(len(seats)), key=lambda at: (seats[at] <= hand.button, at))
    Engine._post_blinds.__globals__["SMALL_BLIND"] = 0 if dead else 50
    engine = Engine("", ids, button, stacks)
    state = engine.start_hand()
    while state["type"] == "action_request":
        seat = state["seat_to_act"]
        state = engine.apply_action(seat, bots[ids[seat]](state))
    return state["final_stacks"]


def why_it_may_differ(hand, ours, theirs):
    if max(abs(ours[it] - theirs[it]) for it in ours) < len(ours):
        return "odd chips"
    if hand.seats[hand.big_blind_seat].starting_stack <= 100:
        return "a short big blind"
    for _, turns in itertools.groupby(hand.turns, lambda it: it.street):
        turns = list(turns)
        high, full = 100 * (turns[0].street == 0), 100
        for turn in (it for it in turns if it.kind == RAISE):
            if turn.amount - high < full:
                return "a short all-in"
            high, full = turn.amount, turn.amount - high
    return None


@pytest.mark.slow
def test_a_carried_game_ends_with_the_same_stacks_wherever_the_rules_agree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = runpy.run_path(str(Path(os.environ["FULLHOUSE_ENGINE"], "engine", "game.py")))
    files = [Path(f"folds{it}.py") for it in (20, 30, 40, 50, 60, 70)]
    for file in files:
        file.write_text(BOT.replace("FOLDS", file.stem[-2:]))
    bots = {f"player_{at}": runpy.run_path(str(it))["decide"] for at, it in enumerate(files)}
    options = {"games": 40, "seed": 1, "workers": 1, "record": True}
    result = tournaments.run("fullhouse", bots=list(map(str, files)), **options)
    endings, hands, busts = Counter(), 0, 0
    for _, played in itertools.groupby(tournaments.hands(result), lambda hand: hand.game):
        stacks, ending = dict.fromkeys(bots, 10_000), "the same"
        for hand in played:
            ours = {f"player_{it.id}": it.finishing_stack for it in hand.seats.values()}
            stacks |= (theirs := their_hand(game, hand, stacks, bots))
            if theirs != ours:
                ending = why_it_may_differ(hand, ours, theirs)
                assert ending, repr((hand, theirs))
                stacks |= ours
            hands += theirs == ours
        endings[ending] += 1
        busts += list(stacks.values()).count(0) * (ending == "the same")
    print(f"{hands} of {result.hands} hands agree. Games: {dict(endings)}, with {busts} busts.")
    assert endings["the same"] >= 10
    assert busts >= 10
