"""How `read_reply` read a reply up to version 2 of play, for stored runs. Never edit it."""

import json
import re
import unicodedata

from evaluator.rules.actions import Action
from harness.bot.spot import Spot

_THOUGHTS = re.compile(r"\A.*</think(ing)?>|<think(ing)?>.*\Z", re.DOTALL)
_MARKS = (
    re.compile(r"\bfinal (?:answer|action|decision)\b(?: is)?|\\boxed"),
    re.compile(r"\b(?:action|answer|decision|move)\s*(?:[:=]|is\b)|<(?:action|answer)>"),
)
_VERB = re.compile(
    r"\b(?:(?P<call>check ?(?:/|or|-) ?call|call(?:s|ing)?)"
    r"|(?P<fold>check ?(?:/|or|-) ?fold|fold(?:s|ing)?)"
    r"|(?P<all_in>all[ -]?in|shov(?:es?|ing)|jam(?:s|ming)?|push)"
    r"|(?P<bet>(?:check[ -]?|re-?|min-?)?rais(?:es?|ing)|(?:[3-6]-?)?bet(?:s|ting)?|make it)"
    r"|(?P<check>check(?:s|ing)?))(?![a-z])"
)
_DENIED = re.compile(r"(?:\b(?:not|never|cannot|than|instead of|no)|n't) (?:\w+ ){0,2}$")
_A_NOUN = re.compile(r"(?:\b(?:the|an?|his|her|their|this|that|your)|\w's) (?:[\w-]+ )?$")
_NUMBER = r"\d+/[1-9]\d*|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+"
_AMOUNT = re.compile(
    rf"(?:(?:it|up|of|for|the|an?|amount|size|chips|about|(?P<by>by)|to|(?:{_NUMBER}) to)"
    r"\b[\s:=,]*)*?"
    rf"(?:(?P<number>{_NUMBER}) ?(?P<unit>bbs?\b|big blinds?|k\b|x|times|%)?"
    r"(?![\d/]|[.,]\d| \d{3}\b| ?to \d)"
    r"|(?P<share>half|third|quarter|two[ -]thirds|three[ -]quarters)|(?=pot))"
    r"(?P<of>[ -]?(?:of )?(?:the |my )?(?:pot|stack|bb\b|big blind))?"
)
_SIZE_FIRST = re.compile(  # as in "a half-pot bet"
    rf"(?:(?:{_NUMBER}) ?(?:bbs?|x|%|(?=[ -]pot))(?:[ -]pot)?|(?:[a-z-]+[ -])?pot)"
    r"(?=(?:[ -]sized?)?[ -]$)"
)
_LABEL = re.compile(r"(?:^[ #>-]*|<)(?:amount|size|sizing) ?[:=>]\s*", re.MULTILINE)
_EVERYTHING = re.compile(r"(?:to )?(?:the )?(?:max|everything|all (?:of )?my|my (?:\w+ )?stack)")
_UNREAD = re.compile(
    r"[^.\n]{0,30}\d|(?:to|by) (?!the min)|(?:big|large|huge|a hundred|one|two|three|four|five"
    r"|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_ACTION_KEY = re.compile(r"(?:final.?)?(?:action|answer|decision|move)")
_AMOUNT_KEY = re.compile(r"(?:(?:raise|bet).?)?(?:amount|size|sizing|to|total|chips)")
_SHARES = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "two": 2 / 3, "three": 3 / 4}


def read_reply(reply: str, spot: Spot) -> Action:
    """The action in a reply such as "Raise to 12" or "Final Answer: call".

    A raise is brought within the legal limits, and with no amount is the smallest. A reply with no
    action, with several and no last word, or with a check that faces a bet is a ValueError.
    """
    text = unicodedata.normalize("NFKC", str(reply)).lower().replace("’", "'").replace("⁄", "/")
    text = _json_in_words(_THOUGHTS.sub("", text))
    text = re.sub(r'[*`"$€£{}\[\]()_]|\\text(?:bf)?', " ", text)
    text = re.sub(r"[^\S\n]+", " ", text)
    for mark in _MARKS:
        for found in reversed(list(mark.finditer(text))):
            if verbs := _verbs(text, found.end(), _line_end(text, found.end())):
                return _one_action(verbs, spot, reply, first=True)
    if alone := _VERB.match(text, len(text) - len(text.lstrip(" \n#>-"))):
        opening = re.split(r"\.\s|[\n!]", text[alone.start() :])[0]
        if len(opening.split()) <= 4 and "?" not in opening and (verbs := _verbs(opening)):
            return _one_action(verbs, spot, reply)
    sentences = reversed(re.split(r"[.!?]\s|\n", text))
    return _one_action(next(filter(None, map(_verbs, sentences)), []), spot, reply)


