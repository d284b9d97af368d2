"""Reading raw, NumPy, MRC, NIfTI, NRRD and MetaImage files."""

import bz2
import gzip
import struct
import zlib

import numpy as np
import pytest

from reading import TYPES, check_reads, check_refuses, check_truncated, cut
from stacks import noise, read_stack

mrcfile = pytest.importorskip("mrcfile")
nibabel = pytest.importorskip("nibabel")
nrrd = pytest.importorskip("nrrd")

VOLUME = noise((4, 5, 6))[0, 0]


def big_endian(array):
    return array.astype(array.dtype.newbyteorder(">"))


def patch(path, offset, form, *values):
    content = bytearray(path.read_bytes())
    struct.pack_into(form, content, offset, *values)
    path.write_bytes(content)


def test_raw_is_read_as_described(cli):
    stack = noise((2, 3, 4, 5, 6), "int16")
    (cli.folder / "a.raw").write_bytes(b"II*\0abc" + big_endian(stack.transpose(0, 2, 3, 4, 1)).tobytes())
    for size in ("6x5x4", "6x5"):
        info = check_reads(cli, "a.raw", stack, "--raw", f"{size},int16,big,offset=7,c=3,t=2,order=zyxc")
        assert info["warnings"] == []


def test_raw_that_does_not_fit_is_said(cli):
    VOLUME.tofile(cli.folder / "a.raw")
    assert "--raw" in cli.refusal("info", "a.raw", status=1)
    assert "left over" in check_reads(cli, "a.raw", VOLUME[:3], "--raw", "6x5x3,uint16")["warnings"][0]
    assert "300 bytes" in cli.refusal("info", "a.raw", "--raw", "6x5x5,uint16", status=1)
    check_reads(cli, "a.raw", VOLUME, "--raw", "6x5x5,uint16", "--allow-partial")
    for text in ("6x5", "6,uint8", "6x0,uint8", "6x5,u8", "6x5,uint8,offset=-1", "6x5,uint8,order=zz"):
        assert "512x256x60,uint16" in cli.refusal("info", "a.raw", "--raw", text, status=2)


@pytest.mark.parametrize("dtype", [*TYPES, "float16"])
def test_npy_in_both_orders_of_axes_and_bytes(cli, dtype):
    stack = noise((2, 3, 4, 5, 6), dtype)
    for stored in (stack, np.asfortranarray(big_endian(stack))):
        np.save(cli.folder / "a.npy", stored)
        check_reads(cli, "a.npy", stack)


def test_npy_ranks_versions_and_refusals(cli):
    for array in (VOLUME[0, 0], VOLUME[0], VOLUME[:3], VOLUME.reshape(2, 2, 5, 6), VOLUME.T):
        with (cli.folder / "a.npy").open("wb") as file:
            np.lib.format.write_array(file, array, version=(2, 0))
        check_reads(cli, "a.npy", array)
    np.save(cli.folder / "a.npy", (VOLUME > 30000).reshape(1, 1, 1, 1, 4, 5, 6))
    check_reads(cli, "a.npy", (VOLUME > 30000).astype("uint8"))
    for array, why in (
        (VOLUME * 1j, "c16"),
        (np.zeros(3, "i4,f4"), "records"),
        (np.zeros((2,) * 6), "6 dim"),
    ):
        np.save(cli.folder / "a.npy", array)
        check_refuses(cli, "a.npy", why)


@pytest.mark.parametrize("dtype", ["int8", "int16", "uint16", "float16", "float32"])
def test_mrc_modes(cli, dtype):
    volume = noise((4, 5, 6), dtype)[0, 0]
    for stored, compression in ((volume, None), (big_endian(volume), "gzip")):
        with mrcfile.new(cli.folder / "a.map", compression=compression, overwrite=True) as file:
            with np.errstate(over="ignore", invalid="ignore"):
                file.set_data(stored)
            file.voxel_size = (10, 0.1, 2.5)
            file.set_extended_header(np.zeros(24, "V1"))
        info = check_reads(cli, "a.map", volume)
        assert (info["spacing"], info["unit"]) == ([2.5, 0.1, 10], "angstrom")


def test_mrc_volume_stack_and_complex_numbers(cli):
    stack = noise((2, 2, 3, 5, 6), "float32")
    mrcfile.write(cli.folder / "a.mrc", (stack[:, 0] + 1j * stack[:, 1]).astype("complex64"))
    assert check_reads(cli, "a.mrc", stack)["spacing"] is None


