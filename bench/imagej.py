"""Debian's ImageJ, as a peer."""

import shutil
import subprocess
from functools import partial
from pathlib import Path

import tifffile

from peer import Peer

JAR = Path("/usr/share/java/ij.jar")
# Its filters take most of a minute, so their time is scaled up from this share of the slices.
SHARE = 4
COMMANDS = {
    "Gaussian 2D, sigma 2": ("Gaussian Blur...", "sigma=2 stack"),
    "Gaussian 3D, sigma 2": ("Gaussian Blur 3D...", "x=2 y=2 z=2"),
    "Median 3x3": ("Median...", "radius=1 stack"),
    "Median 5x5": ("Median...", "radius=2 stack"),
    "Median 3x3x3": ("Median 3D...", "x=1 y=1 z=1"),
    "Rolling ball, radius 25": ("Subtract Background...", "rolling=25 stack"),
}


def imagej_command(home: Path, *options: str | Path) -> list[str | Path]:
    """It keeps its settings in `home`, and does not hand its work to an ImageJ that is running."""
    if not (JAR.is_file() and shutil.which("xvfb-run")):
        raise SystemExit("ImageJ is among the peers. Install Debian's imagej and xvfb.")
    return ["java", "-Xmx4g", f"-Duser.home={home}", "-jar", JAR, "-port0", *options]


def imagej_peer(folder: Path) -> Peer:
    """`folder` has what lamina-bench saved. Each command first runs on two slices, to be compiled."""
    volume = tifffile.imread(folder / "volume.tif")
    part = volume[: max(2, len(volume) // SHARE)]
    for name, voxels in {"warm-up": volume[:2], "part": part}.items():
        tifffile.imwrite(folder / f"{name}.tif", voxels, imagej=True, metadata={"axes": "ZYX"})
    factor = len(volume) / len(part)

    def time_ms(command: str, options: str) -> float:
        macro = folder / "timing.ijm"
        work = f'start = getTime(); run("{command}", "{options}"); taken = getTime() - start; close();'
        runs = "".join(f'open("{folder / name}.tif"); {work}\n' for name in ("warm-up", "part"))
        macro.write_text(f"setBatchMode(true);\n{runs}print(taken);\n")
        printed = subprocess.check_output(["xvfb-run", "-a", *imagej_command(folder, "-batch", macro)])
        return factor * float(printed.split()[-1])

    return Peer("ImageJ", {row: partial(time_ms, *command) for row, command in COMMANDS.items()})
