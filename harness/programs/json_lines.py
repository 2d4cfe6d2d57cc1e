"""Programs that speak our JSON Lines protocol on their standard input and output."""

import os
from typing import Any

from evaluator.rules.actions import Action
from harness.bot.clock import off_the_clock
from harness.bot.spot import Spot
from harness.bot.view import HandResult
from harness.engine.faults import SeatError, Strike
from harness.processes.process import on_failure
from harness.programs.conversation import Conversation, members
from harness.programs.lines import rubbish
from harness.programs.messages import act_message, action_in, hand_ended_message
from harness.programs.program import Program
from harness.programs.remote import Remote

PROTOCOL = 1


class JsonProgram(Program):
    def greeted(self, errors: int | None = None) -> tuple[Conversation, dict[str, Any]]:
        """A new process, still on the `startup` clock, and its answer to the greeting."""
        (their_input, writing), (reading, their_output) = os.pipe(), os.pipe()
        process = self.launch(
            links=[writing, reading],
            given=[their_input, their_output],
            stdin=their_input,
            stdout=their_output,
            stderr=errors,
        )
        conversation = Conversation(process, reading, writing)
        conversation.limit_to(self.startup)
        with on_failure(process.end):
            return conversation, _greet(conversation)

    def try_out(self, errors: int) -> bool:
        conversation, answer = self.greeted(errors)
        try:
            conversation.ask(members(type="ping"))
        except Strike as strike:
            raise SeatError(strike.kind, f"after hello it was sent a ping, and {strike}") from None
        finally:
            conversation.process.end()
        self.concurrent = self.concurrent or answer.get("concurrent") is True
        return bool(answer.get("hand_ended"))

    def remote(self) -> Remote[Any]:
        return _JsonRemote(self)


def _greet(conversation: Conversation) -> dict[str, Any]:
    conversation.request(members(type="hello", protocol=PROTOCOL))
    try:
        line = conversation.receive()
    except Strike as strike:
        if strike.kind != "time limit":
            raise
        hint = "Does it flush each line? If it is slow to start, give it more, as in startup=60"
        raise Strike(strike.kind, f"{strike}. {hint}") from None
    if (answer := conversation.reply_in(line)) is None or "protocol" not in answer:
        raise rubbish(line, f'{{"id":1,"protocol":{PROTOCOL}}}')
    if answer["protocol"] != PROTOCOL:
        theirs = answer["protocol"]
        raise SeatError("rubbish", f"it speaks protocol {theirs!r:.20}, and we speak {PROTOCOL}")
    return answer


class _JsonRemote(Remote[Conversation]):
    """A process that lasts from game to game, and is told of each new one."""

    def __init__(self, program: JsonProgram) -> None:
        self._program = program

    def begin(self, key: int, payouts: tuple[float, ...]) -> None:
        self._new_game = members(type="new_game", seed=key >> 32, payouts=payouts)
        if self._link:
            try:
                self._link.catch_up(self._new_game)
            except Strike:
                # It died between games. That is no fault, or results would depend on the workers.
                self.close()
        self.running()

    def running(self) -> Conversation:
        if self._link is None:
            with off_the_clock():
                self._link, _ = self._program.greeted()
            self._link.limit_to(None)
            self._link.catch_up(self._new_game)
        return self._link

    def act(self, spot: Spot) -> Action:
        return action_in(self.running().ask(act_message(spot)), spot)

    def hand_ended(self, result: HandResult) -> None:
        self.running().ask(hand_ended_message(result))
