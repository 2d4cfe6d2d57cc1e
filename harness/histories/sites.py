"""What a hand says in the English text of PokerStars and GGPoker. The rules judge it later."""

import contextlib
import functools
import json
import re
from dataclasses import dataclass
from typing import Any

from evaluator.cards import quoted
from evaluator.rules.actions import CALL, FOLD, RAISE
from evaluator.rules.hand import MAX_SEATS
from harness.histories.files import Unreadable
from harness.histories.notation import (
    MAX_AMOUNT,
    MUCK,
    NONSENSE,
    OutOfScope,
    Transcript,
    action_word,
    amount_text,
    pack_action,
)

SUMMARY = "*** SUMMARY ***"
OUR_CHAT = "Railbird [observer] said, "  # and then, as JSON, what the text has no place for

_KINDS = {"folds": FOLD, "checks": CALL, "calls": CALL, "bets": RAISE, "raises": RAISE}
_SUM = r"[^\d\s(),.-]{0,3}\d[\d,]{0,30}(?:\.\d{1,9})?"
_GAME = re.compile(
    r"(?i)(?:(?:6\+|Split|Swap|Tempest|\d.Card|\w+ Draw) )?(?:Hold'em|Omaha|PLO|Stud|Razz|Draw"
    r"|Badugi|Courchevel|ShortDeck|2-7 Lowball)(?:(?! - |Hold'em|Omaha)[^(),])*"
)
_STAKES = re.compile(rf"({_SUM})/({_SUM})(?: [A-Z]+|\(.*?\))?\)")
_TABLE = re.compile(r"Table '.*' (?:(\d\d?)-max )?.*Seat #(\d\d?) is the button")
_SEAT = re.compile(rf"Seat (\d\d?): (.+) \(({_SUM}) in chips[^()]*\)(.*)")
_DEED = re.compile(
    r"(folds|checks|calls|bets|raises|shows|mucks hand|doesn't show hand|sits out|is sitting out"
    r"|posts (?:the ante|(?:small|big|missed) blind|small & big blinds|straddle)|straddle"
    r"|Chooses to EV Cashout|Receives Cashout|Pays Cashout Risk)"
    rf"(?:(?: {_SUM} to)? \(?({_SUM})\)?)?(?: and is all-in| \[([\w ]+)\](?: \([^:]*\))?)?"
)
_DEAL = re.compile(r"Dealt to (.+) \[([\w ]+)\]")
_BOARD = re.compile(r"\*\*\* (FIRST |SECOND |THIRD )?(?:FLOP|TURN|RIVER) \*\*\* .*\[([\w ]+)\]")
_RETURN = re.compile(rf"Uncalled bet \(({_SUM})\) returned to (.+)")
_COLLECT = re.compile(rf"(.+) collected ({_SUM}) from (?:main |side )?pot(?:-\d)?")
_CASH_OUT = re.compile(rf"(.+) cashed out the hand for ({_SUM})(?: \| Cash Out Fee \S+)?")
_TOTAL = re.compile(rf"Total pot ({_SUM})[^|]*((?:\| \w+ {_SUM} ?)*)")
_MUCKED = re.compile(r"Seat (\d\d?): .* mucked \[([\w ]+)\]")


@dataclass(slots=True)
class SiteTranscript(Transcript):
    """Its actions are the site's own lines, and its fields are named as in PHH."""

    ending: list[int]  # the finishing stacks, by the text's own sums
    rake: int  # with every other fee
    miscount: str  # how those sums fail to add up
    caveat: str  # why the rules do not say how it ends

    def player(self, place: int) -> str:
        return str(self.fields["players"][place])


def transcribe_site(text: str) -> SiteTranscript:
    """Of a hand from just after its number. Raises Unreadable or OutOfScope."""
    header, *lines = [it for it in map(str.strip, text.split("\n")) if it] or [""]
    game = (_GAME.findall(header[:400]) or [header.rpartition("(")[0][:60]])[-1].strip()
    game += " with a cap" * (" Cap - " in header)
    if lines and game.lower() not in ("hold'em no limit", ""):
        raise OutOfScope(f"another variant, {game}")
    if SUMMARY not in lines[1:-2]:  # the pot's line is whole only if another follows
        raise Unreadable("it is cut short")
    end = lines.index(SUMMARY, 1)
    stakes, table = _STAKES.search(header[:400]), _TABLE.match(lines[0][:400])
    if not (game and stakes and table):
        raise Unreadable("its first lines do not give the game, the blinds and the button")
    reader = _SiteReader(lines[1:end], stakes[1], stakes[2], int(table[2]), int(table[1] or 0))
    return reader.transcript(lines[end + 1 :])


