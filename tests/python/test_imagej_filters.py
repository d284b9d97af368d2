"""The rolling ball and Remove Outliers against ImageJ's own commands, to the last bit."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile

from harness import assert_agree, rounded
from program import TIMEOUT_S
from stacks import as_tczyx, noise

IMAGEJ = Path("/usr/share/java/ij.jar")


def uneven(shape, dtype, scale, offset=0):
    z, y, x = np.indices(shape)
    values = 100 + 80 * np.sin(x / 23 + z) * np.cos(y / 31) + noise(shape, "float32")[0, 0] / 50
    values[np.random.default_rng(2).random(shape) < 0.02] = 250
    return rounded(values * scale + offset, np.dtype(dtype))


def with_holes(stack):
    stack[0, 20:23, 30:37] = stack[1, 0, 0] = np.nan
    return stack


STACKS = {
    "uint8": uneven((2, 131, 197), "uint8", 1),
    "uint16": uneven((2, 64, 1090), "uint16", 200),
    "uint16-small": uneven((2, 9, 11), "uint16", 3),
    "int16": uneven((2, 45, 70), "int16", 10, -1000),
    "float32": with_holes(uneven((2, 75, 53), "float32", 0.37, -20)),
}


def ball(options):
    return f'run("Subtract Background...", "rolling={options} stack");'


def outliers(options):
    return f'run("Remove Outliers...", "{options} stack");'


COMMANDS = {
    "subtract-background radius=0.5": ball("0.5"),
    "subtract-background radius=10": ball("10"),
    "subtract-background radius=25": ball("25"),
    "subtract-background radius=12.7 light=true": ball("12.7 light"),
    "subtract-background radius=50": ball("50"),
    "subtract-background radius=150 light=true": ball("150 light"),
    "remove-outliers radius=2 threshold=12 which=bright": outliers("radius=2 threshold=12 which=Bright"),
    "remove-outliers radius=1.5 threshold=4.5 which=dark": outliers("radius=1.5 threshold=4.5 which=Dark"),
}


@pytest.fixture(scope="module")
def imagej(tmp_path_factory):
    """What ImageJ makes of each stack with each command. It starts once, on a display of its own."""
    if not (IMAGEJ.is_file() and shutil.which("xvfb-run")):
        pytest.skip("Debian's imagej and xvfb are not installed")
    folder = tmp_path_factory.mktemp("imagej")
    macro = []
    for name, stack in STACKS.items():
        # ImageJ has no signed type.
        stored = stack.astype("float32") if name == "int16" else stack
        tifffile.imwrite(folder / f"{name}.tif", stored, imagej=True, metadata={"axes": "ZYX"})
        for number, command in enumerate(COMMANDS.values()):
            macro += [
                f'open("{folder}/{name}.tif");',
                command,
                f'save("{folder}/{name}-{number}.tif");close();',
            ]
    (folder / "all.ijm").write_text("\n".join(macro), encoding="utf-8")
    java = ["java", f"-Duser.home={folder}", "-jar", str(IMAGEJ), "-batch", f"{folder}/all.ijm"]
    subprocess.run(["xvfb-run", "--auto-servernum", *java], check=True, timeout=TIMEOUT_S)

    def result(step, name):
        values = tifffile.imread(folder / f"{name}-{list(COMMANDS).index(step)}.tif")
        return as_tczyx(rounded(values, STACKS[name].dtype))

    return result


@pytest.mark.parametrize("name", STACKS)
@pytest.mark.parametrize("step", COMMANDS)
def test_equals_imagej(cli, device, imagej, step, name):
    actual, wanted = cli.process(STACKS[name], step, device=device), imagej(step, name)
    if step.startswith("remove-outliers") and name == "float32":
        # Here ImageJ's median does not skip NaN.
        for result in (actual, wanted):
            result[..., 0, 18:25, 28:39] = result[..., 1, :3, :3] = 0
    assert_agree(actual, wanted)


def test_hot_and_dead_pixels_both_go_by_default(cli, device):
    clean = np.full((3, 9, 35), 1000, "uint16")
    clean[:, 4, 20] = 1050
    damaged = clean.copy()
    damaged[:, 2, 3], damaged[:, 6, 30] = 1051, 0
    assert_agree(cli.process(damaged, "remove-outliers", device=device), as_tczyx(clean))


def test_a_slice_smaller_than_one_shrunken_pixel_loses_its_least_value(cli, device):
    stack = np.full((2, 3, 4), 500, "uint16")
    assert not cli.process(stack, "subtract-background radius=50", device=device).any()
