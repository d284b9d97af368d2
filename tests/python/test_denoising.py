"""Non-local means: its formula, its measure of noise, and its PSNR beside scikit-image's."""

import itertools

import numpy as np
import pytest
from scipy import ndimage
from skimage import data
from skimage.metrics import peak_signal_noise_ratio
from skimage.restoration import denoise_nl_means

from harness import CLOSE, assert_agree, rounded
from program import step_options
from stacks import as_tczyx, read_stack, write_stack

SIGMA = 20


def noisy(clean, dtype="float32"):
    return rounded(clean + np.random.default_rng(3).normal(0, SIGMA, clean.shape), np.dtype(dtype))


def cells(shape):
    inside = ndimage.gaussian_filter(np.random.default_rng(4).normal(size=shape), 4) > 0
    return ndimage.gaussian_filter(inside * 120.0, 1) + 70


def denoise(cli, device, stack, step):
    """The result, and the values that the step reports."""
    write_stack(cli.folder / "in.tif", stack)
    report = cli.json(
        "run", "in.tif", "-o", "out.tif", "--overwrite", "--device", device, *step_options(step)
    )
    return read_stack(cli.folder / "out.tif").reshape(stack.shape), report["steps"][-1]["values"][0]


def by_the_formula(volume, patch, search, strength, noise):
    """From whole shifted copies of the volume, in float64."""
    margin = max(patch) + max(search) + 1
    padded, inside = np.pad(volume, margin, "edge"), np.pad(np.ones_like(volume), margin)
    sums, weights = np.zeros_like(padded), np.ones_like(padded)
    for offset in itertools.product(*(range(-reach, reach + 1) for reach in search)):
        if any(offset):
            difference = np.roll(padded, offset, (0, 1, 2)) - padded
            excess = (ndimage.uniform_filter(difference**2, patch) - 2 * noise**2) / (5 * strength**2)
            weight = ndimage.uniform_filter((1 - excess.clip(0, 1)) ** 4, (1, 3, 3))
            weight *= np.roll(inside, offset, (0, 1, 2))
            sums += weight * difference
            weights += weight
    return (padded + sums / weights)[(slice(margin, -margin),) * 3]


@pytest.mark.parametrize(
    ("shape", "dtype", "patch", "search"),
    [
        ((1, 41, 135), "uint8", (1, 5, 5), (0, 3, 3)),
        ((5, 19, 37), "uint16", (3, 3, 7), (2, 1, 2)),
        ((3, 35, 20), "int16", (1, 15, 1), (0, 2, 1)),
        ((2, 3, 4), "float32", (5, 5, 5), (3, 3, 3)),
    ],
)
def test_follows_its_formula(cli, device, shape, dtype, patch, search):
    stack = noisy(cells(shape), dtype)
    sizes = "patch={},{},{} search={},{},{}".format(*patch, *search)
    actual, values = denoise(cli, device, stack, "nl-means strength=25 " + sizes)
    wanted = by_the_formula(stack.astype(float), patch, search, 25, values["noise"])
    assert_agree(actual, rounded(wanted, stack.dtype), CLOSE)


@pytest.mark.parametrize(
    ("make", "patch", "search"),
    [
        (lambda: data.camera()[100:228, 180:308].astype(float), 5, 6),
        (lambda: cells((96, 96)), 7, 8),
        (lambda: cells((12, 32, 32)), 5, 2),
    ],
    ids=["photograph", "cells", "volume"],
)
def test_its_default_strength_beats_the_best_of_scikit_image(cli, device, make, patch, search):
    clean = make()
    stack = noisy(clean)
    theirs = [
        denoise_nl_means(stack, patch, search, h * SIGMA, sigma=sigma)
        for h, sigma in [(0.6, SIGMA), (0.8, SIGMA), (1, 0), (1.2, 0)]
    ]
    ours, _ = denoise(cli, device, stack, f"nl-means patch={patch} search={search}")
    own, *others = (peak_signal_noise_ratio(clean, r.astype(float), data_range=255) for r in [ours, *theirs])
    assert own >= max(others)


def test_noise_is_measured_beside_blank_and_missing_parts(cli, device):
    stack = noisy(cells((4, 90, 200)))
    stack[..., :110], stack[:, :10] = 0, np.nan
    result, values = denoise(cli, device, stack, "nl-means relative=1.5 search=0,2,2")
    assert values["noise"] == pytest.approx(SIGMA, rel=0.05)
    assert values["strength"] == pytest.approx(1.5 * values["noise"])
    np.testing.assert_array_equal(np.isnan(result), np.isnan(stack))


def test_nothing_changes_without_strength_or_without_noise(cli, device):
    for stack, step in [
        (noisy(cells((9, 35))), "nl-means strength=0"),
        (np.full((9, 35), 7, "uint8"), "nl-means"),
    ]:
        assert_agree(cli.process(stack, step, device=device), as_tczyx(stack))
