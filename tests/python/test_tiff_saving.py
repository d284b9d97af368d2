"""tifffile, Pillow and ImageJ find in a saved file what Lamina was given."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

from stacks import noise, read_stack, write_stack

IMAGEJ = Path("/usr/share/java/ij.jar")
SPACING = (0.3, 0.12424243177226858, 0.1)


def write_described(path, dtype):
    """Two named and coloured channels, calibrated in space and time."""
    stack = noise((2, 2, 3, 300, 500) if dtype == "uint16" else (2, 2, 3, 6, 7), dtype)
    keys: dict[str, object] = {
        f"PhysicalSize{axis}": length for axis, length in zip("ZYX", SPACING, strict=True)
    }
    keys |= {
        "axes": "TCZYX",
        "TimeIncrement": 1.5,
        "Channel": {"Name": ["DAPI", "β"], "Color": [65535, 16711935]},
    }
    tifffile.imwrite(path, stack, ome=True, photometric="minisblack", metadata=keys)
    return stack


@pytest.mark.parametrize("compress", [[], ["--compress"]])
@pytest.mark.parametrize(
    "dtype",
    [
        "uint8",
        "int8",
        "uint16",
        "int16",
        "uint32",
        "int32",
        "uint64",
        "int64",
        "float16",
        "float32",
        "float64",
    ],
)
def test_every_type_is_saved_exactly(cli, dtype, compress):
    stack = noise((2, 3, 4, 5, 6), dtype)
    write_stack(cli.folder / "in.tif", stack)
    cli("run", "in.tif", "-o", "out.tif", *compress)
    saved = read_stack(cli.folder / "out.tif")
    assert saved.dtype == dtype
    assert np.array_equal(saved, stack)
    with tifffile.TiffFile(cli.folder / "out.tif") as file:
        assert file.is_imagej == (dtype in ("uint8", "uint16", "float32")) != file.is_ome
        assert file.pages[0].compression == (8 if compress else 1)
    cli.opens_as("out.tif", stack)


def test_tifffile_reads_the_imagej_description(cli):
    write_described(cli.folder / "in.tif", "uint8")
    cli("run", "in.tif", "-o", "out.tif", "--step", "median", "--device", "cpu")
    with tifffile.TiffFile(cli.folder / "out.tif") as file:
        keys = file.imagej_metadata
        assert file.pages[0].resolution == pytest.approx((1 / SPACING[2], 1 / SPACING[1]), 1e-12)
    assert (keys["spacing"], keys["unit"], keys["finterval"], keys["Labels"]) == (
        0.3,
        "um",
        1.5,
        ["DAPI", "β"] * 6,
    )
    assert [lut[:, -1].tolist() for lut in keys["LUTs"]] == [[0, 0, 255], [0, 255, 0]]
    assert json.loads(keys["Info"].partition("\n")[2])["steps"][0]["op"] == "median"


def test_tifffile_reads_the_ome_description(cli):
    stack = write_described(cli.folder / "in.tif", "uint16")
    cli("run", "in.tif", "-o", "out.ome.tif", "--compress")
    assert np.array_equal(read_stack(cli.folder / "out.ome.tif"), stack)
    pixels = tifffile.xml2dict(tifffile.tiffcomment(cli.folder / "out.ome.tif"))["OME"]["Image"]["Pixels"]
    assert tuple(pixels[f"PhysicalSize{axis}"] for axis in "ZYX") == SPACING
    assert (pixels["PhysicalSizeXUnit"], pixels["TimeIncrement"], pixels["Type"]) == ("µm", 1.5, "uint16")
    assert [(c["Name"], c["Color"]) for c in pixels["Channel"]] == [("DAPI", 65535), ("β", 16711935)]


IMAGEJ_READER = """
import ij.*;
public class Read {
  public static void main(String[] names) {
    for (String name : names) {
      ImagePlus image = IJ.openImage(name);
      ij.measure.Calibration scale = image.getCalibration();
      double sum = 0;
      for (int plane = 1; plane <= image.getStackSize(); ++plane) {
        ij.process.ImageProcessor pixels = image.getStack().getProcessor(plane);
        for (int i = 0; i < pixels.getPixelCount(); ++i) sum += (double) pixels.getf(i) * (plane + i % 7);
      }
      System.out.println(String.join(" ", "" + image.getNFrames(), "" + image.getNChannels(),
          "" + image.getNSlices(), "" + scale.pixelDepth, "" + scale.pixelHeight, "" + scale.pixelWidth,
          "" + scale.frameInterval, "" + sum, "" + (image.getLuts()[0].getRGB(255) & 0xFFFFFF),
          "" + (int) scale.getUnit().charAt(0), image.getStack().getSliceLabel(1)));
    }
  }
}
"""


def test_imagej_reads_what_is_saved(cli):
    if not (IMAGEJ.is_file() and shutil.which("java")):
        pytest.skip("ImageJ is not installed")
    stacks = {}
    for dtype in ("uint8", "uint16", "float32"):
        stack = write_described(cli.folder / "in.tif", dtype)
        for compress in ([], ["--compress"]):
            name = f"{dtype}{len(compress)}.tif"
            cli("run", "in.tif", "-o", name, *compress)
            stacks[name] = stack
    (cli.folder / "Read.java").write_text(IMAGEJ_READER)
    command = [
        "java",
        "-XX:TieredStopAtLevel=1",
        "-Djava.awt.headless=true",
        "-cp",
        str(IMAGEJ),
        "Read.java",
        *stacks,
    ]
    lines = subprocess.run(command, cwd=cli.folder, capture_output=True, text=True, check=True).stdout
    for (name, stack), line in zip(stacks.items(), lines.splitlines(), strict=True):
        planes = stack.swapaxes(1, 2).reshape(12, -1).astype(float)
        total = (planes * (np.arange(1, 13)[:, None] + np.arange(planes.shape[1]) % 7)).sum()
        *numbers, label = line.split()
        assert [float(n) for n in numbers] == pytest.approx(
            [2, 2, 3, *SPACING, 1.5, total, 255, ord("µ")], 1e-11
        )
        # ImageJ takes no labels from a compressed stack.
        assert label == "DAPI" or name.endswith("1.tif")


@pytest.mark.parametrize(("suffix", "dtype"), [("png", "uint8"), ("png", "uint16"), ("tif", "float32")])
@pytest.mark.parametrize(
    ("shape", "ending"), [((1, 1, 3), ""), ((1, 2, 3), "_c{c}"), ((2, 2, 1), "_c{c}_t{t}")]
)
def test_numbered_slices(cli, suffix, dtype, shape, ending):
    stack = noise((*shape, 5, 6), dtype)
    write_stack(cli.folder / "in.tif", stack, (2, 0.5, 0.5))
    cli("run", "in.tif", "-o", f"out/slice_%04d.{suffix}")
    assert len(list((cli.folder / "out").iterdir())) == np.prod(shape)
    for t, c, z in np.ndindex(shape):
        with Image.open(cli.folder / "out" / f"slice_{z:04d}{ending.format(c=c, t=t)}.{suffix}") as picture:
            assert np.array_equal(np.asarray(picture), stack[t, c, z])
    assert cli.opens_as("out", stack)["spacing"] == [2, 0.5, 0.5]


@pytest.mark.parametrize(
    ("name", "dtype", "way_out"),
    [("s%d.png", "float32", ".tif"), ("a.png", "uint8", "%04d"), ("a.ome.tif", "int64", ".tif")],
)
def test_what_a_format_cannot_hold_is_refused(cli, name, dtype, way_out):
    write_stack(cli.folder / "in.tif", noise((2, 5, 6), dtype))
    assert way_out in cli.refusal("run", "in.tif", "-o", name, status=1).partition(name)[2]


def test_corrected_ome_xml_wins_over_the_notes(cli):
    keys = {"axes": "CZYX", "PhysicalSizeX": 0.1, "PhysicalSizeY": 0.1, "Channel": {"Name": ["a", "b"]}}
    tifffile.imwrite(cli.folder / "in.ome.tif", noise((2, 5, 6, 7))[0], metadata=keys)
    path = cli.folder / "out.ome.tif"
    cli("run", "in.ome.tif", "-o", path)
    xml = tifffile.tiffcomment(path).replace('Name="a"', 'Name="DAPI"')
    tifffile.tiffcomment(path, xml.replace(" PhysicalSizeX=", ' PhysicalSizeZ="1" PhysicalSizeX=').encode())
    info = cli.json("info", path)
    assert ([one["name"] for one in info["channels"]], info["spacing"]) == (["DAPI", "b"], [1, 0.1, 0.1])


def test_ome_tiff_has_the_pixel_size_in_its_plain_tags_too(cli):
    write_stack(cli.folder / "in.tif", noise((3, 6, 7), "int16"), (1, 0.2, 0.1))
    cli("run", "in.tif", "-o", "out.tif")
    with tifffile.TiffFile(cli.folder / "out.tif") as file:
        assert file.pages[0].get_resolution(tifffile.RESUNIT.MICROMETER) == pytest.approx((10, 5))
