"""The rows as SciPy does them, or CuPy, which has the same functions."""

import importlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tifffile

from peer import Peer, Work, median_ms

# The slowest medians would take minutes, so their time is scaled up from this share of the slices.
THIN_SHARE = 16
# Likewise for the other slow rows, without a GPU.
CPU_SHARE = 4


def richardson_lucy(arrays: Any, fft: Any, voxels: Any) -> Work:
    """Ten iterations without padding. The time does not depend on the PSF, so it is a single voxel."""
    image = voxels.astype("float32")
    transfer = arrays.ones_like(fft.rfftn(image))
    mirrored = transfer.conj()

    def iterate() -> object:
        estimate = image.copy()
        for _ in range(10):
            blurred = fft.irfftn(fft.rfftn(estimate) * transfer, image.shape)
            estimate *= fft.irfftn(fft.rfftn(image / blurred.clip(1e-6)) * mirrored, image.shape)
        return estimate

    return iterate


def ndimage_peer(folder: Path, on_gpu: bool) -> Peer:
    """`folder` has the files that lamina-bench saved."""
    arrays = importlib.import_module("cupy" if on_gpu else "numpy")
    ndi, fft = (
        importlib.import_module(f"{'cupyx.' if on_gpu else ''}scipy.{name}") for name in ("ndimage", "fft")
    )
    wait = arrays.cuda.Device().synchronize if on_gpu else lambda: None

    def timed(work: Work, factor: float = 1) -> Callable[[], float]:
        return lambda: factor * median_ms(work, wait, warm_up=on_gpu)

    def load(name: str) -> Any:
        return arrays.asarray(tifffile.imread(folder / name, maxworkers=os.cpu_count()))

    volume = load("volume.tif")
    thin = volume[: max(1, len(volume) // THIN_SHARE)]
    part = volume if on_gpu else volume[: max(1, len(volume) // CPU_SHARE)]
    parts = len(volume) / len(part)
    # SciPy's smaller medians are slow too.
    median_part = volume if on_gpu else thin

    def filtered(name: str, size: object, voxels: Any = part) -> Callable[[], float]:
        return timed(lambda: getattr(ndi, name)(voxels, size, mode="nearest"), len(volume) / len(voxels))

    mask = volume > 600
    neighbours = np.ones((3, 3, 3), bool)
    labels = ndi.label(mask, neighbours)[0].ravel()
    in_float32 = {"float64_distances": False} if on_gpu else {}

    def count_and_sum() -> object:
        return arrays.bincount(labels), arrays.bincount(labels, weights=volume.ravel())

    rows = {
        "Gaussian 2D, sigma 2": filtered("gaussian_filter", (0, 2, 2)),
        "Gaussian 3D, sigma 2": filtered("gaussian_filter", 2),
        "Gaussian 3D, sigma 8": filtered("gaussian_filter", 8),
        "Median 3x3": filtered("median_filter", (1, 3, 3)),
        "Median 5x5": filtered("median_filter", (1, 5, 5), median_part),
        "Median 7x7": filtered("median_filter", (1, 7, 7), thin),
        "Median 15x15": filtered("median_filter", (1, 15, 15), thin),
        "Median 3x3x3": filtered("median_filter", 3, median_part),
        "Median 5x5x5": filtered("median_filter", 5, thin),
        "Maximum 3x3x3": filtered("maximum_filter", 3),
        "Top-hat 51x51": filtered("white_tophat", (1, 51, 51)),
        "Maximum projection": timed(lambda: volume.max(axis=0)),
        "Histogram, 65,536 bins": timed(lambda: arrays.bincount(volume.ravel(), minlength=65536)),
        "Label, 26-connected": timed(lambda: ndi.label(mask, neighbours)),
        "Measure objects": timed(count_and_sum),
        "Distance transform": timed(
            lambda: ndi.distance_transform_edt(mask[: len(part)], **in_float32), parts
        ),
        "Richardson-Lucy x10, 128 slices": lambda: timed(richardson_lucy(arrays, fft, part[:128]), parts)(),
        "Load an uncompressed TIFF": timed(lambda: load("volume.tif")),
        "Load a deflate TIFF": timed(lambda: load("deflate.ome.tif")),
    }
    return Peer("CuPy" if on_gpu else "SciPy", rows)
