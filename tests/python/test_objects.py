"""Measuring, filtering and editing objects, against scikit-image's regionprops."""

import csv
import json
import os

import numpy as np
import pytest
from scipy import ndimage
from skimage.measure import perimeter_crofton, regionprops

from program import step_options
from stacks import as_tczyx, noise, read_stack, write_stack

SPACING = (0.5, 0.2, 0.25)


def blobs(shape, seed=0):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), 1.3)
    return ndimage.label(field > np.quantile(field, 0.88), np.ones((3, 3, 3)))[0].astype("uint32")


def table_of(cli, device, stack, *steps, spacing=None, options=()):
    write_stack(cli.folder / "in.tif", stack, spacing)
    cli(
        "run",
        "in.tif",
        *step_options(*steps),
        "--table",
        "out.csv",
        "--overwrite",
        "--device",
        device,
        *options,
    )
    with (cli.folder / "out.csv").open(newline="") as file:
        names, *rows = csv.reader(file)
    cells = np.array(rows).reshape(-1, len(names)).T
    return {
        name: column if name == "unit" else column.astype(float)
        for name, column in zip(names, cells, strict=True)
    }


def assert_columns(table, wanted, rtol=1e-9, atol=1e-9):
    for name, values in wanted.items():
        np.testing.assert_allclose(table[name], values, rtol=rtol, atol=atol, err_msg=name)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32"])
def test_a_volume_is_measured_as_regionprops_does(cli, device, dtype):
    labels = blobs((19, 45, 70))
    # Labels from elsewhere have gaps, and are beyond what a float holds.
    numbers = np.concatenate([[0], 2**24 + np.cumsum(np.arange(labels.max()) ** 2 % 1000 + 1)]).astype(
        "uint32"
    )
    grey = noise((2, *labels.shape), dtype)
    write_stack(cli.folder / "grey.tif", grey)
    table = table_of(cli, device, numbers[labels], "measure intensity=file:grey.tif", spacing=SPACING)

    plain, scaled = regionprops(labels), regionprops(labels, spacing=SPACING)
    wanted = {"label": numbers[1:], "t": 0, "c": 0, "voxels": [one.num_pixels for one in plain]}
    for axis, name in enumerate("zyx"):
        wanted[f"centroid_{name}"] = [one.centroid[axis] for one in plain]
        wanted[f"start_{name}"] = [one.bbox[axis] for one in plain]
        wanted[f"stop_{name}"] = [one.bbox[axis + 3] for one in plain]
    wanted["volume"] = [one.area for one in scaled]
    wanted["diameter"] = [one.equivalent_diameter_area for one in scaled]
    for c, channel in enumerate(grey[0].astype(float)):
        values = [channel[labels == one.label] for one in plain]
        for name in ("mean", "min", "max", "sum"):
            wanted[f"{name}_c{c}"] = [getattr(np, name)(some) for some in values]
        wanted[f"std_c{c}"] = [some.std(ddof=1) if some.size > 1 else np.nan for some in values]
    assert_columns(table, wanted)

    axes = np.sqrt(
        20 * np.array([np.linalg.eigvalsh(np.cov(one.coords_scaled.T, bias=True)) for one in scaled]).clip(0)
    )
    assert_columns(
        table, dict(zip(("axis_minor", "axis_middle", "axis_major"), axes.T, strict=True)), atol=1e-3
    )
    assert_columns(table, {"axis_major": [one.axis_major_length for one in scaled]}, atol=1e-6)
    assert set(table["unit"]) == {"um"}


def test_a_picture_has_areas_and_perimeters(cli, device):
    labels = blobs((1, 120, 150))
    table = table_of(cli, device, labels, "measure")
    regions = regionprops(labels[0])
    perimeters = np.array([perimeter_crofton(one.image) for one in regions])
    wanted = {
        "volume": [one.area for one in regions],
        "diameter": [one.equivalent_diameter_area for one in regions],
        "axis_major": [one.axis_major_length for one in regions],
        "axis_minor": [one.axis_minor_length for one in regions],
        "surface": perimeters,
        "sphericity": 4 * np.pi * table["voxels"] / perimeters**2,
    }
    assert_columns(table, wanted, rtol=1e-6, atol=1e-6)
    assert np.isnan(table["axis_middle"]).all()
    assert set(table["unit"]) == {"pixel"}


