"""Cropping, binning, resampling, turning, reslicing and the projections that pick voxels."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import ndimage

from harness import (
    CLOSE,
    EXACT,
    SPACING_UM,
    STACKS,
    Case,
    assert_agree,
    per_volume,
    per_voxel,
    reference_test,
)
from program import step_options
from stacks import noise, write_stack

# The two axes of a volume that turn about each axis.
PLANES = {"z": (1, 2), "y": (0, 2), "x": (0, 1)}
# Longer than the tiles of both back ends along each axis in turn.
LONG = {
    "uint8-wide": noise((3, 67, 530), "uint8"),
    "float32-deep": noise((270, 5, 66), "float32"),
    "uint16-tall": noise((66, 135, 9), "uint16"),
}
RARE = {name: noise((2, 1, 4, 7, 37), name) for name in ("int8", "uint32", "float64")}
NOT_TINY = {name: stack for name, stack in STACKS.items() if "tiny" not in name}


def geometry(step, reference, tolerance=EXACT, nan=True, **options):
    return Case(step, reference, tolerance, any_type=True, nan=nan, **options)


def on_masks(step, reference):
    """`reference` gets the mask of the values above 100."""
    return Case(
        f"threshold value=100 | {step}", lambda a, dtype: reference(255.0 * (a > 100), dtype), dtype="uint8"
    )


def blocks_of(volume, factor):
    """The axes are z, within z, y, within y, x, within x."""
    factor = [1 if n == 1 else f for n, f in zip(volume.shape, factor, strict=True)]
    counts = np.array(volume.shape) // factor
    kept = volume[tuple(slice(n) for n in counts * factor)]
    return kept.reshape(np.column_stack([counts, factor]).ravel())


def binned(factor):
    return per_volume(lambda v, _: np.nanmean(blocks_of(v, factor), axis=(1, 3, 5)))


def block_centres(volume, _):
    blocks = blocks_of(volume, (2, 3, 2))
    return blocks[:, blocks.shape[1] // 2, :, 1, :, 1]


def zoomed(scale, order=1):
    def of_volume(volume, _):
        factors = [1 if n == 1 else s for n, s in zip(volume.shape, scale, strict=True)]
        return ndimage.zoom(volume, factors, order=order, mode="nearest", grid_mode=True)

    return per_volume(of_volume)


def quarter_turns(count, axis):
    return per_volume(lambda v, _: np.rot90(v, count, PLANES[axis]))


def turned(angle, axis, enlarge=True, fill=None, order=1):
    """Looks each voxel's centre up in micrometres."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    plane = list(PLANES[axis])
    turn = np.eye(3)
    turn[np.ix_(plane, plane)] = [[cos, sin], [-sin, cos]]

    def of_volume(volume, _):
        old_shape, old_spacing = np.array(volume.shape), np.array(SPACING_UM)
        shape, spacing = old_shape, old_spacing.copy()
        if enlarge:
            spacing[plane] = spacing[plane].min()
            shape = np.rint(abs(turn) @ (old_shape * old_spacing) / spacing).astype(int)
        places = (np.moveaxis(np.indices(shape.tolist()), 0, -1) - (shape - 1) / 2) * spacing
        sources = places @ turn.T / old_spacing + (old_shape - 1) / 2
        values = ndimage.map_coordinates(volume, np.moveaxis(sources, -1, 0), order=order, mode="nearest")
        inside = (abs(sources - (old_shape - 1) / 2) < old_shape / 2).all(axis=-1)
        return values if fill is None else np.where(inside, values, fill)

    return per_volume(of_volume)


def sharpest(axis, radius):
    def reference(stack, _):
        tent = radius + 1.0 - abs(np.arange(-radius, radius + 1))
        sharpness = stack
        for along in (-2, -1):
            sharpness = ndimage.convolve1d(sharpness, [1, 4, 6, 4, 1], along, mode="nearest")
        sharpness = sum(ndimage.convolve1d(sharpness, [1, -2, 1], a, mode="nearest") for a in (-2, -1))
        sharpness = np.nan_to_num(sharpness**2)
        for along in (-2, -1):
            sharpness = ndimage.convolve1d(sharpness, tent, along, mode="nearest")
        sharpness[np.isnan(stack)] = -1
        return np.take_along_axis(stack, sharpness.argmax(axis, keepdims=True), axis)

    return reference


def median_along(axis):
    return per_voxel(lambda a: np.nanmedian(a, axis, keepdims=True))


