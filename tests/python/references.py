"""References that several test modules use, from SciPy, scikit-image and NumPy."""

from typing import Any

import numpy as np
from scipy import ndimage
from skimage.filters import threshold_otsu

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
    """scikit-image's threshold, from a histogram in float64: it would count in float32 by itself."""
    values = volume[np.isfinite(volume)]
    if values.min() == values.max():
        return float(values.min())
    if dtype.kind == "f":
        counts, edges = np.histogram(values, 256)
        centres = (edges[:-1] + edges[1:]) / 2
    else:
        centres, counts = np.unique(values, return_counts=True)
    return float(threshold_otsu(hist=(counts, centres)))
