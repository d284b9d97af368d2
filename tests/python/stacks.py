"""Making, writing and reading TCZYX arrays, without Lamina."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

AXES = "TCZYX"


def as_tczyx(array: Array) -> Array:
    """Adds leading axes of length 1."""
    return array.reshape((1,) * (len(AXES) - array.ndim) + array.shape)


def noise(shape: tuple[int, ...], dtype: DTypeLike = "uint16", seed: int = 0) -> Array:
    """Seeded values over the whole of an integer type, or from -1000 to 1000."""
    random = np.random.default_rng(seed)
    kind: np.dtype[Any] = np.dtype(dtype)
    if kind.kind == "f":
        return as_tczyx(random.uniform(-1000, 1000, shape).astype(kind))
    return as_tczyx(random.integers(np.iinfo(kind).min, np.iinfo(kind).max, shape, kind, endpoint=True))


def write_stack(path: Path, stack: Array, spacing_um: tuple[float, float, float] | None = None) -> Path:
    """Writes an ImageJ hyperstack of any sample type. `spacing_um` is z, y, x."""
    stack = as_tczyx(stack)
    frames, channels, slices, height, width = stack.shape
    description = f"ImageJ=1.53t\nimages={frames * channels * slices}\n"
    description += f"channels={channels}\nslices={slices}\nframes={frames}\nhyperstack=true\n"
    if spacing_um:
        description += f"unit=um\nspacing={spacing_um[0]}\n"
    tifffile.imwrite(
        path,
        stack.swapaxes(1, 2).reshape(-1, height, width),
        photometric="minisblack",
        description=description,
        metadata=None,
        resolution=(1 / spacing_um[2], 1 / spacing_um[1]) if spacing_um else None,
        resolutionunit="NONE",
    )
    return path


def read_stack(path: Path) -> Array:
    """Reads an ImageJ hyperstack or an OME-TIFF with tifffile."""
    with tifffile.TiffFile(path) as file:
        array, axes = file.series[0].asarray(), file.series[0].axes
    missing = "".join(axis for axis in AXES if axis not in axes)
    return as_tczyx(array).transpose([(missing + axes).index(axis) for axis in AXES])


def digest(stack: Array) -> str:
    """What `info --sha256` gives for a TCZYX array."""
    return hashlib.sha256(stack.astype(stack.dtype.newbyteorder("<")).tobytes()).hexdigest()
