"""TIFF files from tifffile, Pillow and tiff_files.py open with the values and axes that they were given."""

import itertools

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

import tiff_files
from stacks import noise, read_stack

TYPES = [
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
]
CODECS = [None, "zlib", "lzw", "packbits", "zstd", "lzma"]
CHUNKINGS: list[dict[str, object]] = [{"tile": (16, 16)}, {"rowsperstrip": 4}, {}]
STACK = noise((2, 3, 4, 6, 7))


def write(cli, array, name="a.tif", **options):
    tifffile.imwrite(cli.folder / name, array, **({"photometric": "minisblack", "metadata": None} | options))


@pytest.mark.parametrize("dtype", TYPES)
def test_layouts_and_codecs(cli, dtype):
    random = np.random.default_rng(TYPES.index(dtype))
    for codec in CODECS:
        samples = int(random.choice([1, 1, 2, 3, 5]))
        stack = noise((samples, 3, 21, 35), dtype)
        planar = samples > 1 and random.random() < 0.5
        pages = stack[0].transpose((1, 0, 2, 3) if planar else (1, 2, 3, 0))
        chunks = CHUNKINGS[random.integers(3)]
        write(
            cli,
            pages if samples > 1 else stack[0, 0],
            compression=codec,
            predictor=bool(codec and "int64" not in dtype and random.random() < 0.6),
            planarconfig="separate" if planar else "contig" if samples > 1 else None,
            byteorder="<>"[random.integers(2)],
            bigtiff=bool(random.integers(2)),
            **chunks,
        )
        cli.opens_as("a.tif", stack)


@pytest.mark.parametrize(
    ("codec", "dtype", "samples", "settings"),
    [
        ("lerc", "float32", 1, {}),
        ("lerc", "int16", 1, {"compression": "zstd"}),
        ("webp", "uint8", 3, {"lossless": True}),
    ],
)
def test_picture_codecs(cli, codec, dtype, samples, settings):
    stack = noise((samples, 1, 21, 35), dtype)
    photometric = "rgb" if samples == 3 else "minisblack"
    page = stack[0, :, 0].transpose(1, 2, 0).squeeze()
    write(cli, page, compression=codec, compressionargs=settings, photometric=photometric, rowsperstrip=8)
    cli.opens_as("a.tif", stack)


@pytest.mark.parametrize("codec", ["raw", "group3", "group4", "tiff_ccitt", "packbits"])
def test_one_bit_from_pillow(cli, codec):
    mask = noise((13, 21), "uint8")[0, 0, 0] > 99
    Image.fromarray(mask).save(cli.folder / "a.tif", compression=codec)
    cli.opens_as("a.tif", mask.astype("uint8"))


@pytest.mark.parametrize(
    ("bits", "dtype", "order", "reverse"),
    [
        (2, "uint8", "<", False),
        (4, "uint8", "<", True),
        (12, "uint16", "<", False),
        (12, "int16", ">", False),
        (24, "uint32", ">", False),
        (31, "uint32", "<", False),
        (40, "int64", ">", False),
    ],
)
def test_odd_depths_are_not_scaled(cli, bits, dtype, order, reverse):
    plane = noise((4, 5), dtype)[0, 0, 0] >> (np.dtype(dtype).itemsize * 8 - bits)
    tiff_files.write_packed(cli.folder / "a.tif", plane, bits, order, reverse)
    cli.opens_as("a.tif", plane)


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("photometric", ["miniswhite", "palette"])
def test_how_to_show_values_does_not_change_them(cli, dtype, photometric):
    plane = noise((3, 4), dtype)[0, 0, 0]
    palette = noise((3, np.iinfo(dtype).max + 1))[0, 0, 0] if photometric == "palette" else None
    write(cli, plane, photometric=photometric, colormap=palette)
    cli.opens_as("a.tif", plane)


def test_subsampled_colour_becomes_rgb(cli):
    file = tiff_files.Builder()
    # Two blocks of 2 x 2 luminances, each with a neutral chroma.
    offset = file.add(bytes([10, 20, 50, 60, 128, 128, 30, 40, 70, 80, 128, 128]))
    file.directory(tiff_files.grey_tags(2, 4, 8, offset, 12) | {258: [8] * 3, 262: 6, 277: 3, 530: [2, 2]})
    file.save(cli.folder / "a.tif")
    cli.opens_as("a.tif", np.tile(np.arange(10, 90, 10, dtype="uint8").reshape(2, 4), (3, 1, 1, 1)))


