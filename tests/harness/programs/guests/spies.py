"""Guests that play at random and write down all that they are told, one pickle after another."""

import pickle

PLAYER = """
import pickle, random
from pypokerengine.players import BasePokerPlayer

class Spy(BasePokerPlayer):
    def note(self, message):
        with open(f"{__file__}.heard", "ab") as file:
            pickle.dump((self.uuid, message), file)

    def receive_notification(self, message):
        self.note(message)

    def respond_to_ask(self, message):
        self.note(message)
        _, call, bet = (it["amount"] for it in message["valid_actions"])
        luck = random.random()
        if luck < 0.3 and bet["min"] > 0:
            return "raise", bet["max"] if luck < 0.04 else min(bet["min"] + 7, bet["max"])
        return ("fold", 0) if luck > 0.8 else ("call", call)
"""

DECIDE = """
import pickle, random

def decide(state):
    with open(f"{__file__}.heard", "ab") as file:
        pickle.dump(state, file)
    word = random.choices(["fold", "check", "call", "raise", "all_in"], [3, 4, 4, 4, 0.5])[0]
    return {"action": word, "amount": state["min_raise_to"] + random.randrange(-100, 200)}
"""


def heard(bot):
    with open(f"{bot}.heard", "rb") as file:  # noqa: PTH123
        while file.peek(1):
            yield pickle.load(file)
