"""Global steps on a budget that holds only a few slices, against SciPy."""

import os
import re
import resource
import signal

import numpy as np
import pytest
from scipy import ndimage

from program import step_options
from stacks import read_stack, write_stack

SPACING_UM = (0.7, 0.3, 0.4)


def sponge(share):
    field = ndimage.gaussian_filter(np.random.default_rng(2).random((240, 40, 70)), 1.2)
    return field < np.quantile(field, share)


def with_least_budget(cli, device, mask, *steps):
    write_stack(cli.folder / "in.tif", mask.astype("uint8"), SPACING_UM)
    run = ("run", "in.tif", "-o", "out.tif", "--device", device, *step_options(*steps), "--memory")
    return *run, re.findall(r"--memory (\w+)", cli.refusal(*run, "1K", status=1))[0]


@pytest.mark.parametrize(
    ("step", "share", "reference"),
    [
        ("label", 0.12, lambda mask: ndimage.label(mask, np.ones((3, 3, 3)))[0]),
        ("label connectivity=6", 0.2, lambda mask: ndimage.label(mask)[0]),
        ("fill-holes", 0.85, lambda mask: 255 * ndimage.binary_fill_holes(mask)),
        ("distance", 0.999, lambda mask: ndimage.distance_transform_edt(mask, SPACING_UM)),
    ],
)
def test_slabs_join_up(cli, device, step, share, reference):
    mask = sponge(share)
    (cli.folder / "scratch").mkdir()
    run = with_least_budget(cli, device, mask, step)
    cli(*run, env=os.environ | {"LAMINA_SCRATCH": "scratch"})
    np.testing.assert_allclose(read_stack(cli.folder / "out.tif")[0, 0], reference(mask), rtol=1e-6)
    assert not list((cli.folder / "scratch").iterdir())

    # It did need the folder.
    message = cli.refusal(*run, "--overwrite", status=1, env=os.environ | {"LAMINA_SCRATCH": "nowhere"})
    assert "nowhere" in message
    assert "No such file" in message


def test_objects_are_measured_across_slabs(cli, device):
    mask = sponge(0.12)
    cli(*with_least_budget(cli, device, mask, "label", "measure"), "--table", "out.csv")
    labels, count = ndimage.label(mask, np.ones((3, 3, 3)))
    table = np.genfromtxt(cli.folder / "out.csv", delimiter=",", names=True)
    np.testing.assert_array_equal(table["voxels"], np.bincount(labels.ravel())[1:])
    centres = ndimage.center_of_mass(mask, labels, range(1, count + 1))
    np.testing.assert_allclose(np.column_stack([table[f"centroid_{axis}"] for axis in "zyx"]), centres)


def test_a_full_scratch_disk_is_named_and_leaves_nothing(cli, device):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    run = with_least_budget(cli, device, sponge(0.5), "distance", "project")
    message = cli.refusal(*run, status=1, preexec_fn=limit_files, env=os.environ | {"LAMINA_SCRATCH": "."})
    assert "Set LAMINA_SCRATCH" in message
