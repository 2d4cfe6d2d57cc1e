"""How far users' bots are kept from the run and from each other, and the environment they get."""

import os
from typing import NamedTuple

from evaluator.errors import InputError, keep_secret
from evaluator.versions import VERSION_VARIABLE, version_in_force
from harness.processes.sandbox import require_sandbox

_PASSED_ON = (
    "HOME",
    "LANG",
    "LD_LIBRARY_PATH",
    "PATH",
    "RAILBIRD_CACHE",
    "RAILBIRD_SHORTCUTS",
    "TMPDIR",
    "TZ",
    VERSION_VARIABLE,
)
_PREFIXES_PASSED_ON = ("LC_", "MKL_", "NUMBA_", "OMP_", "OPENBLAS_", "PYTHON", "XDG_")


class Confinement(NamedTuple):
    """It names the variables to pass on, and never holds their values."""

    isolate: bool = False
    sandbox: bool = False  # which isolates too
    pass_env: tuple[str, ...] = ()
    strict_clock: bool = False  # as in a sandbox

    @property
    def has_strict_clock(self) -> bool:
        """Whether a bot may stop its clock only while it loads."""
        return self.strict_clock or (self.sandbox and version_in_force() >= 3)

    def check(self) -> None:
        """Refuse now what this process cannot give. A stored run opens without it."""
        if self.sandbox:
            require_sandbox()
        for name in self.pass_env:
            if name not in os.environ:
                raise InputError(f"pass_env: {name} is not set. Export it, and try again.")
            keep_secret(name, os.environ[name])

    def environment(self) -> dict[str, str]:
        """Only what Python and its libraries need, and `pass_env`: the rest may hold the seed."""
        return {"PYTHONHASHSEED": "0"} | {
            name: value
            for name, value in os.environ.items()
            if name in _PASSED_ON or name in self.pass_env or name.startswith(_PREFIXES_PASSED_ON)
        }
