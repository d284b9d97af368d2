"""Saving OME-Zarr, MRC, NIfTI and NRRD, as their own libraries then read them."""

import io
import json
import os
import resource

import numpy as np
import pytest
import tifffile

from reading import TYPES, check_reads
from stacks import as_tczyx, noise

mrcfile = pytest.importorskip("mrcfile")
nibabel = pytest.importorskip("nibabel")
nrrd = pytest.importorskip("nrrd")
zarr = pytest.importorskip("zarr")

NAMES = ["out.ome.zarr", "out.mrc", "out.nii", "out.nii.gz", "out.nrrd"]


def read_back(path):
    """The TCZYX array, and its z, y, x spacing in micrometres."""
    if path.suffix == ".zarr":
        group = zarr.open_group(path, mode="r")
        image = group.attrs["multiscales"][0]
        assert [axis["name"] for axis in image["axes"]] == list("tczyx")
        assert {axis["unit"] for axis in image["axes"][2:]} == {"micrometer"}
        return group["0"][:], image["datasets"][0]["coordinateTransformations"][0]["scale"][2:]
    if path.suffix == ".mrc":
        assert mrcfile.validate(path, report := io.StringIO()), report.getvalue()
        with mrcfile.open(path) as file:
            return as_tczyx(file.data).swapaxes(0, 1), [size / 1e4 for size in file.voxel_size.item()[::-1]]
    if path.suffix == ".nrrd":
        array, header = nrrd.read(str(path), index_order="C")
        order = "".join(header["labels"][::-1])
        order = "".join(axis for axis in "tc" if axis not in order) + order
        assert header.get("space units", header.get("units"))[:3] == ["um"] * 3
        steps = header["spacings"] if "spacings" in header else np.diag(header["space directions"])
        return as_tczyx(array).transpose([order.index(axis) for axis in "tczyx"]), list(steps[2::-1])
    image = nibabel.load(path)
    assert image.header.get_xyzt_units()[0] == "micron"
    assert image.header["qform_code"] == image.header["sform_code"] == 0
    assert np.allclose(np.abs(np.diag(image.affine)[:3]), image.header.get_zooms()[:3])
    return as_tczyx(np.asarray(image.dataobj).T).swapaxes(0, 1), list(image.header.get_zooms()[2::-1])


def convert(cli, stack, name, *options):
    np.save(cli.folder / "in.npy", stack)
    cli("run", "in.npy", "-o", name, "--overwrite", "--spacing", "3,0.2,0.1um", *options)
    return read_back(cli.folder / name)


def holds(name, dtype):
    if name.endswith(".mrc"):
        return dtype in ("uint8", "int8", "uint16", "int16", "float16", "float32")
    return dtype != "float16" or name.endswith(".zarr")


@pytest.mark.parametrize("name", NAMES)
def test_every_type_is_kept_or_refused(cli, name):
    for i, dtype in enumerate([*TYPES, "float16"]):
        stack = noise((1 + i % 2, 1 if name.endswith(".mrc") else 1 + i % 3, 4, 5, 7), dtype)
        if not holds(name, dtype):
            np.save(cli.folder / "in.npy", stack)
            message = cli.refusal("run", "in.npy", "-o", name, "--overwrite", status=1)
            assert dtype in message
            assert "convert dtype=" in message
            continue
        if dtype == "float16":
            stack /= 100  # So that mrcfile can take its deviation.
        array, spacing = convert(cli, stack, name, *["--compress"] * (i % 4 < 2))
        assert np.array_equal(array, stack)
        assert array.dtype == ("uint16" if (name, dtype) == ("out.mrc", "uint8") else dtype)
        assert spacing == pytest.approx([3, 0.2, 0.1], 1e-6)
        check_reads(cli, name, array)


def test_mrc_refuses_channels(cli):
    np.save(cli.folder / "in.npy", noise((2, 3, 4, 5)))
    assert "crop c=0" in cli.refusal("run", "in.npy", "-o", "out.mrc", status=1)


