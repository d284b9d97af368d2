"""Runs lamina-bench, times the peers on the same volume, and prints the tables of docs/performance.md.

Usage: python bench/compare.py [OPTION OF lamina-bench...]
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cpu_peers import cpu_peers
from gpu_peers import gpu_peers
from peer import Peer, median_ms
from tables import print_header, print_row

PROGRAMS = Path(os.environ.get("LAMINA_BIN", Path(__file__).parent.parent / "build/bin"))
WINDOW = "Window: "


@dataclass
class Row:
    name: str
    ms: float
    copies: float
    must: float | None = None
    goal: float | None = None


@dataclass
class Run:
    """What lamina-bench printed. It fails if a row does."""

    device: str
    rows: list[Row]
    failed: bool


def run_bench(*options: str) -> Run:
    ended = subprocess.run([PROGRAMS / "lamina-bench", *options], stdout=subprocess.PIPE, text=True)
    if not ended.stdout:
        sys.exit(ended.returncode)
    device, _, *lines = ended.stdout.splitlines()
    rows = []
    for line in lines:
        if found := re.fullmatch(r"(.*?)((?: {2,}[\d.e+-]+)+)", line):
            rows.append(Row(found[1], *map(float, found[2].split())))
        else:
            print(line, file=sys.stderr)
    return Run(device, rows, ended.returncode != 0)


def print_operations(rows: list[Row], peers: list[Peer]) -> None:
    """The ratio is the best peer's time over ours."""
    targets = ["Must", "Goal"] if any(row.must for row in rows) else []
    print_header(["Row", "Lamina", "x copy", *targets, *(peer.name for peer in peers), "Ratio"])
    for row in rows:
        theirs = [peer.rows[row.name]() if row.name in peer.rows else None for peer in peers]
        ratio = min((time / row.ms for time in theirs if time is not None), default=None)
        print_row(row.name, row.ms, row.copies, *([row.must, row.goal] if targets else []), *theirs, ratio)


def print_jobs(on_gpu: bool, folder: Path) -> None:
    """From file to result, with the start of the process."""
    source = folder / "volume.tif"
    device = "cuda" if on_gpu else "cpu"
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
        return median_ms(work, warm_up=True)

    print_header(["Job", "Lamina", f"tifffile and {'CuPy' if on_gpu else 'SciPy'}", "Ratio"])
    for job, (options, result) in jobs.items():
        ours = timed(result, PROGRAMS / "lamina-cli", "run", source, "--device", device, *options)
        theirs = timed(result, sys.executable, Path(__file__).with_name("peer_job.py"), job, device, source)
        print_row(job.capitalize(), ours, theirs, theirs / ours)


def print_window(rows: list[Row], on_gpu: bool) -> None:
    if rows:
        print_header(["Row", "Lamina", *(["Must", "Goal"] if on_gpu else [])])
    for row in rows:
        name = row.name.removeprefix(WINDOW)
        print_row(name[0].upper() + name[1:], row.ms, *([row.must, row.goal] if on_gpu else []))


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run = run_bench("--folder", name, *sys.argv[1:])
        on_gpu = not run.device.startswith("CPU")
        print(run.device)
        peers = gpu_peers(folder) if on_gpu else cpu_peers(folder)
        print_operations([row for row in run.rows if not row.name.startswith(WINDOW)], peers)
        print_jobs(on_gpu, folder)
        print_window([row for row in run.rows if row.name.startswith(WINDOW)], on_gpu)
    return run.failed


if __name__ == "__main__":
    sys.exit(main())
