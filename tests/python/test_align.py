"""Drift correction against known shifts, scikit-image's registration and SciPy's interpolation."""

import numpy as np
import pytest
import tifffile
from scipy import fft, ndimage
from skimage.registration import phase_cross_correlation

from harness import CLOSE, assert_agree, rounded
from stacks import as_tczyx, noise, read_stack, write_stack


def drifting(size, drifts, sigma=1.5, seed=0):
    """Views of a larger texture that moves behind them, with values from about 0.1 to 0.9 and some noise."""
    random = np.random.default_rng(seed)
    whole = [1 if length == 1 else 2 * length for length in size]
    texture = ndimage.gaussian_filter(random.normal(size=whole), sigma, mode="wrap")
    spectrum = fft.fftn(texture / texture.std())
    view = tuple(slice(length) for length in size)
    frames = np.array([fft.ifftn(ndimage.fourier_shift(spectrum, drift)).real[view] for drift in drifts])
    return 0.5 + 0.1 * frames + random.normal(0, 0.003, frames.shape)


def random_drifts(frames, step):
    steps = np.random.default_rng(1).uniform(-1, 1, (frames, 3)) * step
    return steps.cumsum(axis=0) - steps[0]


def aligned(cli, device, step, source="in.tif"):
    """The result, and the table's shifts as rows of z, y, x."""
    cli("run", source, "-o", "out.tif", "--table", "t.csv", "--overwrite", "--device", device, "--step", step)
    table = np.genfromtxt(cli.folder / "t.csv", delimiter=",", names=True, ndmin=1)
    return read_stack(cli.folder / "out.tif"), np.column_stack([table[f"shift_{axis}"] for axis in "zyx"])


def moved(volume, shift):
    return ndimage.shift(volume.astype(np.float64), shift, order=1, mode="nearest")


@pytest.mark.parametrize(
    ("size", "step", "dtype", "scale", "reference"),
    [
        ((1, 67, 93), (0, 6, 9), "uint8", 255, "previous"),
        ((1, 64, 128), (0, 4, 4), "int16", -30000, "first"),
        ((13, 45, 37), (1.5, 3, 3), "uint16", 60000, "previous"),
        ((6, 40, 300), (0.7, 3, 20), "float32", 1e30, "first"),
        ((1, 50, 61), (0, 3, 3), "uint32", 4e9, "previous"),
        ((1, 1, 200), (0, 0, 9), "float32", 1e-30, "previous"),
    ],
)
def test_time_points_return_from_known_shifts(cli, device, size, step, dtype, scale, reference):
    drifts = random_drifts(4, step)
    channels = [noise((4, 1, *size), dtype)[:, 0], rounded(drifting(size, drifts) * scale, np.dtype(dtype))]
    stack = np.stack(channels, axis=1)
    write_stack(cli.folder / "in.tif", stack)
    result, shifts = aligned(cli, device, f"align axis=t reference={reference} channel=1")

    np.testing.assert_allclose(shifts, -drifts, rtol=0, atol=0.1)
    np.testing.assert_array_equal(result[0], stack[0])
    wanted = np.array(
        [[moved(volume, shift) for volume in frame] for frame, shift in zip(stack, shifts, strict=True)]
    )
    for c in range(2):
        assert_agree(result[:, c], rounded(wanted[:, c], stack.dtype), CLOSE)


def test_the_slices_of_each_time_point_agree_with_scikit_image(cli, device):
    spots = np.zeros((90, 101))
    spots[tuple(np.random.default_rng(2).integers(30, 60, (2, 12)))] = 1e5
    drifts = random_drifts(10, (0, 2, 2))[:, 1:]
    frames = [ndimage.shift(ndimage.gaussian_filter(spots, 2), drift) + 100 for drift in drifts]
    stack = np.array(frames, "uint16").reshape(2, 1, 5, 90, 101)
    write_stack(cli.folder / "in.tif", stack)
    result, shifts = aligned(cli, device, "align axis=z reference=first")

    wanted = [
        (0, *phase_cross_correlation(volume[0], plane, upsample_factor=100, normalization=None)[0])
        for volume in stack[:, 0].astype(np.float64)
        for plane in volume
    ]
    np.testing.assert_allclose(shifts, wanted, rtol=0, atol=0.03)
    planes = [
        moved(plane, shift[1:]) for plane, shift in zip(stack.reshape(-1, 90, 101), shifts, strict=True)
    ]
    assert_agree(result, rounded(np.reshape(planes, stack.shape), stack.dtype), CLOSE)


@pytest.mark.parametrize("reference", ["previous", "first"])
def test_blank_frames_and_missing_values_do_not_lose_the_drift(cli, device, reference):
    drifts = random_drifts(6, (0, 4, 4))
    frames = drifting((1, 80, 90), drifts).astype("float32")
    frames[np.random.default_rng(3).random(frames.shape) < 0.01] = np.nan
    frames[4, 0, 40, 40] = np.inf
    frames[0], frames[3] = 7, np.nan
    write_stack(cli.folder / "in.tif", frames[:, np.newaxis])
    _, shifts = aligned(cli, device, f"align reference={reference}")
    np.testing.assert_allclose(shifts, drifts[1] - drifts[[1, 1, 2, 2, 4, 5]], rtol=0, atol=0.1)


def test_a_mask_stays_a_mask(cli, device):
    frames = drifting((1, 70, 80), [(0, 0, 0), (0, 2.3, -4.2)], sigma=2)
    stack = frames[:, np.newaxis].astype("float32")
    result = cli.process(stack, "threshold value=0.5", "align", device=device)
    wanted = moved(255 * (stack[1, 0] > 0.5), (0, -2, 4))
    np.testing.assert_array_equal(result[1, 0], wanted)


def test_a_single_frame_is_left_alone_and_a_missing_channel_is_refused(cli):
    stack = as_tczyx(noise((2, 3, 9, 11)))
    np.testing.assert_array_equal(cli.process(stack, "align axis=t", device="cpu"), stack)
    assert "channels 0 to 1" in cli.refusal("run", "in.tif", "--step", "align channel=2", status=2)


def test_without_an_axis_the_pages_of_a_plain_stack_are_the_frames(cli):
    frame = noise((40, 50))[0, 0, 0]
    stack = np.array([frame, np.roll(frame, 3, axis=0)])
    result = cli.process(stack, "align", device="cpu")[0, 0]
    np.testing.assert_array_equal(result[1, :-3], frame[:-3])


def test_a_drifting_cell_ends_where_its_published_registration_does(cli, device, corpus):
    result, shifts = aligned(cli, device, "align axis=z", corpus / "science/drift_pc12_unregistered.tif")
    np.testing.assert_allclose(shifts[:, 1], [0, 8.55, 13.7, 15.35, 12.2], rtol=0, atol=0.1)
    published = tifffile.imread(corpus / "science/drift_pc12_reference_translation.tif")
    inside = (slice(20, -20),) * 2
    for ours, theirs in zip(result[0, 0], published, strict=True):
        assert np.corrcoef(ours[inside].ravel(), theirs[inside].ravel())[0, 1] > 0.999


def test_a_frame_too_large_to_transform_is_aligned_within_a_bounded_budget(cli, device):
    drift = np.array([0, 37.3, -81.6])
    frames = np.zeros((2, 1, 1, 5000, 7000), "uint8")
    random = np.random.default_rng(5)
    for y, x in random.uniform((200, 200), (4800, 6800), (400, 2)):
        for frame, (_, down, across) in zip(frames, (0 * drift, drift), strict=True):
            top, left = int(y + down) - 12, int(x + across) - 12
            rows, columns = np.ogrid[top : top + 25, left : left + 25]
            spot = 120 * np.exp(-((rows - y - down) ** 2 + (columns - x - across) ** 2) / 18)
            frame[0, 0, rows, columns] += np.rint(spot).astype("uint8")
    write_stack(cli.folder / "in.tif", frames)
    cli("run", "in.tif", "--step", "align", "--table", "t.csv", "--device", device, "--memory", "400M")
    table = np.genfromtxt(cli.folder / "t.csv", delimiter=",", names=True)
    np.testing.assert_allclose([table[f"shift_{axis}"][1] for axis in "zyx"], -drift, rtol=0, atol=0.1)


@pytest.mark.parametrize("step", ["align", "bleach-correct"])
def test_an_axis_of_one_frame_is_noted(cli, step):
    np.save(cli.folder / "in.npy", np.ones((3, 1, 1, 8, 8), "uint8"))
    assert "one slice, so nothing" in cli("run", "in.npy", "--step", f"{step} axis=z").stderr
    assert "so nothing" not in cli("run", "in.npy", "--step", step).stderr
