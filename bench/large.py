"""Runs a recipe on a stack that is far larger than the memory budget, and prints its time and peak memory.

The stack is one cell of noisy blobs, repeated along every axis, so the right table is known from that cell.
With a display, the window then scrubs through the stack, turns it in 3D, and runs the same recipe.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tifffile
from numpy.typing import NDArray
from scipy import ndimage
from skimage.filters import threshold_otsu

from peer import PROGRAMS

CELL = (80, 256, 256)
CELLS_ACROSS = 8
STEPS = ("gaussian sigma=2", "threshold method=otsu", "label", "measure")


def make_cell() -> NDArray[np.uint16]:
    """Its faces are flat for more than the Gaussian's reach, so neighbouring cells have no say in it."""
    random = np.random.default_rng(0)
    inside = tuple(length - 20 for length in CELL)
    field = ndimage.gaussian_filter(random.normal(size=inside), 5)
    light = np.where(field > np.quantile(field, 0.85), 1000, 200)
    return np.pad(random.poisson(light), 10, constant_values=200).astype(np.uint16)


def write_stack(path: Path, cell: NDArray[np.uint16], cells_deep: int) -> None:
    layer = np.tile(cell, (1, CELLS_ACROSS, CELLS_ACROSS))
    planes = (plane for _ in range(cells_deep) for plane in layer)
    shape = (cells_deep * len(layer), *layer.shape[1:])
    tifffile.imwrite(path, planes, shape=shape, dtype=cell.dtype, bigtiff=True)


def sizes_by_scipy(cell: NDArray[np.uint16]) -> NDArray[np.intp]:
    smooth = np.rint(ndimage.gaussian_filter(cell.astype(float), 2, mode="nearest")).astype(np.uint16)
    labels, _ = ndimage.label(smooth > threshold_otsu(smooth), np.ones((3, 3, 3)))
    return np.bincount(labels.ravel())[1:]


class Cost(NamedTuple):
    printed: str
    words: str


def cost_of(*command: str | Path) -> Cost:
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        # A process inherits the peak of the one that it was forked from, so time stands between them.
        printed = subprocess.check_output(["time", "--format=%M", "--output", peak.name, *command], text=True)
        seconds = time.perf_counter() - start
        return Cost(printed, f"{seconds:.1f} s, peak resident size {int(peak.read()) / 1024:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--memory", default="1G")
    parser.add_argument("--gibibytes", type=float, default=20)
    parser.add_argument("--stack", type=Path, help="a file that is made if it is not there, and is kept")
    parser.add_argument("--screenshot", type=Path, help="where to keep the window's picture of the result")
    options = parser.parse_args()

    cell = make_cell()
    cells_deep = round(options.gibibytes * 2**30 / (cell.nbytes * CELLS_ACROSS**2))
    with tempfile.TemporaryDirectory() as folder:
        stack = options.stack or Path(folder, "stack.tif")
        table, recipe = Path(folder, "objects.csv"), Path(folder, "recipe.json")
        if not stack.exists():
            write_stack(stack, cell, cells_deep)
        print(f"{stack.stat().st_size / 2**30:.1f} GiB on {options.device} with --memory {options.memory}")
        work = [stack, "--device", options.device, "--memory", options.memory]

        steps = [f"--step={step}" for step in STEPS]
        results = [f"--table={table}", f"--save-recipe={recipe}", "--json"]
        cost = cost_of(PROGRAMS / "lamina-cli", "run", *work, *steps, *results)
        found = np.genfromtxt(table, delimiter=",", names=True)["voxels"]
        expected = np.repeat(sizes_by_scipy(cell), cells_deep * CELLS_ACROSS**2)
        # Lamina's Gaussian is in float32, so a few voxels round to the other side of the threshold.
        np.testing.assert_allclose(np.sort(found), np.sort(expected), rtol=1e-4, atol=1)
        working = json.loads(cost.printed)["peak_memory_bytes"] / 2**20
        print(
            f"The recipe: {cost.words}, working memory {working:.0f} MiB, {len(found):,} objects as by SciPy"
        )

        if "DISPLAY" in os.environ:
            cost = cost_of(PROGRAMS / "lamina", *work, "--benchmark")
            print(f"Scrubbing and 3D: {cost.words}\n{cost.printed}", end="")
            picture = options.screenshot or Path(folder, "window.png")
            cost = cost_of(PROGRAMS / "lamina", *work, "--recipe", recipe, "--screenshot", picture)
            print(f"The recipe in the window: {cost.words}")


if __name__ == "__main__":
    main()