def test_a_last_strip_that_is_padded(cli):
    plane = np.tile(np.arange(50, dtype="uint8"), (8, 1))
    file = tiff_files.Builder()
    strip = bytes(imagecodecs.zlib_encode(plane[:4].tobytes()))
    tags: tiff_files.Tags = {259: 8, 273: [file.add(strip), file.add(strip)], 278: 4, 279: [len(strip)] * 2}
    file.directory(tiff_files.grey_tags(6, 50, 8, 0, 0) | tags)
    file.save(cli.folder / "a.tif")
    cli.opens_as("a.tif", plane[:6])


def test_tiles_that_were_never_written_are_zero(cli):
    plane = noise((16, 32))[0, 0, 0]
    plane[:, :16] = 0
    file = tiff_files.Builder()
    tiles: tiff_files.Tags = {322: 16, 323: 16, 324: [0, file.add(plane[:, 16:].tobytes())], 325: [0, 512]}
    file.directory({256: 32, 257: 16, 258: 16} | tiles)
    file.save(cli.folder / "a.tif")
    cli.opens_as("a.tif", plane)


def test_pages_past_65536(cli):
    file = tiff_files.Builder()
    values = (np.arange(65540) % 251).astype("uint8")
    first = file.add(values.tobytes())
    for page in range(len(values)):
        file.directory({256: 1, 257: 1, 258: 8, 273: first + page})
    file.save(cli.folder / "a.tif")
    cli.opens_as("a.tif", values.reshape(-1, 1, 1))


def test_pages_of_other_sizes_are_series_and_thumbnails_are_not(cli):
    small = noise((3, 2))[0, 0, 0]
    with tifffile.TiffWriter(cli.folder / "a.tif") as file:
        for plane, reduced in [(STACK[0, 0, 0], 0), (STACK[0, 0, 1], 0), (small[:2], 1), (small, 0)]:
            file.write(plane, subfiletype=reduced)
    assert "2 series" in cli.opens_as("a.tif", STACK[0, 0, :2])["warnings"][0]
    cli.opens_as("a.tif", small, "--series", 1)


@pytest.mark.parametrize(
    ("resolution", "unit", "spacing", "found"),
    [
        (72, "INCH", None, None),
        (1, "NONE", None, None),
        (20000, "CENTIMETER", 5e-5, "cm"),
        (4, "NONE", 0.25, None),
    ],
)
def test_resolution_of_a_plain_file(cli, resolution, unit, spacing, found):
    write(cli, STACK[0, 0], resolution=(resolution, resolution), resolutionunit=unit)
    info = cli.json("info", "a.tif")
    assert (info["spacing"], info["unit"]) == (spacing and [None, spacing, spacing], found)


@pytest.mark.parametrize("order", "<>")
def test_imagej_hyperstack(cli, order):
    keys = {"spacing": 0.3, "unit": "um", "finterval": 20, "tunit": "ms", "Ranges": (0, 1, 2, 3, 4, 5)}
    keys |= {"Labels": ["µ", "b", "c"] * 8, "axes": "TZCYX"}
    write(cli, STACK.swapaxes(1, 2), imagej=True, byteorder=order, resolution=(10, 5), metadata=keys)
    info = cli.opens_as("a.tif", STACK)
    assert (info["spacing"], info["unit"], info["frame_interval_s"]) == ([0.3, 0.2, 0.1], "um", 0.02)
    assert [(c["name"], c["display_range"]) for c in info["channels"]] == [
        ("µ", [0, 1]),
        ("b", [2, 3]),
        ("c", [4, 5]),
    ]


@pytest.mark.parametrize(
    ("keys", "spacing", "unit"),
    [
        *(
            (f"unit={name}\nspacing=0.3", [0.3, 0.1, 0.1], "um")
            for name in ["\\u00B5m", "um", "micron", "microns"]
        ),
        ("unit=nm", [1, 0.1, 0.1], "nm"),
        ("unit=inch", [None, 0.1, 0.1], "inch"),
        ("unit=nm\nzunit=um\nspacing=-2", [2000, 0.1, 0.1], "nm"),
        ("spacing=0.3", [0.3, 0.1, 0.1], None),
    ],
)
def test_imagej_units(cli, keys, spacing, unit):
    write(cli, STACK[0, 0], description=f"ImageJ=1.53t\nimages=4\nslices=4\n{keys}\n", resolution=(10, 10))
    info = cli.json("info", "a.tif")
    assert (info["spacing"], info["unit"]) == (spacing, unit)


