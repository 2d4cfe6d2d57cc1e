"""An entrant: a bot under its name in the standings, with its number of entries."""

import contextlib
import dataclasses
import functools
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from evaluator.support.errors import InputError, suggestion
from harness import Bot, PushFoldBot
from harness.bot.base import arguments_of, parameters
from harness.engine.faults import own_traceback
from harness.programs import Program
from harness.programs.isolation.host import Host
from harness.programs.isolation.stand_ins import Isolated, isolated
from harness.rules.stakes import Stakes
from tournaments.entrants import programs, roster
from tournaments.entrants.importing import import_file, import_module
from tournaments.entrants.naming import MAX_ENTRIES, BotName, check_stored, parse_name, storable

# How a bot may be given from Python: by name, as a class or an instance, or any with its entries.
Given: TypeAlias = "str | Path | Bot | type[Bot] | Entrant | tuple[Given, int]"


class Entrant:
    """The bot is loaded only when it is needed, so a stored run opens without it."""

    def __init__(self, name: str, bot_name: BotName, entries: int = 1) -> None:
        self.name = "".join(each if each.isprintable() else "?" for each in name)
        self.bot_name = bot_name
        self.entries = entries
        self._files: list[Path] = []
        self._given_loaded = False
        self._isolated_for: tuple[int, Stakes] | None = None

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
            return cls._of_instance(given if isinstance(given, Bot) else _build(given, BotName("")))
        if not isinstance(given, str | Path):
            raise InputError(f"bots: {given!r} is not a bot's name, a Bot class or an instance.")
        name, bot_name, entries = parse_name(str(given))
        if bot_name.source.lower().endswith(".py"):
            path = (folder or Path()) / Path(bot_name.source).expanduser()
            bot_name = dataclasses.replace(bot_name, source=str(path.absolute()))
        elif programs.is_program(bot_name):
            bot_name = programs.anchored(bot_name, folder or Path())
        return cls(name, bot_name, entries)

    @classmethod
    def _of_table(cls, table: dict[str, Any], folder: Path | None) -> "Entrant":
        for key in table.keys() - (known := ("bot", "name", "entries")):
            raise InputError(f"bots: a bot has no key '{key}'.{suggestion(key, known)}")
        entrant = cls.of(table.get("bot", ""), folder)
        if "entries" in table:
            entrant.entries = parse_name(f"bot@{table['entries']}")[2]
        return entrant.renamed(str(table.get("name", entrant.name)))

    @classmethod
    def _of_instance(cls, bot: Bot) -> "Entrant":
        bot_class, arguments = type(bot), storable(arguments_of(bot))
        file = getattr(sys.modules.get(bot_class.__module__), "__file__", None)
        path = Path(file).resolve() if file else None
        if path and path.parent == roster.FOLDER and path.stem in roster.names():
            shown = bot_name = BotName(path.stem, keywords=arguments)
        else:
            packaged = "." in bot_class.__module__ or not path
            source = bot_class.__module__ if packaged else str(path)
            bot_name = BotName(source, bot_class.__name__, keywords=arguments)
            shown = BotName(bot_class.__name__, keywords=arguments)
        if programs.is_program(bot_name):
            bot_name = programs.anchored(bot_name, Path())
        entrant = cls(shown.without_addresses(), bot_name)
        own = [path] if path and path.is_file() else []
        entrant.bot, entrant._files, entrant._given_loaded = bot, _files_of(bot, own), True
        return entrant

    def renamed(self, name: str) -> "Entrant":
        other = Entrant(name, self.bot_name, self.entries)
        vars(other).update({**vars(self), "name": other.name})
        return other

    def moved(self, here: Callable[[Path], Path]) -> "Entrant":
        """A new, unloaded entrant on copies of its files. `here` gives a path's copy."""
        bot_name = self.bot_name
        if bot_name.source.lower().endswith(".py"):
            path = Path(bot_name.source)
            # The copy lies where a link led at home, which this machine may not be able to tell.
            copy = here(path) if here(path).is_file() else here(path.resolve())
            bot_name = dataclasses.replace(bot_name, source=str(copy))
        elif programs.is_program(bot_name):
            bot_name = programs.moved(bot_name, here)
        return Entrant(self.name, bot_name, self.entries)

    def isolate(self, game: tuple[int, Stakes] | None) -> None:
        """Load a user's Python bot only in processes of its own, for this stack and these stakes.

        None loads it in this process. Built-in bots and programs are the same either way.
        """
        if not (self.bot_name.class_name or self.bot_name.source.lower().endswith(".py")):
            return
        if game and self._given_loaded:
            raise InputError(
                f"isolate: {self.name} is in this process already. Name it by its file, as in "
                "'mine.py::Careful', and do not import it."
            )
        if "bot" in vars(self) and isinstance(self.bot, Isolated) != bool(game):
            del self.bot
        self._isolated_for = game

    @property
    def is_built_in(self) -> bool:
        """Whether it is all our own code, which a program is not."""
        name = self.bot_name
        ours = not name.class_name and name.source.lower() in roster.names()
        return ours and not programs.is_program(name)

    def to_options(self) -> dict[str, Any]:
        return {"name": self.name, "bot": str(self.bot_name), "entries": self.entries}

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the bot afresh, by its name."""
        return Entrant.of, (self.to_options(),)

    @functools.cached_property
    def bot(self) -> Bot:
        """An instance, from which each game's own are copied."""
        check_stored(self.bot_name)
        if self._isolated_for:
            host = Host(f"{__package__}.hosting", str(self.bot_name))
            bot, self._files = isolated(host, Path(self.bot_name.source).name, *self._isolated_for)
            return bot
        bot_class, files = _find_class(self.bot_name)
        bot = _build(bot_class, self.bot_name)
        self._files = _files_of(bot, files)
        return bot

    @property
    def files(self) -> list[Path]:
        """The bot's own file, then the modules of its author's that it imports; or a program's."""
        self.bot  # noqa: B018
        return self._files

    def source_digests(self) -> dict[str, str]:
        """Of the user's own files."""
        return {str(file): _digest(file) for file in self.files if file.parent != roster.FOLDER}


