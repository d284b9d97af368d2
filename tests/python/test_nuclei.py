"""segment-nuclei against published labels, and against those of simulated nuclei."""

from dataclasses import replace
from typing import Any

import numpy as np
import pytest
import tifffile

from nuclei_scenes import Scene, f1, overlaps
from stacks import read_stack, write_stack

FLAT = Scene()
SOLID = Scene(shape=(24, 80, 80))


def segment(cli, device, image, arguments="diameter=18", spacing=SOLID.spacing):
    return cli.process(image, f"segment-nuclei {arguments}", device=device, spacing_um=spacing)[0, 0]


# The labels of nuclei_small cut two of its nuclei into six, so 0.8 is out of reach without cutting them too.
@pytest.mark.parametrize(
    ("name", "labels", "diameter", "least"),
    [
        ("nuclei_small", "labels", "20", 0.59),
        ("nuclei_small", "labels", "26", 0.66),
        ("nuclei_small", "labels", "32", 0.59),
        ("ovule_nuclei", "label", "21", 0.70),
        ("ovule_nuclei", "label", "3.5um", 0.80),
        ("ovule_nuclei", "label", "35", 0.80),
    ],
)
def test_published_labels(cli, device, corpus, name, labels, diameter, least):
    folder = corpus / "science"
    step = f"segment-nuclei diameter={diameter}"
    cli("run", folder / f"{name}_raw.tif", "-o", "out.tif", "--device", device, "--step", step)
    assert f1(read_stack(cli.folder / "out.tif"), tifffile.imread(folder / f"{name}_{labels}.tif")) >= least


SCENES: dict[str, dict[str, Any]] = {
    "touching": {"apart": 0.95},
    "sparse": {"most": 3},
    "faint": {"brightness": (8, 12), "background": 30, "apart": 1.2},
    "uneven background": {"hills": 250, "apart": 1.1},
    "dim beside bright": {"brightness": (50, 200)},
    "bright nucleoli": {"nucleoli": 4},
    "dark nucleoli": {"nucleoli": 0},
    "dim core": {"core": 0.3},
    "hollow": {"core": 0, "apart": 1.2},
}


@pytest.mark.parametrize("base", [FLAT, SOLID], ids=["2D", "3D"])
@pytest.mark.parametrize("name", SCENES)
def test_simulated_nuclei(cli, device, base, name):
    image, truth = replace(base, **SCENES[name]).render()
    assert f1(segment(cli, device, image), truth) >= 0.9


@pytest.mark.parametrize("scene", [FLAT, SOLID], ids=["2D", "3D"])
@pytest.mark.parametrize("diameter", [13.5, 22.5])
def test_the_diameter_may_be_a_quarter_off(cli, device, scene, diameter):
    image, truth = scene.render()
    assert f1(segment(cli, device, image, f"diameter={diameter}"), truth) >= 0.9


# A flat nucleus of 8 pixels has so few that noise can make one, where there is room for 500.
@pytest.mark.parametrize(
    ("scene", "diameter", "most"), [(FLAT, 8, 1), (FLAT, 20, 0), (SOLID, 8, 0), (SOLID, 20, 0)]
)
def test_noise_has_next_to_no_nuclei(cli, device, scene, diameter, most):
    image, _ = replace(scene, most=0, background=50).render()
    assert segment(cli, device, image, f"diameter={diameter}").max() <= most


@pytest.mark.parametrize("value", [0, 7.3, np.nan])
def test_a_blank_volume_has_no_nuclei(cli, device, value):
    assert not segment(cli, device, np.full((5, 40, 40), value, "float32")).any()


def test_one_number_of_pixels_means_a_round_nucleus(cli, device):
    image, _ = SOLID.render()
    spacing = (0.5, 0.25, 0.25)
    labels = segment(cli, device, image, "diameter=18", spacing)
    np.testing.assert_array_equal(segment(cli, device, image, "diameter=4.5um", spacing), labels)
    np.testing.assert_array_equal(segment(cli, device, image, "diameter=9,18,18", None), labels)


def test_slice_by_slice(cli, device):
    images, truths = zip(*(replace(FLAT, seed=seed).render() for seed in range(2)), strict=True)
    first, second = segment(cli, device, np.concatenate(images), "diameter=0,18,18")
    assert min(f1(first, truths[0]), f1(second, truths[1])) >= 0.9
    assert set(np.unique(first)) & set(np.unique(second)) == {0}


def test_labels_have_no_gaps_and_are_counted(cli, device):
    write_stack(cli.folder / "in.tif", SOLID.render()[0], SOLID.spacing)
    report = cli.json("run", "in.tif", "-o", "out.tif", "--device", device, "--step", "segment-nuclei")
    labels = read_stack(cli.folder / "out.tif")
    assert (labels.dtype.name, report["kind"]) == ("uint32", "labels")
    np.testing.assert_array_equal(np.unique(labels), np.arange(labels.max() + 1))
    wanted = {"t": 0, "c": 0, "objects": labels.max(), "foreground": np.mean(labels > 0)}
    assert report["steps"][0]["values"] == [wanted]


@pytest.mark.parametrize(("gain", "offset"), [(1e-12, 0), (1e20, 0), (1, -5000)])
def test_floats_on_any_scale_with_values_that_are_not_finite(cli, device, gain, offset):
    counts, truth = FLAT.render()
    image = (counts * float(gain) + offset).astype("float32")
    image[:, 5::23, 7::19] = image[..., :30] = np.nan
    image[0, 100, 100], image[0, 200, 200] = np.inf, -np.inf
    labels = segment(cli, device, image)
    assert not labels[np.isnan(image)].any()
    assert f1(labels[..., 30:], truth[..., 30:]) >= 0.9


def test_the_optional_parameters(cli, device):
    image, truth = replace(FLAT, most=20, apart=1.3).render()
    usual, tight = (segment(cli, device, image, f"diameter=18 {more}") for more in ("", "outline=0.5"))
    assert overlaps(tight, truth).max(axis=1).mean() > max(0.93, overlaps(usual, truth).max(axis=1).mean())

    image, truth = replace(FLAT, brightness=(30, 600), apart=1.2).render()
    usual, keen = (segment(cli, device, image, f"diameter=18 {more}") for more in ("", "sensitivity=3"))
    assert f1(keen, truth) > f1(usual, truth)

    image, _ = replace(FLAT, apart=0.8).render()
    few, many = (segment(cli, device, image, f"diameter=18 splitting={value}").max() for value in (0.3, 3))
    assert few < many


def test_a_diameter_of_0_is_refused(cli):
    write_stack(cli.folder / "in.tif", np.zeros((4, 4), "uint8"))
    message = cli.refusal("run", "in.tif", "--step", "segment-nuclei diameter=0", status=2)
    assert "diameter=0 is 0 in y or x" in message
