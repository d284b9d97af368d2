"""Running lamina-cli from a test."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stacks import Array, as_tczyx, digest, read_stack, write_stack

PROJECT = Path(__file__).resolve().parents[2]


def find_program() -> Path:
    return Path(os.environ.get("LAMINA_BIN") or PROJECT / "build" / "bin").resolve() / "lamina-cli"


UNDER_ASAN = find_program().is_file() and b"__asan_init" in find_program().read_bytes()
# After this long, the program is taken to hang.
TIMEOUT_S = 1200 if UNDER_ASAN else 120


def step_options(*steps: str) -> list[str]:
    return [word for step in steps for word in ("--step", step)]


@dataclass
class Cli:
    program: Path
    folder: Path

    def __call__(
        self, *arguments: object, status: int = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Runs the program and checks its exit status. `options` go to subprocess.run."""
        defaults: dict[str, Any] = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_S,
            **(defaults | options),
        )
        assert done.returncode == status, f"{arguments} ended with {done.returncode}: {done.stderr}"
        return done

    def json(self, *arguments: object) -> Any:
        return json.loads(self(*arguments, "--json").stdout)

    def opens_as(self, name: object, stack: Array, *options: object) -> Any:
        """Checks that a file has the shape, type and values of `stack`, and returns what `info` says."""
        info = self.json("info", name, "--sha256", *options)
        assert (info["shape"], info["dtype"]) == (list(as_tczyx(stack).shape), stack.dtype.name)
        assert info["sha256"] == digest(stack)
        return info

    def refusal(self, *arguments: object, status: int, **options: Any) -> str:
        """The message of a call that must fail, print no result and change no file."""
        before = self.files()
        done = self(*arguments, status=status, **options)
        assert done.stdout == ""
        assert self.files() == before
        return done.stderr

    def files(self) -> dict[str, bytes]:
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in paths}

    def process(self, stack: Array, *steps: str, device: str, **calibration: Any) -> Array:
        """The TCZYX result of steps on a stack, by way of in.tif and out.tif."""
        write_stack(self.folder / "in.tif", stack, **calibration)
        self("run", "in.tif", "-o", "out.tif", "--overwrite", "--device", device, *step_options(*steps))
        return read_stack(self.folder / "out.tif")
