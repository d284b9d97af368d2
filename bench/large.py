"""Runs a recipe on a stack that is far larger than the memory budget, and prints its time and peak memory.

The stack is one cell of noisy blobs, repeated along every axis, so the right table is known from that cell.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import tifffile
from numpy.typing import NDArray
from scipy import ndimage
from skimage.filters import threshold_otsu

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--memory", default="1G")
    parser.add_argument("--gibibytes", type=float, default=20)
    parser.add_argument("--stack", type=Path, help="a file that is made if it is not there, and is kept")
    parser.add_argument("--program", default=Path(__file__).parents[1] / "build/bin/lamina-cli")
    options = parser.parse_args()

    cell = make_cell()
    cells_deep = round(options.gibibytes * 2**30 / (cell.nbytes * CELLS_ACROSS**2))
    with tempfile.TemporaryDirectory() as folder:
        stack = options.stack or Path(folder, "stack.tif")
        table = Path(folder, "objects.csv")
        if not stack.exists():
            write_stack(stack, cell, cells_deep)
        steps = [word for step in STEPS for word in ("--step", step)]
        work = ["--device", options.device, "--memory", options.memory]
        # A process inherits the peak of the one that it was forked from, so time stands between them.
        peak = Path(folder, "peak")
        measured = ["time", "--format=%M", "--output", peak, options.program]
        start = time.perf_counter()
        report = subprocess.check_output([*measured, "run", stack, *steps, *work, "--table", table, "--json"])
        seconds = time.perf_counter() - start
        found = np.genfromtxt(table, delimiter=",", names=True)["voxels"]

        expected = np.repeat(sizes_by_scipy(cell), cells_deep * CELLS_ACROSS**2)
        # Lamina's Gaussian is in float32, so a few voxels round to the other side of the threshold.
        np.testing.assert_allclose(np.sort(found), np.sort(expected), rtol=1e-4, atol=1)
        print(
            f"{stack.stat().st_size / 2**30:.1f} GiB on {options.device} with --memory {options.memory}: "
            f"{len(found):,} objects, as by SciPy, in {seconds:.1f} s. "
            f"Peak resident size {int(peak.read_text()) / 1024:.0f} MiB, "
            f"peak working memory {json.loads(report)['peak_memory_bytes'] / 2**20:.0f} MiB."
        )


if __name__ == "__main__":
    main()
