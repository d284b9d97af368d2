"""Which level of a pyramid `render` draws. Each level is written with values of its own, so it shows."""

import numpy as np
import pytest
import tifffile
from PIL import Image

h5py = pytest.importorskip("h5py")
zarr = pytest.importorskip("zarr")

ROWS, COLUMNS = 4101, 4203
FACTORS = (1, 2, 4, 16)
# So little memory makes the plane a huge one.
OPTIONS = ("--no-marks", "--limits", "0:255", "--memory", "128M", "--overwrite", "--device", "cpu")


def level(factor, z=1):
    """Two slices, in which the top right quarter is brighter."""
    planes = np.zeros((2, -(-ROWS // factor), -(-COLUMNS // factor)), "uint8")
    planes[:] = 10 * factor
    planes[z, : ROWS // 2 // factor, COLUMNS // 2 // factor :] += 50
    return planes


def write_tiff(path):
    with tifffile.TiffWriter(path, ome=True) as file:
        options = {"tile": (256, 256), "compression": "zstd", "photometric": "minisblack"}
        file.write(level(1), subifds=len(FACTORS) - 1, metadata={"axes": "ZYX"}, **options)
        for factor in FACTORS[1:]:
            file.write(level(factor), subfiletype=1, **options)


def write_zarr(path):
    image = {"axes": [{"name": name} for name in "zyx"], "datasets": [{"path": f"s{f}"} for f in FACTORS]}
    zarr.create_group(path, zarr_format=2, attributes={"multiscales": [image]})
    for factor in FACTORS:
        zarr.create_array(path / f"s{factor}", data=level(factor), chunks=(1, 1024, 1024), zarr_format=2)


def write_imaris(path):
    with h5py.File(path, "w") as file:
        for number, factor in enumerate(FACTORS):
            planes = level(factor)
            channel = file.create_group(f"DataSet/ResolutionLevel {number}/TimePoint 0/Channel 0")
            padded = np.pad(planes, ((0, 0), (0, 59), (0, 21)))
            channel.create_dataset("Data", data=padded, chunks=(1, 256, 256), compression="lzf")
            for axis, length in zip("ZYX", planes.shape, strict=True):
                text = np.frombuffer(str(length).encode(), "S1")
                channel.attrs[f"ImageSize{axis}"] = text
                if factor == 1:
                    file.require_group("DataSetInfo/Image").attrs[axis] = text


def write_big_data_viewer(path):
    with h5py.File(path, "w") as file:
        for number, factor in enumerate(FACTORS):
            file.create_dataset(f"t00000/s00/{number}/cells", data=level(factor), compression="lzf")


def drawn_factor(cli, name, width, *options):
    done = cli("render", name, "-o", "out.png", "--width", width, *OPTIONS, *options)
    with Image.open(cli.folder / "out.png") as image:
        grey = np.asarray(image)[..., 0].astype(int)
    ground = grey[-5, 5]
    bright = grey > ground + 25
    assert bright.sum(axis=1)[2] == pytest.approx(grey.shape[1] / 2, abs=2), done.stderr
    assert bright.sum(axis=0)[-5] == pytest.approx(grey.shape[0] / 2, abs=2)
    assert grey[5, -5] == ground + 50
    return ground / 10


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.ome.tif", write_tiff),
        ("a.zarr", write_zarr),
        ("a.ims", write_imaris),
        ("a.h5", write_big_data_viewer),
    ],
)
def test_the_nearest_level_is_drawn(cli, name, write):
    write(cli.folder / name)
    assert [drawn_factor(cli, name, width) for width in (2200, 1500, 900)] == [1, 2, 4]
    assert drawn_factor(cli, name, 900, "--spacing", "1,2,2um") == 4
    assert drawn_factor(cli, name, 900, "--axes", "T", "--t", 1) == 4
    assert drawn_factor(cli, name, 900, "--step", "median radius=0,1,1") == 1


def test_a_level_that_is_damaged_is_left_out(cli):
    write_zarr(cli.folder / "a.zarr")
    (cli.folder / "a.zarr/s4/.zarray").write_text("{")
    assert "without that level" in cli("info", "a.zarr").stderr
    assert drawn_factor(cli, "a.zarr", 900) == 2


@pytest.mark.parametrize("view", ["ortho", "3d"])
def test_a_reduced_view_says_so_and_keeps_its_proportions(cli, view):
    z, y, x = np.ogrid[:60, :200, :300]
    ball = (np.hypot(np.hypot(3 * (z - 30), y - 100), x - 150) < 70).astype("uint8") * 200
    tifffile.imwrite(cli.folder / "a.tif", ball)
    pictures = []
    for memory in ("1G", "2M"):
        options = ("--view", view, "--spacing", "3,1,1um", "--limits", "0:200", "--width", 500, "--overwrite")
        done = cli("render", "a.tif", "-o", "out.png", "--memory", memory, *options)
        assert ("Reduced" in done.stderr) == (memory == "2M")
        with Image.open(cli.folder / "out.png") as image:
            pictures.append(np.asarray(image)[..., 0] > 127)
    assert (pictures[0] != pictures[1]).sum() < 0.04 * pictures[0].sum()
