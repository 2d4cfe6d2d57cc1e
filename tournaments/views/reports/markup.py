"""Filling the HTML templates. Whatever a bot or a user wrote stays text."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from evaluator import CLASS_NAMES, card_text
from tournaments.views.drawing import wording
from tournaments.views.reports import sheets
from tournaments.views.standings.leaderboard import summary


def templates_in(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


_templates = templates_in(Path(__file__).with_name("templates"))
_templates.filters["card"] = card_text
_templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
_templates.globals.update(classes=CLASS_NAMES, sheets=sheets, summary=summary, wording=wording)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html.jinja").render(values)
