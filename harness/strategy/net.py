"""A trained net as a player: its file, and its chances at a spot."""

import functools
import io
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy import float32

from evaluator.arrays import aligned
from evaluator.errors import InputError
from evaluator.holdings import cannot_lose
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline
from evaluator.nets import OUTPUTS_AT, WEIGHTS, forward, softmax
from evaluator.ranking import hand_of
from harness.bot.observation import fill_mask
from harness.strategy.features import describe

NET_BET_SIZES = 0.1, 0.33, 0.6, 1.0, 1.6, 3.0, 6.0  # of the pot, and at least the minimum
ACTIONS = len(NET_BET_SIZES) + 3  # a net's first outputs. The rest serve only its training
SHIPPED_NET = Path(__file__).parent / "nets" / "regular.npz"

_MARK, _VERSION = "railbird_net", 1
_LARGEST_FILE, _LARGEST_WEIGHT = 10**6, 1e3
_NONE = np.zeros(0)
_RARE = 0.002  # smaller chances are dropped. Larger ones add up to bluffs that it needs
_UNREADABLE = OSError, ValueError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error


def net_file(weights: Any) -> bytes:
    """A NumPy archive of plain numbers. The same weights give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, array in ((_MARK, np.array(_VERSION)), ("weights", weights)):
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array)
    return content.getvalue()


def read_net(file: str | Path = "") -> Any:
    """The weights in a file from `railbird train`, or else `regular`'s own. They are read-only."""
    path = Path(file).expanduser() if file else SHIPPED_NET
    try:
        with path.open("rb") as stream:
            return _weights_in(stream.read(_LARGEST_FILE), path)
    except OSError as error:
        raise InputError(f"Cannot read the net {path}: {error.strerror}.") from None


@functools.lru_cache(maxsize=8)
def _weights_in(content: bytes, path: Path) -> Any:
    if not (content.startswith(b"PK") and _MARK.encode() in content[:100]):
        raise InputError(f"{path} is not a net. `railbird train --against` makes those.")
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as saved:
            small = sum(it.file_size for it in saved.zip.infolist()) < _LARGEST_FILE
            version, weights = (saved[_MARK].item(), saved["weights"]) if small else (0, _NONE)
    except _UNREADABLE:
        version, weights = 0, _NONE
    if isinstance(version, int) and version > _VERSION:
        raise InputError(f"{path} is from a later version of Railbird. Upgrade to use it.")
    fits = (weights.dtype, weights.shape) == (float32, (WEIGHTS,))
    if not (fits and (np.abs(weights) < _LARGEST_WEIGHT).all()):
        raise InputError(f"The net {path} is damaged. Fetch it or train it again.")
    kept = aligned(weights.shape)
    kept[:], kept.flags.writeable = weights, False
    return kept


@inline
def think(spot: Any, weights: Any, values: Any, allowed: Any, chances: Any) -> None:
    """Fill in all but the weights. `chances` has one for each numbered action."""
    describe(spot, values)
    fill_mask(spot, NET_BET_SIZES, allowed)
    forward(weights, values)
    softmax(values[OUTPUTS_AT:], allowed, chances)


@inline
def net_chances(spot: Any, weights: Any, chances: Any) -> None:
    """Fill in the chance of each of `spot.numbered_action(number, NET_BET_SIZES)`.

    A hand that cannot lose calls where the net would fold.
    """
    think(spot, weights, scratch().view(float32), scratch(), chances)
    total = 0.0
    for action in range(ACTIONS):
        chances[action] *= chances[action] >= _RARE
        total += chances[action]
    for action in range(ACTIONS):
        chances[action] /= total
    if chances[0] and spot.street and cannot_lose(hand_of(spot.hole), hand_of(spot.board)):
        chances[0], chances[1] = 0.0, chances[0] + chances[1]
