"""Where Lamina's programs are, what compare.py needs of a peer, and how it is timed."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(os.environ.get("LAMINA_BIN", Path(__file__).parent.parent / "build/bin"))

Work = Callable[[], object]


@dataclass
class Peer:
    """A column of the table. For each row that it can do, by lamina-bench's name: what times it, in ms."""

    name: str
    rows: dict[str, Callable[[], float]]


def median_ms(work: Work, wait: Work = lambda: None, warm_up: bool = False) -> float:
    """Of up to six runs, or as many as a second holds. `wait` returns when the work has ended."""
    times: list[float] = []
    while len(times) < 6 and (len(times) <= warm_up or sum(times) < 1):
        start = time.perf_counter()
        work()
        wait()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[warm_up:])
