"""A PHH file as a stream of hands' fields, so that its size does not matter and a hand that cannot
be read spoils no other."""

import functools
import json
import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.errors import InputError
from evaluator.inputs import MAX_FILE_BYTES, fold_key, load_toml, streamed_text

MAX_HAND_CHARACTERS = MAX_FILE_BYTES

_CHUNK = 1 << 16
_HEADER = re.compile(
    r"""\n[ \t\xa0\ufeff]*\[\[?[ \t]*([\w"'][^][,\n]{0,299})\]\]?[ \t\xa0]*(?:#.*)?(?=\n)"""
)
_CONTENT = re.compile(r"^[ \t]*[^#`\s]", re.MULTILINE)
_FENCE = re.compile(r"^```.*", re.MULTILINE)
_PASTED = str.maketrans("\xa0‘’“”", " ''\"\"", "\ufeff\u200b\x1a")
_json = json.JSONDecoder(parse_float=Decimal).raw_decode
# How a line near the top of each other format begins.
_OPENINGS = {
    "a PokerStars history": r"PokerStars [\w ]{0,30}(?:Hand|Game) #",
    "a GGPoker history": r"Poker Hand #",
    "a Full Tilt history": r"Full ?Tilt ?Poker Game #",
    "a Winamax history": r"Winamax Poker - ",
    "an 888poker history": r"\*+ (?:888|Pacific|Cassava)[\w .]{0,30}Hand History",
    "a partypoker history": r"\*+ Hand History for Game",
    "an Ongame history": r"\*+ History for hand",
    "an Absolute Poker history": r"Stage #\d",
    "a Winning Poker Network history": r"Game started at: |Game Hand #",
    "an Ignition history": r"(?:Ignition|Bovada|Bodog)[\w.]{0,5} Hand #",
    "an iPoker history": r"(?:<\?xml[^>]*>\s*)?<(?:session sessioncode|game gamecode)=",
    "a Poker Now log": r"entry,at,order",
    "an Open Hand History": r'\{?\s*"ohh" ?:',
    "an ACPC log": r"(?:MATCH)?STATE:\d",
    "a poker site's history": r"Seat \d+: ",
}


class Unreadable(InputError):
    """A hand that is not valid PHH."""


class Section(NamedTuple):
    """The text of one hand."""

    label: str  # as in [7]; empty in a file of one hand
    line: int  # the number of the first line of `text`
    text: str

    def fields(self) -> dict[str, Any]:
        """Its keys and values, which may be shared with other hands and must not be changed.

        tomllib alone takes a quarter of the time that pokerkit needs for the whole job, so a hand
        with a plain field on each line is read line by line, and mostly from a cache.
        """
        lines = list(filter(None, self.text.split("\n")))
        try:
            fields = dict(map(_known_field if len(self.text) < 4096 else _field, lines))
        except (ValueError, RecursionError, ArithmeticError):
            return self._any_toml()
        return fields if len(fields) == len(lines) else self._any_toml()

    def _any_toml(self) -> dict[str, Any]:
        for text in self.text, _FENCE.sub("", self.text).translate(_PASTED):
            try:
                document = load_toml(text + "\n", Decimal)
            except tomllib.TOMLDecodeError as error:
                cause = re.sub(r"(?<=line )\d+", self._line_in_file, str(error))
                cause = cause.replace("at end of document", f"in the hand from line {self.line}")
            except InputError as error:
                raise Unreadable(str(error)) from None
            else:
                fields = {
                    key if key[:1] == "_" else fold_key(key): document[key] for key in document
                }
                if len(fields) < len(document):
                    raise Unreadable("a field is given twice, in different spellings")
                if any(isinstance(it, dict) and "actions" in it for it in fields.values()):
                    raise Unreadable("it holds other hands: head each with a number, as in [7]")
                return fields
        raise Unreadable(f"it is not valid TOML: {cause}")

    def _line_in_file(self, number: re.Match[str]) -> str:
        return str(self.line + int(number[0]) - 1)


def _field(line: str) -> tuple[str, Any]:
    """Most values are JSON but for their quotes, and JSON is read in C."""
    key, _, text = line.partition(" = ")
    if not (key.isidentifier() and key.islower()):
        raise ValueError(line)
    if '"' not in text and "\\" not in text:
        try:
            value, end = _json(text.replace("'", '"'))
        except ValueError:
            end = -1
        if end == len(text):
            return key, value
    return key, load_toml(line, Decimal)[key]


_known_field = functools.lru_cache(maxsize=512)(_field)


def sections(path: str | Path) -> Iterator[Section]:
    """Each hand of a .phh or .phhs file. InputError if it cannot be opened or is not text."""
    label, line, text = "", 1, ""
    for name, first, body in _tables(path):
        # A table of someone's own fields belongs to the hand before it, and says nothing to us.
        if not name.startswith(("_", f"{label}.")) or "starting_stacks" in body:
            if label or _CONTENT.search(text):
                yield Section(label, line, text)
            label, line, text = name, first, body
    if label or _CONTENT.search(text):
        yield Section(label, line, text)


def _tables(path: str | Path) -> Iterator[tuple[str, int, str]]:
    """(the name in a header, the number of the next line, the text up to the next header)."""
    name, line, text, more = "", 0, "\n", "\n"
    with streamed_text(path) as file:
        while more:
            more = file.read(max(_CHUNK, len(text)))
            if text == "\n" and (kind := _other_format(more[:1024])):
                raise InputError(f"{path} is {kind}, and only PHH is read. Convert it to PHH.")
            *tables, text = name, *_HEADER.split(text + (more or "\n"))
            for name, body in zip(tables[::2], tables[1::2], strict=False):
                yield name.strip(" \"'"), line + 1, body[1:]
                line += body.count("\n") + 1
            name = tables[-1]
            if len(text) > MAX_HAND_CHARACTERS:
                raise InputError(
                    f"{path}, line {line + 1}: a hand is longer than the limit of "
                    f"{MAX_HAND_CHARACTERS:,} characters."
                )
    yield name.strip(" \"'"), line + 1, text[1:]


def _other_format(start: str) -> str:
    """What a file that begins so is, such as 'a PokerStars history', or '' if it may be PHH."""
    if re.search(r"(?m)^[ \t]*[\w-]+[ \t]*=", start):  # a field, which may quote its source
        return ""
    found = (name for name, it in _OPENINGS.items() if re.search(rf"(?im)^[ \t]*(?:{it})", start))
    return next(found, "")
