"""An entrant: a bot under its name in the standings, with its number of entries."""

import dataclasses
import functools
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from evaluator.errors import InputError, suggestion
from evaluator.rules.stakes import Stakes
from harness import Bot
from harness.bot.base import arguments_of
from harness.processes.mounts import lies_in
from harness.processes.sandbox import Confinement, Sandbox
from harness.programs import Program
from harness.programs.isolation.host import Host
from harness.programs.isolation.stand_ins import isolated
from harness.seats.lineup import runs_natively
from tournaments.contests.entrants import building, naming, paths, roster
from tournaments.contests.entrants.files import BotFiles
from tournaments.contests.entrants.folders import folder_and_file
from tournaments.contests.entrants.naming import ACPC, MAX_ENTRIES, BotName, parse_name
from tournaments.contests.entrants.paths import Placement
from tournaments.contests.entrants.scopes import Scope, active

# How a bot may be given from Python: by name, as a class or an instance, or any with its entries.
Given: TypeAlias = "str | Path | Bot | type[Bot] | Entrant | tuple[Given, int]"


class Entrant:
    """The bot is loaded only when it is needed, so a stored run opens without it."""

    def __init__(self, name: str, bot_name: BotName, entries: int = 1) -> None:
        self.name = "".join(each if each.isprintable() else "?" for each in name)
        self.bot_name = bot_name
        self.entries = entries
        self.files = BotFiles()
        self.scope: Scope | None = None  # of a user's Python bot, once it is loaded
        self.handed_over = False  # as a class or an instance, and so in this process already
        self._instance: Bot | None = None
        self.folder: Path | None = None  # where it was named as a folder, all of which is its own
        self.terms: dict[str, Any] = {}  # of the game, which a guest is told
        self._placement = Placement()

    @classmethod
    def of(cls, given: Any, folder: Path | None = None) -> "Entrant":
        """From anything `Given`, or from `to_options`. Files are relative to `folder`."""
        if isinstance(given, Entrant):
            return given.renamed(given.name)
        if isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], int):
            entrant = cls.of(given[0], folder)
            entrant.entries = parse_name(f"bot@{given[1]}")[2]
            return entrant
        if isinstance(given, dict):
            return cls._of_table(given, folder)
        if isinstance(given, Bot) or (isinstance(given, type) and issubclass(given, Bot)):
            return cls._of_instance(
                given if isinstance(given, Bot) else building.build(given, BotName(""))
            )
        if not isinstance(given, str | Path):
            raise InputError(f"bots: {given!r} is not a bot's name, a Bot class or an instance.")
        name, bot_name, entries = parse_name(str(given))
        own = None
        if found := folder_and_file(bot_name.source, folder or Path()):
            own, name = found[0], name.removesuffix("/") or name
            bot_name = dataclasses.replace(bot_name, source=str(found[1]))
        entrant = cls(name, paths.anchored(bot_name, folder or Path()), entries)
        entrant.folder = own
        return entrant

    @classmethod
    def _of_table(cls, table: dict[str, Any], folder: Path | None) -> "Entrant":
        for key in table.keys() - (known := ("bot", "name", "entries", "folder")):
            raise InputError(f"bots: a bot has no key '{key}'.{suggestion(key, known)}")
        entrant = cls.of(table.get("bot", ""), folder)
        if "folder" in table:
            entrant.folder = ((folder or Path()) / str(table["folder"])).resolve()
        if "entries" in table:
            entrant.entries = parse_name(f"bot@{table['entries']}")[2]
        if not (name := str(table.get("name", entrant.name))).strip():
            raise InputError(
                f"bots: the name of {entrant.name} is blank. Give one, or leave it out."
            )
        return entrant.renamed(name)

    @classmethod
    def _of_instance(cls, bot: Bot) -> "Entrant":
        bot_class, arguments = type(bot), naming.storable(arguments_of(bot))
        path = file_of_class(bot_class)
        if path and path.parent == roster.FOLDER and path.stem in roster.names():
            shown = bot_name = BotName(path.stem, keywords=arguments)
        else:
            packaged = "." in bot_class.__module__ or not path
            source = bot_class.__module__ if packaged else str(path)
            bot_name = BotName(source, bot_class.__name__, keywords=arguments)
            shown = BotName(bot_class.__name__, keywords=arguments)
        entrant = cls(shown.without_addresses(), paths.anchored(bot_name, Path()))
        entrant._instance, entrant.handed_over = bot, True
        return entrant

    def renamed(self, name: str) -> "Entrant":
        other = Entrant(name, self.bot_name, self.entries)
        vars(other).update({**vars(self), "name": other.name})
        if "bot" not in vars(self):  # it will load a bot of its own
            other.files = BotFiles(self.files.sources)
        return other

    def moved(self, here: Callable[[Path], Path]) -> "Entrant":
        """A new, unloaded entrant on copies of its files. `here` gives a path's copy."""
        other = Entrant(self.name, paths.moved(self.bot_name, here), self.entries)
        other.folder = self.folder and here(self.folder)
        return other

    def place(self, placement: Placement) -> None:
        """Say where a user's bot is to be loaded. A built-in one is the same either way."""
        confinement = placement.confinement
        isolated_here = confinement.isolate and self.is_users_python
        if isolated_here and self.handed_over:
            raise InputError(
                f"{'sandbox' if confinement.sandbox else 'isolate'}: {self.name} is in this "
                "process already. Name it by its file, as in 'mine.py::Careful', and do not "
                "import it."
            )
        if confinement.sandbox and self.bot_name.built_in == ACPC:
            raise InputError(
                f"sandbox: {self.name} is an ACPC client, and the sandbox has no network for it."
            )
        if confinement != self._placement.confinement and not self.is_built_in:
            vars(self).pop("bot", None)
            if confinement.sandbox:
                self._instance = None  # a program, which is started afresh by its name
        self._placement = placement

    @property
    def is_built_in(self) -> bool:
        """Whether it is all our own, which neither a program nor a user's strategy is."""
        name = self.bot_name
        has_users_part = name.is_program or paths.strategy_file(name)
        return name.built_in in roster.names() and not has_users_part

    @property
    def is_users_python(self) -> bool:
        return bool(self.bot_name.class_name) or self.bot_name.is_file

    def to_options(self) -> dict[str, Any]:
        options = {"name": self.name, "bot": str(self.bot_name), "entries": self.entries}
        return options | ({"folder": str(self.folder)} if self.folder else {})

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the bot afresh, by its name."""
        return _unpickled, (self.to_options(), self.files.sources, self._placement)

    @functools.cached_property
    def bot(self) -> Bot:
        """An instance, from which each game's own are copied.

        This runs a user's code, so it is for a supervised child, or for a debugger.
        """
        if self._instance is None:
            naming.check_stored(self.bot_name)
        confinement, game, _ = self._placement
        name = building.with_terms(self.bot_name, self.terms)
        confinement.check()
        if game and confinement.isolate and self.is_users_python:
            return isolated(self.host(f"{__package__}.hosting"), *game)
        own = [Path(name.source).resolve().parent] if name.is_file else []
        folders = [*own, Path.cwd()] if self.is_users_python else []
        self.files.folders = [it for it in folders if it != it.parent]  # but not the whole disk
        scope = Scope([] if self._instance else folders, self.files)
        self.scope = scope if self.is_users_python else None
        with active(self.scope):
            bot = self._instance or building.build(self._class(name, scope), name)
            places = [*map(Path, scope.places), *folders]
        if self._instance and self.is_users_python:
            if runs_natively(bot):
                building.build_steady(type(bot), arguments_of(bot))
            if (file := file_of_class(type(bot))) and os.path.isfile(file):  # noqa: PTH113
                self.files.source(file)
        building.add_later_imports(self.files, places)
        self.files.add(bot.sources if isinstance(bot, Program) else ())
        self.files.add(filter(None, [paths.strategy_file(self.bot_name)]))
        self.files.loaded()
        return bot

    def sandbox(self) -> Sandbox | None:
        """With the files there now. A program also sees the files that its command names."""
        users = self.is_users_python or self.bot_name.is_program
        if not (users and self._placement.confinement.sandbox):
            return None
        return paths.sandbox_for(self.bot_name, self.folder, self._placement.everyones_files)

    def host(self, loader: str) -> Host:
        """For a user's Python bot, in processes that run the module `loader`."""

        def note_its_own(news: dict[str, str]) -> None:
            """Count only files that its sandbox shows: a cluster is sent all that are counted."""
            files = [path.resolve() for path in map(Path, news)]
            self.files.add(it for it in files if lies_in(it, own) and it.is_file())

        name, sandbox = building.with_terms(self.bot_name, self.terms), self.sandbox()
        own, on_files = (sandbox.own, note_its_own) if sandbox else ((), self.files.note)
        if sandbox and name.is_file:  # a link to it is not shown
            name = dataclasses.replace(name, source=str(Path(name.source).resolve()))
        return Host(loader, str(name), on_files, self._placement.confinement, sandbox, self.folder)

    def _class(self, name: BotName, scope: Scope) -> type[Bot]:
        found = building.find_class(name, scope)
        if (sandbox := self.sandbox()) is None:
            return found
        assert issubclass(found, Program)
        return found.in_sandbox(self._placement.confinement, sandbox.own)