def test_imagej_order_zct(cli):
    write(
        cli,
        STACK.reshape(-1, 6, 7),
        description="ImageJ=1\nimages=24\nchannels=3\nslices=4\nframes=2\norder=zct",
    )
    cli.opens_as("a.tif", STACK)


def test_imagej_rgb_stack(cli):
    stack = noise((2, 3, 4, 6, 7), "uint8")
    write(cli, stack.transpose(0, 2, 3, 4, 1), imagej=True, photometric="rgb", metadata={"axes": "TZYXS"})
    cli.opens_as("a.tif", stack)


@pytest.mark.parametrize("order", "<>")
def test_imagej_with_one_directory(cli, order):
    tiff_files.write_one_directory(
        cli.folder / "a.tif", STACK[0, 0], "ImageJ=1.53t\nimages=4\nslices=4\n", order
    )
    cli.opens_as("a.tif", STACK[0, 0])


def test_imagej_signed_16_bit(cli):
    stored = np.array([[31768, 32768, 35768]], "uint16")
    write(cli, stored, description="ImageJ=1.53t\ncf=0\nc0=-32768.0\nc1=1.0\nmin=31768\nmax=35768\n")
    assert cli.opens_as("a.tif", stored)["channels"][0]["display_range"] == [-1000, 3000]
    cli("run", "a.tif", "-o", "b.tif")
    real = read_stack(cli.folder / "b.tif")
    assert (real.dtype.name, real.ravel().tolist()) == ("int16", [-1000, 0, 3000])


@pytest.mark.parametrize(
    "axes", ["".join(order) + "YX" for order in itertools.permutations("TCZ")] + ["TZYXS"]
)
def test_ome_in_every_order(cli, axes):
    keys = {
        "axes": axes,
        "PhysicalSizeX": 0.5,
        "PhysicalSizeY": 250,
        "PhysicalSizeYUnit": "nm",
        "PhysicalSizeZ": 2,
    }
    keys |= {"TimeIncrement": 2, "TimeIncrementUnit": "min"}
    if "C" in axes:
        keys["Channel"] = {"Name": ["a", "b", "ç"]}
    array = STACK.transpose(["TCZYX".index(axis) for axis in axes.replace("S", "C")])
    write(cli, array, ome=True, metadata=keys, photometric="rgb" if "S" in axes else "minisblack")
    info = cli.opens_as("a.tif", STACK)
    assert (info["spacing"], info["unit"], info["frame_interval_s"]) == ([2, 0.25, 0.5], "um", 120)
    assert info["channels"][2]["name"] == ("ç" if "C" in axes else "Blue")


def test_ome_series_and_pyramid(cli):
    other = noise((5, 9), "float32")[0, 0, 0]
    with tifffile.TiffWriter(cli.folder / "a.ome.tif") as file:
        file.write(
            STACK[0, 0], subifds=1, photometric="minisblack", metadata={"axes": "ZYX", "Name": "first"}
        )
        file.write(STACK[0, 0, :, ::2, ::2], subfiletype=1, photometric="minisblack")
        file.write(other, metadata={"Name": "second"})
    assert [series["name"] for series in cli.opens_as("a.ome.tif", STACK[0, 0])["series"]] == [
        "first",
        "second",
    ]
    cli.opens_as("a.ome.tif", other, "--series", 1)


def test_ome_set_opens_from_any_file_and_names_what_it_lacks(cli):
    runs = "".join(
        f'<TiffData FirstC="{c}" PlaneCount="4"><UUID FileName="c{c}.ome.tif">{c}</UUID></TiffData>'
        for c in range(3)
    )
    stack = STACK[:1].copy()
    for c in range(3):
        write(cli, stack[0, c], f"c{c}.ome.tif", description=tiff_files.ome_xml(stack.shape, runs))
    for name in ("c2.ome.tif", "."):
        assert cli.opens_as(name, stack)["warnings"] == []
    (cli.folder / "c1.ome.tif").unlink()
    assert "c1.ome.tif" in cli.refusal("info", "c0.ome.tif", status=1)
    stack[0, 1] = 0
    cli.opens_as("c0.ome.tif", stack, "--allow-partial")


