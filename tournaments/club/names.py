"""An entry's name as the name of a file."""

import hashlib
import re


def slug(name: str) -> str:
    """Safe in a path and a URL, and different for each name even where case is ignored."""
    plain = "-".join(re.findall(r"[a-z0-9_]+", name.lower()))[:40]
    if plain == name:
        return plain
    return f"{plain or 'entry'}--{hashlib.sha256(name.encode()).hexdigest()[:8]}"
