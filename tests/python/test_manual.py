"""The manual's commands run, and its links lead somewhere."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
import tifffile
from scipy import ndimage

from program import PROJECT, TIMEOUT_S, step_options
from stacks import write_stack

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
# The window is told to quit once it is at rest.
PREAMBLE = 'set -e; lamina() { command lamina "$@" --screenshot shot.png; }\n'


def commands_in(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    fenced = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    lines = fenced.splitlines() + re.findall(r"^ {4}(\S.*)", text, re.MULTILINE)
    # test_slurm.py runs those for Slurm.
    for_slurm = re.compile("--slurm|cluster status")
    return [line for line in lines if re.match(r"lamina(-cli)?( |$)", line) and not for_slurm.search(line)]


def lay_out_inputs(cli, script):
    """Makes the files that the commands read, under the names that the manual gives them."""
    points = np.zeros((2, 12, 48, 48))
    points[:, 6, 12::24, 12::24] = 1
    blobs = ndimage.gaussian_filter(points, (0, 2, 4, 4))
    stack = (100 + 3000 * blobs / blobs.max()).astype("uint16")[None]
    for folder in ("data", "slices"):
        (cli.folder / folder).mkdir()
    for name in ("cells", "stack", "before", "after", "slide", "data/a", "data/b"):
        write_stack(cli.folder / f"{name}.tif", stack, (2, 1, 1))
    for z, plane in enumerate(stack[0, 0]):
        tifffile.imwrite(cli.folder / f"slices/s{z}.tif", plane)
    for name in set(re.findall(r"\bhead\.nii\S*", script)):
        cli("run", "cells.tif", "--step", "crop c=0", "-o", name)
    for name in {"steps.json", "nuclei.json"} & set(script.split()):
        cli(
            "run",
            "cells.tif",
            *step_options("segment-nuclei diameter=10um", "measure"),
            "--save-recipe",
            name,
        )
    with (cli.folder / "scan.raw").open("wb") as raw:
        if "scan.raw" in script:
            raw.truncate(128 + 512 * 256 * 60 * 2)
    source = {"files": ["cells.tif"], "series": 0, "shape": stack.shape}
    project = {"lamina_project": 1, "source": source, "steps": [{"op": "median"}]}
    (cli.folder / "cells.lamina").write_text(json.dumps(project), encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_commands_run(cli, page):
    script = "\n".join(commands_in(page))
    if re.search(r"^lamina( |$)", script, re.MULTILINE) and "DISPLAY" not in os.environ:
        pytest.skip("There is no display")
    lay_out_inputs(cli, script)
    done = subprocess.run(
        ["bash", "-xc", PREAMBLE + script],
        cwd=cli.folder,
        env=os.environ | {"PATH": f"{cli.program.parent}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        timeout=TIMEOUT_S,
    )
    assert done.returncode == 0, done.stderr


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