def file_of_class(bot_class: type) -> Path | None:
    file = getattr(sys.modules.get(bot_class.__module__), "__file__", None)
    return Path(file).resolve() if file else None


def _unpickled(options: dict[str, Any], sources: dict[str, bytes], placement: Placement) -> Entrant:
    entrant = Entrant.of(options)
    entrant.files.sources, entrant._placement = sources, placement
    return entrant


def confine(
    entrants: Sequence[Entrant], confinement: Confinement, game: tuple[int, Stakes] | None
) -> None:
    """Keep these rivals apart. `game` is the stack and the stakes that they will play at."""
    named = [it.bot_name for it in entrants if confinement.sandbox]
    files = frozenset(file for name in named for file in paths.named_files(name))
    for entrant in entrants:
        entrant.place(Placement(confinement, game, files))


def check_out_of_sight(folder: Path, entrants: Sequence[Entrant]) -> None:
    """Refuse a place for a run, and so for its seed, that a sandbox would show."""
    for entrant in entrants:
        if (sandbox := entrant.sandbox()) and sandbox.shows(folder):
            raise InputError(f"out: {entrant.name} could read {folder}. Name a folder elsewhere.")


def read_entrants(given: Any, folder: Path | None = None) -> list[Entrant]:
    """Entrants with names of their own: a second `bob` is `bob#2`."""
    if isinstance(given, str | dict) or not isinstance(given, Iterable):
        raise InputError('bots must be a list, such as ["alice", "bob"].')
    entrants: dict[str, Entrant] = {}
    for each in given:
        entrant = Entrant.of(each, folder)
        name, copy = entrant.name, 1
        while name in entrants:
            copy += 1
            name = f"{entrant.name}#{copy}"
        entrants[name] = entrant.renamed(name)
        if len(entrants) > MAX_ENTRIES:
            raise InputError(f"bots: there may be at most {MAX_ENTRIES:,}.")
    return list(entrants.values())
