"""The bot of the kept run that reads replies. Never edit it."""

from harness import Bot, read_reply

REPLIES = (
    "I fold. Calling would be too expensive.",
    '{"action": "raise", "amount_bb": 4}',
    "I will bet 40. That sets up an all-in on the river.",
    "I'd rather call than raise",
    "Final answer: raise half pot",
)


class Wordy(Bot):
    def act(self, spot):
        return read_reply(REPLIES[spot.hole[0] % len(REPLIES)], spot)
