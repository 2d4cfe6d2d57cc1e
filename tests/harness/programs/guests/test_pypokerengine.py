"""The messages, against those that the real PyPokerEngine sends for the same cards and actions."""

import collections
import copy
import itertools
import random
from pathlib import Path

import pytest
from pypokerengine.api.game import setup_config, start_poker
from pypokerengine.engine.card import Card
from pypokerengine.engine.deck import Deck
from pypokerengine.engine.hand_evaluator import HandEvaluator
from pypokerengine.engine.player import Player
from pypokerengine.engine.round_manager import RoundManager
from pypokerengine.engine.table import Table

import tournaments
from evaluator import card_text, evaluate
from evaluator.cards import parse_cards
from evaluator.rules.actions import FOLD, RAISE
from evaluator.rules.hand import NO_SEAT
from harness.bot.base import ACTION_SEEN, HAND_START, hooks_of
from harness.programs.guests.round_state import made_hand, uuid_of
from tests.harness.programs.guests.spies import PLAYER, heard
from tournaments.contests.entrants.entrant import Entrant

ONE = {"workers": 1, "seed": 5, "record": True}


@pytest.fixture(autouse=True)
def spy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("spy.py").write_text(PLAYER)


def theirs(card):
    return Card.from_str(card_text(card)[::-1])


def rounds_of(uuid):
    """The messages that one entry got, hand by hand."""
    found = []
    for message in (it for whose, it in heard("spy.py") if whose == uuid):
        if message["message_type"] == "round_start_message":
            found.append([])
        if message["message_type"] != "game_start_message":
            found[-1].append(message)
    return found


def real_messages(hand, ids, number):
    """By uuid. `ids` has everyone who began the game, by seat. None if it skips a turn."""
    order = sorted(ids)
    holes = [hand.seats[seat].hole if seat in hand.seats else () for seat in order]
    spare = iter(sorted(set(range(52)) - {*itertools.chain(*holes), *hand.board}))
    cards = [card for hole in holes for card in hole or (next(spare), next(spare))]
    cards = [theirs(card).to_id() for card in [*cards, *hand.board, *spare]]
    table = Table(Deck(cheat=True, cheat_card_ids=cards))
    for seat in order:
        stack = hand.seats[seat].starting_stack if seat in hand.seats else 0
        table.seats.sitdown(player := Player(uuid_of(ids[seat]), stack, f"player_{ids[seat]}"))
        if not stack:
            player.pay_info.update_to_fold()
    table.dealer_btn = order.index(hand.button)
    table.set_blind_pos(order.index(hand.small_blind_seat), order.index(hand.big_blind_seat))
    state, sent = RoundManager.start_new_round(number, hand.small_blind, hand.ante, table)
    for turn in hand.turns:
        if (sent[-1][0], state["street"]) != (uuid_of(ids[turn.seat]), turn.street):
            return None
        call = sent[-1][1]["message"]["valid_actions"][1]["amount"]
        player = state["table"].seats.players[order.index(turn.seat)]
        reply = {FOLD: ("fold", 0), RAISE: ("raise", turn.amount)}.get(turn.kind, ("call", call))
        assert reply[0] == "call" or reply[1] <= player.stack + player.paid_sum()
        state, more = RoundManager.apply_action(state, *reply)
        sent += more
    return {
        uuid: [it["message"] for address, it in sent if address in (-1, uuid)]
        for uuid in (uuid_of(seat.id) for seat in hand.seats.values())
    }