@pytest.mark.parametrize("spacing", [(1, 1, 1), (2, 1, 1), (1.5, 0.5, 0.25)])
def test_the_surface_of_a_ball_is_within_3_percent(cli, device, spacing):
    grid = np.moveaxis(np.indices([int(25 / step) for step in spacing]), 0, -1) * spacing
    ball = np.linalg.norm(grid - (12.1, 11.8, 12.3), axis=-1) <= 10
    table = table_of(cli, device, ball.astype("uint8"), "label", "measure", spacing=spacing)
    assert_columns(
        table, {"surface": 400 * np.pi, "sphericity": 1, "diameter": 20, "axis_minor": 20}, rtol=0.03
    )


def test_floats_are_summed_exactly_and_without_nan(cli, device):
    grey = [[1e30, 1, -1e30, 1e-40, 3e-40, np.nan, np.nan, np.inf, 2, 0.1, 0.1, 0.1]]
    write_stack(cli.folder / "grey.tif", np.array(grey, "float32"))
    labels = np.array([[1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 5, 5]], "uint8")
    table = table_of(cli, device, labels, "measure intensity=file:grey.tif")
    wanted = {
        "mean_c0": [1 / 3, 2e-40, np.nan, np.inf, 0.1],
        "std_c0": [1e30, 2**0.5 * 1e-40, np.nan, np.nan, 0],
    }
    assert_columns(table, wanted, rtol=1e-4, atol=0)


@pytest.mark.parametrize("options", [(), ("--memory", "3M")])
def test_more_objects_than_the_hash_table_takes(cli, device, options):
    labels = np.random.default_rng(0).permutation(6 * 100 * 128).reshape(6, 100, 128).astype("uint32")
    table = table_of(cli, device, labels, "measure", options=options)
    z, y, x = np.unravel_index(np.argsort(labels, axis=None)[1:], labels.shape)
    assert_columns(
        table, {"label": np.arange(1, labels.size), "centroid_z": z, "centroid_y": y, "centroid_x": x}
    )


def test_a_small_budget_gives_the_same_table(cli, device):
    labels = blobs((150, 32, 64))
    write_stack(cli.folder / "grey.tif", noise(labels.shape, "float32"))
    roomy, tight = (
        table_of(cli, device, labels, "measure intensity=file:grey.tif", options=options)
        for options in [(), ("--memory", "300K")]
    )
    np.testing.assert_equal(tight, roomy)


@pytest.mark.parametrize(
    ("before", "seen"),
    [
        ((), lambda a: a),
        (("math op=add value=0",), lambda a: a),
        (("flip axis=x",), lambda a: a[..., ::-1]),
        (("crop y=2:",), lambda a: a[..., 2:, :]),
    ],
)
def test_intensities_are_those_of_the_earliest_grey_image_on_the_grid(cli, device, before, seen):
    stack = noise((2, 2, 3, 12, 20), "uint8")
    table = table_of(
        cli, device, stack, *before, "crop c=1", "math op=invert", "threshold value=240", "measure"
    )
    for t, frame in enumerate(seen(stack)):
        labels, count = ndimage.label(255 - frame[1] > 240, np.ones((3, 3, 3)))
        for c, channel in enumerate(frame):
            np.testing.assert_array_equal(
                table[f"sum_c{c}"][table["t"] == t], ndimage.sum_labels(channel, labels, range(1, count + 1))
            )


def test_no_objects_give_a_header_alone(cli, device):
    table = table_of(cli, device, np.zeros((2, 5, 5), "uint8"), "label", "measure")
    assert len(table["label"]) == len(table["mean_c0"]) == 0


@pytest.mark.parametrize(
    ("arguments", "keeps"),
    [
        ("min-voxels=5 max-voxels=40", lambda one: 5 <= one.num_pixels <= 40),
        ("edges=drop", lambda one: min(one.bbox[:3]) > 0 and all(np.less(one.bbox[3:], (12, 40, 50)))),
        (
            "where=centroid_x>=20,mean_c0<128 intensity=file:grey.tif",
            lambda one: one.centroid[2] >= 20 and one.intensity_mean < 128,
        ),
    ],
)
def test_filtering_renumbers_in_order(cli, device, arguments, keeps):
    labels = blobs((12, 40, 50))
    grey = noise(labels.shape, "uint8")
    write_stack(cli.folder / "grey.tif", grey)
    kept = np.array([False] + [keeps(one) for one in regionprops(labels, grey[0, 0])])
    assert 0 < kept.sum() < labels.max()
    actual = cli.process(labels * 7, f"filter-objects {arguments}", device=device)
    np.testing.assert_array_equal(actual[0, 0], (kept * np.cumsum(kept))[labels])


def test_a_picture_has_no_border_in_z(cli, device):
    labels = np.array([[1, 0, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]], "uint8")
    np.testing.assert_array_equal(
        cli.process(labels, "filter-objects edges=drop", device=device), as_tczyx(labels == 2)
    )


