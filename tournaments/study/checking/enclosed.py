"""The program that makes a whole check inside the bot's sandbox, and sends back the report."""

import json
import socket
import sys
from typing import Any

from evaluator.errors import InputError
from harness.bot import clock
from harness.processes.launching import run_and_exit
from harness.programs.isolation.host import inherit_masks_and_logging
from tournaments.contests.entrants import hosting
from tournaments.study.checking.api import check
from tournaments.study.checking.checker import Checker
from tournaments.study.checking.findings import Check
from tournaments.study.checking.scenarios import Sparring


def warm_up() -> None:
    hosting.warm_up()
    Checker(Sparring(), Check("", 0), 1).run()


def _serve() -> None:
    with socket.socket(fileno=int(sys.argv[1])) as link, link.makefile("rw") as lines:
        for message in map(json.loads, lines):
            reply: dict[str, Any] = {"id": message["id"]}
            if message["type"] == "load":
                name = message["bot"]
            elif message["type"] == "check":
                try:
                    reply["report"] = check(name, **message["options"]).to_json()
                except InputError as error:
                    reply["refusal"] = str(error)
            print(json.dumps(reply), file=lines, flush=True)


if __name__ == "__main__":
    inherit_masks_and_logging()
    clock.limit.strict = True
    run_and_exit(_serve)
