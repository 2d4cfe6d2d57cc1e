"""The roster. Each public module holds one bot and gives it its name: `tag.py` is `tag`, and
`from bots import Tag` is its class. Modules here import each other relatively, so that the roster
also loads beside a user's own package called `bots`."""

import importlib
import pkgutil
from typing import Any

from harness import Bot

NAMES = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_")


def built_in(name: str) -> type[Bot]:
    """The class of the bot with this name."""
    module = importlib.import_module(f".{name}", __name__)
    bot_class: type[Bot] = getattr(module, _class_name(name))
    return bot_class


def _class_name(name: str) -> str:
    return name.title().replace("_", "")


def __getattr__(class_name: str) -> Any:
    for name in NAMES:
        if _class_name(name) == class_name:
            return built_in(name)
    raise AttributeError(f"the roster has no bot called {class_name}")


__all__ = ["NAMES", "built_in", *map(_class_name, NAMES)]
