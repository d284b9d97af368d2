"""Converting, merging channels, and correcting illumination and bleaching."""

import csv

import numpy as np
import pytest
from scipy.optimize import curve_fit

from harness import CLOSE, STACKS, Case, assert_agree, per_voxel, reference_test
from stacks import noise, read_stack, write_stack

SOME = {name: STACKS[name] for name in ("uint8-hyperstack", "int16-one-slice", "float32-hyperstack")}


def fading(shape, dtype, brightest):
    """Dimmer with time and with depth, towards a floor, and flickering a little."""
    random = np.random.default_rng(2)
    t, _, z = np.indices(shape[:3])
    level = (
        (0.3 + 0.7 * np.exp(-0.4 * t)) * (0.2 + 0.8 * np.exp(-0.3 * z)) * random.uniform(0.95, 1, shape[:3])
    )
    return (brightest * level[..., None, None] * random.uniform(0.5, 1, shape)).astype(dtype)


FADING = {
    "uint8-hyperstack": fading((6, 2, 7, 9, 35), "uint8", 255),
    "uint16-large-slices": fading((5, 1, 5, 133, 523), "uint16", 60_000),
    "int16-one-slice": fading((7, 1, 1, 33, 19), "int16", 3000),
    "float32-volume": fading((1, 2, 8, 17, 21), "float32", 100),
}


def stretched(low, high, to_low, to_high):
    return per_voxel(lambda a: (a - low) / (high - low) * (to_high - to_low) + to_low)


def flat_image(stack):
    return noise((stack.shape[1], 1, *stack.shape[-2:]), "uint16", seed=1) // 64 + 300


def flat_volumes(stack):
    return noise(stack.shape, "float32", seed=2) + 2000


def dark_image(stack):
    return noise(stack.shape[-2:], "uint8", seed=3)


def flat_field(make_flat, make_dark=None):
    def reference(stack, _):
        dark = make_dark(stack).astype(float) if make_dark else 0
        light = make_flat(stack).astype(float) - dark
        return (stack - dark) / light * light.mean(axis=(2, 3, 4), keepdims=True)

    return reference


def fitted_exponential(means):
    if len(means) < 3:
        return means

    def curve(i, a, b, c):
        return a * np.exp(-b * i) + c

    steps = np.arange(len(means))
    start = (means[0] - means[-1], 0.3, means[-1])
    return curve(steps, *curve_fit(curve, steps, means, start, xtol=1e-12, ftol=1e-12)[0])


def unbleached(axis, trend=lambda means: means, background=0):
    def reference(stack, _):
        means = np.nanmean(stack, axis=(2, 3, 4) if axis == 0 else (3, 4), keepdims=True)
        levels = np.apply_along_axis(trend, axis, means) - background
        return (stack - background) * levels.take([0], axis) / levels + background

    return reference


def conversion(arguments, reference, dtype, **options):
    return Case(
        f"convert dtype={dtype} {arguments}", reference, dtype=dtype, nan=True, any_type=True, **options
    )


def with_dark_image(stack):
    dark = np.broadcast_to(dark_image(stack), stack[:, :1].shape)
    return np.concatenate([stack, dark], axis=1)


