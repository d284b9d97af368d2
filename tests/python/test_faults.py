"""Faults that users have met in other programs, each on the smallest input that shows it."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile

from harness import assert_agree
from references import median
from stacks import as_tczyx, noise, read_stack, write_stack


@pytest.mark.parametrize(
    ("values", "dtype", "threshold", "foreground"),
    [
        ([10, 10, 20, 200, 210, 210], "uint8", 20, 3),
        ([1, 2], "uint8", 1, 1),
        ([7, 7, 7], "uint16", 7, 0),
        ([-1000, -990, 3000], "int16", -990, 1),
        ([np.nan, 1, 2, np.inf], "float32", 1 + 0.5 / 256, 2),
    ],
)
def test_otsu_at_ties_empty_bins_and_infinity(cli, device, values, dtype, threshold, foreground):
    write_stack(cli.folder / "in.tif", np.array(values, dtype))
    report = cli.json("run", "in.tif", "-o", "out.tif", "--device", device, "--step", "threshold method=otsu")
    share = {} if dtype == "float32" else {"foreground": foreground / len(values)}
    assert report["steps"][0]["values"] == [{"t": 0, "c": 0, "threshold": threshold} | share]
    assert np.count_nonzero(read_stack(cli.folder / "out.tif")) == foreground


@pytest.mark.parametrize("step", ["threshold", "threshold below=true"])
def test_nothing_but_nan_has_no_foreground(cli, device, step):
    assert not cli.process(np.full((2, 3, 3), np.nan, "float32"), step, device=device).any()


def test_nan_does_not_smear_through_a_median(cli, device):
    stack = np.full((3, 3), 5, "float32")
    stack[1, 1] = np.nan
    assert (cli.process(stack, "median radius=1", device=device) == 5).all()


@pytest.mark.parametrize("step", ["median radius=2,0,0", "gaussian sigma=2"])
def test_a_neighbourhood_stays_in_its_time_point_and_channel(cli, device, step):
    stack = np.array([0, 100, 200, 50], "uint8").repeat(4).reshape(2, 2, 4, 1, 1)
    assert_agree(cli.process(stack, step, device=device), stack)


def test_signed_values_stay_signed(cli, device):
    stack = np.array([-1000, 0, 3000], "int16").reshape(3, 1, 1)
    assert cli.process(stack, "project method=min", device=device).item() == -1000
    assert cli.process(stack, "project method=mean", device=device).item() == np.float32(2000 / 3)


@pytest.mark.parametrize("shape", [(1, 2, 70_000), (1, 70_000, 2), (70_000, 2, 2)], ids=str)
def test_axes_longer_than_a_launch_grid(cli, device, shape):
    stack = noise(shape, "uint8")
    tifffile.imwrite(cli.folder / "in.tif", stack[0, 0], imagej=True, truncate=True, metadata={"axes": "ZYX"})
    steps = ["--step", "median radius=1", "--step", "math op=invert"]
    cli("run", "in.tif", "-o", "out.tif", "--device", device, *steps)
    assert_agree(read_stack(cli.folder / "out.tif"), 255 - median((1, 1, 1))(stack, stack.dtype))


def test_a_voxel_beyond_two_to_the_31st(cli, device):
    with (cli.folder / "sparse.raw").open("wb") as file:
        file.seek(1024 * 1024 * 2049 - 1)
        file.write(b"\x07")
    reading = ["sparse.raw", "--raw", "1024x1024x2049,uint8"]
    cli("run", *reading, "-o", "out.tif", "--device", device, "--step", "project method=max")
    top = read_stack(cli.folder / "out.tif")
    assert (top.sum(), top.flat[-1]) == (7, 7)


def test_256_kilobytes_give_the_same_result_or_name_what_would(cli, device):
    write_stack(cli.folder / "in.tif", noise((64, 64, 64), "float32"))
    run = ["run", "in.tif", "--device", device, "--step", "gaussian sigma=2"]
    cli(*run, "-o", "large.tif")
    amount = (
        cli.refusal(*run, "-o", "small.tif", "--memory", "256K", status=1).split("--memory ")[1].split()[0]
    )
    cli(*run, "-o", "small.tif", "--memory", amount)
    assert (cli.folder / "small.tif").read_bytes() == (cli.folder / "large.tif").read_bytes()


def test_calibration_passes_through_a_filter(cli, device):
    cli.process(noise((5, 10, 10)), "gaussian", device=device, spacing_um=(0.3, 0.1, 0.1))
    info = cli.json("info", "out.tif")
    assert (info["spacing"], info["unit"]) == ([0.3, 0.1, 0.1], "um")


def test_saving_over_the_input_twice(cli, device):
    stack = noise((5, 6, 7)) // 2
    write_stack(cli.folder / "in.tif", stack)
    for _ in range(2):
        cli(
            "run",
            "in.tif",
            "-o",
            "in.tif",
            "--overwrite",
            "--device",
            device,
            "--step",
            "math op=add value=1",
        )
    assert_agree(read_stack(cli.folder / "in.tif"), stack + 2)


def test_paths_in_any_script(cli):
    stack = noise((3, 4), "uint8") // 2
    write_stack(cli.folder / "Zellkörper 細胞.tif", stack)
    step = 'math op=add with="file:Zellkörper 細胞.tif"'
    cli("run", "Zellkörper 細胞.tif", "--step", step, "--save-recipe", "größer 二.json")
    cli("run", "Zellkörper 細胞.tif", "--recipe", "größer 二.json", "-o", "größer 二.tif")
    assert_agree(read_stack(cli.folder / "größer 二.tif"), 2 * stack)


def test_numbers_keep_their_points_in_a_german_locale(cli):
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("The package locales is not installed")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", cli.folder / "de_DE"], check=True)
    german = os.environ | {"LOCPATH": str(cli.folder), "LC_ALL": "de_DE"}
    write_stack(cli.folder / "in.tif", np.array([1, 2], "float32"))
    cli(
        "run",
        "in.tif",
        "-o",
        "out.tif",
        "--spacing",
        "0.5um",
        "--step",
        "math op=multiply value=1.5",
        env=german,
    )
    assert_agree(read_stack(cli.folder / "out.tif"), as_tczyx(np.array([1.5, 3], "float32")))
    assert "0.5 x 0.5" in cli("info", "out.tif", env=german).stdout
