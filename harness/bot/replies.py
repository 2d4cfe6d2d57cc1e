"""Reading an action from a language model's reply, where a whole clause states one."""

import re
import unicodedata
from collections.abc import Iterator

from evaluator.errors import masked
from evaluator.rules.actions import Action
from evaluator.versions import version_in_force
from harness.bot import replies_in_version_2
from harness.bot.spot import Spot

MAX_REPLY = 200_000

_NUMBER = r"\d{1,2}/[1-9]|\d{1,3}(?:,\d{3}){1,4}|\d{0,15}\.?\d{1,15}"
_SHARES = {"half": "1/2", "two thirds": "2/3", "three quarters": "3/4", "third": "1/3"}
_LABEL = r"(?:action|answer|decision|move|play|choice|recommendation|verdict|conclusion)"
# In this order, they turn Markdown, LaTeX, JSON and tags into short plain lines.
_PLAIN = (
    (r"(?s)\A.*</think(?:ing)?>|<think(?:ing)?>.*", ""),
    (r"""[{,]\s{0,40}["'](\w{1,40})["'] ?: ?'?|<(\w{1,40})>""", r"\n\1\2: "),
    (r"\\boxed", "\nfinal answer: "),
    (r"\\[a-z]+|</\w+>|'(?![a-z])|(?<=[a-z]{2})-(?=[a-z])|[^\w\n.,;:!?%/()<=>|~+'–—-]|_", " "),
    (r"[^\S\n]+", " "),
    (r"(?m)^[ >-]+|[ ,]$", ""),
    (r"(?<=to|se|et) ?\(([\d.]{1,20})\)|\((bbs?)\)", r" \1\2"),
    (rf"\b(?:an? )?({'|'.join(_SHARES)})\b(?= (?:of )?(?:the )?pot)", lambda it: _SHARES[it[1]]),
)
_FINAL = re.compile(rf"\bfinal {_LABEL}(?: ?[:–—\n-]| is\b)")
_LABELLED = re.compile(rf"(?m)^(?:my )?{_LABEL} ?[:=\n]")
_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\d))+\??")
_BETWEEN_CLAUSES = re.compile(r"(,(?!\d{3})|[;:=()–—]| - |\b(?:so|therefore|because|since|and)\b)")
_SIZE = (
    rf"(?:(?:{_NUMBER}) to |to |(?P<by>by )|of |for )?(?:(?P<least>(?:the )?min(?:imum)?)|"
    rf"(?P<number>{_NUMBER})? ?(?P<unit>bbs?|big blinds?|k|x|%|chips)?"
    r"(?P<pot> ?(?:of )?(?:the )?pot)?)(?: total)?"
)
_STATEMENT = re.compile(
    rf"(?P<meant>(?:(?:my|the) (?:best |correct |right )?{_LABEL}(?: here)? is(?: to| a)?|let's|"
    r"(?:i think )?(?:i|we)(?:'ll| will| choose to|(?P<owed> should| must| have to)|"
    r"(?:'m| am)(?: going to)?)?) (?:just )?)?"
    r"(?:(?P<call>(?:check(?:/| or | ))?call(?:s|ing)?(?: all ?in)?)"
    r"|(?P<fold>(?:check(?:/| or | ))?fold(?:s|ing)?)|(?P<check>check(?:s|ing)?(?: back)?)"
    r"|(?P<all_in>(?:(?:go(?:ing)?|move|push|shove|raise|bet) )?all ?in|shove|jam)"
    r"|(?P<min>min ?)?(?:(?:re ?)?rais(?:es?|ing)|(?:[3-6]-?)?bet(?:s|ting)?|make it)"
    rf"(?: (?P<size>{_SIZE}))?)"
    rf"(?(size)|(?(call)(?: (?:the )?(?:{_NUMBER})(?: chips| more)?)?|(?(all_in)(?: for \d+)?)))"
    r"(?: (?:(?:to )?(?:the|this|his|my) (?:one|hand|bet|raise|all in|shove)|for value|here|now))*"
)
_AMOUNT = re.compile(
    r"(?m)^(?:(?:raise|bet) ?)?(?:amount|size|sizing|to|total)(?: in)?( bbs?)? ?[:=] ?(.*?)\.?$"
)
_SUPPOSED = re.compile(
    r"\b(?:if|unless|when|whether|either|otherwise|say|says|suppose|assuming|maybe|perhaps|normally"
    r"|usually|sometimes|against|vs|then|next|later|earlier|option|(?:pre)?flop|turn|river)\b"
)
_REASON = re.compile(
    r"[ ,]*(?:$|because|since|(?:[(–—]|- )(?!.*(?:\?|\b(?:or|if|unless|too|no|to)\b)))"
)
_RETRACTED = re.compile(
    r"\b(?:actually|wait|instead|correction|oops|sorry|typo|kidding|scratch|second thought)\b"
)
_MENTION = re.compile(r"(?<!his )(?<!the )\b(fold|call|check|rais|bet(?!ter|ween)|all in|shov|jam)")
_IMAGINED = re.compile(r"\b(?:would|turn|river)\b")
_ANY_SIZE = re.compile(r"\d|\b(?:pot|siz|big|large|max|stack|all in|double|triple|hundred|overbet)")


