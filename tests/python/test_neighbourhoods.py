"""The mean, the median and the filters of morphology, over boxes and balls, against SciPy."""

import numpy as np
import pytest
from scipy import ndimage

from harness import CLOSE, EXACT, Case, on_long_axes, per_volume, reference_test
from stacks import noise, write_stack


def box(*radius):
    return lambda volume: np.ones([2 * int(r) + 1 for r in on_long_axes(radius, volume)], bool)


def disk(radius):
    """ImageJ's, for a radius that it does not adjust."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return lambda _: (y * y + x * x <= radius * radius + 1)[None]


def ellipsoid(*radius):
    z, y, x = np.ogrid[tuple(slice(-r, r + 1) for r in radius)]
    inside = (z / radius[0]) ** 2 + (y / radius[1]) ** 2 + (x / radius[2]) ** 2 <= 1
    return lambda volume: inside if len(volume) > 1 else disk(radius[1])(volume)


def over(function, footprint):
    return per_volume(lambda volume, _: function(volume, footprint=footprint(volume), mode="nearest"))


def separably(function, *radius):
    def of_volume(volume, _):
        return function(volume, size=[2 * int(r) + 1 for r in on_long_axes(radius, volume)], mode="nearest")

    return per_volume(of_volume)


def mean_filter(volume, footprint, mode):
    known = ~np.isnan(volume)
    weights = footprint.astype(np.float64)
    total = ndimage.correlate(np.where(known, volume, 0), weights, mode=mode)
    return total / ndimage.correlate(known.astype(np.float64), weights, mode=mode)


def skipping_nan(function):
    def filtered(volume, footprint, mode):
        return ndimage.generic_filter(volume, function, footprint=footprint, mode=mode)

    return filtered


CASES = [
    Case("mean radius=1,2,3", separably(ndimage.uniform_filter, 1, 2, 3), CLOSE),
    Case("mean radius=0,40,40", separably(ndimage.uniform_filter, 0, 40, 40), CLOSE),
    Case("mean radius=0,1,1", over(mean_filter, box(0, 1, 1)), CLOSE, nan=True),
    Case("mean radius=0,3,3 shape=ball", over(mean_filter, disk(3)), CLOSE, nan=True),
    Case("mean radius=2 shape=ball", over(mean_filter, ellipsoid(2, 2, 2)), CLOSE),
    Case("median radius=0,2,2 shape=ball", over(ndimage.median_filter, disk(2))),
    Case("median radius=0,5,5 shape=ball", over(ndimage.median_filter, disk(5))),
    Case("median radius=1,3,3 shape=ball", over(ndimage.median_filter, ellipsoid(1, 3, 3))),
    Case("minimum radius=1", separably(ndimage.minimum_filter, 1, 1, 1)),
    Case("minimum radius=0,4,4 shape=ball", over(ndimage.minimum_filter, disk(4))),
    Case("maximum radius=4,0,1000", separably(ndimage.maximum_filter, 4, 0, 1000)),
    Case("maximum radius=2,3,3 shape=ball", over(ndimage.maximum_filter, ellipsoid(2, 3, 3))),
    Case("maximum radius=0,1,1", over(skipping_nan(np.nanmax), box(0, 1, 1)), EXACT, nan=True),
    Case("open radius=1,2,2", separably(ndimage.grey_opening, 1, 2, 2)),
    Case("open radius=0,3,3 shape=ball", over(ndimage.grey_opening, disk(3))),
    Case("close radius=3", separably(ndimage.grey_closing, 3, 3, 3)),
    Case("close radius=2 shape=ball", over(ndimage.grey_closing, ellipsoid(2, 2, 2))),
    Case("top-hat radius=0,25,25", separably(ndimage.white_tophat, 0, 25, 25)),
    Case("top-hat radius=0,6,6 shape=ball", over(ndimage.white_tophat, disk(6))),
]

test_agrees_with_its_reference = reference_test(CASES)


@pytest.mark.parametrize(("radius", "voxels"), [(0.5, 5), (1, 9), (1.5, 13), (2, 21), (2.5, 29), (10, 325)])
def test_a_disk_has_as_many_voxels_as_imagejs(cli, device, radius, voxels):
    spot = np.zeros((1, 1, 1, 31, 31), "uint8")
    spot[..., 15, 15] = 1
    assert cli.process(spot, f"maximum radius=0,{radius},{radius} shape=ball", device=device).sum() == voxels


def test_a_neighbourhood_stays_within_its_time_point(cli, device):
    stack = np.zeros((2, 1, 4, 1, 1), "uint8")
    stack[1] = 1
    np.testing.assert_array_equal(cli.process(stack, "maximum radius=2", device=device), stack)


def test_a_ball_that_is_too_large_is_refused_with_the_way_out(cli):
    write_stack(cli.folder / "in.tif", noise((4, 4)))
    message = cli.refusal("run", "in.tif", "-o", "out.tif", "--step", "open radius=150 shape=ball", status=2)
    assert "0 to 100" in message
    assert "shape=box" in message
