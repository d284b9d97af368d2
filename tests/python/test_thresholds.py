"""The methods of threshold against scikit-image and ImageJ, and local-threshold against its definition."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from scipy import ndimage
from skimage import filters

from harness import Case, on_long_axes, per_volume, reference_test, rounded
from program import TIMEOUT_S, step_options
from stacks import noise, write_stack

IMAGEJ = Path("/usr/share/java/ij.jar")
METHODS = ["otsu", "li", "triangle", "yen", "mean", "default"]


def populations(dtype, scale, offset=0):
    """Each channel has a histogram of another shape."""
    random, shape = np.random.default_rng(0), (3, 40, 50)
    two = random.normal(random.choice([70, 150], shape, p=[0.7, 0.3]), 18)
    tail = 10 + random.exponential(22, shape)
    dominant = np.where(random.random(shape) < 0.6, 40, two)
    return rounded(
        np.array([[two, tail, 250 - tail, dominant, 2 * two - 90]]) * scale + offset, np.dtype(dtype)
    )


STACKS = {
    "uint8": populations("uint8", 1),
    "uint16": populations("uint16", 9, 100),
    "uint16-narrow": populations("uint16", 0.2, 500),
    "int16": populations("int16", 5, -1000),
    "float32": populations("float32", 0.37, -20),
}
STACKS["float32"][..., 1, 5:9, 7] = np.nan


def found(cli, device, stack, *steps):
    """What each step reports for each volume of `stack`."""
    write_stack(cli.folder / "in.tif", stack)
    options = step_options(*(f"{step} from=source" for step in steps))
    return [step["values"] for step in cli.json("run", "in.tif", "--device", device, *options)["steps"]]


@pytest.mark.parametrize("name", STACKS)
@pytest.mark.parametrize("method", ["li", "triangle", "yen", "mean"])
def test_equals_scikit_image(cli, device, method, name):
    (reports,) = found(cli, device, STACKS[name], f"threshold method={method}")
    for report, volume in zip(reports, STACKS[name][0], strict=True):
        values = volume[np.isfinite(volume)].astype("float64" if name == "float32" else "int64")
        wanted = getattr(filters, f"threshold_{method}")(values)
        # scikit-image does not bin floats for Li's method.
        bound = np.ptp(values) * (1 / 1024 if (method, name) == ("li", "float32") else 1e-7)
        assert report["threshold"] == pytest.approx(wanted, abs=bound)
        assert report.get("foreground") == (None if name == "float32" else np.mean(values > wanted))


@pytest.fixture(scope="module")
def imagej_masks(tmp_path_factory):
    """ImageJ's Default on each volume, with its slices one below the other."""
    if not (IMAGEJ.is_file() and shutil.which("xvfb-run")):
        pytest.skip("Debian's imagej and xvfb are not installed")
    folder = tmp_path_factory.mktemp("imagej")
    macro = ['setOption("BlackBackground", true);']
    for name, stack in STACKS.items():
        for c, volume in enumerate(stack[0]):
            path = folder / f"{name}-{c}.tif"
            tifffile.imwrite(path, np.concatenate(volume), photometric="minisblack")
            macro.append(f'open("{path}");setAutoThreshold("Default dark");run("Convert to Mask");')
            macro.append(f'save("{path}");close();')
    (folder / "all.ijm").write_text("\n".join(macro), encoding="utf-8")
    java = ["java", f"-Duser.home={folder}", "-jar", str(IMAGEJ), "-batch", f"{folder}/all.ijm"]
    subprocess.run(["xvfb-run", "--auto-servernum", *java], check=True, timeout=TIMEOUT_S)
    return {
        name: np.reshape(
            [tifffile.imread(path) for path in sorted(folder.glob(f"{name}-?.tif"))], stack.shape
        )
        for name, stack in STACKS.items()
    }


@pytest.mark.parametrize("name", STACKS)
def test_default_equals_imagej(cli, device, imagej_masks, name):
    mask = cli.process(STACKS[name], "threshold method=default", device=device)
    np.testing.assert_array_equal(mask, imagej_masks[name])


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32"])
@pytest.mark.parametrize("method", METHODS)
def test_constant_and_two_valued_volumes(cli, device, method, dtype):
    rows = np.array(
        [[7] * 5, [0] * 5, [1, 1, 2, 2, 2], [0, 255, 255, 255, 255], [10, 10, 10, 10, 200]], dtype
    )
    mask = cli.process(rows[:, None, None], f"threshold method={method}", device=device)
    np.testing.assert_array_equal(mask.squeeze() > 0, rows > rows.min(axis=1, keepdims=True))


@pytest.mark.parametrize("method", METHODS)
def test_values_that_are_not_finite_have_no_say(cli, device, method):
    nan, inf = np.nan, np.inf
    rows = np.array([[nan, 1, 2, 2, inf], [-inf, -3e38, 3e38, 3e38, nan], [nan] * 5], "float32")
    mask = cli.process(rows[:, None, None], f"threshold method={method}", device=device)
    np.testing.assert_array_equal(mask.squeeze() > 0, [[0, 0, 1, 1, 1], [0, 0, 1, 1, 0], [0] * 5])


def test_porosity_of_fiberform(cli, device, corpus):
    path = corpus / "science" / "microct_fiberform.tif"
    (step,) = cli.json("run", path, "--device", device, "--step", "threshold method=otsu below=true")["steps"]
    assert step["values"] == [
        {"t": 0, "c": 0, "threshold": 108, "foreground": pytest.approx(0.846, abs=5e-4)}
    ]


def local(radius, offset=0, below=False):
    def of_volume(volume, _):
        sums, counts = np.nan_to_num(volume), 1.0 * ~np.isnan(volume)
        for axis, reach in enumerate(on_long_axes(radius, volume)):
            box = np.ones(2 * int(reach) + 1)
            sums, counts = (ndimage.correlate1d(terms, box, axis, mode="nearest") for terms in (sums, counts))
        level = sums / counts + offset
        return 255 * (volume <= level if below else volume > level)

    return per_volume(of_volume)


CASES = [
    Case("local-threshold radius=2 offset=10.5", local((2, 2, 2), 10.5), dtype="uint8", nan=True),
    Case("local-threshold radius=0,40,70", local((0, 40, 70)), dtype="uint8", nan=True),
    Case(
        "local-threshold radius=1,0,0 offset=-3 below=true",
        local((1, 0, 0), -3, True),
        dtype="uint8",
        nan=True,
    ),
    Case(
        "local-threshold radius=1um",
        local((2, 5, 4)),
        dtype="uint8",
        # A mean in float32 could not tell these apart. They are longer than a tile on each axis.
        stacks={
            "deep": 65534 + noise((70, 3, 5)) % 2,
            "wide": 65534 + noise((70, 2100)) % 2,
            "flat": np.full((1, 1, 3, 9, 35), 0.1, "float32"),
        },
    ),
]

test_agrees_with_its_reference = reference_test(CASES)


@pytest.mark.parametrize(("offset", "foreground"), [(0.8, 0), (0.79, 1)])
def test_a_value_that_equals_the_mean_plus_the_offset_is_not_above_it(cli, device, offset, foreground):
    row = np.array([60000, 60000, 60001, 60000, 60000], "uint16")
    mask = cli.process(row, f"local-threshold radius=2 offset={offset}", device=device)
    assert np.count_nonzero(mask) == foreground
