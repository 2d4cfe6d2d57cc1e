"""Spots as prompts, and replies as actions."""

import re

import pytest

from harness import HandState, prompt_for, read_reply
from harness.testing import make_spot

FACING = make_spot("AhKd", "2c7d9s", "raise 6, call / bet 8")  # the pot is 20
FREE = make_spot("AhKd", "2c7d9s", "raise 6, call")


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


@pytest.mark.parametrize(
    ("action", "replies"),
    [
        (
            FACING.call(),
            [
                "call",
                "Final Answer: call",
                "Folding is weak and a raise is thin.\n\n**Final answer:**\nCall 8.",
                "Call.\n\nA raise would only make him fold.",
                "I won't fold here, I call the bet.",
                "I'd rather call than raise",
                "<think>Final answer: fold</think>check/call",
                '{"reason": "too good to fold", "action": "call"}',
                '{"action": "call", "reason": "The obvious move is fold, but I have odds"}',
                '{"action": "fold"}\nFinal answer: call',
                "Action: call, since a raise folds out worse",
                "calls 8 and is all-in",
                "The best move is a call.",
                "ＣＡＬＬ",
            ],
        ),
        (FACING.fold(), ["FOLD!", "I fold to his raise.", "I could call. But no, I fold."]),
        (
            FACING.raise_to(24),
            [
                "Raise to 24",
                "raise 24.",
                "raises 16 to 24",
                "Raise by 16",
                "raise to $24.50",
                "RAISE_TO(24)",
                "3-bet to 12bb",
                "raise to 12 big blinds",
                "re-raise 3x",
                "I'll make it 24 chips",
                '```json\n{\n "action": "raise",\n "amount": 24\n}\n```',
                r"\boxed{\text{raise to } 24}",
                "<action>bet 24</action>",
                '{"amount": 24, "action": "raise"}',
                '{"action": "raise", "why": "ace high is often the best hand here", "amount": 24}',
                '{"action": "raise", "raise_to": "12bb"}',
                "Amount: 24\nAction: raise",
                "Action: raise\nReason: I have 2 overcards and want him out\nAmount: 24",
                "<action>raise</action><amount>24</amount>",
                "I make a 3x raise.",
            ],
        ),
        (FACING.raise_to(22), ["raise half pot", "raise 1/2 pot", "raise 50% of the pot"]),
        (FACING.raise_to(22), ["Final answer: half-pot raise", "A 1/2 pot bet", "50% pot raise"]),
        (FACING.raise_to(36), ["Final answer: pot-sized raise", "I make a pot size bet"]),
        (FACING.all_in(), ["raise max", "raise all my chips", "I bet my whole stack"]),
        (FACING.raise_to(36), ["raise pot", "raise the pot", "raise 1x pot"]),
        (FACING.raise_to(16), ["Stack size: 194\nThe pot is 20.\nFinal answer: raise"]),
        (FACING.raise_to(16), ["raise", "min-raise", "raise to 3", "raise to the minimum"]),
        (FACING.all_in(), ["All-in", "I shove", "raise all in", "raise to 1,000", "bet 1.5k"]),
    ],
)
def test_replies_are_forgiven_their_wording(action, replies):
    assert {it: read_reply(it, FACING) for it in replies} == dict.fromkeys(replies, action)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Good luck, that's better!",
        "check",
        "I might call or fold",
        "Final answer: call or fold",
        "Final answer: fold, call, raise to 16",
        "I will not fold",
        "raise to -5",
        "raise to twelve",
        "raise forty chips",
        "raise big",
        "raise to 1 000",
        "<think>I should call",
    ],
)
def test_a_reply_with_no_one_legal_action_is_refused(reply):
    with pytest.raises(ValueError, match=r"action|amount|not allowed"):
        read_reply(reply, FACING)


def test_with_nothing_to_call_a_fold_or_a_call_checks():
    assert {read_reply(it, FREE) for it in ("fold", "call", "I check.")} == {FREE.call()}
    assert read_reply("Bet two-thirds of the pot", FREE) == FREE.raise_to(8)
