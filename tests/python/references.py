"""References that several test modules use, from SciPy and NumPy."""

from fractions import Fraction
from typing import Any

import numpy as np
from scipy import ndimage

from harness import Reference, Zyx, on_long_axes, per_volume
from stacks import Array


def gaussian(sigma: Zyx) -> Reference:
    return per_volume(
        lambda v, _: ndimage.gaussian_filter(v, on_long_axes(sigma, v), mode="nearest", truncate=4)
    )


def median(radius: Zyx) -> Reference:
    def of_volume(volume: Array, _: object) -> Array:
        reach = [int(r) for r in on_long_axes(radius, volume)]
        size = [2 * r + 1 for r in reach]
        if not np.isnan(volume).any():
            return np.asarray(ndimage.median_filter(volume, size, mode="nearest"))
        windows = np.lib.stride_tricks.sliding_window_view(
            np.pad(volume, [(r, r) for r in reach], "edge"), size
        )
        return np.asarray(np.nanmedian(windows, axis=(3, 4, 5)))

    return per_volume(of_volume)


def otsu(volume: Array, dtype: np.dtype[Any]) -> float:
    """By its definition, in fractions. scikit-image weighs in float32, which can tip a near tie by a bin."""
    values = volume[np.isfinite(volume)]
    if values.min() == values.max():
        return float(values.min())
    if dtype.kind == "f":
        counts, edges = np.histogram(values, 256)
        centres, levels = (edges[:-1] + edges[1:]) / 2, np.arange(256)
    else:
        centres, counts = np.unique(values, return_counts=True)
        levels = centres.astype(np.int64)
    voxels, sums = np.cumsum(counts).tolist(), np.cumsum(counts * levels).tolist()

    def variance_between(i: int) -> Fraction:
        lower, upper = voxels[i], voxels[-1] - voxels[i]
        return Fraction((sums[i] * upper - (sums[-1] - sums[i]) * lower) ** 2, lower * upper)

    return float(centres[max(range(len(voxels) - 1), key=variance_between)])
