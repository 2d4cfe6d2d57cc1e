"""Spots as prompts, and replies as actions."""

import re
from pathlib import Path

import pytest

from harness import HandState, prompt_for, read_reply
from harness.bot.replies import MAX_REPLY
from harness.testing import make_spot

FACING = make_spot("AhKd", "2c7d9s", "raise 6, call / bet 8")  # the pot is 20


def test_a_prompt_reads_as_a_sites_history():
    actions = "raise 6, fold, call / bet 8, raise 20, call / bet 23"
    spot = make_spot("AhKd", "2c7d9sTh", actions, stacks=[100, 50, 200], ante=1)
    assert prompt_for(spot) == (
        """Cash game: Hold'em No Limit (1/2)
3-max, Seat #3 is the button
Seat 1: Player0 (100 in chips)
Seat 2: Player1 (50 in chips)
Seat 3: Hero (200 in chips)
Player0: posts the ante 1
Player1: posts the ante 1
Hero: posts the ante 1
Player0: posts small blind 1
Player1: posts big blind 2
*** HOLE CARDS ***
Dealt to Hero [Ah Kd]
Hero: raises 4 to 6
Player0: folds
Player1: calls 4
*** FLOP *** [2c 7d 9s]
Player1: bets 8
Hero: raises 12 to 20
Player1: calls 12
*** TURN *** [2c 7d 9s] [Th]
Player1: bets 23 and is all-in

You are Hero, to act. The pot is 79, and you have 173 left.
Your options: fold, call 23.
End your reply with a line "Final answer: " and your action."""
    )


@pytest.mark.parametrize("stakes", [{}, {"ante": 1}, {"ante": 2, "big_blind_ante": True}])
def test_a_prompts_amounts_add_up_to_the_pot_and_its_options_read_back(stakes):
    for seed in range(40):
        state = HandState([3, 40, 1, 200, 17][: 2 + seed % 4], seed=seed, **stakes)
        while not state.over:
            spot, pot, bets = state.spot, 0, {}
            for line in (prompt := prompt_for(spot)).splitlines():
                bets = {} if re.match(r"\*\*\* [FTR]", line) else bets
                if paid := re.match(r"(\w+): (.*) (\d+)( and is all-in)?$", line):
                    chips = int(paid[3]) - bets.get(paid[1], 0) * ("raises" in paid[2])
                    bets[paid[1]] = bets.get(paid[1], 0) + chips * ("ante" not in paid[2])
                    pot += chips
            assert pot == spot.pot
            options = re.sub(r"N \(N from (\d+).*\)", r"\1", prompt.splitlines()[-2][14:-1])
            actions = [read_reply(it, spot) for it in options.split(", ")]
            legal = {spot.fold(), spot.call(), spot.raise_to(spot.min_raise_to), spot.all_in()}
            assert set(actions) == legal
            state.apply(actions[-1 - int(spot.random() * min(len(actions), 3))])


def labelled_replies():
    for section in Path(__file__).with_name("replies.txt").read_text().split("\n\n[")[1:]:
        heading, *lines = section.splitlines()
        yield pytest.param(heading[:-1], [it.replace("\\n", "\n") for it in lines], id=heading[:-1])


def read_or_none(reply, spot):
    try:
        return read_reply(reply, spot)
    except ValueError:
        return None


@pytest.mark.parametrize(("heading", "replies"), list(labelled_replies()))
def test_a_reply_is_played_as_it_is_meant_or_refused(heading, replies):
    faced, meant, *plain = heading.split()
    actions = "raise 300, call" + f" / bet {faced}" * (faced != "0")
    spot = make_spot("AhKd", "2c7d9s", actions, blinds="50/100", stack=10_000)
    named = {"fold": spot.fold(), "call": spot.call(), "check": spot.call(), "nothing": None}
    right = named[meant] if meant in named else spot.raise_to(int(meant))
    allowed = [right] if plain else [right, None]
    assert [it for it in replies if read_or_none(it, spot) not in allowed] == []


@pytest.mark.parametrize(
    "piece", ["answer: ", "call, ", "{", " ", "1", "<think>", ', "a', "\n", "amount: 9\nraise\n"]
)
def test_a_reply_may_be_as_long_as_the_limit_and_no_longer(piece):
    ending = "</think>" * ("<" in piece) + "\nFinal answer: call"
    filling = piece * ((MAX_REPLY - len(ending)) // len(piece))
    assert read_reply(filling + ending, FACING) == FACING.call()
    assert read_or_none(filling + "?", FACING) != FACING.fold()
    with pytest.raises(ValueError, match="over 200,000 characters"):
        read_reply(filling + ending + piece, FACING)