def is_misranked(hand):
    """Its engine knows no wheel, takes kickers from the hole cards, and loses odd chips."""
    board, holes = hand.board, [hand.seats[seat].hole for seat in hand.live]
    real = [HandEvaluator.eval_hand([*map(theirs, it)], [*map(theirs, board)]) for it in holes]
    true = [evaluate(hole + board) for hole in holes]
    pairs = itertools.permutations(zip(real, true, strict=True), 2)
    wheel = any({12, 0, 1, 2, 3} <= {card // 4 for card in hole + board} for hole in holes)
    return wheel or any((a[0] > b[0]) != (a[1] > b[1]) or a[1] == b[1] for a, b in pairs)


def excuse(ours, real, hand, seen):
    """Make the real message differ as the manual says that ours does, and in nothing else."""
    if real["message_type"] == "ask_message":
        offered, own = (it["valid_actions"][2]["amount"] for it in (real, ours))
        street = list(real["round_state"]["action_histories"].values())[-1]
        rises = [it["add_amount"] for it in street if "add_amount" in it]
        if rises and rises[-1] < max(*rises, hand.big_blind):  # after a blind or a short all-in
            least = real["valid_actions"][1]["amount"] + max(*rises, hand.big_blind)
            state = real["round_state"]
            uuid = state["seats"][state["next_player"]]["uuid"]
            acted = any(it["uuid"] == uuid and "paid" in it for it in street)
            closed = least > offered["max"] or (acted and own["min"] < 0)
            offered.update({"min": -1, "max": -1} if closed else {"min": least})
    elif real["message_type"] == "round_result_message":
        del real["round_state"]["community_card"][len(hand.board) :]
        seen["side pots"] += len(real["round_state"]["pot"]["side"]) > 2
        if hand.showdown and is_misranked(hand):
            for message in (ours, real):
                del message["winners"], message["hand_info"], message["round_state"]["seats"]
        else:
            seen["showdowns"] += hand.showdown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("cash", {"bots": ["spy.py@5"], "hands": 100, "game_hands": 50, "blinds": "5/10", "ante": 1, "stack": 200, "raw": True}),
        ("cash", {"bots": ["spy.py@6"], "hands": 600, "game_hands": 50, "blinds": "5/10", "stack": 600, "raw": True, "carry": True}),
        ("mtt", {"bots": ["spy.py@6"], "games": 12, "stacks": "300,450,700,900,1200,1500"}),
    ],
)  # fmt: skip
def test_every_message_is_the_real_engines_but_for_the_named_differences(format, options):
    run = tournaments.play(format, *options.pop("bots"), **options, **ONE)
    assert not run.faults
    told, seen = {}, collections.Counter()
    for hand in tournaments.hands(run):
        if not hand.number:
            ids = {seat.number: seat.id for seat in hand.seats.values()}
        uuids = [uuid_of(seat.id) for seat in hand.seats.values()]
        told = told or {uuid: iter(rounds_of(uuid)) for uuid in uuids}
        own = {uuid: next(told[uuid]) for uuid in uuids}
        short = any(it.starting_stack <= hand.big_blind + hand.ante for it in hand.seats.values())
        dead = hand.small_blind_seat == NO_SEAT or hand.button not in hand.seats
        if len(hand.seats) == 2 or short or dead:  # its engine plays these otherwise
            continue
        real = real_messages(hand, ids, hand.number + 1)
        assert real or hand.ante  # with which its engine forgets the big blind's option
        seen["hands"] += bool(real)
        for uuid in uuids if real else ():
            for ours, expected in zip(own[uuid], copy.deepcopy(real[uuid]), strict=True):
                excuse(ours, expected, hand, seen)
                assert ours == expected
    assert min(seen["hands"], seen["showdowns"], 5 * seen["side pots"]) >= 40, seen


def test_a_game_starts_as_in_the_real_engine():
    levels = "10/20,20/40/5,50/100/10"
    tournaments.mtt("spy.py@3", games=1, stack=900, structure=levels, level_hands=4, max_hands=10, **ONE)  # fmt: skip
    ours = next(heard("spy.py"))[1]
    Path("spy.py.heard").unlink()
    exec(PLAYER, module := {"__file__": "spy.py"})
    config = setup_config(max_round=10, initial_stack=900, small_blind_amount=10)
    config.set_blind_structure({5: {"ante": 5, "small_blind": 20}, 9: {"ante": 10, "small_blind": 50}})  # fmt: skip
    for seat in ours["game_information"]["seats"]:
        config.register_player(seat["name"], module["Spy"]())
    start_poker(config, verbose=0)
    real = next(heard("spy.py"))[1]
    for seat in (*ours["game_information"]["seats"], *real["game_information"]["seats"]):
        uuid = seat.pop("uuid")
        assert (len(uuid), uuid.isalpha(), uuid.islower()) == (22, True, True)
    assert ours == real


