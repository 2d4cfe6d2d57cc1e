"""Users' bots in the kept runs. Those runs hold this file's hash, so it must never be edited."""

import os
import zlib

from harness import Bot

SEEN = """actions aggressor ahead ante big_blind big_blind_ante big_blind_seat board button category
effective_stack entrants hand_class hand_number has_blinds hole id ids level on_button
opponent_starting_stack opponents paid payouts players players_left position pot preflop_equity seat
seats small_blind small_blind_seat stack stacks starting_stack starting_stacks statuses street
strength top_share total_chips"""
ASKED = """bet bets can_raise high_bet limpers max_raise_to min_raise_to outs players_behind pot_odds
raises to_call"""


class Reader(Bot):
    """Acts on a hash of all that it has been told, so one changed value changes its play."""

    memory: int = 0

    def note(self, view, names, *more):
        values = [getattr(view, name) for name in names.split()]
        self.memory = zlib.crc32(repr([*values, *more]).encode(), self.memory)

    def act(self, spot):
        self.note(spot, f"{SEEN} {ASKED}", spot.equity(), spot.equity(2, 30), spot.random())
        choices = [spot.fold(), spot.call(), spot.call(), spot.raise_pot(self.memory % 7 / 4)]
        return choices[self.memory % 4].with_note(f"{self.memory:x}")

    def hand_ended(self, result):
        shown = [seat for seat in range(result.seats) if result.showed(seat)]
        cards = [(result.shown(seat), result.shown_ahead(seat, 1)) for seat in shown]
        self.note(result, f"{SEEN} won winnings showdown", cards)


class Mixer(Bot):
    def act(self, spot):
        actions = [spot.fold(), spot.call(), spot.raise_pot(0.5), spot.all_in()]
        return spot.mix(actions, [0.15, 0.55, 0.27, 0.03])


class MinRaiser(Bot):
    """Two of these play a hand with more actions than a spot holds."""

    def act(self, spot):
        if spot.street == 0 or spot.stack < 100:
            return spot.call()
        return spot.mix([spot.raise_to(spot.min_raise_to), spot.call()], [0.9995, 0.0005])


class Unruly(Bot):
    """Makes each kind of fault that repeats, and crashes often enough to sit out."""

    def act(self, spot):
        number = spot.random()
        if number < 0.006:
            os._exit(1)
        if number < 0.05:
            raise KeyError("unlucky")
        if number < 0.1:
            return None
        return spot.raise_to(1) if number < 0.2 else spot.call()
