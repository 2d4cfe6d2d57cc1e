"""Short cuts through numba's compiler, which make a first run several times quicker.

They lean on numba's inner workings. So they are off with a numba that is newer than those tested,
or where RAILBIRD_SHORTCUTS is 0, and then no other module here is imported.
"""

import os

import numba

NEWEST_NUMBA = 0, 68
SWITCH = "RAILBIRD_SHORTCUTS"
JITTED_ONLY = "no_cpython_wrapper"

ARE_ON = os.environ.get(SWITCH) != "0" and numba.version_info.short <= NEWEST_NUMBA