@pytest.mark.parametrize("axes", ["TCZYX", "ZTCYX", "TZYXC", "TCYXZ", "XYZCT"])
def test_shaped_axes_are_followed(cli, axes):
    write(
        cli,
        STACK.transpose(["TCZYX".index(axis) for axis in axes]),
        metadata={"axes": axes},
        compression="zlib",
    )
    cli.opens_as("a.tif", STACK)


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 1, 3), (2, 3, 4)])
@pytest.mark.parametrize("truncate", [False, True])
def test_shaped_without_axes(cli, shape, truncate):
    stack = noise((*shape, 10, 11))
    write(cli, stack.squeeze(), metadata={}, truncate=truncate)
    cli.opens_as("a.tif", stack)


def test_shaped_beside_a_description_of_the_user(cli):
    write(cli, STACK, metadata={"axes": "TCZYX"}, description="Day 3")
    cli.opens_as("a.tif", STACK)


def test_pages_that_ome_has_no_place_for_are_named(cli):
    write(cli, STACK[0, 0], description=tiff_files.ome_xml((1, 1, 3, 6, 7), "<TiffData/>"))
    assert "1 of its pages" in cli.opens_as("a.tif", STACK[0, 0, :3])["warnings"][0]


@pytest.mark.parametrize(
    ("per_unit", "unit", "wanted"),
    [(2e4, "CENTIMETER", ([None, 5e-5, 5e-5], "cm")), (2, "MICROMETER", ([3, 0.5, 0.5], "um"))],
)
def test_shaped_sizes_keep_the_units_that_are_stated(cli, per_unit, unit, wanted):
    keys = {"axes": "TZYX", "spacing": 3, "finterval": 2, "tunit": "min"}
    write(cli, STACK[:, 0], metadata=keys, resolution=(per_unit, per_unit), resolutionunit=unit)
    info = cli.json("info", "a.tif")
    assert (info["spacing"], info["unit"], info["frame_interval_s"]) == (*wanted, 120)


def test_shaped_pictures_before_a_stack_are_series(cli):
    for array in (STACK[0, 0, 0], STACK[0, 0, 1], STACK[0, 1]):
        write(cli, array, metadata={}, append=True)
    cli.opens_as("a.tif", STACK[0, 1], "--series", 2)


def test_an_axis_that_ome_folds_into_another_is_named(cli):
    write(cli, STACK[:, 0], ome=True, metadata={"axes": "THYX"})
    assert "'lifetime' folded into T" in cli.json("info", "a.tif")["warnings"][0]


def test_shaped_arrays_are_series(cli):
    for c in range(2):
        write(cli, STACK[0, c], metadata={}, append=True)
    cli.opens_as("a.tif", STACK[0, 1], "--series", 1)


@pytest.mark.parametrize(("channels", "compress"), [(2, False), (2, True), (3, False)])
def test_lsm(cli, channels, compress):
    stack = noise((4, 3, channels, 6, 7)).reshape(2, 2, 3, channels, 6, 7)
    path = tiff_files.write_lsm(cli.folder / "a.lsm", stack, ["Ch1", "Ch2", "ChD"][:channels], compress)
    assert np.array_equal(tifffile.imread(path), stack)
    info = cli.opens_as(path, stack[1].swapaxes(1, 2), "--series", 1)
    assert (info["spacing"], info["unit"], info["frame_interval_s"]) == ([2, 0.5, 0.25], "um", 3)
    assert info["channels"][1]["name"] == "Ch2"


def test_lsm_offsets_wrap_at_4_gib(cli):
    stack = STACK[0, 0, :2]
    file = tiff_files.Builder()
    first = file.pixels(stack[0]) | {34412: tiff_files.lsm_record(file, (1, 1, 2, 1, 6, 7), ["a"])}
    file.directory(first | {273: 4000})
    file.directory(tiff_files.grey_tags(6, 7, 16, 100, stack[1].nbytes))
    with file.save(cli.folder / "a.lsm").open("r+b") as sparse:
        for offset, plane in zip([4000, 2**32 + 100], stack, strict=True):
            sparse.seek(offset)
            sparse.write(plane.tobytes())
    cli.opens_as("a.lsm", stack)
    (cli.folder / "a.lsm").unlink()


@pytest.mark.parametrize(("distance", "shape", "interval"), [(2, (1, 1, 4), None), (0, (4, 1, 1), 0.25)])
def test_stk(cli, distance, shape, interval):
    path = tiff_files.write_stk(cli.folder / "a.stk", STACK[0, 0], distance, 250)
    assert np.array_equal(tifffile.imread(path), STACK[0, 0])
    info = cli.opens_as(path, STACK[0, 0].reshape(*shape, 6, 7))
    assert (info["spacing"], info["unit"], info["frame_interval_s"]) == (
        [distance or None, 0.5, 0.25],
        "um",
        interval,
    )