CASES = [
    *(conversion("", per_voxel(lambda a: a), dtype) for dtype in ("uint8", "int16", "float32")),
    *(conversion("", per_voxel(lambda a: a), dtype, stacks=SOME) for dtype in ("int8", "uint32", "float64")),
    conversion("range=-10,500", stretched(-10, 500, 0, 255), "uint8"),
    conversion("range=3,200", stretched(3, 200, -32768, 32767), "int16", tolerance=CLOSE, stacks=SOME),
    conversion("range=-56,200", stretched(-56, 200, 0, 1), "float32", stacks=SOME),
    Case(
        "convert dtype=float16 range=0,0.125 | convert dtype=float32",
        per_voxel(lambda a: (8 * a).astype("float16")),
        dtype="float32",
        nan=True,
        stacks=SOME | {"float32-minute": noise((9, 99), "float32") ** 5 * np.float32(1e-18)},
    ),
    Case(
        "flip axis=x | merge-channels with=source:0",
        per_voxel(lambda a: np.concatenate([a[..., ::-1], a[:, :1]], axis=1)),
        any_type=True,
    ),
    Case(
        "merge-channels with=file:dark.tif",
        per_voxel(with_dark_image),
        any_type=True,
        files={"dark.tif": dark_image},
    ),
    Case(
        "flat-field flat=flat.tif dark=dark.tif",
        flat_field(flat_image, dark_image),
        CLOSE,
        dtype="float32",
        nan=True,
        files={"flat.tif": flat_image, "dark.tif": dark_image},
    ),
    Case(
        "flat-field flat=flat.tif",
        flat_field(flat_volumes),
        CLOSE,
        dtype="float32",
        files={"flat.tif": flat_volumes},
        stacks=SOME,
    ),
    Case("bleach-correct axis=t method=ratio", unbleached(0), CLOSE, nan=True, stacks=FADING),
    Case("bleach-correct axis=z background=3", unbleached(2, background=3), CLOSE, nan=True, stacks=FADING),
    Case("bleach-correct axis=t method=exponential", unbleached(0, fitted_exponential), CLOSE, stacks=FADING),
    Case("bleach-correct axis=z method=exponential", unbleached(2, fitted_exponential), CLOSE, stacks=FADING),
]

test_agrees_with_its_reference = reference_test(CASES)


@pytest.mark.parametrize(("stored", "wanted"), [("int64", "uint64"), ("uint64", "int64")])
def test_64_bit_integers_convert_exactly(cli, device, stored, wanted):
    stack = noise((5, 40), stored)
    saturated = stack.astype(object).clip(np.iinfo(wanted).min, np.iinfo(wanted).max).astype(wanted)
    assert_agree(cli.process(stack, f"convert dtype={wanted}", device=device), saturated)


@pytest.mark.parametrize(
    ("first", "second"),
    [("uint8", "uint16"), ("uint8", "int8"), ("uint16", "int16"), ("uint32", "float32"), ("uint32", "int8")],
)
def test_merging_two_types_loses_no_value(cli, device, first, second):
    stacks = noise((2, 5, 7), first), noise((2, 5, 7), second)
    write_stack(cli.folder / "other.tif", stacks[1])
    result = cli.process(stacks[0], "merge-channels with=file:other.tif", device=device)
    assert_agree(result, np.concatenate(stacks, axis=1))


def test_blank_slices_are_left_alone_and_the_table_says_so(cli, device):
    levels = np.array([0, 80, 40, 0, 20], "uint8")
    write_stack(cli.folder / "in.tif", levels[:, None, None] * np.ones((4, 6), "uint8"))
    cli("run", "in.tif", "-o", "out.tif", "--table", "t.csv", "--device", device, "--step", "bleach-correct")
    assert read_stack(cli.folder / "out.tif").mean(axis=(3, 4)).ravel().tolist() == [0, 80, 80, 0, 80]
    rows = csv.DictReader((cli.folder / "t.csv").read_text().splitlines())
    found = [tuple(float(row[key]) for key in ("z", "mean", "factor")) for row in rows]
    assert found == [(0, 0, 1), (1, 80, 1), (2, 40, 2), (3, 0, 1), (4, 20, 4)]


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        ("convert dtype=unit8", "Did you mean 'uint8'?"),
        ("convert dtype=uint8 range=5,5", "LOW below HIGH"),
        ("merge-channels with=file:small.tif", "does not fit"),
        ("flat-field flat=small.tif", "does not fit"),
        ("flat-field dark=small.tif", "flat is missing"),
    ],
)
def test_what_cannot_be_done_is_refused(cli, step, advice):
    write_stack(cli.folder / "in.tif", noise((4, 6, 8)))
    write_stack(cli.folder / "small.tif", noise((2, 2)))
    assert advice in cli.refusal("run", "in.tif", "--device", "cpu", "--step", step, status=2)
