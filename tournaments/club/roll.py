"""Who plays: each entry's newest good version, and the marks."""

import datetime
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from evaluator.errors import InputError, printable
from tournaments.club import entries
from tournaments.club.rules import ClubRules
from tournaments.club.store import ClubStore, Version
from tournaments.club.trial import check_the_setup, try_out
from tournaments.contests.entrants.files import digest_of_file

BUILT_IN = " (built in)"  # after the name of a mark, if an entry has that name

_LARGE = 2**20  # bytes, from which a file is read again only if it seems to have changed


class Rejection(NamedTuple):
    entry: str
    file: str  # its name among the entries
    version: int | None  # None if it could not be copied
    reason: str
    plays_on: int | None  # its last good version


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")


class Roll:
    """The club's players. Every new version is copied into the club as this is built."""

    def __init__(
        self, store: ClubStore, rules: ClubRules, paths: list[Path], tell: Callable[[str], None]
    ) -> None:
        self.store, self.rules, self.tell = store, rules, tell
        self._paths, names = entries.named(paths, store.fact("names") or _names_in(store))
        store.save(names=names)
        self._known, self._large = store.fact("large_files") or {}, dict[str, str]()
        self._handed_in: dict[str, Version | str] = {}  # or why it cannot be copied
        for name, path in self._paths.items():
            try:
                self._handed_in[name] = self._version_of(name, path)
            except InputError as error:
                self._handed_in[name] = printable(str(error))
        store.save(large_files=self._large)
        self.marks = [self._mark(it.name, str(it.bot_name)) for it in rules.marks]

    def players(self) -> list[Version]:
        """In the order of their ids, as in every run."""
        good = filter(None, map(self._playing, self._handed_in))
        return sorted([*good, *self.marks], key=lambda version: version.id)

    def rejected(self) -> list[Rejection]:
        found = []
        for name, it in self._handed_in.items():
            number, reason = (None, it) if isinstance(it, str) else (it.number, it.refusal)
            if reason:
                good, file = self._playing(name), printable(self._paths[name].name)
                found.append(Rejection(name, file, number, reason, good.number if good else None))
        return found

    def name_of(self, version: Version) -> str:
        taken = version.number is None and version.name in self._paths
        return version.name + BUILT_IN * taken

    def bot(self, version: Version) -> dict[str, str]:
        """As a spec has it."""
        if version.number is None:
            return {"name": self.name_of(version), "bot": version.digest}
        folder = self.store.copy_of(version)
        bot = entries.bot_name(folder, version.main)
        return {"name": version.name, "bot": bot, "folder": str(folder)}

    def try_the_new(self, retry: bool) -> None:
        """Each entry's versions, from the newest back to one that is good."""
        store, conditions = self.store, self.rules.verdicts_rest_on
        if retry or store.fact("verdicts_rest_on") != conditions:
            for version in [it for it in store.versions if it.tried and it.refusal]:
                version.tried = False
                store.keep(version)
            store.save(verdicts_rest_on=conditions)
        for name in self._paths:
            for version in sorted(self.store.versions_of(name), key=lambda it: -it.handed_in):
                if not version.tried and store.copy_of(version).is_dir():
                    self.put_on_trial(version)
                if version.is_good:
                    break

    def put_on_trial(self, version: Version, thorough: bool = False) -> None:
        self.tell(f"Trying {version.name}, version {version.number}.")
        folder = self.store.copy_of(version)
        if not folder.is_dir():
            raise InputError(f"The club's copy {folder} is missing. Put it back.")
        try:
            entries.unpack_if_zipped(folder)
            version.main = version.main or entries.main_file(folder, self._paths[version.name].name)
        except InputError as error:
            self._judge(version, str(error))
            return
        out = self.store.folder / "trials" / version.place
        if why := try_out(self.bot(version), self.rules, out, thorough):
            self.set_aside({version.id: why})
        else:
            self._judge(version, "")

    def set_aside(self, reasons: dict[int, str]) -> None:
        """By their ids. If the failure may be ours, this raises and holds nothing against them."""
        if reasons:
            check_the_setup(self.rules, self.store.folder)
        for number, why in reasons.items():
            self._judge(self.store.versions[number], why)

    def _judge(self, version: Version, refusal: str) -> None:
        """Store the verdict, with the club's folder taken out of any path in it."""
        version.tried = True
        version.refusal = printable(refusal.replace(f"{self.store.copy_of(version)}/", ""))
        self.store.keep(version)

    def _playing(self, name: str) -> Version | None:
        good = (it for it in self.store.versions_of(name) if it.is_good)
        return max(good, key=lambda it: it.handed_in, default=None)

    def _version_of(self, name: str, path: Path) -> Version:
        files, earlier = entries.files_of(path), self.store.versions_of(name)
        known = {it.digest: it for it in earlier}
        if not (version := known.get(entries.digest_of(files, self._digest_of_file))):
            version = Version(len(self.store.versions), name, len(earlier) + 1, "", now())
            version = known.get(self._copy(files, version), version)
        elif not self.store.copy_of(version).is_dir():
            version.tried = False  # its trial unpacks it
            self.store.keep(version)
            entries.copy(files, self.store.copy_of(version))
        latest = max((it.handed_in for it in earlier), default=0)
        if not version.handed_in or version.handed_in < latest:
            version.handed_in = latest + 1
            self.store.keep(version)
        return version

    def _copy(self, files: entries.Files, version: Version) -> str:
        """The hash is taken of the copy, since its author may be saving the original right now."""
        try:
            version.digest = entries.digest_of(entries.copy(files, self.store.copy_of(version)))
        except FileNotFoundError:
            shutil.rmtree(self.store.copy_of(version), ignore_errors=True)
            raise InputError("It changed while it was being copied.") from None
        return version.digest

    def _digest_of_file(self, file: Path) -> str:
        if not file.exists() or (status := file.stat()).st_size < _LARGE:
            return digest_of_file(file)
        stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        self._large[stamp] = digest = self._known.get(stamp) or digest_of_file(file)
        return digest

    def _mark(self, name: str, bot: str) -> Version:
        for it in self.store.versions:
            if (it.name, it.number, it.digest) == (name, None, bot):
                return it
        self.store.keep(new := Version(len(self.store.versions), name, None, bot, now()))
        return new


def _names_in(store: ClubStore) -> entries.Names:
    """For a club that has stored none. A file that has had two names gets the one that plays."""
    standing = {row["bot"] for update in store.history(1) for row in update["standings"]}
    bots = [it for it in store.versions if it.main]
    files = {
        it.name: it.main if it.name in (it.main, Path(it.main).stem) else it.name
        for it in sorted(bots, key=lambda it: it.handed_in)
    }
    bots.sort(key=lambda it: (it.is_good, it.name in standing))
    return {files[it.name]: it.name for it in bots}
