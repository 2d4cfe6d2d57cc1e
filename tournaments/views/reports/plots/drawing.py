"""What every plot shares: the optional libraries, the look, and the way out as bytes."""

import contextlib
import importlib
import io
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from evaluator.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURE_KINDS = (".png", ".svg", ".pdf")

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c8c")

_STYLE: Any = {
    "text.parse_math": False,  # a bot may be called $x^$
    "font.size": 9,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e6e6e6",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 150,
    "svg.fonttype": "none",  # the browser sets the text, so a name in any script shows
    "svg.hashsalt": "railbird",
}


def need_matplotlib(what: str) -> None:
    """Refuse before any work is done if the extra `report` is not installed."""
    try:
        importlib.import_module("matplotlib")
    except ImportError:
        raise InputError(
            f"{what} needs matplotlib, which is not installed. It comes with the extra `report`. "
            "In a clone: pip install '.[report]'"
        ) from None


@contextlib.contextmanager
def style() -> Iterator[None]:
    """Draw and save within this. The user's own matplotlib settings are back afterwards."""
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height))


def picture(drawn: "Figure", kind: str) -> bytes:
    """`kind` is one of PICTURE_KINDS."""
    file = io.BytesIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type")) if kind == ".svg" else None
    drawn.savefig(file, format=kind[1:], metadata=metadata)
    return file.getvalue()