@pytest.mark.parametrize(
    ("mode", "width", "stamp_and_flags", "data", "expected"),
    [
        (0, 2, (0, 0), b"\x80\x7f", np.array([-128, 127], "int8")),
        (0, 2, (1146047817, 0), b"\x80\x7f", np.array([128, 127], "uint8")),
        (0, 2, (1146047817, 1), b"\x80\x7f", np.array([-128, 127], "int8")),
        (3, 1, (0, 0), b"\x01\0\xff\xff", np.array([1, -1], "int16").reshape(2, 1, 1, 1)),
        (12, 2, (0, 0), b"\0\x3c\0\xc0", np.array([1, -2], "float16")),
        (16, 2, (0, 0), bytes(range(6)), np.array([[0, 3], [1, 4], [2, 5]], "uint8").reshape(3, 1, 1, 2)),
        (101, 3, (0, 0), b"\x21\x03\x54\x0f", np.array([[1, 2, 3], [4, 5, 15]], "uint8")),
    ],
)
def test_mrc_as_imod_writes_it(cli, mode, width, stamp_and_flags, data, expected):
    path = cli.folder / "a.mrc"
    mrcfile.write(path, np.zeros((2 if mode == 101 else 1, width), "int8"))
    path.write_bytes(path.read_bytes()[:1024] + data)
    patch(path, 12, "<i", mode)
    patch(path, 152, "<2i", *stamp_and_flags)
    check_reads(cli, "a.mrc", expected)


def test_old_mrc_without_a_tag_has_bytes_as_its_range_says(cli):
    mrcfile.write(cli.folder / "a.mrc", np.array([[-128, 127]], "int8"))
    patch(cli.folder / "a.mrc", 76, "<2f", 127, 128)
    patch(cli.folder / "a.mrc", 108, "<i", 0)
    patch(cli.folder / "a.mrc", 208, "<2i", 0, 0)
    check_reads(cli, "a.mrc", np.array([128, 127], "uint8"))


@pytest.mark.parametrize(
    ("kind", "name", "order", "dtype"),
    [("Nifti1Image", "a.nii", "<>"[i % 2], dtype) for i, dtype in enumerate(TYPES)]
    + [
        ("Nifti1Image", "a.nii.gz", ">", "int16"),
        ("Nifti2Image", "a.nii", ">", "float32"),
        ("Nifti2Image", "a.nii.gz", "<", "uint8"),
        ("Nifti1Pair", "a.hdr", "<", "int16"),
        ("Nifti1Pair", "a.img.gz", "<", "int16"),
        ("Nifti2Pair", "a.img", ">", "int16"),
    ],
)
def test_nifti(cli, kind, name, order, dtype):
    stack = noise((2, 3, 4, 5, 6), dtype)
    make = getattr(nibabel, kind)
    image = make(stack.transpose(4, 3, 2, 0, 1), None, make.header_class(endianness=order), dtype=dtype)
    image.header.set_zooms((0.1, 0.2, 3, 250, 1))
    image.header.set_xyzt_units("micron", "msec")
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"Hello"))
    image.to_filename(cli.folder / name)
    info = check_reads(cli, name, stack)
    assert (info["spacing"], info["unit"], info["frame_interval_s"]) == ([3, 0.2, 0.1], "um", 0.25)


def test_nifti_rescale_colours_and_analyze(cli):
    image = nibabel.Nifti1Image(VOLUME.T, None)
    image.header.set_slope_inter(0.5, -100)
    image.to_filename(cli.folder / "a.nii")
    assert check_reads(cli, "a.nii", VOLUME)["rescale"] == {"slope": 0.5, "intercept": -100}
    cli("run", "a.nii", "-o", "real.tif")
    assert np.array_equal(read_stack(cli.folder / "real.tif")[0, 0], VOLUME * 0.5 - 100)

    rgb = noise((3, 4, 5, 6), "uint8")[0]
    records = np.ascontiguousarray(rgb.T).view([(colour, "u1") for colour in "RGB"])[..., 0]
    nibabel.Nifti1Image(records, None).to_filename(cli.folder / "rgb.nii")
    check_reads(cli, "rgb.nii", rgb)

    nibabel.AnalyzeImage(VOLUME.T.astype("int32"), np.diag([1, 2, 3, 1])).to_filename(cli.folder / "old.hdr")
    assert check_reads(cli, "old.hdr", VOLUME.astype("int32"))["spacing"] == [3, 2, 1]
    (cli.folder / "old.img").unlink()
    check_refuses(cli, "old.hdr", ".img")