def test_edits_go_by_position(cli, device):
    stack = np.tile(np.array([9, 0, 5, 0, 7, 0, 3, 0, 8, 8], "uint16"), (2, 1, 1, 1, 1))
    step = "edit-objects delete=0,0,9;0,0,1;1,0,0,0,2 merge=0,0,0+0,0,2;0,0,4+0,0,0;1,0,0,0,2+1,0,0,0,6"
    edited = cli.process(stack, step, device=device).reshape(2, -1).tolist()
    assert edited == [[5, 0, 5, 0, 5, 0, 3, 0, 0, 0], [9, 0, 0, 0, 7, 0, 0, 0, 8, 8]]
    values = cli.json("run", "in.tif", "--step", step, "--device", device)["steps"][0]["values"]
    assert [(one["objects"], one["foreground"], one["missed"]) for one in values] == [
        (2, 0.4, 1),
        (3, 0.4, 0),
    ]


def cubes():
    """27 cubes of 7 voxels' side, each of its own value, and the middle of each by that value."""
    stack = np.zeros((33, 36, 39), "uint8")
    middles = {}
    for number, index in enumerate(np.ndindex(3, 3, 3)):
        middle = middles[100 + 5 * number] = tuple(5 + np.multiply(index, (11, 12, 13)))
        stack[tuple(slice(at - 3, at + 4) for at in middle)] = 100 + 5 * number
    return stack, {value: ",".join(map(str, middle)) for value, middle in middles.items()}


GEOMETRIES = [
    ("flip axis=y",),
    ("crop z=1: y=::-1 x=1::2",),
    ("bin factor=2",),
    ("resample scale=1.5,0.7,2",),
    ("rotate angle=90",),
    ("rotate angle=25 axis=x fill=0",),
    ("reslice plane=yz", "flip axis=z", "rotate angle=-40 fill=0", "crop x=2:"),
]


@pytest.mark.parametrize("geometry", GEOMETRIES)
@pytest.mark.parametrize("labels_first", [False, True])
def test_edits_and_intensities_follow_geometry(cli, device, geometry, labels_first):
    stack, middles = cubes()
    segment = ("threshold value=60", "label")
    steps = (*segment, *geometry) if labels_first else (*geometry, *segment)
    edit = f"edit-objects positions=source delete={middles[105]};{middles[215]}"
    edit += f" merge={middles[130]}+{middles[180]}"
    table = table_of(cli, device, stack, *steps, edit, "measure")
    assert sorted(table["max_c0"]) == sorted(set(middles) - {105, 215, 130})


@pytest.mark.parametrize("geometry", ["crop c=1 y=3:30 x=::2", "rotate angle=90", "flip axis=t"])
def test_moving_the_labels_measures_as_moving_the_source_does(cli, device, geometry):
    stack = noise((2, 2, 4, 32, 20), "uint8")
    every_channel = geometry.replace("c=1 ", "")
    named = (f"{every_channel} as=grey", "threshold value=240 from=source", "label", geometry)
    expected = table_of(cli, device, stack, *named, "measure intensity=grey")
    actual = table_of(cli, device, stack, "threshold value=240", "label", geometry, "measure")
    assert len(actual["sum_c1"]) > 20
    np.testing.assert_equal(actual, expected)


