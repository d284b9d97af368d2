"""Oblique sections, against SciPy's rotations and interpolation."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.transform import Rotation

from harness import CLOSE, EXACT, SPACING_UM, Case, assert_agree, per_volume, reference_test, rounded
from stacks import noise


def cut(turn, tilt, roll, offset=0.0, thickness=1, method=np.nanmax, fill=0, order=1):
    def of_volume(volume, dtype):
        sides = np.array(SPACING_UM) / min(SPACING_UM)
        if len(volume) == 1:
            sides[0] = 1
        turned = Rotation.from_euler("YXZ", [-turn, tilt, roll], degrees=True)
        right, down, ahead = turned.as_matrix().T[:, ::-1]
        size = np.array(volume.shape)
        counts = [thickness, *(int(np.abs(axis) @ (size * sides) + 0.5) for axis in (down, right))]
        depths, rows, columns = np.meshgrid(*(np.arange(n) - (n - 1) / 2 for n in counts), indexing="ij")
        places = (depths[..., None] + offset) * ahead + rows[..., None] * down + columns[..., None] * right
        voxels = places / sides + (size - 1) / 2
        inside = ((voxels >= -0.5) & (voxels < size - 0.5)).all(-1)
        samples = ndimage.map_coordinates(volume, np.moveaxis(voxels, -1, 0), order=order, mode="nearest")
        samples = np.where(inside, rounded(samples, dtype), np.nan)
        return np.where(inside.any(0), method(samples, axis=0), fill)[None]

    return per_volume(of_volume)


def mask_of(reference):
    return lambda stack, dtype: reference(255.0 * (stack > 100), dtype)


CASES = [
    Case(
        "section turn=23 tilt=-38 roll=11 offset=0.7 fill=9",
        cut(23, -38, 11, 0.7, fill=9),
        CLOSE,
        any_type=True,
    ),
    Case(
        "section turn=131 tilt=17 thickness=4 method=mean",
        cut(131, 17, 0, 0, 4, np.nanmean),
        CLOSE,
        any_type=True,
    ),
    Case(
        "section turn=-8 tilt=77 offset=-3.1 thickness=150 method=min",
        cut(-8, 77, 0, -3.1, 150, np.nanmin),
        CLOSE,
        any_type=True,
    ),
    Case(
        "threshold value=100 | section turn=41 tilt=13 offset=0.3 thickness=2 method=mean fill=5",
        mask_of(cut(41, 13, 0, 0.3, 2, order=0)),
        EXACT,
        dtype="uint8",
    ),
]
test_agrees_with_its_reference = reference_test(CASES)


@pytest.mark.parametrize("dtype", ["uint16", "float64"])
def test_at_right_angles_no_value_changes(cli, device, dtype):
    stack = noise((5, 7, 9), dtype)
    assert_agree(cli.process(stack, "section offset=1", device=device), stack[:, :, 3:4])
    assert_agree(cli.process(stack, "section tilt=90 offset=1", device=device)[0, 0, 0], stack[0, 0, :, 2])
    assert_agree(cli.process(stack, "section turn=90", device=device)[0, 0, 0], stack[0, 0, :, :, 4].T)
