"""A player that hears nothing and crashes, at calls which version 2 of play counts otherwise."""

import os

from pypokerengine.players import BasePokerPlayer


class Deaf(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        if (round_state["round_count"], round_state["street"]) == (4, "turn"):
            os._exit(1)
        return "call", valid_actions[1]["amount"]

    def receive_game_start_message(self, game_info):
        pass

    def receive_round_start_message(self, round_count, hole_card, seats):
        pass

    def receive_street_start_message(self, street, round_state):
        pass

    def receive_game_update_message(self, action, round_state):
        pass

    def receive_round_result_message(self, winners, hand_info, round_state):
        pass
