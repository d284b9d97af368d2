"""The steps that turn masks into labels, against SciPy and scikit-image."""

import csv
from functools import partial
from typing import Any

import numpy as np
import pytest
from scipy import ndimage
from skimage.feature import blob_log
from skimage.segmentation import expand_labels

from harness import SPACING_UM, Case, Tolerance, per_image, per_volume, reference_test
from stacks import as_tczyx, write_stack


def speckle(shape, share, dtype="uint8", smooth=0.0, seed=0):
    """A mask with that share of foreground, whose values are not all the same."""
    random = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(random.random(shape), smooth)
    return as_tczyx(((field < np.quantile(field, share)) * random.integers(1, 128, shape)).astype(dtype))


# Around the shares at which parts begin to join up, and with rows that end just before, at and after a word.
MASKS = {
    "sparse": speckle((2, 2, 9, 21, 64), 0.1),
    "dense": speckle((11, 40, 97), 0.7),
    "blobs": speckle((23, 70, 159), 0.45, "uint16", smooth=2) * 256,
    "one-slice": speckle((67, 33), 0.55, "float32") / np.float32(1000),
    "one-column": speckle((40, 37, 1), 0.6, "int16") * -1,
    "one-row": speckle((1, 1, 300), 0.8, "int64") << 40,
}


def labelled(connectivity):
    structure = ndimage.generate_binary_structure(3, 3 if connectivity in (26, 8) else 1)
    if connectivity in (8, 4):
        structure[[0, 2]] = False
    return per_volume(lambda volume, _: ndimage.label(volume != 0, structure)[0])


def filled_by_slice(volume, _):
    return 255 * np.array(
        [ndimage.binary_fill_holes(plane.squeeze() != 0).reshape(plane.shape) for plane in volume]
    )


def sparse_labels(shape, count, dtype="uint32"):
    random = np.random.default_rng(3)
    labels = np.zeros(shape, dtype)
    labels.flat[random.choice(labels.size, count, replace=False)] = np.iinfo(dtype).max - np.arange(count)
    return as_tczyx(labels)


LABELS = {"volume": sparse_labels((13, 30, 70), 90), "one-slice": sparse_labels((50, 41), 40, "uint16")}
ON_MASKS: dict[str, Any] = {"stacks": MASKS, "any_type": True}
ON_LABELS: dict[str, Any] = {"stacks": LABELS, "any_type": True, "dtype": "uint32"}
CASES = [
    *(Case(f"label connectivity={n}", labelled(n), dtype="uint32", **ON_MASKS) for n in (26, 6, 8, 4)),
    Case(
        "fill-holes", per_image(lambda a: 255 * ndimage.binary_fill_holes(a != 0)), dtype="uint8", **ON_MASKS
    ),
    Case("fill-holes per-slice=true", per_volume(filled_by_slice), dtype="uint8", **ON_MASKS),
    Case(
        "distance",
        per_volume(lambda a, _: ndimage.distance_transform_edt(a != 0, SPACING_UM)),
        Tolerance(of_range=3e-7),
        dtype="float32",
        **ON_MASKS,
    ),
    *(
        Case(f"expand-labels distance={d}", per_image(partial(expand_labels, distance=d)), **ON_LABELS)
        for d in (0, 1, 5, 60)
    ),
]
test_agrees_with_its_reference = reference_test(CASES)


def balls(shape, centres, radius, spacing=(1, 1, 1)):
    grid = np.moveaxis(np.indices(shape), 0, -1) * spacing
    return np.array([np.linalg.norm(grid - centre, axis=-1) <= radius for centre in centres])


def test_distances_on_cubic_voxels_are_exact(cli, device):
    mask = np.ones((40, 150, 170), "uint8")
    mask.flat[np.random.default_rng(0).choice(mask.size, 25)] = 0
    wanted = ndimage.distance_transform_edt(mask).astype("float32")
    np.testing.assert_array_equal(cli.process(mask, "distance", device=device)[0, 0], wanted)


def test_without_background_the_distance_is_infinite(cli, device):
    assert np.isposinf(cli.process(np.ones((3, 4, 40), "uint8"), "distance", device=device)).all()


def test_nan_is_not_foreground(cli, device):
    row = np.array([[1, np.nan, -1, 0, -0.0, np.inf]], "float32")
    assert cli.process(row, "label", device=device).ravel().tolist() == [1, 0, 2, 0, 0, 3]


def test_labels_go_beyond_16_bits(cli, device):
    mask = np.zeros((514, 514), "uint8")
    mask[::2, ::2] = 1
    labels = cli.process(mask, "label", device=device)[0, 0, 0]
    np.testing.assert_array_equal(labels[::2, ::2].ravel(), np.arange(1, 66050))


def test_a_long_winding_object_is_one(cli, device):
    mask = np.ones((3, 301, 200), "uint8")
    mask[:, 1::4, 1:] = mask[:, 3::4, :-1] = 0
    np.testing.assert_array_equal(cli.process(mask, "label connectivity=6", device=device)[0, 0], mask)


