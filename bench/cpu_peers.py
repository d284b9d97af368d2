"""The peers of the CPU back end, and what it must reach beside them."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import tifffile

from imagej import COMMANDS, imagej_peer
from ndimage_peer import ndimage_peer
from peer import Peer, median_ms
from tables import print_header, print_row

# How many times faster than the better of ImageJ and SciPy a row must be.
LEADS = dict.fromkeys([*COMMANDS, "Distance transform"], 5) | {"Label, 26-connected": 1}
# How many times OpenCV's time it may take.
OPENCV_ALLOWANCE = 1.1


def scipy_peer(folder: Path) -> Peer:
    """SciPy has no rolling ball, so that row is scikit-image's."""
    from skimage.restoration import rolling_ball

    volume = tifffile.memmap(folder / "volume.tif", mode="r")
    plane = volume[0].copy()
    peer = ndimage_peer(folder, on_gpu=False)
    peer.rows["Rolling ball, radius 25"] = lambda: (
        len(volume) * median_ms(lambda: plane - rolling_ball(plane, radius=25))
    )
    return peer


def opencv_peer(folder: Path) -> Peer:
    """On one thread, slice by slice, into memory that it has written before."""
    import cv2

    cv2.setNumThreads(1)
    volume = tifffile.imread(folder / "volume.tif")
    result = volume.copy()

    def timed(work: Callable[[Any, Any], object]) -> Callable[[], float]:
        return lambda: median_ms(lambda: list(map(work, volume, result)), warm_up=True)

    rows = {
        "Gaussian 2D, sigma 2": timed(
            lambda plane, into: cv2.GaussianBlur(plane, (17, 17), 2, into, borderType=cv2.BORDER_REPLICATE)
        ),
        "Median 3x3": timed(lambda plane, into: cv2.medianBlur(plane, 3, into)),
        "Median 5x5": timed(lambda plane, into: cv2.medianBlur(plane, 5, into)),
    }
    return Peer("OpenCV", rows)


def cpu_peers(folder: Path) -> list[Peer]:
    """`folder` has the files that lamina-bench saved."""
    return [imagej_peer(folder), scipy_peer(folder), opencv_peer(folder)]


def must_ms(row: str, imagej: float | None, scipy: float | None, opencv: float | None) -> float | None:
    if row not in LEADS:
        return None
    return min(
        min(imagej or math.inf, scipy or math.inf) / LEADS[row], OPENCV_ALLOWANCE * (opencv or math.inf)
    )


def print_cpu_operations(rows: Iterable[tuple[str, float, float]], folder: Path) -> None:
    """A row is a name, our time, and that as a multiple of a copy. `folder` has what lamina-bench saved."""
    peers = cpu_peers(folder)
    print_header(["Row", "Lamina", "x copy", *(peer.name for peer in peers), "Ratio", "Must", "Holds"])
    for name, ms, copies in rows:
        theirs = [peer.rows[name]() if name in peer.rows else None for peer in peers]
        ratio = min((time / ms for time in theirs if time is not None), default=None)
        must = must_ms(name, *theirs)
        holds = None if must is None else "yes" if ms <= must else "**no**"
        print_row(name.removesuffix(", 128 slices"), ms, copies, *theirs, ratio, must, holds)
    print(
        "\nImageJ's times are scaled up from a quarter of the slices, as are SciPy's filters, distance "
        "transform and\nRichardson-Lucy. Its medians beyond 3x3 are from a sixteenth, and the rolling ball "
        "from one slice."
    )
