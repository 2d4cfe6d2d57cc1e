"""Programs that are ACPC clients. We are their dealer, on a loopback port."""

import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from evaluator.rules.actions import Action
from harness.bot.clock import off_the_clock
from harness.bot.spot import Spot
from harness.bot.view import HandResult, View
from harness.engine.faults import SeatError, Strike
from harness.processes.launching import launch
from harness.processes.process import on_failure
from harness.programs.acpc import COMMENTS, VERSION, GameDefinition, match_states, read_action
from harness.programs.lines import Lines, rubbish
from harness.programs.program import Program, Remote, RemoteDriver
from harness.seats.driver import Context, Driver

_HOST = "127.0.0.1"
_STANDARD_ERROR = 2
_TRIAL_GAME = GameDefinition(2, 20_000, 50, 100)


class AcpcProgram(Program):
    def connected(self, game: GameDefinition, errors: int = _STANDARD_ERROR) -> Lines:
        """A new client that has connected and sent its version."""
        with socket.create_server((_HOST, 0)) as listener, tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "holdem.nolimit.game")
            file.write_text(game.definition)
            port, words = listener.getsockname()[1], self.words
            for name, value in {"{host}": _HOST, "{port}": port, "{game}": file}.items():
                words = [word.replace(name, str(value)) for word in words]
            output: Any = {"stdin": subprocess.DEVNULL, "stdout": errors, "stderr": errors}
            process = launch(words, links=[], given=[], cwd=self.directory, **output)
            with on_failure(process.end):
                door = Lines(process, listener.fileno(), listener.fileno())
                door.limit_to(self.startup)
                door.wait()
                connection, _ = listener.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                process.links.append(descriptor := connection.detach())
                lines = Lines(process, descriptor, descriptor)
                lines.limit_to(self.startup)
                if not (version := _next_line(lines)).startswith(b"VERSION:2."):
                    raise rubbish(version, VERSION)
                lines.limit_to(None)
        return lines

    def try_out(self, errors: int) -> bool:
        if "{port}" not in self.command:
            raise InputError(
                "An ACPC client must be told where to connect, as in "
                "'acpc(\"./player {host} {port}\")'."
            )
        self.connected(_TRIAL_GAME, errors).process.end()
        return True

    def driver(self, context: Context, plain: bool) -> Driver:
        return RemoteDriver(self, context, _Client)


def _next_line(lines: Lines) -> bytes:
    while (line := lines.receive()).startswith(COMMENTS):
        pass
    return line


class _Client(Remote[Lines]):
    """The protocol has no way to say "forget", so each game is a match with a new process."""

    _program: AcpcProgram
    _hand, _states_sent = -1, 0

    def begin(self, key: int, payouts: tuple[float, ...]) -> None:
        self.close()

    def act(self, spot: Spot) -> Action:
        lines, state = self._bring_up_to_date(spot)
        asked = state.split(":")[:4]
        while True:
            line = _next_line(lines)
            fields = line.decode(errors="replace").split(":")
            if len(fields) < 6 or fields[0] != "MATCHSTATE":
                raise rubbish(line, "the state followed by an action")
            # An answer to an earlier state is one that a fault has overtaken.
            if fields[:4] == asked:
                if (action := read_action(fields[5], spot)) is None:
                    raise SeatError("no action", f"answered {fields[5]!r:.60}, not f, c or rN")
                return action

    def hand_ended(self, result: HandResult) -> None:
        self._bring_up_to_date(result)

    def _bring_up_to_date(self, view: View) -> tuple[Lines, str]:
        """Send each state that it has not had, and return the last."""
        if self.link is None:
            game = GameDefinition(view.seats, view.starting_stack, view.small_blind, view.big_blind)
            with off_the_clock():
                self.link, self._hand = self._program.connected(game), -1
        if view.hand_number != self._hand:
            self._hand, self._states_sent = view.hand_number, 0
        if not (states := match_states(view, self._states_sent)):
            raise Strike("crash", "the hand has more actions than an ACPC client can be sent")
        self._states_sent += len(states)
        self.link.send("\r\n".join([*states, ""]).encode())
        return self.link, states[-1]
