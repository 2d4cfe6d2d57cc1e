"""A user's bot in a kept run, which holds this file's hash. It must never be edited."""

import zlib

from harness import PushFoldBot

SEEN = """icm_odds payouts players_left small_blind_dead table_all_in table_folded table_place
table_stacks"""


class TableReader(PushFoldBot):
    """Acts on a hash of the table's facts, so one changed value changes its play."""

    def shove_chance(self, spot):
        values = [getattr(spot, name) for name in SEEN.split()]
        return zlib.crc32(repr(values).encode()) % 100 / 400
