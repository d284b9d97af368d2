"""Sharpening, derivatives and local contrast against SciPy and OpenCV."""

import math

import numpy as np
import pytest
from scipy import ndimage

from harness import CLOSE, STACKS, Case, on_long_axes, per_volume, reference_test
from references import gaussian
from stacks import noise, write_stack


def unsharp(sigma, amount):
    return lambda stack, dtype: stack + amount * (stack - gaussian(sigma)(stack, dtype))


def dog(sigma, ratio):
    wider = tuple(ratio * s for s in sigma)
    return lambda stack, dtype: gaussian(sigma)(stack, dtype) - gaussian(wider)(stack, dtype)


def derivative(function, sigma):
    """SciPy's filter on each image that the axes with a sigma span."""

    def of_volume(volume, _):
        sigmas = on_long_axes(sigma, volume)
        others = [axis for axis in range(3) if sigmas[axis] == 0]
        result = np.empty_like(volume)
        images, results = (np.moveaxis(a, others, range(len(others))) for a in (volume, result))
        for index in np.ndindex(images.shape[: len(others)]):
            results[index] = function(images[index], [s for s in sigmas if s], mode="nearest")
        return result

    return per_volume(of_volume)


def gradient(sigma):
    return derivative(ndimage.gaussian_gradient_magnitude, sigma)


def laplacian(sigma):
    return derivative(ndimage.gaussian_laplace, sigma)


def zeros(stack, _):
    return np.zeros_like(stack)


def per_slice(function):
    return per_volume(lambda volume, dtype: np.array([function(image, dtype) for image in volume]))


def opencv_clahe(tile, clip):
    def of_slice(image, dtype):
        grid = [math.ceil(length / size) for length, size in zip(image.shape, tile, strict=True)]
        return pytest.importorskip("cv2").createCLAHE(clip, grid[::-1]).apply(image.astype(dtype))

    return per_slice(of_slice)


def clipped_table(places, bins, clip):
    """The share of a tile that is below each edge of its bins, after OpenCV's clipping."""
    counts = np.histogram(places[np.isfinite(places)], bins, (0, bins))[0]
    total = counts.sum()
    counts = counts.clip(max=max(1, int(clip * total / bins)))
    each, rest = divmod(total - counts.sum(), bins)
    counts[:: bins // max(rest, 1)][:rest] += 1
    return np.append(0, np.cumsum(counts + each)) / total


def own_range_clahe(tile, clip):
    """The manual's rule, for slices that the tiles divide evenly."""

    def of_slice(image, dtype):
        low, high = np.nanmin(image), np.nanmax(image)
        bins, places = 256, (image - low) / (high - low) * 256
        if dtype.kind != "f":
            width = math.ceil((high - low + 1) / 256)
            bins, places = math.ceil((high - low + 1) / width), (image - low + 0.5) / width
        grid = [length // tile for length in image.shape]
        shares = [
            [np.interp(np.arange(n * tile) / tile - 0.5, range(n), one) for one in np.eye(n)] for n in grid
        ]
        result = np.zeros_like(image)
        for row, column in np.ndindex(*grid):
            table = clipped_table(places[row * tile :, column * tile :][:tile, :tile], bins, clip)
            result += np.outer(shares[0][row], shares[1][column]) * np.interp(places, range(bins + 1), table)
        return low + result * (high - low)

    return per_slice(of_slice)


UNSIGNED = {
    "uint8-hyperstack": STACKS["uint8-hyperstack"],
    "uint8-even": noise((2, 96, 160), "uint8") // 3,
    "uint8-one-row": noise((1, 75), "uint8"),
    "uint16-volume": STACKS["uint16-volume"],
    "uint16-camera": noise((2, 512, 601), "uint16") // 64 + 100,
}
EVENLY_TILED = {
    "uint16-narrow": noise((2, 64, 96), "uint16") // 1000 + 300,
    "int16-wide": noise((2, 64, 96), "int16") // 20,
    "float32-skewed": (noise((2, 64, 96), "float32") / 1000) ** 3,
}
EXTREMES = {
    "huge": noise((9, 35), "float32") * np.float32(1e30),
    "minute": noise((9, 35), "float32") * np.float32(1e-30),
}

CASES = [
    Case("unsharp sigma=1.5 amount=0.7", unsharp((1.5, 1.5, 1.5), 0.7), CLOSE, nan=True),
    Case("unsharp sigma=0,9,2 amount=3", unsharp((0, 9, 2), 3), CLOSE),
    Case("dog sigma=1", dog((1, 1, 1), 1.6), CLOSE, "float32", nan=True),
    Case("dog sigma=0,0.4,0.5um ratio=5", dog((0, 2, 2), 5), CLOSE, "float32"),
    Case("gradient sigma=1.2", gradient((1.2, 1.2, 1.2)), CLOSE, "float32", nan=True),
    Case("gradient sigma=3,0,0.8", gradient((3, 0, 0.8)), CLOSE, "float32"),
    Case("gradient sigma=1", gradient((1, 1, 1)), CLOSE, "float32", stacks=EXTREMES),
    Case("gradient sigma=0", zeros, dtype="float32", stacks={"volume": STACKS["uint16-volume"]}),
    Case("laplacian sigma=1.2", laplacian((1.2, 1.2, 1.2)), CLOSE, "float32", nan=True),
    Case("laplacian sigma=0,2.5,0", laplacian((0, 2.5, 0)), CLOSE, "float32"),
    Case("clahe tile=32 clip=3", opencv_clahe((32, 32), 3), stacks=UNSIGNED),
    Case("clahe tile=0,300,200 clip=40", opencv_clahe((300, 200), 40), stacks=UNSIGNED),
    Case("clahe tile=0,16,50 clip=0", opencv_clahe((16, 50), 0), stacks=UNSIGNED),
    Case(
        "clahe tile=32 clip=2.5 own-range=true",
        own_range_clahe(32, 2.5),
        CLOSE,
        nan=True,
        stacks=EVENLY_TILED,
    ),
]

test_agrees_with_its_reference = reference_test(CASES)


def test_local_contrast_leaves_flat_and_empty_slices_alone(cli, device):
    stack = np.stack([np.full((20, 40), value, "float32") for value in (7, np.nan, -np.inf)])
    np.testing.assert_array_equal(cli.process(stack, "clahe tile=8", device=device)[0, 0], stack)


def test_a_tile_of_one_pixel_is_refused(cli):
    write_stack(cli.folder / "in.tif", noise((9, 9)))
    assert "at least 2 pixels" in cli.refusal(
        "run", "in.tif", "-o", "out.tif", "--step", "clahe tile=1", status=2
    )
