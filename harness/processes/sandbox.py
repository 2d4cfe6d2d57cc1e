"""Keeping users' bots from the run and each other, by a bare environment and by bubblewrap."""

import contextlib
import errno
import functools
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.errors import InputError, Outage, keep_secret
from evaluator.jit.cache import ROOT
from evaluator.versions import VERSION_VARIABLE, version_in_force
from harness.processes.launching import launch
from harness.processes.mounts import SCRATCH, installed, interpreter_at, lies_in, mount_words
from harness.processes.process import SENT_BY_OTHERS, Process, close_all, supervision

MOST_TASKS = 256  # processes and threads together
PATH = os.pathsep.join([str(Path(sys.executable).parent), "/usr/local/bin", "/usr/bin", "/bin"])

_HOW_TO_GET_IT = (
    "It needs Linux, and bubblewrap 0.8 or later: `apt install bubblewrap`, "
    "`dnf install bubblewrap` or `conda install -c conda-forge bubblewrap`"
)
_REMEDIES = {  # by what bubblewrap says
    "Unknown option": _HOW_TO_GET_IT,
    "uid map|RTM_NEW": (
        "It is denied the use of user namespaces, which AppArmor does on Ubuntu 24.04 and later. "
        "To allow it, put the line `abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) "
        "{{ userns, }}` in /etc/apparmor.d/bwrap, and run "
        "`sudo apparmor_parser -r /etc/apparmor.d/bwrap`"
    ),
    "namespace": (
        "It may not make namespaces. See that the sysctls user.max_user_namespaces and "
        "kernel.unprivileged_userns_clone are not 0, and that no container or AppArmor forbids them"
    ),
}
# shmget, msgget and semget, whose memory belongs to no process, and so could not be weighed.
_REFUSED_CALLS = {"x86_64": (29, 68, 64), "aarch64": (194, 186, 190)}
_APART = (
    *("--die-with-parent", "--new-session", "--unshare-pid", "--unshare-net", "--unshare-ipc"),
    *("--unshare-uts", "--unshare-cgroup-try", "--hostname", "sandbox", "--cap-drop", "ALL"),
)
_OWN_USER = "--unshare-user", "--disable-userns"
_NOBODY = "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"
_OUTSIDE = "XDG_", "RAILBIRD_CACHE", "NUMBA_CACHE_DIR"  # variables that name folders out there
_SLACK_GIGABYTES = 1.0  # for memory that is reserved and never used, such as threads' stacks
_SIGNALLED = 128  # bubblewrap exits with this plus the signal that ended its command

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


class NoSandbox(Outage):
    """This machine cannot give one, whatever the bot."""


@dataclass(frozen=True)
class Sandbox:
    """It shows `own` beside what is installed, and its processes work in `folder`."""

    own: tuple[Path, ...]
    folder: Path

    def shows(self, path: Path) -> bool:
        return lies_in(path.resolve(), (*self.own, *installed()))

    def launch(
        self, words: Sequence[str], *, env: Mapping[str, str], given: list[int], **how: Any
    ) -> Process:
        """As `launch`. What it prints reaches the descriptor `stderr` through a pipe of its own,
        since whoever holds one end of a shared pipe can open the other."""
        require_sandbox()
        as_nobody, _ = _tried(shutil.which("bwrap"))
        bwrap, *rest = self._words(words, as_nobody)
        wrapped = [bwrap, "--seccomp", str(rules := _call_filter()), *rest]
        how["pass_fds"] = (*how.get("pass_fds", ()), rules)
        reading, writing = os.pipe()
        errors = how.pop("stderr", None) or 2
        relay = subprocess.Popen(["cat"], stdin=reading, stdout=errors, stderr=subprocess.DEVNULL)
        close_all([reading])
        how |= {"stderr": writing, "stdout": how.get("stdout") or writing, "env": _inside(env)}

        def status(exit_status: int) -> int:
            with contextlib.suppress(subprocess.TimeoutExpired):
                relay.wait(1.0)
            # It could fake a kill from outside, for which nobody is blamed.
            ending = _SIGNALLED - exit_status
            real = -ending in signal.valid_signals() and ending not in SENT_BY_OTHERS
            return ending if real else exit_status

        return launch(wrapped, given=[*given, writing, rules], tied=False, on_exit=status, **how)

    def _words(self, command: Sequence[str], as_nobody: bool) -> list[str]:
        bwrap = os.path.realpath(shutil.which("bwrap") or "bwrap")
        limits = ["prlimit", f"--nproc={MOST_TASKS}", "--core=0", f"--fsize={2**28}"]
        if gigabytes := supervision.memory_limit:  # a backstop for the weighing
            limits.append(f"--data={int(1e9 * (2 * gigabytes + _SLACK_GIGABYTES))}")
        if not as_nobody:
            mounts = mount_words(self.own, self.folder)
            return [bwrap, *_OWN_USER, *_APART, *mounts, *limits, "--", *command]
        mounts = mount_words((*self.own, *interpreter_at(Path(bwrap))), self.folder)
        outer = bwrap, *_APART, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", *mounts
        inner = bwrap, *_OWN_USER, "--dev-bind", "/", "/"
        return [*outer, *_NOBODY, *inner, *limits, "--", *command]


