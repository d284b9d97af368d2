"""Clearing outside and inside areas, against masks that scikit-image and plain formulas give."""

import numpy as np
import pytest
from PIL import Image
from skimage.filters import threshold_otsu
from skimage.measure import points_in_poly

from harness import Case, assert_agree, per_voxel, reference_test
from program import step_options
from stacks import noise, write_stack


def middles(stack):
    return np.indices(stack.shape[-2:]) + 0.5


def in_ellipse(stack, top, left, bottom, right):
    y, x = middles(stack)
    return np.hypot((2 * y - top - bottom) / (bottom - top), (2 * x - left - right) / (right - left)) <= 1


def in_polygon(stack, corners):
    return points_in_poly(middles(stack).reshape(2, -1).T, corners).reshape(stack.shape[-2:])


def in_rectangle(stack, top, left, bottom, right):
    y, x = middles(stack)
    return (top < y) & (y < bottom) & (left < x) & (x < right)


def path(corners):
    return "+".join(f"{y},{x}" for y, x in corners)


OUTER = [(-1.31, 0.27), (2.13, 50.71), (30.37, 17.19)]
HOLE = [(2.21, 4.13), (3.17, 13.29), (8.11, 9.37)]

CASES = [
    Case(
        "clear area=ellipse:-2,1+9,40",
        per_voxel(lambda a: np.where(in_ellipse(a, -2, 1, 9, 40), a, 0)),
        nan=True,
        any_type=True,
    ),
    Case(
        f"clear area=polygon:{path(OUTER)}/{path(HOLE)} value=-300.5",
        per_voxel(lambda a: np.where(in_polygon(a, OUTER) ^ in_polygon(a, HOLE), a, -300.5)),
        any_type=True,
    ),
    Case(
        "clear area=rectangle:0,1+2,9;ellipse:1,5+8,18 side=inside mode=omit",
        per_voxel(lambda a: np.where(in_rectangle(a, 0, 1, 2, 9) | in_ellipse(a, 1, 5, 8, 18), np.nan, a)),
        dtype="float32",
    ),
]

test_agrees_with_its_reference = reference_test(CASES)


@pytest.mark.parametrize("dtype", ["int8", "uint64", "int64", "float16", "float64"])
def test_what_is_kept_is_exact_in_every_type(cli, device, dtype):
    stack = noise((1, 1, 3, 9, 70), dtype)
    floats = stack.dtype.kind == "f"
    wanted = np.full_like(stack, np.nan if floats else 5)
    wanted[..., 2:7, 30:66] = stack[..., 2:7, 30:66]
    step = f"clear area=rectangle:2,30+7,66 {'mode=omit' if floats else 'value=5'}"
    assert_agree(cli.process(stack, step, device=device), wanted)


@pytest.mark.parametrize(
    ("steps", "mode", "filled"),
    [([], "value=9", 255), ([], "mode=omit", 0), (["label"], "value=9", 9), (["label"], "mode=omit", 0)],
)
def test_masks_and_labels_stay_what_they_are(cli, device, steps, mode, filled):
    stack = noise((1, 1, 3, 9, 35), "uint8")
    before = ["threshold value=200", *steps]
    wanted = cli.process(stack, *before, device=device)
    wanted[..., 20:] = filled
    assert_agree(cli.process(stack, *before, f"clear area=rectangle:0,0+9,20 {mode}", device=device), wanted)


def test_an_area_of_the_source_follows_crops_flips_and_bins(cli, device):
    stack = noise((1, 1, 2, 24, 48), "uint8")
    moves = ["crop y=4: x=2:-6", "flip axis=x", "bin factor=1,2,2"]
    clear = "clear area=rectangle:20,30+8,10 positions=source"
    wanted = cli.process(stack * in_rectangle(stack, 8, 10, 20, 30), *moves, device=device)
    assert_agree(cli.process(stack, *moves, clear, device=device), wanted)


@pytest.mark.parametrize(
    ("steps", "noted"),
    [
        (["gaussian"], True),
        (["crop z=1:", "math value=1", "median radius=0,0,1"], True),
        (
            ["median radius=1,0,0", "bin factor=2", "flip axis=x", "rotate angle=9 enlarge=false", "project"],
            False,
        ),
        (["local-threshold", "median", "distance", "gaussian"], False),
    ],
)
def test_a_filter_after_omitted_voxels_says_that_it_moves_their_edge(cli, steps, noted):
    write_stack(cli.folder / "in.tif", noise((4, 20, 40)))
    report = cli.json("run", "in.tif", *step_options("clear area=ellipse:2,2+18,38 mode=omit", *steps))
    assert ("can move the edge" in str(report)) == noted


def test_a_surface_is_lit_beside_omitted_voxels_as_beside_empty_ones(cli, device):
    write_stack(cli.folder / "in.tif", np.full((60, 64, 64), 200, "uint8"))
    pictures = []
    for mode in ("fill", "omit"):
        step = f"clear area=rectangle:12,12+52,52 mode={mode}"
        view = ("--view", "3d", "--rays", "surface", "--limits", "0:255", "--no-marks", "--width", 128)
        cli("render", "in.tif", "--step", step, *view, "-o", f"{mode}.png", "--device", device)
        pictures.append(np.asarray(Image.open(cli.folder / f"{mode}.png").convert("L"), float))
    filled, omitted = pictures
    assert np.percentile(abs(filled - omitted)[(filled > 0) & (omitted > 0)], 90) <= 2


def test_the_pores_of_a_round_core_are_found_without_the_air_around_it(cli, device):
    random = np.random.default_rng(4)
    pores = random.random((1, 1, 4, 60, 60)) < 0.2
    core = in_ellipse(pores, 5, 5, 55, 55)
    scan = (
        np.where(core, np.where(pores, 30000, 40000), 1000) + random.integers(0, 900, pores.shape)
    ).astype("uint16")
    assert threshold_otsu(scan) < 30000
    mask = cli.process(scan, "clear area=ellipse:5,5+55,55 mode=omit", "threshold below=true", device=device)
    # The threshold is the middle of the last bin that has pores in it.
    level = threshold_otsu(scan[..., core].astype("float32"))
    assert 30800 < level < 40000
    np.testing.assert_array_equal(mask > 0, core & (scan <= level))


@pytest.mark.parametrize(
    ("area", "flaw"),
    [
        (";", "is not an area"),
        ("circle:1,1+5,5", "is not an area"),
        ("ellipse:1,1", "does not have two corners"),
        ("ellipse:1,1+5,nan", "is not a point"),
        ("rectangle:5,1+5,9", "no height or no width"),
        ("polygon:1,1+5,5", "fewer than three corners"),
        ("polygon:1,1+5,5+1e9,2", "too far"),
    ],
)
def test_a_wrong_area_is_refused_with_its_flaw_and_the_form(cli, area, flaw):
    write_stack(cli.folder / "in.tif", noise((4, 5)))
    message = cli.refusal("run", "in.tif", "-o", "out.tif", "--step", f"clear area={area}", status=2)
    assert flaw in message
    assert "ellipse:Y,X+Y,X" in message


def test_a_saved_recipe_holds_far_and_fine_corners_as_they_are(cli):
    area = "polygon:0.1,-100000+0.30000000000000004,1000000+1e-07,3"
    write_stack(cli.folder / "in.tif", noise((4, 5)))
    report = cli.json("run", "in.tif", "--step", f"clear area={area}", "--save-recipe", "r.json")
    assert area in (cli.folder / "r.json").read_text()
    assert "so all is cleared" in str(report)
