"""What users have stored must open for ever: never change the files in stored/ to make these pass."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from program import step_options

STORED = Path(__file__).with_name("stored") / "version-1"
MASK = np.where(np.arange(24).reshape(2, 3, 4) > 9, 255, 0).astype("uint8")
STEP = {"op": "threshold", "value": 9, "below": False}
COUNTING = ("--spacing", "2,1,1um", *step_options("threshold value=9", "label", "measure"))


@pytest.mark.parametrize("suffix", ["tif", "ome.tif", "ome.zarr", "mrc", "nii", "nrrd", "png"])
def test_a_saved_stack_keeps_its_notes(cli, suffix):
    path = STORED / f"mask.{suffix}"
    voxels = {"png": MASK[0], "mrc": MASK.astype("uint16")}.get(suffix, MASK)
    info = cli.opens_as(path, voxels)
    assert (info["kind"], info["channels"][0]["name"], info["unit"] is not None) == ("mask", "DAPI", True)
    cli("run", path, "--recipe", path, "--save-recipe", "recipe.json")
    assert STEP.items() <= json.loads((cli.folder / "recipe.json").read_text())["steps"][0].items()


def test_an_unknown_kind_does_not_hide_the_other_notes(cli):
    (cli.folder / "later.nrrd").write_bytes((STORED / "mask.nrrd").read_bytes().replace(b"mask", b"odds"))
    info = cli.json("info", "later.nrrd")
    assert (info["kind"], info["has_recipe"]) == ("intensity", True)


@pytest.fixture
def finished(cli):
    shutil.copytree(STORED / "batch", cli.folder, dirs_exist_ok=True)
    for name, time_ns in json.loads((cli.folder / "times.json").read_text()).items():
        os.utime(cli.folder / name, ns=(time_ns, time_ns))
    return cli.folder / "out"


def test_a_finished_batch_stays_finished(cli, finished):
    table = (finished / "table.csv").read_bytes()
    assert cli.json("batch", "in", "-o", "out", *COUNTING)["reused"] == 1
    assert (finished / "table.csv").read_bytes() == table


def test_a_parameter_that_a_record_lacks_counts_as_its_default(cli, finished):
    (path,) = (finished / ".lamina-batch/records").iterdir()
    path.write_bytes(path.read_bytes().replace(b',"below":false', b""))
    assert b"below" not in path.read_bytes()
    assert cli.json("batch", "in", "-o", "out", *COUNTING)["reused"] == 1
