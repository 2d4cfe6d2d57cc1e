"""What may be published of an error: its message and line number, but no source, path or key."""

import re
from pathlib import Path

_FRAME = re.compile(r'\s*File "(.*)", line (\d+)')
_FOLDERS = re.compile(r"""(?<![\w<.:/…])/(?:[^\s/'"<>]+/)+""")
_OUTPUT = re.compile(r" Its (?:output|standard error) ends:.*", re.DOTALL)
_LONG_WORD = re.compile(r"[\w+=-]{20,}", re.ASCII)
_CHAINING = ("Traceback (most", "During handling of", "The above exception")
_SHORTEST_SOURCE, _LARGEST_SOURCE, _LONGEST = 12, 2**20, 1_000


def redacted(text: str, copy: Path, club: Path) -> str:
    """`copy` is the folder of the version that the error is about."""
    text = _OUTPUT.sub("", text).replace(f"{copy}/", "")
    source, kept, place = _lines_in(copy), list[str](), ""
    for line in text.splitlines():
        if frame := _FRAME.match(line):
            place = f" ({frame[1]}, line {frame[2]})" if frame[1][:1] not in "/<" else place
        elif line[:1].strip() and not line.startswith(_CHAINING):  # source is shown indented
            for quoted in (it for it in source if it in line):
                line = line.replace(quoted, "…")
            kept.append(line + place)
            place = ""
    text = "\n".join(kept)
    for folder in (copy, *(it for it in (club, *club.parents) if it != it.parent)):
        text = re.sub(rf"(?<![\w<]){re.escape(str(folder))}(?![\w.-])", "…", text)
    text = re.sub(r"""…(?:/[^\s/'"<>]+)+/""", "…/", _FOLDERS.sub("…/", text))
    # One with a digit may be a key that is written in the entry, or a passed one in another form.
    text = _LONG_WORD.sub(lambda it: "…" if re.search(r"\d", it[0]) else it[0], text)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _lines_in(copy: Path) -> list[str]:
    files = (it for it in copy.rglob("*") if it.is_file() and it.stat().st_size < _LARGEST_SOURCE)
    texts = (it.read_text(errors="replace") for it in files if it.suffix != ".pyc")
    lines = {line.strip() for text in texts for line in text.splitlines()}
    return sorted((it for it in lines if len(it) >= _SHORTEST_SOURCE), key=len, reverse=True)