def test_made_hands_are_described_as_by_the_real_engine_which_knows_no_wheel():
    luck, kinds = random.Random(1), set()
    for deck in [range(52), range(32, 52), range(0, 52, 2)] * 700:
        cards = luck.sample(deck, 7)
        if not {12, 0, 1, 2, 3} <= {card // 4 for card in cards}:
            real = [*map(theirs, cards)]
            real = HandEvaluator.gen_hand_rank_info(real[:2], real[2:])
            assert made_hand(cards[:2], cards[2:]) == real
            kinds.add(real["hand"]["strength"])
    assert len(kinds) == 9
    wheel = made_hand(parse_cards("Ah2c"), parse_cards("3d4s5hKcKd"))
    assert wheel["hand"] == {"strength": "STRAIGHT", "high": 1, "low": 0}


def test_at_any_table_a_player_knows_every_seat_and_the_chips_add_up():
    """Table moves, dead buttons, short blinds, a big-blind ante and heads-up, which its engine lacks."""
    options = {"seats": 4, "structure": "hyper", "start_level": 3, "level_hands": 2, "big_blind_ante": True}  # fmt: skip
    assert not tournaments.mtt("spy.py@11", games=8, **options, **ONE).faults
    known, chips, starts = {}, {}, collections.Counter()
    for uuid, message in heard("spy.py"):
        if information := message.get("game_information"):
            known[uuid] = [seat["uuid"] for seat in information["seats"]]
            starts[uuid] += 1
        elif state := message.get("round_state"):
            assert [seat["uuid"] for seat in state["seats"]] == known[uuid]
            pot = sum(it["amount"] for it in [state["pot"]["main"], *state["pot"]["side"]])
            turns = list(itertools.chain(*state["action_histories"].values()))
            assert pot == sum(it.get("paid", it.get("amount", 0)) for it in turns)
            total = sum(it["stack"] for it in state["seats"]) + pot * ("winners" not in message)
            if message.get("street") == "preflop":
                chips[uuid] = total
            assert total == chips[uuid]
            if message["message_type"] == "ask_message":
                assert known[uuid][state["next_player"]] == uuid
    assert min(starts.values()) > 8


LISTENER = """
import zlib
from pypokerengine.players import BasePokerPlayer

class Player(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        _, call, bet = (it["amount"] for it in valid_actions)
        number = zlib.crc32(repr((self.seats, valid_actions, round_state)).encode()) % 5
        raises = number == 1 and bet["min"] > 0
        return ("raise", bet["min"]) if raises else ("call", call) if number else ("fold", 0)

    def receive_game_start_message(self, game_info): pass
    def receive_round_start_message(self, round_count, hole_card, seats): self.seats = seats
    def receive_street_start_message(self, street, round_state): BODY
    def receive_game_update_message(self, action, round_state): BODY
    def receive_round_result_message(self, winners, hand_info, round_state): BODY
"""


def test_a_player_whose_methods_are_empty_is_asked_the_same_as_one_that_listens():
    played = set()
    for body, hooks in ("pass", HAND_START), ("self.heard = 1", HAND_START | ACTION_SEEN):
        Path("player.py").write_text(LISTENER.replace("BODY", body))
        assert hooks_of(type(Entrant.of("player.py").bot)) == hooks
        run = tournaments.mtt("player.py@7", games=3, stack=30, seats=4, seed=1, workers=1)
        assert not run.faults
        played.add(tournaments.outcomes(run).tobytes())
    assert len(played) == 1