def read_reply(reply: str, spot: Spot) -> Action:
    """The action that a reply plainly states, as in "Raise to 12" or "Final answer: call".

    A raise is brought within the legal limits, and is the smallest if the reply has no amount.
    Anything that is not plain is a ValueError, whose message can be sent back to the model.
    """
    if version_in_force() < 3:
        return replies_in_version_2.read_reply(reply, spot)
    if len(reply := str(reply)) > MAX_REPLY:
        raise ValueError(f"the reply has over {MAX_REPLY:,} characters")
    whole = unicodedata.normalize("NFKC", reply).lower().replace("’", "'").replace("⁄", "/")
    for pattern, plain in _PLAIN:
        whole = re.sub(pattern, plain, whole)
    *before, text = _FINAL.split(whole)
    if not before:
        *before, text = _LABELLED.split(text, 1)
    text, shown = text.strip("\n :.!"), repr(masked(reply)[-200:])
    found = list(_statements(text))
    decision, end = max(found, key=lambda it: it[1], default=(None, 0))
    # Without a label, whatever other action is named afterwards may be the real one.
    later = "\n".join(it for it in _SENTENCE.findall(text, end) if not _IMAGINED.search(it))
    named = {it for it in _MENTION.findall(later) if decision and it not in decision[0]}
    if not end or _RETRACTED.search(text, end) or (named and not before):
        raise ValueError(f"there is no plainly stated action in the reply {shown}")
    actions = {_action(statement, spot) for statement, _ in found}
    if None in actions:
        actions |= set(_labelled_raises(whole, spot))
        if len(actions) == 1 and end == len(text) and not _ANY_SIZE.search(whole):
            return spot.raise_to(spot.min_raise_to)
        if len(actions) == 1 or (spot.can_raise and actions & {spot.fold(), spot.call()}):
            raise ValueError(f"there is no one action with its amount in the reply {shown}")
    action, *others = (it for it in actions if it is not None)
    if others:
        raise ValueError(f"there is more than one action in the reply {shown}")
    return action


def _statements(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each clause that is an action, and its end if it is a decision: that is in the first or the
    last sentence, with at most a reason after it. Any other has 0, and can only contradict."""
    for sentence in _SENTENCE.finditer(text):
        parts, at, supposed = _BETWEEN_CLAUSES.split(sentence[0]), sentence.start(), False
        for place, part in enumerate(parts):
            at += len(part)
            if found := _STATEMENT.fullmatch(part.strip()):
                placed = sentence.end() == len(text) or not (sentence.start() or found["owed"])
                leads = not place or parts[place - 1] in ("so", "therefore")
                meant = leads or (found["meant"] and parts[place - 1] != ":")
                ends = _REASON.match(text, at, min(sentence.end(), at + 200))
                by_or_to = re.search(r"rais\w+ [\d,]+( chips)?$", found[0])
                restated = by_or_to and re.search(r"\d", text[at : at + 200])
                yield found, at if placed and meant and ends and not (supposed or restated) else 0
            supposed = supposed or bool(_SUPPOSED.search(part))


def _labelled_raises(text: str, spot: Spot) -> Iterator[Action | None]:
    has_a_unit = re.search(r"(?m)^\w{0,9} ?units?:", text)
    for unit, amount in _AMOUNT.findall(text):
        found = _STATEMENT.fullmatch(f"raise {amount}{unit}")
        if has_a_unit or not found:
            raise ValueError(f"cannot read the amount {amount[:40]!r}")
        yield _action(found, spot)


def _action(said: re.Match[str], spot: Spot) -> Action | None:
    """None for a raise with no amount."""
    if said["check"] and spot.to_call:
        raise ValueError(f"a check is not allowed, as there is {spot.to_call} to call")
    if said["fold"] or said["call"] or said["check"] or said["all_in"]:
        return spot.fold() if said["fold"] else spot.all_in() if said["all_in"] else spot.call()
    if not (said["number"] or said["pot"]):
        return spot.raise_to(spot.min_raise_to) if said["min"] or said["least"] else None
    unit = said["unit"] or ""
    top, _, bottom = (said["number"] or "1").replace(",", "").partition("/")
    number = float(top) / float(bottom or 1)
    if said["pot"] or (unit == "%" and not spot.high_bet):
        return spot.raise_pot(number / (100 if unit == "%" else 1))
    chips = number * {"k": 1000, "x": spot.high_bet, "b": spot.big_blind}.get(unit[:1], 1)
    total = chips + spot.high_bet * bool(said["by"])
    # Any of these must be meant in some other unit.
    if bottom or chips < spot.big_blind or total <= spot.high_bet or unit == "%":
        raise ValueError(f"cannot read the amount in {said[0]!r} as a number of chips")
    return spot.raise_to(max(total, spot.min_raise_to))
