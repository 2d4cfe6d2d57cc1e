"""Playing one of our bots on an ACPC dealer."""

import dataclasses
import secrets
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.errors import InputError
from evaluator.inputs import parse_count
from evaluator.rules.chance import seed_words
from evaluator.rules.stakes import Stakes
from harness.engine.faults import Fault
from harness.programs.acpc import GameDefinition
from harness.programs.acpc_player import play_match
from harness.seats.standalone import StandaloneBot
from tournaments.contests.entrants.entrant import Entrant, Given, confine
from tournaments.contests.entrants.scopes import activate
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import BB_PER_100, Standing
from tournaments.stats import Sample

_CONNECT_SECONDS = 10.0


@dataclasses.dataclass(frozen=True)
class DealerMatch:
    seed: int
    complete: bool  # the dealer hung up between hands, after at least one
    interrupted: bool  # by Ctrl-C
    hands: int
    chips: int
    standing: Standing
    faults: list[Fault]  # the first of each kind

    def to_json(self) -> dict[str, Any]:
        counts = {key: vars(self)[key] for key in ("seed", "complete", "hands", "chips")}
        return {"format": "connect", **counts, "standings": [self.standing.to_json()]}


def connect(
    bot: Given,
    host: str,
    port: int | str,
    *,
    game: str | Path,
    seed: int | str | None = None,
    sandbox: bool | None = None,
    pass_env: str | Sequence[str] | None = None,
) -> DealerMatch:
    """Play until the dealer hangs up. `game` is the dealer's own .game file.

    The match is one game, so one instance plays all of it.
    """
    rules, entrant = GameDefinition.read(game), Entrant.of(bot)
    port = parse_count(port, "port", low=1, high=65_535)
    seed = secrets.randbelow(2**53) if seed is None else parse_count(seed, "seed", low=0)
    if entrant.entries != 1:
        raise InputError("A dealer's port is one seat, so leave out the bot's @.")
    confinement = Options({"sandbox": sandbox, "pass_env": pass_env}).confinement()
    confine([entrant], confinement, (rules.stack, Stakes(rules.small_blind, rules.big_blind)))
    standalone = StandaloneBot(entrant.bot)
    activate(entrant.scope)
    won: list[int] = []
    complete = interrupted = False
    try:
        standalone.begin(int(seed_words(seed)[0]))
        with _dial(host, port) as connection, connection.makefile("rwb") as dealer:
            won += play_match(standalone, rules, dealer)  # which keeps those before an error
        complete = bool(won)
    except ConnectionError:
        pass
    except KeyboardInterrupt:
        interrupted = True
    finally:
        standalone.lineup.close()
        activate(None)
    counts, faults = standalone.lineup.take_faults()
    scale = 100 / rules.big_blind
    sample = Sample.of(np.array(won, float) * scale) if won else Sample()
    bounds = -scale * rules.stack, scale * rules.stack * (rules.seats - 1)
    standing = Standing.measured(entrant, BB_PER_100, sample, bounds, None, False)
    standing = dataclasses.replace(standing, faults=sum(counts.values()))
    return DealerMatch(seed, complete, interrupted, len(won), sum(won), standing, faults)


def _dial(host: str, port: int) -> socket.socket:
    try:
        connection = socket.create_connection((host, port), _CONNECT_SECONDS)
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot reach a dealer at {host}:{port}: {why}.") from None
    connection.settimeout(None)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection
