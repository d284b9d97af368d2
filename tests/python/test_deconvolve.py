"""Deconvolution against Richardson-Lucy in float64, known objects and a numerical PSF integral."""

import re

import numpy as np
import pytest
import tifffile
from scipy import ndimage, signal, special
from skimage.restoration import richardson_lucy as scikit_richardson_lucy

from harness import CLOSE, SPACING_UM, STACKS, Case, Tolerance, assert_agree, per_volume, reference_test
from stacks import read_stack, write_stack


def blur(volume, psf):
    """`psf` has odd lengths. Edges repeat."""
    padded = np.pad(volume, [(length // 2,) * 2 for length in psf.shape], mode="edge")
    return signal.fftconvolve(padded, psf, mode="valid")


def richardson_lucy(volume, psf, iterations, accelerated=False):
    psf = np.pad(psf, [(0, 1 - length % 2) for length in psf.shape]).clip(0)
    spare = [max(0, own // 2 - length + 1) for own, length in zip(psf.shape, volume.shape, strict=True)]
    psf = psf[tuple(slice(cut, -cut or None) for cut in spare)].astype(np.float64)
    psf /= psf.sum()
    known = np.isfinite(volume)
    image = np.where(known, volume, 0).clip(0)
    estimate = ahead = np.full(image.shape, image[known].mean())
    for done in range(iterations):
        ratio = np.where(known, image / blur(ahead, psf).clip(1e-9), 1)
        before, estimate = estimate, ahead * blur(ratio, np.flip(psf)).clip(0)
        ahead = np.maximum(estimate + accelerated * done / (done + 3) * (estimate - before), estimate / 2)
    return estimate


def lopsided_psf(size):
    psf = np.random.default_rng(1).uniform(-0.1, 1, size) ** 3
    psf[tuple(length // 2 for length in size)] = 2
    return (1000 * psf).astype("float32")


def gaussian_psf(sigma):
    point = np.pad([[[1.0]]], [(int(3 * value),) * 2 for value in sigma])
    return ndimage.gaussian_filter(point, sigma, mode="constant", truncate=3).astype("float32")


def case(psf, iterations, method, **options):
    reference = per_volume(
        lambda volume, _: richardson_lucy(volume, psf, iterations, method == "accelerated")
    )
    step = f"deconvolve psf=psf.tif iterations={iterations} method={method}"
    return Case(step, reference, CLOSE, "float32", files={"psf.tif": lambda _: psf}, **options)


test_agrees_with_its_reference = reference_test(
    [
        case(lopsided_psf((3, 7, 5)), 5, "plain", nan=True),
        case(lopsided_psf((4, 2, 6)), 6, "accelerated", nan=True),
        case(lopsided_psf((1, 5, 5)), 2, "plain", stacks={"slices": STACKS["uint16-volume"]}),
        case(lopsided_psf((9, 9, 9)), 1, "accelerated", stacks={"tiny": STACKS["int32-tiny"]}),
    ]
)


def deconvolved(cli, device, image, psf, options):
    write_stack(cli.folder / "psf.tif", psf)
    return cli.process(image, f"deconvolve psf=psf.tif {options}", device=device)[0, 0]


@pytest.fixture(scope="module")
def specimen():
    """Beads and slabs on a dim background, their PSF, and their picture with shot noise."""
    random = np.random.default_rng(0)
    truth = np.zeros((24, 96, 128))
    truth[tuple(random.integers(0, length, 150) for length in truth.shape)] = 30000
    truth[8:14, 20:50, 30:90] = truth[4:20, 60:64, 10:120] = 800
    truth = ndimage.gaussian_filter(truth, 0.8) + 50
    psf = gaussian_psf((1.5, 2, 2))
    return truth, psf, random.poisson(blur(truth, psf)).astype("uint16")


def error(image, truth):
    return np.sqrt(np.mean((image - truth) ** 2))


def test_a_known_object_comes_back_and_sooner_when_accelerated(cli, device, specimen):
    truth, psf, image = specimen
    plain = deconvolved(cli, device, image, psf, "iterations=50")
    accelerated = deconvolved(cli, device, image, psf, "iterations=20 method=accelerated")
    assert error(accelerated, truth) <= error(plain, truth) < 0.6 * error(image, truth)
    for result in (plain, accelerated):
        assert result.min() >= 0
        assert result.sum(dtype=np.float64) == pytest.approx(image.sum(), rel=0.01)


def test_away_from_the_edges_it_is_that_of_scikit_image(cli, device, specimen):
    image, psf = specimen[2][10], lopsided_psf((5, 5)).clip(0)
    wanted = scikit_richardson_lucy(image.astype(np.float64), psf / psf.sum(), 4, clip=False)
    result = deconvolved(cli, device, image, psf, "iterations=4")[0]
    assert_agree(result[16:-16, 16:-16], wanted[16:-16, 16:-16].astype("float32"), CLOSE)


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_a_bright_edge_does_not_reach_the_opposite_one(cli, device, axis):
    # With the PSF's reach these fill a fast size exactly.
    image = np.full((42, 42, 58), 100, "uint16")
    image.swapaxes(0, axis)[:2] = 10000
    result = deconvolved(cli, device, image, gaussian_psf((1, 1, 1)), "iterations=10")
    np.testing.assert_allclose(result.swapaxes(0, axis)[-6:], 100, rtol=1e-3)


@pytest.mark.parametrize("method", ["plain", "accelerated"])
def test_nothing_and_next_to_nothing_stay_finite(cli, device, method):
    stack = np.zeros((1, 6, 5, 20, 21), "float32")
    stack[0, 1], stack[0, 2] = -5, np.nan
    stack[0, 3:, 2, 9, 9] = 1e-30, 1e30, 1
    stack[0, 5, 0, 0, :2] = np.inf, -np.inf
    write_stack(cli.folder / "psf.tif", gaussian_psf((0.7, 1, 1)))
    result = cli.process(stack, f"deconvolve psf=psf.tif iterations=30 method={method}", device=device)[0]
    assert np.isfinite(result).all()
    assert not result[:3].any()
    np.testing.assert_allclose(result[3:].sum(axis=(1, 2, 3)), [1e-30, 1e30, 1], rtol=1e-3)


def test_each_channel_can_have_its_own_psf(cli, device, specimen):
    image = specimen[2][:5, :20, :40]
    psfs = np.array([lopsided_psf((3, 3, 3)), np.flip(lopsided_psf((3, 3, 3)))])
    write_stack(cli.folder / "psf.tif", psfs)
    result = cli.process(np.array([image, image]), "deconvolve psf=psf.tif iterations=3", device=device)
    assert_agree(result[0], np.array([richardson_lucy(image, psf, 3) for psf in psfs], "float32"), CLOSE)


def focus(radius, depth, na, wavelength, index):
    """The scalar Debye integral over the pupil's radius, by Gauss-Legendre quadrature."""
    nodes, weights = special.roots_legendre(200)
    sine = (nodes + 1) / 2 * na / index
    cosine = np.sqrt(1 - sine**2)
    k = 2 * np.pi * index / wavelength
    rays = special.j0(k * np.outer(radius, sine)) * weights * sine / np.sqrt(cosine)
    return abs(rays @ np.exp(1j * k * np.outer(cosine, depth))).T ** 2


@pytest.mark.parametrize(
    ("microscope", "na", "index", "voxel_um"),
    [
        ("widefield", 1.3, 1.515, (0.2, 0.06, 0.08)),
        ("widefield", 0.75, 1, (1, 0.4, 0.4)),
        ("confocal", 1.2, 1.33, (0.2, 0.05, 0.05)),
    ],
)
def test_a_computed_psf_is_the_diffraction_integral(cli, device, microscope, na, index, voxel_um):
    # One iteration on a point gives the PSF.
    point = np.pad([[[1.0]]], [(3, 3), (4, 4), (4, 4)]).astype("float32")
    step = f"deconvolve microscope={microscope} na={na} wavelength=0.52um index={index} iterations=1"
    result = cli.process(point, step, device=device, spacing_um=voxel_um)[0, 0]

    # Eleven samples across each pixel, out to where the pinhole needs them.
    y, x = np.meshgrid(*(np.arange(-115, 116) * size / 11 for size in voxel_um[1:]), indexing="ij")
    distance = np.hypot(y, x)
    radii = np.linspace(0, distance.max(), 3000)
    profiles = focus(radii, np.arange(-3, 4) * voxel_um[0], na, 0.52, index)
    light = np.array([np.interp(distance, radii, profile) for profile in profiles])
    if microscope == "confocal":
        light *= signal.fftconvolve(light, [1.0 * (distance <= 0.61 * 0.52 / na)], mode="same")
    wanted = light.reshape(7, 21, 11, 21, 11).sum(axis=(2, 4))[:, 6:15, 6:15]
    np.testing.assert_allclose(result / result.max(), wanted / wanted.max(), rtol=0, atol=0.005)


def test_blocks_take_less_memory_and_differ_little(cli, device, specimen):
    _, psf, image = specimen
    image = np.tile(image[:, :64], (2, 1, 2))
    whole = deconvolved(cli, device, image, psf, "iterations=10 method=accelerated")

    def run(block):
        step = f"deconvolve psf=psf.tif iterations=10 method=accelerated block={block}"
        return "run", "in.tif", "-o", "blocks.tif", "--device", device, "--step", step, "--memory"

    amount = re.findall(r"--memory (\w+)", cli.refusal(*run("24,32,128"), "256K", status=1))[0]
    cli(*run("24,32,128"), amount)
    assert_agree(read_stack(cli.folder / "blocks.tif")[0, 0], whole, Tolerance(of_range=0.01))

    least = re.findall(r"--memory (\w+)", cli.refusal(*run("0"), "256K", "--overwrite", status=1))[0]
    assert "With block=" in cli(*run("0"), least, "--overwrite").stderr
    assert_agree(read_stack(cli.folder / "blocks.tif")[0, 0], whole, Tolerance(of_range=0.01))


@pytest.mark.parametrize(
    ("options", "spacing_um", "status", "advice"),
    [
        ("", None, 2, "psf=FILE"),
        ("na=1.4 wavelength=520 index=1.515", None, 2, "--spacing"),
        ("na=1.4 wavelength=520 index=1.33", SPACING_UM, 2, "below the refractive index"),
        ("na=1.4 wavelength=0.52 index=1.515", SPACING_UM, 2, "100 to 2000 nm"),
        ("psf=dark.tif na=1.4", None, 2, "na applies only"),
        ("psf=series.tif", None, 2, "one time point"),
        ("psf=dark.tif", None, 1, "no value above 0"),
    ],
)
def test_refusals_say_what_to_do(cli, options, spacing_um, status, advice):
    write_stack(cli.folder / "in.tif", np.ones((3, 8, 8), "uint8"), spacing_um)
    write_stack(cli.folder / "dark.tif", np.zeros((3, 3, 3), "uint8"))
    write_stack(cli.folder / "series.tif", np.ones((2, 1, 3, 3, 3), "uint8"))
    arguments = ("run", "in.tif", "-o", "out.tif", "--step", f"deconvolve {options}")
    assert advice in cli.refusal(*arguments, status=status)


def test_a_measured_bead_parts_the_close_lines_of_a_grid(cli, device, corpus):
    beads = tifffile.imread(corpus / "science/decon_beads.tif").astype("float32")
    image = tifffile.imread(corpus / "science/decon_grid.tif")
    result = deconvolved(cli, device, image, beads[16:33, 66:99, 59:92] - np.median(beads), "iterations=20")

    def dip(volume):
        across = volume[10].mean(axis=0)
        return 1 - across[74:80].min() / min(across[66:74].max(), across[80:88].max())

    assert dip(image) < 0.2 < 0.4 < dip(result)


def test_widefield_comes_closer_to_confocal(cli, device, corpus):
    path = corpus / "science/nucleus_confocal_vs_widefield.tif"
    confocal, widefield = read_stack(path)[0]
    step = "deconvolve na=0.75 wavelength=460 index=1 iterations=10 method=accelerated"
    result = cli.process(widefield, step, device=device, spacing_um=(0.5, 0.512, 0.512))
    before, after = np.corrcoef([confocal.ravel(), widefield.ravel(), result.ravel()])[0, 1:]
    assert after > before + 0.1