def test_micromanager_without_its_xml(cli):
    stack = noise((4, 3, 2, 6, 7)).reshape(2, 2, 3, 2, 6, 7)
    tiff_files.write_micromanager(cli.folder / "a.tif", stack)
    info = cli.opens_as("a.tif", stack[1].swapaxes(1, 2), "--series", 1)
    assert (info["spacing"], info["frame_interval_s"], info["channels"][1]["name"]) == (
        [2, 0.5, 0.5],
        0.25,
        "GFP",
    )


@pytest.mark.parametrize(
    ("settings", "stored"),
    [
        ("SI.hStackManager.framesPerSlice = 2\nSI.hStackManager.numSlices = 4", (2, 0, 1, 3, 4)),
        ("SI.hFastZ.enable = true\nSI.hStackManager.actualNumSlices = 4", (0, 2, 1, 3, 4)),
    ],
)
def test_scanimage(cli, settings, stored):
    settings += "\nSI.hChannels.channelSave = [1;2;4]\nSI.hStackManager.stackZStepSize = 5"
    settings += "\nSI.hRoiManager.imagingFovUm = [-7 -3;7 -3;7 3;-7 3]"
    write(cli, STACK.transpose(stored).reshape(-1, 6, 7), software=settings, bigtiff=True)
    assert cli.opens_as("a.tif", STACK)["spacing"] == [5, 1, 2]


@pytest.mark.parametrize(
    ("axes", "shape", "stored"),
    [
        ("T", (24, 1, 1), "TCZ"),
        ("T2Z", (2, 1, 12), "TCZ"),
        ("t2zc3", (2, 4, 3), "TZC"),
        ("Z4CT2", (4, 3, 2), "ZCT"),
    ],
)
def test_the_user_corrects_axes_and_spacing(cli, axes, shape, stored):
    write(cli, STACK.reshape(-1, 6, 7))
    expected = STACK.reshape(*shape, 6, 7).transpose([*(stored.index(axis) for axis in "TCZ"), 3, 4])
    info = cli.opens_as("a.tif", expected, "--axes", axes, "--spacing", "2,0.5,0.25nm")
    assert (info["spacing"], info["unit"]) == ([2, 0.5, 0.25], "nm")


def test_corrections_rename_axes_and_keep_channels(cli):
    write(cli, STACK.swapaxes(1, 2), imagej=True)
    cli.opens_as("a.tif", STACK.swapaxes(0, 2), "--axes", "ZT")
    for axes in ("T5Z", "TT", "Q"):
        assert axes in cli.refusal("info", "a.tif", "--axes", axes, status=2)


def test_log_luv_is_decoded_to_xyz(cli):
    cv2 = pytest.importorskip("cv2")
    bgr = np.random.default_rng(0).uniform(0.5, 1, (9, 8, 3)).astype("float32")
    cv2.imwrite(str(cli.folder / "a.tif"), bgr, [cv2.IMWRITE_TIFF_COMPRESSION, 34676])
    cli("run", "a.tif", "-o", "b.tif")
    expected = cv2.cvtColor(cv2.imread(str(cli.folder / "a.tif"), cv2.IMREAD_UNCHANGED), cv2.COLOR_BGR2XYZ)
    assert np.allclose(read_stack(cli.folder / "b.tif")[0, :, 0], expected.transpose(2, 0, 1), 1e-4)


def test_metadata_is_shown_on_request(cli):
    write(cli, STACK[0, 0], description="Stain: DAPI\r\nLens: \x1b40x", software="Scope 2")
    assert "DAPI" not in cli("info", "a.tif").stdout
    shown = cli("info", "a.tif", "--metadata").stdout
    assert "\nSoftware: Scope 2\n" in shown
    assert shown.endswith("\nStain: DAPI\nLens: 40x\n")
    assert "Stain: DAPI\r\n" in cli.json("info", "a.tif", "--metadata")["metadata"]


def test_a_run_says_that_there_are_other_series(cli):
    write(cli, STACK[0, 0])
    write(cli, STACK[0, 0, 0, 1:], append=True)
    assert "has 2 series" in cli("run", "a.tif", "-o", "b.tif").stderr
    assert "--series" not in cli("run", "a.tif", "-o", "c.tif", "--series", 0).stderr
