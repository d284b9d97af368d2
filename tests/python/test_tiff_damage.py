"""What is missing from a file is said, and what makes no sense is refused."""

import resource

import numpy as np
import pytest
import tifffile
from PIL import Image

import tiff_files
from program import UNDER_ASAN
from stacks import noise

PLANES = noise((6, 40, 50))[0, 0]


def write_with_pillow(path, **options):
    first, *rest = (Image.fromarray(plane) for plane in PLANES)
    first.save(path, save_all=True, append_images=rest, **options)


WRITERS = {
    "pillow": write_with_pillow,
    "imagej by pillow": lambda path: write_with_pillow(path, description="ImageJ=1\nimages=6\nslices=6"),
    "imagej": lambda path: tifffile.imwrite(path, PLANES, imagej=True, metadata={"axes": "ZYX"}),
    "one directory": lambda path: tiff_files.write_one_directory(
        path, PLANES, "ImageJ=1\nimages=6\nslices=6"
    ),
    "shaped": lambda path: tifffile.imwrite(path, PLANES),
    "deflate": lambda path: tifffile.imwrite(path, PLANES, compression="zlib", rowsperstrip=8),
    "ome": lambda path: tifffile.imwrite(path, PLANES, ome=True, compression="lzw", metadata={"axes": "ZYX"}),
    "lsm": lambda path: tiff_files.write_lsm(path, PLANES[None, None, :, None], ["a"]),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_truncated_file_fails_or_opens_what_is_whole(cli, kind):
    path = cli.folder / "cut.tif"
    WRITERS[kind](path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    message = cli.refusal("run", path, "-o", "out.tif", status=1)
    assert all(word in message for word in ("cut.tif", "truncated", "3 ", "--allow-partial")), message
    assert "truncated" in cli.opens_as(path, PLANES[:3], "--allow-partial")["warnings"][0]


def test_a_cut_hyperstack_keeps_its_whole_time_points(cli):
    path = cli.folder / "cut.tif"
    tifffile.imwrite(path, PLANES.reshape(3, 2, 40, 50), imagej=True, metadata={"axes": "TCYX"})
    path.write_bytes(path.read_bytes()[: PLANES[0].nbytes * 11 // 2])
    assert (
        "5 of 6" in cli.opens_as(path, PLANES[:4].reshape(2, 2, 1, 40, 50), "--allow-partial")["warnings"][0]
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "does not exist"), (b"", "empty"), (b"Notes", "not an image"), (b"II*\0\x08\0\0\0", "truncated")],
)
def test_what_is_no_image_is_named(cli, content, cause):
    if content is not None:
        (cli.folder / "odd.tif").write_bytes(content)
    message = cli.refusal("info", "odd.tif", "--allow-partial", status=1)
    assert "odd.tif" in message
    assert cause in message


@pytest.mark.parametrize("codec", ["zlib", "zstd", "lzma", "jpeg"])
def test_broken_pixels_fail_when_they_are_read(cli, codec):
    path = cli.folder / "a.tif"
    tifffile.imwrite(path, (PLANES[0] >> 8).astype("uint8"), compression=codec)
    path.write_bytes(path.read_bytes()[:-1000] + b"\xff\xd9" * 500)
    if codec == "zstd":
        with tifffile.TiffFile(path) as file:
            start = file.pages[0].dataoffsets[0]
        path.write_bytes(path.read_bytes()[:start].ljust(path.stat().st_size, b"\1"))
    assert "cannot be decoded" in cli.refusal("run", path, "-o", "out.tif", status=1)


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({256: 2**31, 257: 2**31}, "limit"),
        ({256: 10**6, 257: 10**6, 278: 10**6}, "whole"),
        ({256: 10**6, 257: 10**6, 278: 10**6, 259: 8}, "whole"),
        ({256: 10**6, 257: 10**6, 278: 1}, "whole"),
        ({256: 0}, "no voxels"),
        ({277: 60000}, "whole"),
        ({270: "ImageJ=1\nimages=16000000\nslices=16000000"}, "1 of 16000000"),
        ({270: "ImageJ=1\nchannels=99999999999\nslices=99999999999"}, "limit"),
        ({270: '{"shape": [4000, 4000, 40, 50]}'}, "1 of 16000000"),
        (
            {270: tiff_files.ome_xml((1, 1, 2**24, 40, 50), '<TiffData FirstZ="16000000"/>')},
            "far more planes",
        ),
        ({270: "<OME><Image"}, "OME description is broken"),
        ({259: 34712}, "JPEG 2000"),
        ({339: 6}, "complex"),
    ],
)
def test_a_header_is_not_trusted_with_memory(cli, tags, cause):
    file = tiff_files.Builder()
    file.directory(file.pixels(PLANES[0]) | tags)
    file.save(cli.folder / "a.tif")

    def limit_memory():
        # ASan cannot start within the limit.
        if not UNDER_ASAN:
            resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))

    assert cause in cli.refusal("info", "a.tif", status=1, preexec_fn=limit_memory)


def test_a_loop_of_directories(cli):
    file = tiff_files.Builder()
    offsets = [file.directory(file.pixels(plane)) for plane in PLANES]
    file.point_to(offsets[2])
    file.save(cli.folder / "a.tif")
    assert "loop" in cli.refusal("info", "a.tif", status=1)
    cli.opens_as("a.tif", PLANES, "--allow-partial")


def test_pages_that_share_one_long_list_of_strips(cli):
    file = tiff_files.Builder()
    rows = 20000
    shared = file.add(np.full(rows, 8, "<u4").tobytes())
    for _ in range(100):
        file.directory(
            {256: 1, 257: rows, 258: 8, 278: 1, 273: tiff_files.Raw(4, rows, file.pack("I", shared))}
        )
    file.save(cli.folder / "a.tif")
    assert "more than it can hold" in cli.refusal("info", "a.tif", status=1)


@pytest.mark.parametrize(
    ("compression", "mode", "tags"),
    [
        ("jpeg", "L", ["ImageLength", "RowsPerStrip"]),
        ("jpeg", "L", ["ImageWidth"]),
        ("group3", "1", ["ImageWidth"]),
    ],
)
def test_pixels_that_libtiff_makes_up_with_a_warning_are_damage(cli, compression, mode, tags):
    Image.fromarray(PLANES[0].astype("uint8")).convert(mode).save(
        cli.folder / "a.tif", compression=compression
    )
    cli("info", "a.tif", "--sha256")
    with tifffile.TiffFile(cli.folder / "a.tif", mode="r+b") as file:
        for tag in tags:
            file.pages.first.tags[tag].overwrite(64)
    assert "cannot be decoded" in cli.refusal("info", "a.tif", "--sha256", status=1)