@pytest.mark.parametrize("name", NAMES)
def test_what_is_known_of_a_stack_comes_back(cli, name):
    names = [" GFP: 5% µ&x=1\\n", "核"][: 1 if name.endswith(".mrc") else 2]
    metadata = {"axes": "TCZYX", "Channel": {"Name": names, "Color": [0x12345600] * len(names)}}
    stack = noise((2, len(names), 3, 4, 5))
    tifffile.imwrite(
        cli.folder / "in.ome.tif", stack, photometric="minisblack", metadata=metadata | {"TimeIncrement": 2.5}
    )
    cli("run", "in.ome.tif", "-o", "direct.ome.tif", "--step", "threshold value=9")
    cli("run", "in.ome.tif", "-o", name, "--step", "threshold value=9", "--save-recipe", "given.json")
    cli("run", "in.ome.tif", "-o", "again.tif", "--recipe", name, "--save-recipe", "kept.json")
    recipes = [json.loads((cli.folder / file).read_text()) for file in ("given.json", "kept.json")]
    assert recipes[0] == recipes[1]
    found, expected = cli.json("info", name), cli.json("info", "direct.ome.tif")
    assert (found["kind"], found["spacing"], found["frame_interval_s"]) == ("mask", None, 2.5)
    assert found["channels"] == expected["channels"]

    cli("run", "in.ome.tif", "-o", name, "--overwrite", "--spacing", "0,2,2")
    cli("run", name, "-o", "back.ome.tif")
    assert tifffile.tiffcomment(cli.folder / "back.ome.tif").count(f'Color="{0x123456FF}"') == len(names)
    info = cli.json("info", name)
    assert (info["spacing"], info["unit"]) == ([None, 2, 2], None)


def test_nifti_2_takes_over_for_long_axes_and_gzip_spans_blocks(cli):
    stack = noise((3, 9, 40000)) // 256
    assert np.array_equal(convert(cli, stack, "out.nii.gz")[0], stack)
    assert isinstance(nibabel.load(cli.folder / "out.nii.gz"), nibabel.Nifti2Image)


def test_zarr_pyramid(cli):
    stack = noise((2, 3, 1101), "float32")
    assert np.array_equal(convert(cli, stack, "out.ome.zarr", "--compress")[0], stack)
    group = zarr.open_group(cli.folder / "out.ome.zarr", mode="r")
    levels = group.attrs["multiscales"][0]["datasets"]
    assert [group[level["path"]].shape[3:] for level in levels] == [
        (3, 1101),
        (2, 551),
        (1, 276),
        (1, 138),
        (1, 69),
    ]
    padded = np.pad(stack[0, 0], ((0, 0), (0, 1), (0, 1)), "edge").astype(float)
    assert np.array_equal(group["1"][0, 0], padded.reshape(2, 2, 2, 551, 2).mean((2, 4)).astype("float32"))
    scale, translation = levels[1]["coordinateTransformations"]
    assert (scale["scale"][2:], translation["translation"][2:]) == ([3, 0.4, 0.2], [0, 0.1, 0.05])
    window = group.attrs["omero"]["channels"][0]["window"]
    assert (window["min"], window["max"]) == (stack.min(), stack.max())

    mask, _ = convert(cli, stack, "out.ome.zarr", "--step", "threshold value=0")
    assert np.array_equal(zarr.open_array(cli.folder / "out.ome.zarr/1", mode="r")[:], mask[..., ::2, ::2])


