"""Naming a file as part of a bot."""

import os
import sys
from pathlib import Path

DATA_FILE_EVENT = "railbird.data_file"  # an audit event, which whatever loads the bot listens for


def data_file(path: str | os.PathLike[str]) -> Path:
    """Name a file or folder that the bot depends on, and get its full path.

    A relative path starts from the folder of the file that calls this. Files that a bot opens in
    its own folder need no naming. Name those that lie elsewhere, or that a C library reads.
    """
    caller = sys._getframe(1).f_globals.get("__file__")
    folder = Path(caller).parent if caller else Path.cwd()
    whole = Path(os.path.normpath(folder.absolute() / Path(path).expanduser()))
    if not whole.exists():
        raise FileNotFoundError(f"there is no data file {whole}")
    sys.audit(DATA_FILE_EVENT, whole)
    return whole
