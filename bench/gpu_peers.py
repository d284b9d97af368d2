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

# A filter of the sweep that would take longer than this is scaled up from a share of the slices.
SLOW_MS = 200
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

    def gaussian(a: Any) -> Any:
        return ndi.gaussian_filter(a, per_axis(given["sigma"]).tolist(), mode="nearest")

    steps: dict[str, Callable[[Any], Any]] = {
        "convert": lambda a: (a * np.float32(scale)).astype(given["dtype"]),
        "distance": partial(ndi.distance_transform_edt, float64_distances=False),
        "fill-holes": ndi.binary_fill_holes,
        "gaussian": gaussian,
        "label": lambda a: ndi.label(a, np.ones((3, 3, 3), bool))[0],
        "laplacian": lambda a: ndi.gaussian_laplace(a, int(given["sigma"]), "float32", mode="nearest"),
        "math": lambda a: a + int(given["value"]) if given["op"] == "add" else cupy.sqrt(a),
        "measure": lambda a: cupy.bincount(a.ravel()),
        "project": lambda a: getattr(a, given["method"])(axis=0, dtype="float32"),
        "rotate": lambda a: ndi.rotate(a, int(given["angle"]), axes=(1, 2), order=1),
        "threshold": lambda a: (a > int(given["value"])) != ("below" in given),
    }
    if name == "crop" and "x" in given:
        return lambda a: a[..., : int(given["x"].split(":")[1])].copy()
    return steps.get(name)


def sweep_peer(folder: Path, rows: list[str]) -> Peer:
    """A row's name is its steps, of which the last is timed."""
    volume = volume_on_card(folder)
    wait = importlib.import_module("cupy").cuda.Device().synchronize

    def scaled_ms(steps: list[Callable[[Any], Any]], slices: int) -> float:
        voxels = volume[:slices]
        for step in steps[:-1]:
            voxels = step(voxels)
        return median_ms(lambda: steps[-1](voxels), wait, warm_up=True) * len(volume) / slices

    def time_ms(steps: list[Callable[[Any], Any]], is_filter: bool) -> float:
        # Only a filter's time is in proportion to the slices. CuPy's distance transform pads them to a cube.
        estimate = scaled_ms(steps, max(1, len(volume) // THIN_SHARE)) if is_filter else 0
        return estimate if estimate > SLOW_MS else scaled_ms(steps, len(volume))

    peer = Peer("CuPy", {})
    for row in rows:
        steps = [work for step in row.split("|") if (work := cupy_step(step))]
        if len(steps) == row.count("|") + 1:
            peer.rows[row] = partial(time_ms, steps, row.split("|")[-1].split()[0] in FILTERS)
    return peer
