"""PyPokerEngine players whose replies version 2 of play reads otherwise."""

from pypokerengine.players import BasePokerPlayer


class Folder(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "fold", 0

    def receive_notification(self, message):
        pass


class Bare(Folder):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "call"
