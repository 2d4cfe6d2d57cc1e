"""Telling a hand history in someone else's format from a broken PHH file."""

import re

# How a line near the top of each begins.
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


def other_format(start: str) -> str:
    """What a file that begins so is, such as 'a PokerStars history', or '' if it may be PHH."""
    if re.search(r"(?m)^[ \t]*[\w-]+[ \t]*=", start):  # a field, which may quote its source
        return ""
    found = (name for name, it in _OPENINGS.items() if re.search(rf"(?im)^[ \t]*(?:{it})", start))
    return next(found, "")
