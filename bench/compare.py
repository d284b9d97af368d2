"""Runs lamina-bench, then times the peers on the same volume: CuPy on the GPU, SciPy on the CPU.

Usage: python bench/compare.py [OPTION OF lamina-bench...]
"""

import importlib
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tifffile

Work = Callable[[], object]
# The slowest medians would take minutes, so the peer's time is scaled up from this share of the slices.
THIN_SHARE = 16


def richardson_lucy(arrays: Any, voxels: Any) -> Work:
    """Ten iterations without padding. The time does not depend on the PSF, so it is a single voxel."""
    fft = importlib.import_module("scipy.fft" if arrays is np else "cupyx.scipy.fft")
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


def peer_rows(arrays: Any, ndi: Any, folder: Path) -> dict[str, tuple[Work, int]]:
    """The peer's work for each row, and what its time is multiplied by."""

    def load(name: str) -> Any:
        return arrays.asarray(tifffile.imread(folder / name, maxworkers=os.cpu_count()))

    volume = load("volume.tif")
    thin = volume[: max(1, len(volume) // THIN_SHARE)]

    def filtered(name: str, size: object, voxels: Any = volume) -> tuple[Work, int]:
        return lambda: getattr(ndi, name)(voxels, size, mode="nearest"), len(volume) // len(voxels)

    mask = volume > 600
    neighbours = np.ones((3, 3, 3), bool)
    labels = ndi.label(mask, neighbours)[0].ravel()
    in_float32 = {} if arrays is np else {"float64_distances": False}

    def count_and_sum() -> object:
        return arrays.bincount(labels), arrays.bincount(labels, weights=volume.ravel())

    return {
        "Gaussian 2D, sigma 2": filtered("gaussian_filter", (0, 2, 2)),
        "Gaussian 3D, sigma 2": filtered("gaussian_filter", 2),
        "Gaussian 3D, sigma 8": filtered("gaussian_filter", 8),
        "Median 3x3": filtered("median_filter", (1, 3, 3)),
        "Median 5x5": filtered("median_filter", (1, 5, 5)),
        "Median 7x7": filtered("median_filter", (1, 7, 7), thin),
        "Median 15x15": filtered("median_filter", (1, 15, 15), thin),
        "Median 3x3x3": filtered("median_filter", 3),
        "Median 5x5x5": filtered("median_filter", 5, thin),
        "Maximum 3x3x3": filtered("maximum_filter", 3),
        "Top-hat 51x51": filtered("white_tophat", (1, 51, 51)),
        "Maximum projection": (lambda: volume.max(axis=0), 1),
        "Histogram, 65,536 bins": (lambda: arrays.bincount(volume.ravel(), minlength=65536), 1),
        "Label, 26-connected": (lambda: ndi.label(mask, neighbours), 1),
        "Measure objects": (count_and_sum, 1),
        "Distance transform": (lambda: ndi.distance_transform_edt(mask, **in_float32), 1),
        "Richardson-Lucy x10, 128 slices": (richardson_lucy(arrays, volume[:128]), 1),
        "Load an uncompressed TIFF": (lambda: load("volume.tif"), 1),
        "Load a deflate TIFF": (lambda: load("deflate.ome.tif"), 1),
    }


def median_ms(work: Work, wait: Work, warm_up: bool) -> float:
    times: list[float] = []
    while len(times) < 6 and (len(times) <= warm_up or sum(times) < 1):
        start = time.perf_counter()
        work()
        wait()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[warm_up:])


def time_jobs(cli: Path, device: str, folder: Path) -> dict[str, tuple[float, float]]:
    """Our time and the peer's from file to result, with the start of the process."""
    source = folder / "volume.tif"
    counting = ["threshold value=600", "label", "measure"]
    jobs = {
        "denoise": (["--step=gaussian sigma=2", "-o"], folder / "result.tif"),
        "count": ([*(f"--step={step}" for step in counting), "--table"], folder / "result.csv"),
    }

    def timed(result: Path, *command: object) -> float:
        def work() -> None:
            subprocess.run([*map(str, command), result], check=True)
            result.unlink()

        # The first run fills the peer's cache of compiled kernels.
        return median_ms(work, lambda: None, warm_up=True)

    peer = Path(__file__).with_name("peer_job.py")
    return {
        job: (
            timed(result, cli, "run", source, "--device", device, *options),
            timed(result, sys.executable, peer, job, device, source),
        )
        for job, (options, result) in jobs.items()
    }


def main() -> int:
    program = Path(os.environ.get("LAMINA_BIN", Path(__file__).parent.parent / "build/bin")) / "lamina-bench"
    with tempfile.TemporaryDirectory() as folder:
        command = [str(program), "--folder", folder, *sys.argv[1:]]
        ours = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if not ours.stdout:
            return ours.returncode
        device, header, *rows = ours.stdout.splitlines()
        on_gpu = not device.startswith("CPU")
        arrays = importlib.import_module("cupy" if on_gpu else "numpy")
        ndi = importlib.import_module("cupyx.scipy.ndimage" if on_gpu else "scipy.ndimage")
        wait = arrays.cuda.Device().synchronize if on_gpu else lambda: None
        peers = peer_rows(arrays, ndi, Path(folder))

        print(f"{device}\n{header} {'CuPy' if on_gpu else 'SciPy':>8} {'ratio':>8}")
        for row in rows:
            found = re.match(r"(.*?) {2,}([\d.e+]+) ", row)
            if not found or found[1] not in peers:
                print(row, flush=True)
                continue
            work, factor = peers[found[1]]
            theirs = factor * median_ms(work, wait, warm_up=on_gpu)
            print(f"{row:{len(header)}} {theirs:8.5g} {theirs / float(found[2]):8.1f}", flush=True)
        for job, (time_ms, theirs) in time_jobs(
            program.with_name("lamina-cli"), "cuda" if on_gpu else "cpu", Path(folder)
        ).items():
            row = f"{'Whole job: ' + job:58} {time_ms:8.4g}"
            print(f"{row:{len(header)}} {theirs:8.5g} {theirs / time_ms:8.1f}", flush=True)
    return ours.returncode


if __name__ == "__main__":
    sys.exit(main())