@pytest.mark.parametrize("name", ["a.nrrd", "a.nhdr"])
@pytest.mark.parametrize("encoding", ["raw", "gzip", "bzip2", "ascii"])
def test_nrrd_encodings(cli, encoding, name):
    directions = [[0, 0.3, 0.4], [-2, 0, 0], [0, -4, 3]]
    header = {"encoding": encoding, "space dimension": 3, "space directions": directions}
    nrrd.write(
        str(cli.folder / name), big_endian(VOLUME), header | {"space units": ["nm"] * 3}, index_order="C"
    )
    info = check_reads(cli, name, VOLUME)
    assert (info["spacing"], info["unit"]) == ([5, 2, 0.5], "nm")


@pytest.mark.parametrize(
    ("kinds", "axes"),
    [
        ("RGB-color domain domain", "CXY"),
        ("domain list domain domain", "XCYZ"),
        ("time space space space", "TXYZ"),
        ("space space space list time", "XYZCT"),
        ("", "XYZ"),
        ("", "XYZT"),
    ],
)
def test_nrrd_kinds_say_what_the_axes_are(cli, kinds, axes):
    stored = noise((3, 4, 5, 6, 2)[: len(axes)], "uint8").squeeze()
    nrrd.write(str(cli.folder / "a.nrrd"), stored, {"kinds": kinds.split()} if kinds else {})
    order = axes + "".join(axis for axis in "TCZYX" if axis not in axes)
    expected = stored.reshape(stored.shape + (1,) * (5 - len(axes))).transpose(
        [order.index(a) for a in "TCZYX"]
    )
    check_reads(cli, "a.nrrd", expected)


NRRD = "NRRD0004\r\ntype: unsigned short\r\ndimension: 3\r\nsizes: 6 5 4\r\nendian: little\r\n"
META = "ObjectType = Image\nNDims = 3\nDimSize = 6 5 4\nElementType = MET_USHORT\n"
BYTES = VOLUME.tobytes()
SLICES = "".join(f"s{7 - 2 * z:02}.raw\n" for z in range(4))