def _json_in_words(text: str) -> str:
    """The last object that has an action becomes that action, without its reasons."""
    for opening in reversed(list(re.finditer(r'\{\s*"', text))):
        try:
            fields, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        actions = [it for key, it in fields.items() if _ACTION_KEY.fullmatch(key)]
        amounts = [it for key, it in fields.items() if _AMOUNT_KEY.fullmatch(key) and it]
        if actions and isinstance(actions[-1], str):
            amount = f"amount: {amounts[0]}" if amounts else ""
            return f"{text[: opening.start()]}\naction: {actions[-1]}\n{amount}\n{text[end:]}"
    return text


def _line_end(text: str, start: int) -> int:
    """Of the first line from `start` that has a word."""
    line = re.compile(r"[a-z].*").search(text, start)
    return line.end() if line else 0


def _verbs(text: str, start: int = 0, end: int | None = None) -> list[re.Match[str]]:
    """The words for actions that are not denied. Nouns count only where there are no others."""

    def follows(pattern: re.Pattern[str], word: re.Match[str]) -> bool:
        return bool(pattern.search(text, max(word.start() - 40, start), word.start()))

    words = _VERB.finditer(text, start)
    meant = [it for it in words if (end is None or it.start() < end) and not follows(_DENIED, it)]
    return [it for it in meant if not follows(_A_NOUN, it)] or meant


def _one_action(verbs: list[re.Match[str]], spot: Spot, reply: str, first: bool = False) -> Action:
    """With `first`, whatever follows the first action is a remark, unless it is an alternative."""
    shown = repr(str(reply)[-200:])
    if not verbs:
        raise ValueError(f"there is no action in the reply {shown}")
    if len(verbs) > 1:
        between = verbs[0].string[verbs[0].end() : verbs[1].start()]
        if verbs[1]["all_in"] and re.fullmatch(r"[\d\s,.]*(?:and is |to )?", between):
            verbs = [verbs[1] if verbs[0]["bet"] else verbs[0], *verbs[2:]]
        elif first and not re.search(r"\bor\b|[/|]|^,? ?$", between):
            verbs = verbs[:1]
    if len(actions := {_action(verb, spot) for verb in verbs}) > 1:
        raise ValueError(f"there is more than one action in the reply {shown}")
    return actions.pop()


def _action(verb: re.Match[str], spot: Spot) -> Action:
    if verb["check"] and spot.to_call:
        raise ValueError(f"a check is not allowed, as there is {spot.to_call} to call")
    if not verb["bet"]:
        return spot.fold() if verb["fold"] else spot.all_in() if verb["all_in"] else spot.call()
    return spot.raise_to(max(_size(verb, spot), spot.min_raise_to))


def _size(verb: re.Match[str], spot: Spot) -> float:
    """From the words after the verb, or else those before it, or else a labelled amount."""
    text = verb.string
    after = re.sub(r"^(?:[\s,:=]|</\w+>)+", "", text[verb.end() : verb.end() + 80])
    before = _SIZE_FIRST.search(text, max(verb.start() - 40, 0), verb.start())
    labelled = [text[it.end() : it.end() + 80] for it in _LABEL.finditer(text)][-1:]
    places = [after, *([re.sub(r"^(?:an?|full)[ -]", "", before[0])] if before else []), *labelled]
    for words in places:
        if amount := _AMOUNT.match(words):
            return _chips(amount, spot)
        if _EVERYTHING.match(words):
            return spot.max_raise_to
    if before or any(map(_UNREAD.match, places)):
        said = text[before.start() if before else verb.start() : verb.end() + 40]
        raise ValueError(f"cannot read the amount in {said!r}")
    return 0


def _chips(amount: re.Match[str], spot: Spot) -> float:
    """The total for the street."""
    unit, of = amount["unit"] or "", amount["of"] or ""
    top, _, bottom = (amount["number"] or "1").replace(",", "").partition("/")
    number = float(top) / float(bottom or 1) * {"k": 1000, "%": 0.01}.get(unit, 1)
    if share := amount["share"]:
        number = _SHARES[re.split("[ -]", share)[0]]
    if "stack" in of:
        return spot.bet + number * spot.stack
    if "b" in unit or "b" in of:
        number *= spot.big_blind
    elif of or share or bottom or unit == "%":
        return spot.high_bet + number * (spot.pot + spot.to_call)
    elif unit in ("x", "times"):
        number *= spot.high_bet or spot.big_blind
    return number + spot.high_bet * bool(amount["by"])
