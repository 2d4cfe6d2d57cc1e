"""Numbered JSON requests to a child process. Each has one reply, which repeats its number."""

import json
from typing import Any

from harness.engine.faults import SeatError, Strike
from harness.programs.lines import Lines, rubbish

_decode = json.JSONDecoder().decode


class Conversation(Lines):
    """Taking strict turns ties each fault to one call, whatever the timing."""

    _number = 0

    def ask(self, members: str, data: Any = b"") -> dict[str, Any]:
        """`members` is the inside of a JSON object, whose line the bytes `data` follow.

        After rubbish, both sides are in step again.
        """
        self.request(members, data)
        try:
            line = self.receive()
            if (reply := self.reply_in(line)) is None:
                raise rubbish(line, 'a JSON object with the "id" that it was sent')
        except Strike:
            raise
        except SeatError:
            self.catch_up('"type":"ping"')
            raise
        return reply

    def catch_up(self, members: str) -> dict[str, Any]:
        """Ask, and drop whatever comes before the reply."""
        self.request(members)
        while True:
            try:
                if (reply := self.reply_in(self.receive())) is not None:
                    return reply
            except Strike:
                raise
            except SeatError:
                continue

    def request(self, members: str, data: Any = b"") -> None:
        self._number += 1
        self.send(f'{{"id":{self._number},{members}}}\n'.encode() + data)

    def reply_in(self, line: bytes) -> dict[str, Any] | None:
        try:
            reply = _decode(line.decode())
        except (ValueError, RecursionError):
            return None
        return reply if type(reply) is dict and reply.get("id") == self._number else None


def members(**fields: Any) -> str:
    return json.dumps(fields, separators=(",", ":"))[1:-1]