CASES = [
    geometry("crop t=::-1 c=-1 z=::2", per_voxel(lambda a: a[::-1, -1:, ::2])),
    geometry("crop z=-1::-3 y=1:-1 x=1:999", per_voxel(lambda a: a[:, :, -1::-3, 1:-1, 1:999])),
    geometry("crop y=::-2 x=-2::-3", per_voxel(lambda a: a[..., ::-2, -2::-3])),
    geometry(
        "crop y=2 x=32:", per_voxel(lambda a: a[..., 2:3, 32:]), stacks=LONG | {"uint16-tall": noise((3, 48))}
    ),
    geometry("flip axis=x", per_voxel(lambda a: a[..., ::-1]), stacks=STACKS | RARE),
    geometry("flip axis=y | flip axis=z | flip axis=t", per_voxel(lambda a: a[::-1, :, ::-1, ::-1])),
    geometry("reslice plane=xz", per_volume(lambda v, _: v.transpose(1, 0, 2))),
    geometry("reslice plane=yz", per_volume(lambda v, _: v.transpose(2, 0, 1)), stacks=STACKS | LONG | RARE),
    geometry("rotate angle=90", quarter_turns(1, "z"), stacks=STACKS | LONG),
    geometry("rotate angle=-90 axis=y", quarter_turns(-1, "y"), stacks=LONG),
    geometry("rotate angle=450 axis=x", quarter_turns(1, "x"), stacks=RARE),
    geometry("rotate angle=180 axis=y", quarter_turns(2, "y"), stacks=RARE),
    geometry("rotate angle=33", turned(33, "z"), CLOSE, nan=False, stacks=STACKS | RARE),
    geometry("rotate angle=-161 axis=y fill=7", turned(-161, "y", fill=7), CLOSE, nan=False),
    geometry("rotate angle=71 axis=y", turned(71, "y"), CLOSE, nan=False, stacks=LONG),
    geometry(
        "rotate angle=13 axis=x fill=0", turned(13, "x", fill=0), CLOSE, nan=False, stacks=STACKS | LONG
    ),
    geometry(
        "rotate angle=90 axis=x enlarge=false", turned(90, "x", enlarge=False), CLOSE, nan=False, stacks=RARE
    ),
    geometry("rotate angle=23 axis=y nearest=true", turned(23, "y", order=0), stacks=RARE),
    on_masks("rotate angle=-53 enlarge=false", turned(-53, "z", enlarge=False, fill=0, order=0)),
    geometry("bin factor=2", binned((2, 2, 2)), stacks=STACKS | LONG),
    geometry("bin factor=3,1,7", binned((3, 1, 7)), CLOSE, stacks=NOT_TINY | RARE),
    on_masks("bin factor=2,3,2", per_volume(block_centres)),
    geometry(
        "resample scale=1.5,0.7,2.3", zoomed((1.5, 0.7, 2.3)), CLOSE, nan=False, stacks=STACKS | LONG | RARE
    ),
    geometry("resample scale=2", zoomed((2, 2, 2)), stacks={"uint16-volume": STACKS["uint16-volume"]}),
    geometry("resample spacing=isotropic", zoomed((2.5, 1, 1.25)), CLOSE, nan=False),
    geometry("resample spacing=0.4um", zoomed((1.25, 0.5, 0.625)), CLOSE, nan=False, stacks=RARE),
    geometry("resample scale=1.7 nearest=true", zoomed((1.7, 1.7, 1.7), order=0), stacks=RARE),
    on_masks("resample scale=0.5,2.5,0.8", zoomed((0.5, 2.5, 0.8), order=0)),
    geometry("project method=median", median_along(2), dtype="float32", stacks=STACKS | LONG),
    geometry("project method=median axis=t", median_along(0), dtype="float32"),
    geometry("project method=focus", sharpest(2, 10)),
    geometry("project method=focus radius=2 axis=t", sharpest(0, 2), stacks=RARE),
    geometry("project method=max", per_voxel(lambda a: np.nanmax(a, 2, keepdims=True)), stacks=RARE),
]

test_agrees_with_its_reference = reference_test(CASES)


def test_on_square_pixels_rotate_is_scipys(cli, device):
    stack = noise((2, 30, 41), "float32")
    wanted = ndimage.rotate(stack, 25, axes=(3, 4), order=1, mode="nearest")
    assert_agree(cli.process(stack, "rotate angle=25", device=device), wanted, CLOSE)


def test_interpolation_does_not_spread_nan_where_it_has_no_weight(cli, device):
    stack = noise((3, 6, 6), "float32")
    stack[0, 0, 1, 2, 3:5] = np.nan, np.inf
    assert_agree(
        cli.process(stack, "rotate angle=90 enlarge=false", device=device), np.rot90(stack, 1, (3, 4))
    )
    assert_agree(cli.process(stack, "resample scale=3,1,1", device=device)[:, :, 1::3], stack)


def test_the_median_of_awkward_floats(cli, device):
    values = np.array([-np.inf, -3e38, -1e-45, -0.0, 0, 1e-45, 3e38, np.inf, np.nan], "float32")
    stack = np.random.default_rng(0).choice(values, (1, 1, 5, 20, 40))
    with np.errstate(invalid="ignore"):
        wanted = np.nanmedian(stack.astype(float), 2, keepdims=True).astype("float32")
    assert_agree(cli.process(stack, "project method=median", device=device), wanted)


