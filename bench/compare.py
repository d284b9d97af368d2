"""Runs lamina-bench, times the peers on the same volume, and prints the tables of docs/performance.md.

Usage: python bench/compare.py [OPTION OF lamina-bench...]
"""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from cpu_peers import print_cpu_operations
from gpu_peers import gpu_peers, sweep_peer
from peer import PROGRAMS, Peer, median_ms
from tables import print_header, print_row


@dataclass
class Row:
    name: str
    numbers: list[float]

    @property
    def ms(self) -> float:
        return self.numbers[0]

    @property
    def targets(self) -> list[float | None]:
        """The must and the goal."""
        return [*self.numbers[2:]] or [None, None]


@dataclass
class Run:
    """What lamina-bench printed. It fails if a row does."""

    device: str
    # By the word before the colon of their names, which the speed table's own rows lack.
    rows: defaultdict[str, list[Row]]
    failed: bool


def run_bench(*options: str) -> Run:
    ended = subprocess.run([PROGRAMS / "lamina-bench", *options], stdout=subprocess.PIPE, text=True)
    if not ended.stdout:
        sys.exit(ended.returncode)
    device, *lines = ended.stdout.splitlines()
    rows = defaultdict(list)
    for line in lines:
        if found := re.fullmatch(r"(?:(\w+): )?(\S.*?)((?: {2,}[\d.e+-]+)+)", line):
            rows[found[1] or ""].append(Row(found[2], [*map(float, found[3].split())]))
        elif not line.startswith(" "):
            print(line, file=sys.stderr)
    return Run(device, rows, ended.returncode != 0)


def print_operations(rows: list[Row], peers: list[Peer]) -> None:
    """The ratio is the best peer's time over ours."""
    targets = ["Must", "Goal"] if any(row.targets[0] for row in rows) else []
    print_header(["Row", "Lamina", "x copy", *targets, *(peer.name for peer in peers), "Ratio"])
    for row in rows:
        theirs = [peer.rows[row.name]() if row.name in peer.rows else None for peer in peers]
        ratio = min((time / row.ms for time in theirs if time is not None), default=None)
        print_row(row.name, *row.numbers[:2], *(row.targets if targets else []), *theirs, ratio)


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
    print_header(["Row", "Lamina", *(["Must", "Goal"] if on_gpu else [])])
    for row in rows:
        print_row(row.name[0].upper() + row.name[1:], row.ms, *(row.targets if on_gpu else []))


def print_scaling(rows: list[Row]) -> None:
    print_header(["Row", "ms, a tenth", "ms", "ms, ten times", "GiB, a tenth", "GiB", "GiB, ten times"])
    for row in rows:
        print_row(row.name, *row.numbers)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run = run_bench("--folder", name, *sys.argv[1:])
        on_gpu = not run.device.startswith("CPU")
        print(run.device)
        if on_gpu:
            print_operations(run.rows[""], gpu_peers(folder))
        else:
            print_cpu_operations([(row.name, row.ms, row.numbers[1]) for row in run.rows[""]], folder)
        print_jobs(on_gpu, folder)
        if rows := run.rows["Window"]:
            print_window(rows, on_gpu)
        if rows := run.rows["Scaling"]:
            print_scaling(rows)
        if rows := run.rows["Sweep"]:
            print_operations(rows, [sweep_peer(folder, [row.name for row in rows])] if on_gpu else [])
    return run.failed


if __name__ == "__main__":
    sys.exit(main())
