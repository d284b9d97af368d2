"""What the tests of a batch on a cluster share: the same batch on one machine, and a private Slurm."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from program import PROJECT, TIMEOUT_S, Cli

MAX_ARRAY_SIZE = 3
SLURM_VARIABLES = ("SLURM_", "SBATCH_", "SQUEUE_", "SCANCEL_", "SCONTROL_")


def results_in(folder: Path) -> dict[str, bytes]:
    """The stacks and the tables. The reports are left out, since they have times."""
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        str(name): (folder / name).read_bytes()
        for name in names
        if name.parts[0] not in (".lamina-batch", "report.txt", "report.json")
    }


def assert_as_on_one_machine(cli: Cli, folder: str, *arguments: object, status: int = 0) -> None:
    """Every byte of the results, and all that the report says of the stacks but for times."""
    cli("batch", *arguments, "-o", "single", status=status)
    folders = [cli.folder / folder, cli.folder / "single"]
    found, expected = map(results_in, folders)
    assert sorted(found) == sorted(expected)
    assert [name for name in expected if found[name] != expected[name]] == []
    keys = ("file", "status", "output", "rows", "values", "error", "warnings", "device")
    reports = [json.loads((one / "report.json").read_text()) for one in folders]
    items = [[[item[key] for key in keys] for item in report["items"]] for report in reports]
    assert items[0] == items[1]


def wait_until(holds: Callable[[], object]) -> None:
    end = time.monotonic() + TIMEOUT_S
    while not holds():
        assert time.monotonic() < end, "It did not come to pass"
        time.sleep(0.1)


@dataclass
class Slurm:
    environment: dict[str, str]

    def __call__(self, *command: str) -> str:
        """Runs one of its programs."""
        return subprocess.run(
            command, env=self.environment, check=True, capture_output=True, text=True, timeout=TIMEOUT_S
        ).stdout

    def queued(self) -> list[str]:
        return self("squeue", "--noheader", "--array", "--format=%i").split()

    def job(self, number: str) -> dict[str, str]:
        words = self("scontrol", "show", "job", number).split()
        return dict(word.split("=", 1) for word in words if "=" in word)


@contextmanager
def private_slurm() -> Iterator[Slurm]:
    """Where it cannot start the test is skipped, or fails if LAMINA_REQUIRE_SLURM is set."""
    script = PROJECT / "scripts" / "slurm"
    # pytest's own folders are too long for the paths of sockets.
    folder = Path(tempfile.mkdtemp(prefix="slurm-")).resolve()
    try:
        command = [str(script), "start", str(folder), f"MaxArraySize={MAX_ARRAY_SIZE}"]
        started = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if started.returncode != 0:
            required = os.environ.get("LAMINA_REQUIRE_SLURM", "") not in ("", "0")
            (pytest.fail if required else pytest.skip)(f"No private Slurm: {started.stderr}")
        own = {name: value for name, value in os.environ.items() if not name.startswith(SLURM_VARIABLES)}
        try:
            yield Slurm(own | {"SLURM_CONF": str(folder / "slurm.conf")})
        finally:
            subprocess.run([script, "stop", folder], check=True)
    finally:
        shutil.rmtree(folder)