@pytest.mark.parametrize(
    ("header", "data"),
    [
        (NRRD + "encoding: hex\r\n\r\n", BYTES.hex("\n", 7).encode()),
        (NRRD + "encoding: raw\nline skip: 2\nbyteskip: 3\n\n", b"a\nb\nxyz" + BYTES),
        (NRRD + "encoding: raw\nbyte skip: -1\n\n", b"xyz" + BYTES),
        (NRRD + "encoding: gz\nbyte skip: -1\n\n", gzip.compress(b"xyz" + BYTES)),
        (
            NRRD + "encoding: gz\nbyte skip: 3\n\n",
            gzip.compress(b"xyz" + BYTES[:99]) + gzip.compress(BYTES[99:]),
        ),
        (NRRD + "encoding: bz2\n\n", bz2.compress(BYTES[:99]) + bz2.compress(BYTES[99:])),
        (NRRD + "encoding: raw\ndata file: s%02d.raw 7 1 -2\n", b""),
        (NRRD + "encoding: raw\ndata file: LIST\n" + SLICES, b""),
        (META + "ElementDataFile = LOCAL\n", BYTES),
        (META + "BinaryDataByteOrderMSB = True\nElementDataFile = LOCAL\n", big_endian(VOLUME).tobytes()),
        (META + "CompressedData = True\nElementDataFile = LOCAL\n", zlib.compress(BYTES)),
        (META + "BinaryData = False\nElementDataFile = LOCAL\n", " ".join(map(str, VOLUME.flat)).encode()),
        (META + "HeaderSize = 3\nElementDataFile = my data.raw\n", b""),
        (META + "HeaderSize = -1\nElementDataFile = my data.raw\n", b""),
        (META + "ElementDataFile = s%02d.raw 7 1 -2\n", b""),
        (META + "ElementDataFile = LIST 2D\n" + SLICES, b""),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_where_a_text_header_keeps_its_voxels(cli, header, data):
    (cli.folder / "my data.raw").write_bytes(b"xyz" + BYTES)
    for name, plane in zip(SLICES.split(), VOLUME, strict=True):
        plane.tofile(cli.folder / name)
    (cli.folder / "header").write_bytes(header.encode() + data)
    assert check_reads(cli, "header", VOLUME)["warnings"] == []


def test_many_data_files_and_a_missing_one(cli):
    volume = noise((40, 5, 6))[0, 0]
    for z, plane in enumerate(volume):
        (cli.folder / f"{z}.gz").write_bytes(gzip.compress(plane.tobytes()))
    (cli.folder / "a.nhdr").write_text(NRRD.replace("5 4", "5 40") + "encoding: gzip\ndatafile: %d.gz 0 39 1")
    check_reads(cli, "a.nhdr", volume)
    (cli.folder / "37.gz").unlink()
    check_refuses(cli, "a.nhdr", "37.gz")
    check_reads(cli, "a.nhdr", volume[:37], "--allow-partial")


def test_metaimage_channels_time_and_spacing(cli):
    stack = noise((2, 3, 4, 5, 6), "float32")
    header = "NDims = 4\nDimSize = 6 5 4 2\nElementNumberOfChannels = 3\nElementType = MET_FLOAT\n"
    header += "ElementSpacing = 0.1 0.2 3 1\nElementDataFile = LOCAL\n"
    (cli.folder / "a.mha").write_bytes(header.encode() + stack.transpose(0, 2, 3, 4, 1).tobytes())
    assert check_reads(cli, "a.mha", stack)["spacing"] == [3, 0.2, 0.1]


def write_volume(path, volume):
    if path.suffix == ".npy":
        np.save(path, volume)
    elif path.suffix == ".mrc":
        mrcfile.write(path, volume)
    elif ".nii" in path.suffixes:
        nibabel.Nifti1Image(volume.T, None).to_filename(path)
    elif path.suffix == ".nrrd":
        nrrd.write(str(path), volume, {"encoding": path.stem}, index_order="C", compression_level=1)
    else:
        packed = zlib.compress(volume.tobytes(), 1)
        header = META.replace("6 5 4", " ".join(map(str, volume.shape[::-1])))
        header += f"CompressedData = True\nCompressedDataSize = {len(packed)}\nElementDataFile = LOCAL\n"
        path.write_bytes(header.encode() + packed)


NAMES = ["a.npy", "a.mrc", "a.nii", "a.nii.gz", "raw.nrrd", "gzip.nrrd", "a.mha"]


@pytest.mark.parametrize("name", NAMES)
def test_truncation_is_said(cli, name):
    volume = noise((4, 50, 60))[0, 0]
    write_volume(cli.folder / name, volume)
    cut(cli, name, 9000)
    check_truncated(cli, name, volume[:2])
    cut(cli, name, 12000)
    assert "truncated" in cli.refusal("info", name, "--allow-partial", status=1)


@pytest.mark.parametrize("name", ["a.nii.gz", "gzip.nrrd", "bzip2.nrrd", "a.mha"])
def test_a_missing_or_wrong_checksum_is_said(cli, name):
    write_volume(cli.folder / name, VOLUME)
    sound = (cli.folder / name).read_bytes()
    cut(cli, name, 3)
    check_truncated(cli, name, VOLUME)
    (cli.folder / name).write_bytes(sound[:-3] + bytes([sound[-3] ^ 1]) + sound[-2:])
    check_refuses(cli, name, "damaged")


@pytest.mark.parametrize("name", ["a.nii.gz", "a.mha"])
def test_a_large_compressed_file_is_checked_as_it_is_read(cli, name):
    volume = (np.arange(36 * 500 * 500) // 1000).astype("uint16").reshape(36, 500, 500)
    write_volume(cli.folder / name, volume)
    check_reads(cli, name, volume)
    checksum_offset = (cli.folder / name).stat().st_size - (8 if name.endswith("gz") else 4)
    patch(cli.folder / name, checksum_offset, "<i", 0)
    assert cli.json("info", name)["shape"] == [1, 1, 36, 500, 500]
    assert "damaged" in cli.refusal("info", name, "--sha256", status=1)
    cut(cli, name, 100)
    check_truncated(cli, name, volume[:35])


@pytest.mark.parametrize("name", [*NAMES, "bzip2.nrrd", "ascii.nrrd"])
def test_a_header_that_claims_too_much_is_refused(cli, name):
    path = cli.folder / name
    write_volume(path, VOLUME)
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    for true, false in (
        (b"(4, 5, 6), }" + b" " * 12, b"(30000, 30000, 30000), }"),
        (b"6 5 4", b"30000 30000 30000"),
        (struct.pack("<3i", 6, 5, 4), struct.pack("<3i", *[30000] * 3)),
        (struct.pack("<3h", 6, 5, 4), struct.pack("<3h", *[30000] * 3)),
    ):
        content = content.replace(true, false, 1)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    check_refuses(cli, name, name, "truncated")


def test_offsets_past_4_gib(cli):
    with mrcfile.new_mmap(cli.folder / "a.mrc", (4200, 1024, 1024), mrc_mode=0) as file:
        file.data[-1, -1, -1] = 7
    cli("run", "a.mrc", "-o", "corner.nii", "--step", "crop z=4199 y=1022:1024 x=1022:1024")
    check_reads(cli, "corner.nii", np.array([[0, 0], [0, 7]], "int8"))


@pytest.mark.parametrize("order", ["C", "F"])
def test_the_user_names_the_axes_of_an_array(cli, order):
    stack = noise((2, 3, 4, 5, 6))
    for axes in ("TZYX", "ZTYX", "YXC", "ZYXC", "XYZ", "XY", "TZYXC", "CXYZT"):
        kept = stack[tuple(slice(None if axis in axes else 1) for axis in "TCZYX")]
        others = [axis for axis in "TCZYX" if axis not in axes]
        stored = kept.transpose(["TCZYX".index(axis) for axis in [*others, *axes]]).squeeze()
        np.save(cli.folder / "a.npy", np.array(stored, order=order))
        check_reads(cli, "a.npy", kept, "--axes", axes)
    assert "each of its axes" in cli.refusal("info", "a.npy", "--axes", "YXC", status=2)


def test_spacing_follows_axes_that_change_places(cli):
    mrcfile.write(cli.folder / "a.mrc", VOLUME, voxel_size=(1, 2, 3))
    assert check_reads(cli, "a.mrc", VOLUME.transpose(2, 0, 1), "--axes", "YXZ")["spacing"] == [1, 3, 2]


def test_mistakes_in_a_text_header_are_named(cli):
    def write(header):
        (cli.folder / "a").write_bytes(header.encode() + BYTES)

    for header, word in (
        (NRRD.replace("little", "litle") + "encoding: raw\n\n", "litle"),
        (NRRD + "encoding: raw\nbyte skip: 1k\n\n", "1k"),
        (META + "HeaderSize = 1k\nElementDataFile = LOCAL\n", "1k"),
    ):
        write(header)
        check_refuses(cli, "a", word)
    for header, word in (
        (NRRD.replace("endian", "#") + "encoding: raw\n\n", "endian"),
        (NRRD + "encoding: raw\nspacings: nan 0,5 2\n\n", "0,5"),
        (META + "ElementSpacing = 1 0,5 2\nElementDataFile = LOCAL\n", "0,5"),
    ):
        write(header)
        assert word in check_reads(cli, "a", VOLUME)["warnings"][0]


@pytest.mark.parametrize("name", ["data\\a.raw", "C:\\scans\\b.raw", "/no/such/folder/b.raw"])
def test_a_data_file_is_found_after_a_move_or_from_windows(cli, name):
    (cli.folder / "data").mkdir()
    VOLUME.tofile(cli.folder / ("data/a.raw" if name.startswith("data") else "b.raw"))
    (cli.folder / "a.mhd").write_text(f"{META}ElementDataFile = {name}\n")
    check_reads(cli, "a.mhd", VOLUME)


@pytest.mark.parametrize("name", ["a.npy", "a.mrc", "a.nii", "raw.nrrd"])
def test_planes_beyond_those_of_the_header_are_said(cli, name):
    volume = noise((2, 50, 60))[0, 0]
    write_volume(cli.folder / name, volume)
    with (cli.folder / name).open("ab") as file:
        file.write(volume[0].tobytes())
    assert "more than its header" in check_reads(cli, name, volume)["warnings"][0]


def test_bzip2_that_cannot_hold_its_claim_is_not_unpacked(cli):
    header = NRRD.replace("6 5 4", "30000 30000 30000") + "encoding: bz2\n\n"
    (cli.folder / "a.nrrd").write_bytes(header.encode() + bz2.compress(bytes(4 << 20)) * 200)
    check_refuses(cli, "a.nrrd", "more than the file can hold")