@pytest.mark.parametrize(
    ("before", "edit", "objects", "words"),
    [
        ("flip axis=y", "delete=5,30,5", 26, "counted after flip"),
        ("crop x=13:", "positions=source delete=5,5,5", 18, "no longer holds the source's position 5,5,5"),
        (
            "median",
            "delete=0,0,0;5,5,5",
            26,
            "warning: edit-objects: Its input has no object at the position 0,0,0",
        ),
        ("median", "delete=5,5,5 stack=other.tif", 27, "are for other.tif, so in.tif is left as it is"),
        ("median", "delete=5,5,5 stack=in.tif", 26, ""),
        ("project", "positions=source after=project:z0 delete=16,5,5", 8, ""),
    ],
)
def test_an_edit_that_does_not_hold_is_said(cli, before, edit, objects, words):
    write_stack(cli.folder / "in.tif", cubes()[0])
    steps = step_options(before, "threshold value=60", "label", f"edit-objects {edit}", "measure")
    said = cli("run", "in.tif", *steps, "--table", "out.csv").stderr
    assert words in said if words else "edit-objects" not in said
    assert len((cli.folder / "out.csv").read_text().splitlines()) == 1 + objects


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (("align axis=t",), "", "now come after align:t0"),
        (("crop t=1:", "align axis=t"), "after=align:t0", "now come after align:t1"),
        ((), "after=project:z0", "taken after project:z0"),
    ],
)
def test_an_edit_that_cannot_be_followed_is_refused(cli, before, after, words):
    write_stack(cli.folder / "in.tif", noise((3, 1, 2, 16, 16), "uint8"))
    steps = step_options(*before, "label", f"edit-objects positions=source delete=1,0,0,2,2 {after}")
    assert words in cli.refusal("run", "in.tif", *steps, "-o", "out.tif", status=2)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("filter-objects where=volum>3", "Did you mean 'volume'"),
        ("filter-objects where=mean_c4>3", "no column of numbers called 'mean_c4'"),
        ("filter-objects where=volume", "is not a condition"),
        ("filter-objects min-voxels=5 max-voxels=4", "min-voxels is above max-voxels"),
        ("edit-objects delete=0,0,5", "outside the stack"),
        ("edit-objects delete=1.5,2,3", "is not a position"),
        ("edit-objects merge=0,0,0+1,0,0,0,0", "not in one channel and time point"),
        ("measure intensity=file:small.tif", "does not fit the labels"),
    ],
)
def test_wrong_arguments_are_named(cli, step, words):
    write_stack(cli.folder / "in.tif", np.ones((2, 5, 5), "uint8"))
    write_stack(cli.folder / "small.tif", np.ones((5, 5), "uint8"))
    assert words in cli.refusal("run", "in.tif", "--step", "label", "--step", step, "-o", "out.tif", status=2)


large = pytest.mark.skipif(not os.environ.get("LAMINA_LARGE"), reason="LAMINA_LARGE is not set")


@large
def test_millions_of_objects_are_those_of_scipy(cli, device):
    grey = noise((128, 768, 768), "uint8")[0, 0]
    labels, count = ndimage.label(grey > 242, np.ones((3, 3, 3)))
    assert count > 1_500_000
    sizes = np.bincount(labels.ravel())
    sums = np.bincount(labels.ravel(), grey.ravel())
    kept = sizes >= 3
    kept[0] = False
    for options in [(), ("--memory", "96M")]:
        table = table_of(cli, device, grey, "threshold value=242", "label", "measure", options=options)
        assert_columns(table, {"voxels": sizes[1:], "sum_c0": sums[1:]}, rtol=0, atol=0)
        steps = step_options("threshold value=242", "label", "filter-objects min-voxels=3")
        cli("run", "in.tif", *steps, "-o", "out.tif", "--overwrite", "--device", device, *options)
        np.testing.assert_array_equal(
            read_stack(cli.folder / "out.tif")[0, 0], (kept * kept.cumsum())[labels]
        )


@large
def test_one_object_of_more_voxels_than_32_bits_count(cli, device):
    shape = (1100, 2048, 2048)
    # An array without chunks is its fill value throughout.
    layout = {"zarr_format": 2, "shape": shape, "chunks": (1, *shape[1:]), "order": "C", "compressor": None}
    for name, dtype, value in [("labels.zarr", "<u4", 1), ("grey.zarr", "<f4", 1.96875)]:
        (cli.folder / name).mkdir()
        (cli.folder / name / ".zarray").write_text(json.dumps(layout | {"dtype": dtype, "fill_value": value}))
    step = "measure intensity=file:grey.zarr"
    cli("run", "labels.zarr", "--step", step, "--table", "out.csv", "--device", device, "--memory", "1G")
    with (cli.folder / "out.csv").open(newline="") as file:
        rows = [(float(row["voxels"]), row["mean_c0"], row["std_c0"]) for row in csv.DictReader(file)]
    assert rows == [(float(np.prod(shape)), "1.96875", "0")]


@large
@pytest.mark.parametrize("step", ["label", "split"])
def test_more_voxels_than_31_bits_count(cli, device, step):
    mask = np.lib.format.open_memmap(cli.folder / "large.npy", "w+", "uint8", (2049, 1024, 1024))
    mask[0, 0, 0] = mask[2040:, 1015:, 1015:] = 7
    mask[2044, 1019, 1019] = 0
    mask.flush()
    steps = step_options(
        "fill-holes as=filled", "distance as=depth", f"{step} from=filled", "measure intensity=depth"
    )
    cli("run", "large.npy", *steps, "--table", "out.csv", "--device", device, "--memory", "48G")
    with (cli.folder / "out.csv").open(newline="") as file:
        rows = [(row["voxels"], row["centroid_z"], row["max_c0"]) for row in csv.DictReader(file)]
    assert rows == [("1", "0", "1"), ("729", "2044", "9")]
