"""Fixtures for the tests that drive lamina-cli. See harness.py for testing an operation."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("clusters", "harness", "program")

from program import Cli, find_program  # noqa: E402


@pytest.fixture(scope="session")
def program() -> Path:
    """lamina-cli, in the folder that LAMINA_BIN names or else in build/bin."""
    path = find_program()
    if not path.is_file():
        pytest.fail(f"There is no {path}. Build it, or set LAMINA_BIN to the folder that has it.")
    return path


@pytest.fixture
def cli(program: Path, tmp_path: Path) -> Cli:
    """Runs lamina-cli in the test's own folder."""
    return Cli(program, tmp_path)


@pytest.fixture(scope="session")
def why_no_gpu(program: Path) -> str | None:
    """What `doctor` has against the GPU, or None if it can be used."""
    report = Cli(program, program.parent)("doctor").stdout
    verdict = report.split("--device cuda")[1].splitlines()[0].strip()
    return None if verdict.startswith("available") else f"CUDA is {verdict}"


@pytest.fixture(params=["cpu", "cuda"])
def device(request: pytest.FixtureRequest, why_no_gpu: str | None) -> str:
    """Each value of --device. Without a card cuda is skipped, or fails if LAMINA_REQUIRE_GPU is set."""
    if request.param == "cuda" and why_no_gpu:
        if os.environ.get("LAMINA_REQUIRE_GPU", "") not in ("", "0"):
            pytest.fail(why_no_gpu)
        pytest.skip(why_no_gpu)
    return str(request.param)


@pytest.fixture(scope="session")
def corpus() -> Path:
    """The folder of real files that LAMINA_CORPUS names."""
    folder = os.environ.get("LAMINA_CORPUS")
    if not folder:
        pytest.skip("LAMINA_CORPUS is not set")
    return Path(folder).resolve()
