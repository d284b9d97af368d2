"""The peers of the CUDA back end. `folder` has the files that lamina-bench saved."""

import importlib
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tifffile

from ndimage_peer import THIN_SHARE, ndimage_peer
from npp_peer import npp_peer
from peer import Peer, median_ms

FILTERS = {
    "maximum": "maximum_filter",
    "mean": "uniform_filter",
    "median": "median_filter",
    "top-hat": "white_tophat",
}


def volume_on_card(folder: Path) -> Any:
    return importlib.import_module("cupy").asarray(tifffile.imread(folder / "volume.tif"))


def gpu_peers(folder: Path) -> list[Peer]:
    peers = [ndimage_peer(folder, on_gpu=True)]
    try:
        peers.append(npp_peer(volume_on_card(folder)))
    except OSError as error:
        print(f"NPP is left out: {error}", file=sys.stderr)
    return peers


def per_axis(text: str) -> Any:
    return np.broadcast_to([int(word) for word in text.split(",")], 3)


def ball(radius: Any) -> Any:
    """ImageJ's disk, or its sphere."""
    squares = sum(offsets**2 for offsets in np.ogrid[tuple(slice(-reach, reach + 1) for reach in radius)])
    return squares <= radius[2] ** 2 + (radius[0] == 0)


def cupy_step(step: str) -> Callable[[Any], Any] | None:
    """What a step of the sweep does to an array, if CuPy has it."""
    cupy = importlib.import_module("cupy")
    ndi = importlib.import_module("cupyx.scipy.ndimage")
    name, *words = step.split()
    given = dict(word.split("=") for word in words)
    if name in FILTERS and "shape" not in given:
        size = tuple(int(reach) * 2 + 1 for reach in per_axis(given["radius"]))
        return partial(getattr(ndi, FILTERS[name]), size=size, mode="nearest")
    if name in FILTERS:
        footprint = cupy.asarray(ball(per_axis(given["radius"])))
        if name == "mean":
            return partial(
                ndi.correlate, weights=(footprint / footprint.sum()).astype("float32"), mode="nearest"
            )
        return partial(getattr(ndi, FILTERS[name]), footprint=footprint, mode="nearest")
    scale = 255 / int(given["range"].split(",")[1]) if "range" in given else 1
    steps: dict[str, Callable[[Any], Any]] = {
        "convert": lambda a: (a * np.float32(scale)).astype(given["dtype"]),
        "distance": partial(ndi.distance_transform_edt, float64_distances=False),
        "gaussian": lambda a: ndi.gaussian_filter(a, per_axis(given["sigma"]).tolist(), mode="nearest"),
        "label": lambda a: ndi.label(a, np.ones((3, 3, 3), bool)),
        "threshold": lambda a: (a > int(given["value"])) != ("below" in given),
    }
    if name == "crop" and "x" in given:
        return lambda a: a[..., : int(given["x"].split(":")[1])].copy()
    return steps.get(name)


def sweep_peer(folder: Path, rows: list[str]) -> Peer:
    """A row's name is its steps, of which the last is timed."""
    volume = volume_on_card(folder)
    wait = importlib.import_module("cupy").cuda.Device().synchronize

    def time_ms(steps: list[Callable[[Any], Any]], slow: bool) -> float:
        voxels = volume[: max(1, len(volume) // THIN_SHARE)] if slow else volume
        for step in steps[:-1]:
            voxels = step(voxels)
        return median_ms(lambda: steps[-1](voxels), wait, warm_up=True) * len(volume) / len(voxels)

    peer = Peer("CuPy", {})
    for row in rows:
        steps = [work for step in row.split("|") if (work := cupy_step(step))]
        if len(steps) == row.count("|") + 1:
            peer.rows[row] = partial(time_ms, steps, slow="median" in row or "shape=ball" in row)
    return peer