def test_expansion_follows_a_physical_distance(cli, device):
    labels, spacing = LABELS["volume"][0, 0], (1.0, 0.25, 0.5)
    actual = cli.process(labels, "expand-labels distance=2um", device=device, spacing_um=spacing)
    np.testing.assert_array_equal(actual[0, 0], expand_labels(labels, 2, spacing))


@pytest.mark.parametrize(
    ("shape", "spacing"), [((36, 50, 70), (1, 1, 1)), ((12, 50, 70), (3, 1, 1)), ((1, 50, 70), (1, 1, 1))]
)
def test_split_parts_touching_balls_at_their_necks(cli, device, shape, spacing):
    z = 0 if shape[0] == 1 else 17
    each = balls(shape, [(z, 15.2, 15), (z, 22, 29.5), (z, 35, 38), (z, 14, 56.3)], 10, spacing)
    labels = cli.process(
        each.any(0).astype("uint8"), "split distance=5um", device=device, spacing_um=spacing
    )[0, 0]
    np.testing.assert_array_equal(labels != 0, each.any(0))
    cores = [labels[ball & (each.sum(0) == 1)] for ball in each]
    assert sorted(np.median(core) for core in cores) == [1, 2, 3, 4] == list(np.unique(labels)[1:])
    assert all(np.mean(core == np.median(core)) > 0.99 for core in cores)


def test_split_leaves_balls_that_are_closer_than_the_distance(cli, device):
    mask = balls((24, 24, 44), [(12, 12, 13), (12, 12, 29)], 10).any(0).astype("uint8")
    assert [cli.process(mask, f"split distance={d}", device=device).max() for d in (15, 17)] == [2, 1]


@pytest.mark.parametrize("spacing", [(1, 1, 1), (3, 1, 1)])
def test_split_leaves_long_objects_whole(cli, device, spacing):
    random = np.random.default_rng(5)
    grid = np.moveaxis(np.indices((60 // spacing[0], 60, 60)), 0, -1) * spacing - 30
    turns = [np.linalg.qr(random.normal(size=(3, 3)))[0] for _ in range(12)]
    mask = np.concatenate([np.linalg.norm(grid @ turn / (26, 9, 7), axis=-1) <= 1 for turn in turns], axis=2)
    assert (
        cli.process(mask.astype("uint8"), "split distance=3um", device=device, spacing_um=spacing).max() == 12
    )


def spots_in(cli, device, image, step):
    write_stack(cli.folder / "in.tif", image)
    cli("run", "in.tif", "--step", step, "--table", "spots.csv", "--overwrite", "--device", device)
    with (cli.folder / "spots.csv").open(newline="") as file:
        return np.array(
            [
                [float(row[key]) for key in ("centroid_z", "centroid_y", "centroid_x", "strength")]
                for row in csv.DictReader(file)
            ]
        )


def spotted(shape, sigma):
    random = np.random.default_rng(2)
    lattice = np.stack(
        np.meshgrid(*[np.arange(10, n - 8, 18) if n > 1 else [0] for n in shape], indexing="ij"), -1
    ).reshape(-1, 3)
    centres = lattice + random.uniform(-0.5, 0.5, lattice.shape) * (np.array(shape) > 1)
    grid = np.moveaxis(np.indices(shape), 0, -1)
    return centres, sum(1000 * np.exp(-np.sum(((grid - centre) / sigma) ** 2, -1) / 2) for centre in centres)


@pytest.mark.parametrize(("shape", "sigma"), [((38, 40, 75), (1.5, 2, 2)), ((1, 60, 75), (2, 2, 2))])
@pytest.mark.parametrize("threshold", ["threshold=200", ""])
def test_spots_are_found_to_a_fraction_of_a_voxel(cli, device, shape, sigma, threshold):
    centres, clean = spotted(shape, sigma)
    image = np.random.default_rng(0).normal(clean + 300, 10).astype("uint16")
    found = spots_in(cli, device, image, f"find-spots sigma={','.join(map(str, sigma))} {threshold}")
    assert len(found) == len(centres)
    assert np.abs(found[:, None, :3] - centres).max(-1).min(0).max() < 0.1


def test_spots_in_noise_are_those_of_scikit_image(cli, device):
    image = np.pad(np.random.default_rng(1).normal(0, 100, (12, 30, 50)), 8).astype("float32")
    wanted = blob_log(image.astype("float64"), 1.5, 1.5, 1, threshold=12, overlap=1)[:, :3]
    found = spots_in(cli, device, image, "find-spots sigma=1.5 threshold=12")
    assert len(wanted) > 20
    np.testing.assert_array_equal(np.rint(found[:, :3]), sorted(wanted.tolist()))
    response = -ndimage.gaussian_laplace(image.astype("float64"), 1.5) * 1.5**2
    np.testing.assert_allclose(found[:, 3], response[tuple(np.rint(found[:, :3]).astype(int).T)], rtol=1e-4)


def test_noise_alone_and_a_blank_have_no_spots(cli, device):
    for image in (np.random.default_rng(1).normal(500, 30, (40, 90, 90)), np.full((5, 20, 20), 700)):
        assert len(spots_in(cli, device, image.astype("uint16"), "find-spots sigma=2")) == 0
