"""A run that is watched, stopped or starved of disk."""

import os
import pty
import resource
import signal
import subprocess

import pytest

from program import TIMEOUT_S
from stacks import noise, write_stack


def read_until(terminal, text):
    shown = b""
    while text not in shown:
        shown += os.read(terminal, 1024)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_terminal_shows_progress_and_a_signal_leaves_the_old_file(cli, number):
    write_stack(cli.folder / "in.tif", noise((64, 256, 256), "float32"))
    (cli.folder / "out.tif").write_text("precious")
    before = cli.files()
    minutes_of_work = ["--device", "cpu", *["--step", "median radius=4"] * 10]
    terminal, standard_error = pty.openpty()
    with subprocess.Popen(
        [
            cli.program,
            "run",
            "in.tif",
            "-o",
            "out.tif",
            "--overwrite",
            "--save-recipe",
            "r.json",
            *minutes_of_work,
        ],
        cwd=cli.folder,
        stderr=standard_error,
        # The tests may be running in the background, where Ctrl+C is switched off.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        os.close(standard_error)
        try:
            read_until(terminal, b"%")
            process.send_signal(number)
            assert process.wait(TIMEOUT_S) == -number
        finally:
            process.kill()
            os.close(terminal)
    assert cli.files() == before


def test_a_write_that_fails_leaves_nothing(cli):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    write_stack(cli.folder / "in.tif", noise((8, 64, 64)))
    assert "out.tif" in cli.refusal("run", "in.tif", "-o", "out.tif", status=1, preexec_fn=limit_files)