def _files_of(bot: Bot, files: list[Path]) -> list[Path]:
    return [*files, *bot.sources] if isinstance(bot, Program) else files


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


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


def _find_class(name: BotName) -> tuple[type[Bot], list[Path]]:
    source = name.source
    if source.lower().endswith(".py"):
        module, files = import_file(Path(source))
    elif name.class_name:
        module, files = import_module(source)
    elif source.lower() in roster.names():
        return roster.built_in(source.lower()), [roster.FOLDER / f"{source.lower()}.py"]
    else:
        nearby = [*roster.names(), *(file.name for file in Path.cwd().glob("*.py"))]
        raise InputError(
            f"There is no bot '{source}'.{suggestion(source, nearby)} `railbird bots` lists the "
            "built-in ones; your own is FILE.py, FILE.py::Class or package.module::Class."
        )
    return _pick_class(module, name), files


def _pick_class(module: ModuleType, name: BotName) -> type[Bot]:
    where = Path(name.source).name
    classes = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value not in (Bot, PushFoldBot)
    }
    if name.class_name:
        if name.class_name not in classes:
            hint = (
                suggestion(name.class_name, classes) or f" It has: {', '.join(classes) or 'none'}."
            )
            raise InputError(f"{where} has no Bot class '{name.class_name}'.{hint}")
        return classes[name.class_name]
    own = list(dict.fromkeys(it for it in classes.values() if it.__module__ == module.__name__))
    own = [bot_class for bot_class in own if not inspect.isabstract(bot_class)] or own
    if not own:
        raise InputError(f"{where} has no class that extends Bot. `railbird new` writes one.")
    if len(own) > 1:
        choices = " or ".join(f"{where}::{bot_class.__name__}" for bot_class in own)
        raise InputError(f"{where} has several bots. Name one: {choices}.")
    return own[0]


def _build(bot_class: type[Bot], name: BotName) -> Bot:
    title = bot_class.__name__
    if inspect.isabstract(bot_class):
        missing = " and ".join(sorted(bot_class.__abstractmethods__))
        raise InputError(f"{title} needs a method {missing}(self, spot).")
    unnamed = [key for key in parameters(bot_class) if key not in name.keywords]
    if len(name.positional) > len(unnamed):
        raise InputError(f"{title} was given more arguments than it has parameters.")
    try:
        with contextlib.chdir(Path.cwd()):
            return bot_class(**dict(zip(unnamed, name.positional, strict=False)), **name.keywords)
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise InputError(f"{title} cannot be set up:\n{own_traceback(error)}") from None
