"""Times the window without a GPU beside ImageJ and napari, and prints that table of docs/performance.md.

Usage: python bench/compare_window.py

All are timed from outside, by the pixels of a virtual screen. The slices are random upright stripes, which
nothing else on the screen looks like.
"""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tifffile

from imagej import imagej_command
from peer import PROGRAMS
from screen import Screen, running, virtual_screen
from tables import print_header, print_row

Command = Sequence[str | Path]
LAUNCHES = 3
NOTCHES = 200
PATIENCE_S = 120


class Launch(NamedTuple):
    ms: float
    mebibytes: float
    slices_per_second: float


def write_stripes(path: Path, slices: int, side: int, imagej: bool) -> None:
    rows = np.random.default_rng(0).integers(0, 4096, (slices, 1, side), np.uint16)
    planes = (np.repeat(row, side, axis=0) for row in rows)
    metadata = {"axes": "ZYX"} if imagej else None
    shape = (slices, side, side)
    tifffile.imwrite(path, planes, shape=shape, dtype=np.uint16, imagej=imagej, metadata=metadata)


def find_stripes(screen: Screen) -> tuple[int, int] | None:
    """The y and x of a pixel near the bottom of the picture, if one is shown."""
    upper, middle, lower = (screen.pixels[offset : offset - 32 : 32] for offset in (0, 8, 16))
    upright = (upper == middle) & (upper == lower)
    edges = upright[:, 1:] & upright[:, :-1] & (upper[:, 1:] != upper[:, :-1])
    for band in np.flatnonzero(edges.sum(axis=1) >= 32)[::-1]:
        columns = np.flatnonzero(edges[band])
        if len(np.unique(upper[band, columns])) >= 32:
            return 32 * int(band), int(columns[len(columns) // 2])
    return None


def wait_until(happened: Callable[[], object], poll_s: float) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not happened():
        if time.monotonic() > deadline:
            raise SystemExit(f"The picture did not change within {PATIENCE_S} s.")
        time.sleep(poll_s)


def scrub(screen: Screen) -> float:
    """Slices per second, with each notch of the wheel turned once the slice before it is on the screen."""
    time.sleep(1)
    place = find_stripes(screen)
    if place is None:
        raise SystemExit("The picture has gone.")
    y, x = place
    screen.move_mouse(y - 100, x)
    watched = screen.pixels[y, x : x + 32]

    def step() -> None:
        before = watched.tobytes()
        screen.turn_wheel()
        wait_until(lambda: watched.tobytes() != before, 0.0001)

    step()
    start = time.perf_counter()
    for _ in range(NOTCHES):
        step()
    return NOTCHES / (time.perf_counter() - start)


def launch(screen: Screen, command: Command, folder: Path, scrubs: bool) -> Launch:
    wait_until(lambda: not find_stripes(screen), 0.01)
    with tempfile.TemporaryDirectory(dir=folder) as settings:
        homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), settings)
        environment = os.environ | homes | {"DISPLAY": screen.name, "QT_QPA_PLATFORM": "xcb"}
        start = time.perf_counter()
        with running(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)) as process:
            wait_until(lambda: find_stripes(screen) or process.poll() is not None, 0.004)
            ms = 1000 * (time.perf_counter() - start)
            if process.returncode is not None:
                raise SystemExit(f"{command[0]} ended before it showed a picture.")
            kibibytes = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
            # In napari the wheel alone zooms.
            with screen.holding_control() if command[0] == "napari" else nullcontext():
                return Launch(ms, int(kibibytes) / 1024, scrub(screen) if scrubs else 0)


def commands_for(file: Path) -> list[Command]:
    return [
        [PROGRAMS / "lamina", file, "--device", "cpu", "--size", "1920x1080"],
        imagej_command(file.parent, file),
        imagej_command(file.parent, "-eval", f'run("TIFF Virtual Stack...", "open=[{file}]");'),
        ["napari", file],
    ]


def median_launches(screen: Screen, file: Path, scrubs: bool) -> list[Launch]:
    """For each program. They take turns, so that they meet the same conditions."""
    rounds = [
        [launch(screen, command, file.parent, scrubs) for command in commands_for(file)]
        for _ in range(LAUNCHES)
    ]
    return [Launch(*map(statistics.median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def main() -> None:
    if not shutil.which("napari"):
        raise SystemExit(
            "napari is among the peers. Install 'napari[pyqt6]' with pip, and put it on the PATH."
        )
    with tempfile.TemporaryDirectory() as name, virtual_screen(Path(name)) as screen:
        file = Path(name, "stripes.tif")
        write_stripes(file, 512, 1024, imagej=True)
        times, memories, rates = zip(*median_launches(screen, file, scrubs=True), strict=True)
        write_stripes(file, 30_000, 64, imagej=False)
        pages = [found.ms for found in median_launches(screen, file, scrubs=False)]

    print_header(["Row", "Lamina", "ImageJ", "ImageJ, virtual stack", "napari", "Must", "Holds"])
    for row, figures, must, holds in [
        ("Launch to first slice", times, "ahead of all", times[0] < min(times[1:])),
        ("Memory at that moment, MiB", memories, "250 at most", memories[0] <= 250),
        ("Slices per second", rates, "144 at least", rates[0] >= 144),
        ("Launch with 30,000 pages", pages, "500 at most", pages[0] <= 500),
    ]:
        print_row(row, *figures, must, "yes" if holds else "**no**")


if __name__ == "__main__":
    main()
