"""What the tests of CZI, ND2 and LIF share."""

import hashlib
from collections.abc import Sequence
from typing import Any

from program import Cli
from stacks import Array, as_tczyx

# Formats are known by their content, so the name says nothing.
NAME = "scan.dat"


def expect_series(cli: Cli, file: bytes, stacks: Sequence[Array], *options: str) -> Any:
    """Checks that the file opens as these stacks, and returns what `info` says about the first."""
    (cli.folder / NAME).write_bytes(file)
    reports = [cli.json("info", NAME, "--sha256", "--series", i, *options) for i in range(len(stacks))]
    assert len(reports[0]["series"]) == len(stacks)
    for report, stack in zip(reports, stacks, strict=True):
        assert (tuple(report["shape"]), report["dtype"]) == (as_tczyx(stack).shape, stack.dtype.name)
        assert report["sha256"] == hashlib.sha256(stack.tobytes()).hexdigest()
    return reports[0]


def names(report: Any, key: str) -> list[str]:
    return [item["name"] for item in report[key]]


def expect_partial(cli: Cli, file: bytes, stacks: Sequence[Array], words: str) -> None:
    """Checks that the file is refused with these words, and opens as the stacks with --allow-partial."""
    assert words in " ".join(expect_series(cli, file, stacks, "--allow-partial")["warnings"])
    message = cli.refusal("info", NAME, status=1)
    assert words in message
    assert "--allow-partial" in message


def refusal(cli: Cli, file: bytes) -> str:
    """The message for a file that cannot be read even in part."""
    (cli.folder / NAME).write_bytes(file)
    message = cli.refusal("info", NAME, "--sha256", "--allow-partial", status=1)
    assert NAME in message
    return message
