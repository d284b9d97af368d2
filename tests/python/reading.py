"""Checks on what lamina-cli finds in a file."""

import hashlib
import os
import resource
import subprocess
from typing import Any

import numpy as np

from program import Cli
from stacks import Array, as_tczyx

TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"]


def check_reads(cli: Cli, name: object, expected: Array, *options: object) -> Any:
    """The file has exactly these stored values. Returns what `info` says of it."""
    info = cli.json("info", name, "--sha256", *options)
    expected = as_tczyx(expected)
    assert (tuple(info["shape"]), info["dtype"]) == (expected.shape, expected.dtype.name)
    little = np.ascontiguousarray(expected, expected.dtype.newbyteorder("<"))
    assert info["sha256"] == hashlib.sha256(little.tobytes()).hexdigest()
    return info


def check_refuses(cli: Cli, name: object, *words: str) -> None:
    """`info` fails, says all of `words`, and stays under a second and 200 MiB."""
    command = [str(cli.program), "info", str(name)]
    with subprocess.Popen(command, cwd=cli.folder, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        message = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 1, message
    assert all(word in message for word in words), message
    assert usage.ru_utime + usage.ru_stime < 1
    # A child starts with the peak of its parent, so only a higher one is its own.
    assert usage.ru_maxrss <= max(200 << 10, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def check_truncated(cli: Cli, name: object, whole: Array) -> None:
    """The file is refused as truncated, and with --allow-partial gives `whole` and a warning."""
    check_refuses(cli, name, "truncated", "--allow-partial")
    assert "truncated" in " ".join(check_reads(cli, name, whole, "--allow-partial")["warnings"])


def cut(cli: Cli, name: str, count: int) -> None:
    """Takes `count` bytes off the end of a file."""
    path = cli.folder / name
    os.truncate(path, path.stat().st_size - count)