@pytest.mark.parametrize("name", NAMES)
def test_saving_over_the_input_and_failing_to(cli, name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    stack = noise((5, 40, 50), "float32")
    convert(cli, stack, name)
    assert "--overwrite" in cli.refusal("run", name, "-o", name, status=1)
    assert name in cli.refusal("run", name, "-o", name, "--overwrite", status=1, preexec_fn=limit_files)
    for _ in range(2):
        cli("run", name, "-o", name, "--overwrite", "--step", "crop z=1:")
    assert np.array_equal(read_back(cli.folder / name)[0], stack[:, :, 2:])
    assert sorted(path.name for path in cli.folder.iterdir()) == ["in.npy", name]


def test_zarr_never_replaces_a_folder_of_other_things(cli):
    np.save(cli.folder / "in.npy", noise((4, 5)))
    (cli.folder / "out.zarr").mkdir()
    (cli.folder / "out.zarr/thesis.txt").write_text("precious")
    assert "other things" in cli.refusal("run", "in.npy", "-o", "out.zarr/", "--overwrite", status=1)


@pytest.mark.skipif(not os.environ.get("LAMINA_LARGE"), reason="It writes 4 GiB, and LAMINA_LARGE is not set")
@pytest.mark.parametrize("name", ["out.tif", "out.ome.tif", "out.mrc", "out.nii", "out.nrrd"])
def test_past_4_gib(cli, name):
    shape = (513, 2048, 2048)
    last = noise(shape[1:])[0, 0, 0]
    with (cli.folder / "in.raw").open("wb") as file:
        file.seek(512 * last.nbytes)
        file.write(last.tobytes())
    cli("run", "in.raw", "--raw", "2048x2048x513,uint16", "-o", name, "--device", "cpu")
    path = cli.folder / name
    if path.suffix == ".tif":
        found = tifffile.memmap(path, mode="r")
    elif path.suffix == ".mrc":
        with mrcfile.mmap(path) as opened:
            found = np.memmap(path, opened.data.dtype, "r", opened.data.offset, opened.data.shape)
    elif path.suffix == ".nii":
        found = np.asanyarray(nibabel.load(path).dataobj).T
    else:
        with path.open("rb") as file:
            sizes = nrrd.read_header(file)["sizes"]
            found = np.memmap(path, "<u2", "r", file.tell(), tuple(sizes[::-1]))
    assert found.shape == shape
    np.testing.assert_array_equal(found[-1], last)
    cli("run", name, "--step", "crop z=512:513", "-o", "last.nrrd", "--device", "cpu")
    check_reads(cli, "last.nrrd", last)
    path.unlink()


def test_what_another_program_corrects_wins_over_the_notes(cli):
    np.save(cli.folder / "in.npy", noise((5, 6, 7))[0, 0])
    for name in ("a.mrc", "a.nii", "a.ome.zarr"):
        cli("run", "in.npy", "-o", name)
    with mrcfile.open(cli.folder / "a.mrc", "r+") as file:
        file.voxel_size = 1.25
    image = nibabel.load(cli.folder / "a.nii")
    image.header.set_xyzt_units("mm")
    image.header.set_zooms((1, 1, 3))
    nibabel.save(nibabel.Nifti1Image(image.dataobj, None, image.header), cli.folder / "b.nii")
    group = zarr.open_group(cli.folder / "a.ome.zarr")
    group.attrs["omero"] = {"channels": [{"label": "DAPI"}]}

    mrc, nifti, ome = (cli.json("info", name) for name in ("a.mrc", "b.nii", "a.ome.zarr"))
    assert (mrc["spacing"], mrc["unit"]) == ([1.25] * 3, "angstrom")
    assert (nifti["spacing"], nifti["unit"]) == ([3, 1, 1], "mm")
    assert ome["channels"][0]["name"] == "DAPI"


def test_a_rescale_that_loses_digits_says_so(cli):
    for dtype, warnings in (("int16", 0), ("int32", 1)):
        image = nibabel.Nifti1Image(noise((2, 3, 4), dtype)[0, 0], np.eye(4))
        image.header.set_slope_inter(1, -1024)
        nibabel.save(image, cli.folder / "a.nii")
        assert cli("run", "a.nii", "-o", f"{dtype}.nii").stderr.count("seven digits") == warnings