def test_focus_puts_a_tilted_specimen_together(cli, device):
    specimen = ndimage.gaussian_filter(noise((60, 200), "float32")[0, 0, 0], 1) + 2000
    depth = np.arange(200) // 40
    blurred = np.array([ndimage.gaussian_filter(specimen, 1.5 * distance) for distance in range(5)])
    stack = np.array([np.choose(abs(depth - z), blurred) for z in range(5)])
    result = cli.process(stack, "project method=focus", device=device)[0, 0, 0]
    well_inside = abs(np.arange(200) % 40 - 20) <= 10
    np.testing.assert_array_equal(result[:, well_inside], specimen[:, well_inside])


def exact_round(numerators, denominator, dtype):
    """Of Python's integers, with ties to even."""
    return np.vectorize(lambda n: round(Fraction(n, denominator)), [dtype])(numerators)


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_64_bit_integers_stay_exact(cli, device, dtype):
    stack = noise((4, 6, 70), dtype)
    assert_agree(cli.process(stack, "rotate angle=90 axis=y", device=device), np.rot90(stack, 1, (2, 4)))
    assert_agree(cli.process(stack, "project method=min", device=device), stack.min(2, keepdims=True))
    sums = blocks_of(stack[0, 0].astype(object), (2, 3, 2)).sum(axis=(1, 3, 5))
    assert_agree(cli.process(stack, "bin factor=2,3,2", device=device)[0, 0], exact_round(sums, 12, dtype))

    small = noise((4, 6, 70), "uint8")
    for base in (np.iinfo(dtype).min, np.iinfo(dtype).max - 255):
        sixty_fourths = np.rint(64 * zoomed((2, 2, 2))(small.astype(float), small.dtype)).astype(int)
        wanted = exact_round(sixty_fourths.astype(object) + 64 * base, 64, dtype)
        raised = (small.astype(object) + base).astype(dtype)
        assert_agree(cli.process(raised, "resample scale=2", device=device), wanted)


def peak_bytes(cli, *steps):
    return cli.json("run", "in.tif", "--device", "cpu", *step_options(*steps))["peak_memory_bytes"]


def test_picking_and_reordering_slices_copies_nothing(cli):
    stack = noise((20, 32, 64))
    write_stack(cli.folder / "in.tif", stack)
    assert peak_bytes(cli, "flip axis=z", "merge-channels with=source", "crop z=::-1") == stack.nbytes


@pytest.mark.parametrize(
    "step", ["reslice plane=xz", "rotate angle=40 axis=x", "rotate angle=3 axis=y", "resample scale=1.3"]
)
def test_one_slice_reads_little_of_the_stack(cli, step):
    stack = noise((200, 100, 256))
    write_stack(cli.folder / "in.tif", stack)
    assert peak_bytes(cli, step, "crop z=90") < stack.nbytes / 8


@pytest.mark.parametrize(
    ("step", "shape", "spacing"),
    [
        ("crop z=::-2 x=1::3", [5, 20, 10], [4, 0.5, 0.75]),
        ("bin factor=1um", [10, 10, 7], [2, 1, 1]),
        ("resample scale=0.25", [2, 5, 8], [10, 2, 0.9375]),
        ("resample spacing=isotropic", [80, 40, 30], [0.25, 0.25, 0.25]),
        ("reslice plane=xz", [20, 10, 30], [0.5, 2, 0.25]),
        ("reslice plane=yz", [30, 10, 20], [0.25, 2, 0.5]),
        ("rotate angle=90 axis=y", [30, 20, 10], [0.25, 0.5, 2]),
        ("rotate angle=30 axis=x", [45, 37, 30], [0.5, 0.5, 0.25]),
        ("rotate angle=30 axis=x enlarge=false", [10, 20, 30], [2, 0.5, 0.25]),
    ],
)
def test_the_voxel_size_follows(cli, step, shape, spacing):
    write_stack(cli.folder / "in.tif", noise((10, 20, 30)), spacing_um=(2, 0.5, 0.25))
    cli("run", "in.tif", "-o", "out.ome.tif", "--device", "cpu", "--step", step)
    info = cli.json("info", "out.ome.tif")
    assert (info["shape"][2:], info["spacing"], info["unit"]) == (shape, spacing, "um")


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        ("crop z=4", "slices 0 to 3"),
        ("crop x=5:5", "keeps nothing"),
        ("crop c=-2", "channels 0 to 0"),
        ("bin factor=5", "1,2,2"),
        ("resample scale=2um", "spacing"),
        ("resample scale=2 spacing=1", "not both"),
        ("resample spacing=isotropic", "--spacing"),
        ("resample spacing=isotropc", "Did you mean 'isotropic'?"),
        ("project method=max radius=3", "focus"),
    ],
)
def test_what_cannot_be_done_is_refused(cli, step, advice):
    write_stack(cli.folder / "in.tif", noise((4, 6, 8)))
    assert advice in cli.refusal("run", "in.tif", "--device", "cpu", "--step", step, status=2)
