"""Clearing outside and inside areas, against masks that scikit-image and plain formulas give."""

import numpy as np
import pytest
from skimage.filters import threshold_otsu
from skimage.measure import points_in_poly

from harness import Case, assert_agree, per_voxel, reference_test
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
        f"clear area=polygon:{path(OUTER)}/{path(HOLE)} fill=-300.5",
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
    step = f"clear area=rectangle:2,30+7,66 {'mode=omit' if floats else 'fill=5'}"
    assert_agree(cli.process(stack, step, device=device), wanted)


def test_labels_get_background_whatever_the_mode(cli, device):
    stack = noise((1, 1, 3, 9, 35), "uint8")
    steps = ["threshold value=200", "label"]
    wanted = cli.process(stack, *steps, device=device)
    wanted[..., 20:] = 0
    for mode in ("fill=9", "mode=omit"):
        assert_agree(
            cli.process(stack, *steps, f"clear area=rectangle:0,0+9,20 {mode}", device=device), wanted
        )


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
        ("ellipse:1,1+5,5.5", "not a whole number"),
        ("rectangle:5,1+5,9", "holds no pixel"),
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