class _SiteReader:
    """Follows a hand's lines. Lists are by player, from the button's left."""

    def __init__(self, lines: list[str], small: str, big: str, button: int, size: int) -> None:
        self.decimals = 0 if (small + big).replace(",", "").isdecimal() else 2
        self.small, self.big = self._chips(small), self._chips(big)
        found = [it for it in map(_SEAT.fullmatch, lines[: MAX_SEATS + 1]) if it]
        seats = [it for it in found if not it[4] or _plays(it[2], lines)]
        seats.sort(key=lambda it: (int(it[1]) <= button, int(it[1])))
        self.players = {it[2]: place for place, it in enumerate(seats)}
        if not 2 <= len(self.players) == len(seats) <= MAX_SEATS:
            raise Unreadable(f"it needs 2 to {MAX_SEATS} players, each with a name of their own")
        self.stacks = [self._chips(it[3]) for it in seats]
        self.antes, self.dead, self.blinds, self.bets, self.paid, self.won, self.aside = (
            [0] * len(seats) for _ in range(7)
        )
        self.fields: dict[str, Any] = {"players": list(self.players), "_button": button}
        self.fields |= {"seats": [int(it[1]) for it in seats], "seat_count": size}
        self.actions: list[tuple[str, int]] = []  # each line, and its word for the judge
        self.forfeits: list[tuple[str, int]] = []
        self.posted: set[str] = set()
        self.caveat, self.dropped, self.returned = "", 0, False
        for line in lines[len(found) :]:
            self._read(line)

    def _chips(self, text: str) -> int:
        return _chips(text, self.decimals)

    def _read(self, line: str) -> None:
        """A name may hold anything, but what follows it has no colon, and chat ends in a quote."""
        name, _, words = line.rpartition(": ")
        if name in self.players and (deed := _deed(words, self.decimals)):
            self._act(line, self.players[name], *deed)
        elif line.endswith('"'):
            if line.startswith(OUR_CHAT):
                with contextlib.suppress(ValueError, TypeError, RecursionError):
                    self.fields = json.loads(line[len(OUR_CHAT) + 1 : -1]) | self.fields
        elif it := _BOARD.fullmatch(line):
            self.bets = [0] * len(self.bets)
            if it[1] in ("SECOND ", "THIRD "):
                self.caveat = "the board is run more than once"
            else:
                self._see(line, "d db", it[2])
        elif it := _DEAL.fullmatch(line):
            if it[1] in self.players:
                self._see(line, f"d dh p{self.players[it[1]] + 1}", it[2])
        elif it := _RETURN.fullmatch(line):
            self.paid[self._player(it[2])] -= self._chips(it[1])
            self.returned = True
        elif it := _COLLECT.fullmatch(line):
            self.won[self._player(it[1])] += self._chips(it[2])
        elif it := _CASH_OUT.fullmatch(line):
            self._act(line, self._player(it[1]), "Receives Cashout", self._chips(it[2]), "")
        elif line.startswith("Cash Drop to Pot : total "):
            self.dropped, self.caveat = self._chips(line.split()[-1]), "the site adds to the pot"
        elif name and not line.startswith(tuple(f"{it} " for it in self.players)):
            if words.startswith(("posts ", *_KINDS)):
                self._player(name)
            if name in self.players:
                raise Unreadable(f"the line {quoted(line)} is not understood")

    def _player(self, name: str) -> int:
        if name not in self.players:
            raise Unreadable(f"{quoted(name)} is in the hand, and has no seat")
        return self.players[name]

    def _see(self, line: str, action: str, cards: str) -> None:
        if (word := action_word(f"{action} {cards.replace(' ', '')}")) == NONSENSE:
            raise Unreadable(f"{quoted(cards)} are not cards")
        self.actions.append((line, word))

    def _act(self, line: str, player: int, verb: str, chips: int, cards: str) -> None:
        if verb == "folds" and self.paid[player] == self.stacks[player]:
            self.forfeits.append((line, pack_action(MUCK, player, 0)))  # all in, and sitting out
        elif verb in _KINDS:
            chips -= self.bets[player] * (verb == "raises")
            self.paid[player] += chips
            self.bets[player] += chips
            self.actions.append((line, pack_action(_KINDS[verb], player, self.bets[player])))
        elif verb.startswith(("posts", "straddle")):
            self._post(player, verb.removeprefix("posts "), chips)
        elif verb.startswith(("Receives", "Pays")):
            self.aside[player] += chips if verb == "Receives Cashout" else -chips
            self.caveat = "a player cashes out"
        if cards or verb == "mucks hand":
            self._see(line, f"p{player + 1} sm", cards)

    def _post(self, player: int, what: str, chips: int) -> None:
        """After the big blind, a small one is dead, and a big one does not move the action."""
        chips -= self.bets[player] * (what == "straddle")  # which is given as a total
        self.paid[player] += chips
        is_late, is_all_in = "big blind" in self.posted, self.paid[player] == self.stacks[player]
        if what == "the ante":
            self.antes[player] += chips
        elif what == "missed blind" or (what == "small blind" and is_late):
            self.dead[player] += chips
        else:
            live = min(chips, self.big) if what == "small & big blinds" else chips
            self.dead[player] += chips - live
            self.bets[player] += live
            owed = self.small if what == "small blind" else self.big
            blind = max(self.bets[player], owed * is_all_in)
            self.blinds[player] = -blind if is_late and what != "straddle" else blind
            if what == "big blind" and not is_late:
                self.big = blind  # GGPoker's header may be a level ahead
            self.posted.add(what)

    def _seat_silent_blinds(self) -> None:
        """A blind that is all in for the ante has no line, and the others still owe it."""
        small, big = (1, 0) if len(self.stacks) == 2 else (0, 1)
        is_all_in = [ante == stack for ante, stack in zip(self.antes, self.stacks, strict=True)]
        has_small = is_all_in[small] and (self.blinds[big] > 0 or is_all_in[big])
        if has_small and "_small_blind" not in self.fields:
            self.blinds[small] = self.small
        elif "small blind" not in self.posted:
            self.fields["_small_blind"], big = self.small, 0
        if is_all_in[big] and "big blind" not in self.posted:
            self.blinds[big] = self.big

    def transcript(self, summary: list[str]) -> SiteTranscript:
        self._seat_silent_blinds()
        self.actions += self.forfeits
        for line in summary:
            if (it := _MUCKED.fullmatch(line)) and int(it[1]) in self.fields["seats"]:
                self._see(line, f"p{self.fields['seats'].index(int(it[1])) + 1} sm", it[2])
        min_bet, are_dead = self.big or max(self.antes), not all(self.antes) or any(self.dead)
        if min(min_bet, *self.stacks) <= 0:
            raise Unreadable("it needs a big blind or an ante, and players with chips")
        antes = [sum(it) for it in zip(self.antes, self.dead, strict=True)]
        balance = self._balance(summary[0])
        sums = zip(self.stacks, self.paid, self.won, self.aside, strict=True)
        return SiteTranscript(
            {"_ante": max(self.antes), **self.fields, "actions": [it for it, _ in self.actions]},
            self.stacks,
            antes if are_dead else [max(antes)] * len(antes),
            self.blinds,
            min_bet,
            are_dead,
            [word for _, word in self.actions],
            self.decimals,
            [],
            [stack - paid + won + aside for stack, paid, won, aside in sums],
            *balance,
            self.caveat,
        )

    def _balance(self, line: str) -> tuple[int, str]:
        """(the rake, any miscount). Older text leaves out the rake, or a bet that nobody called."""
        if not (total := _TOTAL.fullmatch(line)):
            raise Unreadable("its summary does not give the pot")
        pot, words = self._chips(total[1]), total[2].split()
        fees = dict(zip(words[1::3], map(self._chips, words[2::3]), strict=True))
        if not self.returned and sum(self.paid) + self.dropped > pot:
            live = [paid - dead for paid, dead in zip(self.paid, self.dead, strict=True)]
            self.paid[live.index(max(live))] -= max(live) - sorted(live)[-2]
        rake, stated = pot - sum(self.won), sum(fees.values())
        is_stated = rake in (stated, stated - fees.get("Tax", 0))  # which not every winner pays
        if (bets := sum(self.paid) + self.dropped) != pot:
            amounts, what = (bets, pot), "the bets come to {}, and the pot is {}"
        elif is_stated or (rake > 0 and (any(self.aside) or (self.decimals and not fees))):
            return rake, ""
        else:
            amounts, what = (pot - rake + stated, pot), "{} is paid from a pot of {}"
        return rake, what.format(*(amount_text(it, self.decimals) for it in amounts))


def _plays(name: str, lines: list[str]) -> bool:
    """One who sits out is dealt into a tournament's hand, and not into one of cash."""
    starts = tuple(f"{name}: {it}" for it in ("posts", *_KINDS))
    return any(line.startswith(starts) for line in lines)


@functools.lru_cache(maxsize=4096)
def _deed(words: str, decimals: int) -> tuple[str, int, str] | None:
    """(the verb, the last amount, any cards) of what follows a player's name."""
    it = _DEED.fullmatch(words)
    return it and (it[1], _chips(it[2] or "0", decimals), it[3] or "")


@functools.lru_cache(maxsize=4096)
def _chips(text: str, decimals: int) -> int:
    it = re.fullmatch(r"[^\d-]*(\d{1,20}|\d{1,3}(?:,\d{3}){1,6})(?:\.(\d\d?))?", text)
    if not it or (int(it[2] or 0) and not decimals):
        raise Unreadable(f"{quoted(text)} is not an amount of this game")
    chips = int(it[1].replace(",", "") + (it[2] or "").ljust(decimals, "0")[:decimals])
    if chips > MAX_AMOUNT:
        raise OutOfScope(f"an amount is over the limit of {MAX_AMOUNT:,} chips or cents")
    return chips
