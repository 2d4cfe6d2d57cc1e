"""A file of PHH or of a site's text as a stream of hands, so that its size does not matter and a
hand that cannot be read spoils no other."""

import contextlib
import functools
import json
import os
import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from evaluator.errors import InputError
from evaluator.inputs import MAX_FILE_BYTES, fold_key, load_toml, streamed_text

MAX_HAND_CHARACTERS = MAX_FILE_BYTES

_CHUNK = 1 << 16
_HEADER = re.compile(
    r"""\n[ \t\xa0\ufeff]*\[\[?[ \t]*([\w"'][^][,\n]{0,299})\]\]?[ \t\xa0]*(?:#.*)?(?=\n)"""
)
# A hand that is cut short may have the next on its last line. Chat that quotes one ends in a quote.
_SITE_HEADER = re.compile(
    r"Poker(?:Stars [\w ]{0,30}(?:Hand|Game)|(?<![a-z] Poker) Hand) #(\w{1,40}):"
    r'(?=.{0,400}\n)(?!.*" *\n)'
)
_HEADLESS = re.compile(r"\n(?=.*\n *Table '.* is the button)")
_FIELD = re.compile(r"^[ \t]*[\w-]+[ \t]*=", re.MULTILINE)
_CONTENT = re.compile(r"^[ \t]*[^#`\s]", re.MULTILINE)
_FENCE = re.compile(r"^```.*", re.MULTILINE)
_PASTED = str.maketrans("\xa0‘’“”", " ''\"\"", "\ufeff\u200b\x1a")
_json = json.JSONDecoder(parse_float=Decimal).raw_decode
# How a line near the top of each other format begins.
_OPENINGS = {
    "a PokerStars summary, or a history that is not in English": r".{0,40}PokerStars",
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
    """A hand that is not valid PHH, or whose text is damaged."""


class Section(NamedTuple):
    """The text of one hand."""

    label: str  # as in [7], or a site's number for it; empty in a file of one hand
    line: int  # the number of the first line of `text`, in PHH
    text: str
    file: str = ""
    from_site: bool = False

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


def files_in(path: str | Path) -> list[str]:
    """A file itself, or those under a folder that are PHH or have a site's hands."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
        return [str(path)]
    return [str(it) for it in sorted(Path(path).rglob("*")) if _holds_hands(it)]


def _holds_hands(path: Path) -> bool:
    if path.suffix.lower() == ".txt":
        with contextlib.suppress(InputError), streamed_text(path) as file:
            return _is_from_site(file.read(_CHUNK))
    return path.suffix.lower() in (".phh", ".phhs")


def _is_from_site(start: str) -> bool:
    """A field of PHH may quote its source."""
    header = _SITE_HEADER.search(start + "\n")
    return header is not None and not _FIELD.search(start, 0, header.start())


def sections(path: str | Path) -> Iterator[Section]:
    """Each hand of a file. InputError if it cannot be opened, or is of no kind that we read."""
    with streamed_text(path) as file:
        start = file.read(_CHUNK)
        if _is_from_site(start):
            yield from _site_sections(str(path), _parts(path, file, start, _SITE_HEADER))
        elif kind := _other_format(start[:1024]):
            raise InputError(
                f"{path} is {kind}. Only PHH and the English hands of PokerStars and GGPoker "
                "are read."
            )
        else:
            yield from _phh_sections(str(path), _parts(path, file, start, _HEADER))


def sections_in(path: str | Path, bad_files: list[str]) -> Iterator[Section]:
    """Of a file or a folder. `bad_files` is told why any cannot be read."""
    for file in files_in(path):
        try:
            yield from sections(file)
        except InputError as error:
            bad_files.append(str(error))


def _site_sections(file: str, parts: Iterator[tuple[str, int, str]]) -> Iterator[Section]:
    for label, _, body in parts:
        first, *others = _HEADLESS.split(body) if body.count("Table '") > bool(label) else [body]
        if label or "*** SUMMARY" in first:
            yield Section(label, 0, first if label else "", file, True)
        yield from (Section(f"after {label or 'the top'}", 0, it, file, True) for it in others)


def _phh_sections(file: str, parts: Iterator[tuple[str, int, str]]) -> Iterator[Section]:
    label, line, text = "", 1, ""
    for name, first, body in parts:
        # A table of someone's own fields belongs to the hand before it, and says nothing to us.
        if not name.startswith(("_", f"{label}.")) or "starting_stacks" in body:
            if label or _CONTENT.search(text):
                yield Section(label, line, text, file)
            label, line, text = name, first, body
    if label or _CONTENT.search(text):
        yield Section(label, line, text, file)


def _parts(
    path: str | Path, file: TextIO, more: str, header: re.Pattern[str]
) -> Iterator[tuple[str, int, str]]:
    """(the name in a header, the number of the next line, the text up to the next header)."""
    name, line, text = "", 0, "\n"
    while True:
        *parts, text = name, *header.split(text + (more or "\n"))
        for name, body in zip(parts[::2], parts[1::2], strict=False):
            yield name.strip(" \"'"), line + 1, body[1:]
            line += body.count("\n") + (header is _HEADER)
        name = parts[-1]
        if len(text) > MAX_HAND_CHARACTERS:
            raise InputError(
                f"{path}, line {line + 1}: a hand is longer than the limit of "
                f"{MAX_HAND_CHARACTERS:,} characters."
            )
        if not more:
            break
        more = file.read(max(_CHUNK, len(text)))
    yield name.strip(" \"'"), line + 1, text[1:]


def _other_format(start: str) -> str:
    """What a file that begins so is, such as 'a Winamax history', or '' if it may be PHH."""
    found = (name for name, it in _OPENINGS.items() if re.search(rf"(?im)^[ \t]*(?:{it})", start))
    return "" if _FIELD.search(start) else next(found, "")