def _call_filter() -> int:
    """A descriptor from which to read a seccomp program. It fails the refused calls."""
    load_number, if_equal, answer, allow, fail = 0x20, 0x15, 0x06, 0x7FFF_0000, 0x5_0000
    steps = [(load_number, 0, 0, 0)]
    for call in _REFUSED_CALLS.get(os.uname().machine, ()):
        steps += [(if_equal, 0, 1, call), (answer, 0, 0, fail | errno.ENOSYS)]
    reading, writing = os.pipe()
    os.write(writing, b"".join(struct.pack("HBBI", *it) for it in (*steps, (answer, 0, 0, allow))))
    os.close(writing)
    return reading


def why_no_sandbox() -> str:
    """With what to do about it. Empty where there is one."""
    return _tried(shutil.which("bwrap"))[1]


def require_sandbox() -> None:
    if why := why_no_sandbox():
        raise NoSandbox(f"sandbox: {why}.")


@functools.cache
def _tried(bwrap: str | None) -> tuple[bool, str]:
    """(whether to run as nobody, why it fails). Linux holds root to no limit on processes."""
    if bwrap is None:
        return False, f"bubblewrap (bwrap) is not installed. {_HOW_TO_GET_IT}"
    # Under a limit of one task, a child must be refused.
    script = (
        "echo started; prlimit --nproc=1 sh -c 'true & wait' 2>/dev/null || echo capped; "
        '"$0" -S -c "print(\'python\')"'
    )
    for as_nobody in (True, False) if os.geteuid() == 0 else (False,):
        command = ["sh", "-c", script, sys.executable]
        words = Sandbox((), SCRATCH)._words(command, as_nobody)
        try:
            trial = subprocess.run(
                words, env=_inside({}), input="", capture_output=True, text=True, timeout=60
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return False, f"bubblewrap does not run here ({error})"
        said = trial.stderr.strip()[-200:]
        if "capped" in trial.stdout:
            runs = "python" in trial.stdout
            return as_nobody, "" if runs else f"{sys.executable} does not start in it ({said})"
    if trial.stdout:
        return False, "root's processes cannot be capped here, so run as another user"
    remedies = (
        it.format(bwrap=words[0]) for sign, it in _REMEDIES.items() if re.search(sign, said)
    )
    return False, ". ".join([f"bubblewrap does not run here ({said})", *remedies][:2])


def _inside(environment: Mapping[str, str]) -> dict[str, str]:
    """Bubblewrap gets these as its own: on its command line, anybody could read them."""
    kept = {name: it for name, it in environment.items() if not name.startswith(_OUTSIDE)}
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    places = [it for it in sys.path if lies_in(Path(it), installed())]
    own = {"HOME": str(SCRATCH), "TMPDIR": str(SCRATCH), "PATH": PATH}
    return threads | kept | own | {"PYTHONPATH": os.pathsep.join([str(ROOT), *places])}


class Confinement(NamedTuple):
    """How far bots are kept apart. It names variables to pass on, and never holds their values."""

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
