"""Gaussian, median, threshold, math and projections against their references, and --memory."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from skimage.filters import threshold_otsu

from harness import CLOSE, Case, per_volume, per_voxel, reference_test
from program import step_options
from references import gaussian, median, otsu
from stacks import noise, read_stack, write_stack


def invert(stack, dtype):
    return np.iinfo(dtype).max - stack if dtype.kind == "u" else -stack


def project(function, axis):
    def reference(stack, _):
        along = {"axis": "tcz".index(axis), "keepdims": True}
        return np.where(np.isnan(stack).all(**along), np.nan, function(stack, **along))

    return reference


def dark_frame(stack):
    return noise(stack.shape[-2:], "uint8", seed=1)


CASES = [
    Case("gaussian sigma=1.5", gaussian((1.5, 1.5, 1.5)), CLOSE, nan=True),
    Case("gaussian sigma=0,2,2", gaussian((0, 2, 2)), CLOSE, nan=True),
    Case("gaussian sigma=2,0,0.7", gaussian((2, 0, 0.7)), CLOSE, nan=True),
    Case("gaussian sigma=20", gaussian((20, 20, 20)), CLOSE, nan=True),
    Case("gaussian sigma=0.4um", gaussian((0.8, 2, 1.6)), CLOSE, nan=True),
    Case("gaussian sigma=0", per_voxel(lambda a: a), nan=True),
    Case("median radius=0,1,1", median((0, 1, 1)), nan=True),
    Case("median radius=0,2,2", median((0, 2, 2)), nan=True),
    Case("median radius=1", median((1, 1, 1)), nan=True),
    Case("median radius=8,0,3", median((8, 0, 3)), nan=True),
    Case("median radius=550nm", median((1, 3, 2)), nan=True),
    Case("threshold value=100", per_voxel(lambda a: 255 * (a > 100)), dtype="uint8", nan=True),
    Case("threshold value=99.5 below=true", per_voxel(lambda a: 255 * (a <= 99.5)), dtype="uint8", nan=True),
    Case(
        "threshold method=otsu",
        per_volume(lambda v, dtype: 255 * (v > otsu(v, dtype))),
        dtype="uint8",
        nan=True,
    ),
    Case("math op=add value=100.5", per_voxel(lambda a: a + 100.5), nan=True),
    Case("math op=subtract value=77", per_voxel(lambda a: a - 77), nan=True),
    Case("math op=multiply value=-1.5", per_voxel(lambda a: a * -1.5), nan=True),
    Case("math op=divide value=6", per_voxel(lambda a: a / 6), nan=True),
    Case("math op=divide value=0", per_voxel(lambda a: a / 0), nan=True),
    Case("math op=min value=50", per_voxel(lambda a: np.minimum(a, 50)), nan=True),
    Case("math op=max value=50", per_voxel(lambda a: np.maximum(a, 50)), nan=True),
    Case("math op=abs-difference value=90", per_voxel(lambda a: abs(a - 90)), nan=True),
    Case("math op=power value=0.8", per_voxel(lambda a: a**0.8), CLOSE, nan=True),
    Case("math op=log", per_voxel(np.log), CLOSE, nan=True),
    Case("math op=sqrt", per_voxel(np.sqrt), nan=True),
    Case("math op=invert", invert, nan=True),
    Case("math op=subtract with=source:0", per_voxel(lambda a: a - a[:, :1]), nan=True),
    Case("math op=divide with=source:0", per_voxel(lambda a: a / a[:, :1]), nan=True),
    Case(
        "math op=subtract with=file:dark.tif",
        per_voxel(lambda a: a - dark_frame(a)),
        files={"dark.tif": dark_frame},
    ),
    Case("project method=max", project(np.nanmax, "z"), nan=True, any_type=True),
    Case("project method=min axis=t", project(np.nanmin, "t"), nan=True, any_type=True),
    Case("project method=mean", project(np.nanmean, "z"), CLOSE, dtype="float32", nan=True),
    Case("project method=sum axis=t", project(np.nansum, "t"), CLOSE, dtype="float32", nan=True),
    Case("project method=std", project(partial(np.nanstd, ddof=1), "z"), CLOSE, dtype="float32", nan=True),
]

test_agrees_with_its_reference = reference_test(CASES)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
def test_otsu_is_scikit_images_on_two_populations(cli, device, dtype):
    random = np.random.default_rng(0)
    image = random.normal(random.choice([70, 150], (40, 50), p=[0.7, 0.3]), 18).astype(dtype)
    mask = cli.process(image, "threshold method=otsu", device=device)
    np.testing.assert_array_equal(mask[0, 0, 0] > 0, image > threshold_otsu(image))


def test_every_operation_is_run_by_some_module(cli):
    sources = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    run = set(re.findall(r'(?:"|\| )([a-z-]+)(?="| [a-z-]+=)', sources))
    assert {operation["name"] for operation in cli.json("ops")} - run == set()


def test_a_small_budget_gives_the_same_bytes(cli, device):
    write_stack(cli.folder / "in.tif", noise((2, 1, 96, 40, 256)))
    run = ["run", "in.tif", "--device", device, *step_options("median", "gaussian sigma=1", "threshold")]
    cli(*run, "-o", "large.tif")
    report = cli.json(*run, "-o", "small.tif", "--memory", "1M")
    assert 0 < report["peak_memory_bytes"] <= 2**20
    assert (cli.folder / "small.tif").read_bytes() == (cli.folder / "large.tif").read_bytes()


@pytest.mark.parametrize(
    "steps",
    [
        [],
        ["gaussian sigma=3", "threshold", "project method=std from=source"],
        ["median as=clean", "gaussian", "math op=subtract from=clean with=source", "threshold", "project"],
    ],
    ids=" | ".join,
)
def test_a_budget_that_is_refused_names_one_that_works(cli, device, steps):
    write_stack(cli.folder / "in.tif", noise((64, 64, 64)))
    run = ["run", "in.tif", "--device", device, "--json", *step_options(*steps)]
    message = cli.refusal(*run, "-o", "small.tif", "--memory", "100", status=1)
    (amount,) = re.findall(r"--memory (\d[\d.]*[KMG]?)", message)
    cli(*run, "-o", "small.tif", "--memory", amount)
    cli(*run, "-o", "large.tif")
    np.testing.assert_array_equal(read_stack(cli.folder / "small.tif"), read_stack(cli.folder / "large.tif"))
