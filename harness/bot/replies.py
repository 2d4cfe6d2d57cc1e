"""Reading an action from a language model's reply. It forgives wording, and refuses to guess."""

import re
import unicodedata

from harness.bot.spot import Spot
from harness.rules.actions import Action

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
    r"(?![\d/]|[.,]\d| ?to \d)"
    r"|(?P<share>half|third|quarter|two[ -]thirds|three[ -]quarters)|(?=pot))"
    r"(?P<of>[ -]?(?:of )?(?:the |my )?(?:pot|stack|bb\b|big blind))?"
)
_SHARES = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "two": 2 / 3, "three": 3 / 4}


def read_reply(reply: str, spot: Spot) -> Action:
    """The action in a reply such as "Raise to 12" or "Final Answer: call".

    A raise is brought within the legal limits, and with no amount is the smallest. A reply with no
    action, with several and no last word, or with a check that faces a bet is a ValueError.
    """
    text = unicodedata.normalize("NFKC", str(reply)).lower().replace("’", "'").replace("⁄", "/")
    text = re.sub(r'[*`"$€£{}\[\]()_]|\\text(?:bf)?', " ", _THOUGHTS.sub("", text))
    text = re.sub(r"[^\S\n]+", " ", text)
    for mark in _MARKS:
        for found in reversed(list(mark.finditer(text))):
            rest = text[found.end() :]
            if verbs := _verbs(rest, _line_end(rest)):
                return _one_action(verbs, spot, reply, first=True)
    if alone := _VERB.match(text, len(text) - len(text.lstrip(" \n#>-"))):
        opening = re.split(r"\.\s|[\n!]", text[alone.start() :])[0]
        if len(opening.split()) <= 4 and "?" not in opening and (verbs := _verbs(opening)):
            return _one_action(verbs, spot, reply)
    sentences = reversed(re.split(r"[.!?]\s|\n", text))
    return _one_action(next(filter(None, map(_verbs, sentences)), []), spot, reply)


def _line_end(text: str) -> int:
    """Of the first line that has a word."""
    line = re.search(r"[a-z].*", text)
    return line.end() if line else 0


def _verbs(text: str, end: int | None = None) -> list[re.Match[str]]:
    """The words for actions that are not denied. Nouns count only where there are no others."""

    def follows(pattern: re.Pattern[str], word: re.Match[str]) -> bool:
        return bool(pattern.search(text, max(word.start() - 40, 0), word.start()))

    words = _VERB.finditer(text)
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
    rest = re.sub(r"^[\s,:=]+", "", verb.string[verb.end() : verb.end() + 80])
    if amount := _AMOUNT.match(rest):
        return spot.raise_to(max(_chips(amount, spot), spot.min_raise_to))
    if re.match(r"[^.\n]{0,30}\d|(?:to|by) (?!the min)", rest):
        raise ValueError(f"cannot read the amount in {verb[0] + ' ' + rest[:40]!r}")
    return spot.raise_to(spot.min_raise_to)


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
