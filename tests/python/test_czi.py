"""Reading Zeiss CZI."""

import struct

import numpy as np
import pytest

from czi_files import Subblock, czi, planes
from stacks import noise
from vendor_files import expect_partial, expect_series, names, refusal

STACK = noise((2, 2, 3, 5, 7))
PLANE = STACK[0, 0, 0]
XML = """<Scaling><Items><Distance Id="X"><Value>2.5e-007</Value></Distance>
<Distance Id="Y"><Value>5e-007</Value></Distance><Distance Id="Z"><Value>2E-06</Value></Distance>
</Items></Scaling>
<Information><Image><SizeT>2</SizeT><SizeC>2</SizeC><SizeZ>3</SizeZ><Dimensions>
<Channels><Channel Name="DAPI"><Color>#FF0080FF</Color></Channel><Channel/></Channels>
<S><Scenes><Scene Index="1" Name="Well B2"/></Scenes></S></Dimensions></Image></Information>
<DisplaySetting><Channels><Channel/>
<Channel Name="Grün"><Color>#00FF00</Color></Channel></Channels></DisplaySetting>"""


@pytest.mark.parametrize(
    ("dtype", "compression"),
    [(dtype, "none") for dtype in ("uint8", "uint16", "int32", "float32", "float64")]
    + [("uint8", "zstd0"), ("float32", "zstd1"), ("uint16", "hi-lo")],
)
def test_grey_pixels(cli, dtype, compression):
    stack = noise(STACK.shape, dtype)
    assert expect_series(cli, czi(planes(stack, compression)), [stack])["warnings"] == []


@pytest.mark.parametrize(
    ("dtype", "samples", "compression"),
    [("uint8", 3, "none"), ("uint8", 4, "zstd0"), ("uint16", 3, "hi-lo"), ("float32", 3, "none")],
)
def test_colour_pixels_become_red_green_blue(cli, dtype, samples, compression):
    stack = noise((1, samples, 2, 5, 7), dtype)
    file = czi(planes(np.moveaxis(stack, 1, -1)[:, None], compression))
    assert names(expect_series(cli, file, [stack]), "channels") == ["Red", "Green", "Blue", "Alpha"][:samples]


def test_calibration_and_channels(cli):
    report = expect_series(cli, czi(planes(STACK), XML, stamps=[10, 12.5]), [STACK])
    assert report["spacing"] == pytest.approx([2, 0.5, 0.25], rel=1e-12)
    assert (report["unit"], report["frame_interval_s"]) == ("um", 2.5)
    assert names(report, "channels") == ["DAPI", "Grün"]


def test_scenes_views_and_pixel_types_are_series(cli):
    small, coarse = noise((2, 4, 4), seed=1), noise((2, 4, 4), "uint8")
    second_channel = [Subblock(coarse[0, 0, z], {"S": 1, "V": 1, "C": 1, "Z": z}) for z in range(2)]
    subblocks = planes(small, S=1, V=1, X=900, Y=-40) + second_channel + planes(STACK, S=0, V=0)
    report = expect_series(cli, czi(subblocks, XML), [STACK, coarse, small])
    assert names(report, "series") == [
        "Scene 1, View 1, uint16",
        "Well B2, View 2, uint8",
        "Well B2, View 2, uint16",
    ]


@pytest.mark.parametrize("seed", range(4))
def test_tiles_are_composed_in_the_order_of_their_numbers_without_the_pyramid(cli, seed):
    random = np.random.default_rng(seed)
    expected = np.zeros((30, 40), np.uint16)
    subblocks = [Subblock(PLANE, {"X": -13, "Y": 100}, "jpeg xr", shrunk_by=8)]
    for m, (y, x) in enumerate([(0, 0), (18, 25), *random.integers(0, (19, 26), (5, 2))]):
        tile = expected[y : y + 12, x : x + 15] = noise((12, 15), seed=m)[0, 0, 0]
        subblocks.append(Subblock(tile, {"M": m, "Y": 100 + y, "X": x - 13}, ["none", "hi-lo"][m % 2]))
    expect_series(cli, czi([subblocks[i] for i in random.permutation(len(subblocks))]), [expected])


def test_a_line_scan_has_many_planes_in_one_subblock(cli):
    lines = noise((6, 2, 1, 1, 9))
    expect_series(cli, czi([Subblock(lines[:, c, 0], {"C": c}, axes="TYX") for c in range(2)]), [lines])


def test_planes_that_were_not_acquired_are_black_and_counted(cli):
    expected = STACK.copy()
    expected[0, 1, 0] = 0
    subblocks = planes(STACK)
    del subblocks[1]
    assert "1 of its planes" in expect_series(cli, czi(subblocks), [expected])["warnings"][0]


@pytest.mark.parametrize("directory_first", [False, True])
@pytest.mark.parametrize("compression", ["none", "zstd1"])
def test_truncation(cli, directory_first, compression):
    subblocks = planes(STACK, compression)
    file = czi(subblocks, XML, directory_first=directory_first)
    for whole, expected in [(9, STACK[:1]), (5, STACK[:1, :, :2])]:
        cut = file[: file.index(subblocks[whole].data()) + 20]
        expect_partial(cli, cut, [expected], f"{whole} of 12 planes are whole")
    assert "0 of 12 planes" in refusal(cli, file[: file.index(subblocks[0].data())])


def test_a_lost_directory_loses_no_scene(cli):
    file = czi(planes(STACK, S=0) + planes(STACK[:1], S=1))
    expect_partial(cli, file[:-100], [STACK, STACK[:1]], "directory is missing")


def test_a_plane_that_lost_a_tile_is_not_whole(cli):
    tiles = [Subblock(STACK[0, m, z], {"M": m, "X": 7 * m, "Z": z}) for z in range(3) for m in range(2)]
    file = czi(tiles)
    cut = file[: file.index(tiles[-1].data())]
    expect_partial(cli, cut, [np.concatenate(STACK[0, :, :2], axis=-1)], "2 planes are whole")


def patched(file, marker, offset, layout, value):
    """Changes a number that is `offset` bytes after the last `marker`."""
    changed = bytearray(file)
    struct.pack_into(layout, changed, file.rindex(marker) + offset, value)
    return bytes(changed)


SOUND = czi(planes(STACK[:1, :1]))
PACKED = czi([Subblock(PLANE, compression="zstd0")])
REFUSED = {
    "JPEG XR": czi([Subblock(PLANE, compression="jpeg xr")]),
    "LZW": czi([Subblock(PLANE, compression="lzw")]),
    "complex numbers": czi([Subblock(PLANE.astype(np.complex64))]),
    "split over several files": czi([Subblock(PLANE), Subblock(PLANE, {"Z": 1}, part=1)]),
    "only at another scale": czi([Subblock(PLANE, shrunk_by=2)]),
    "cannot hold": patched(patched(SOUND, b"X\0\0\0", 8, "<i", 1 << 23), b"X\0\0\0", 16, "<i", 1 << 23),
    "more than the limit": patched(czi([Subblock(PLANE, compression="zstd0")]), b"T\0\0\0", 16, "<i", 99999),
    "scattered": patched(SOUND, b"T\0\0\0", 4, "<i", 1 << 20),
    "on top of each other": patched(SOUND, b"DV", 6, "<q", SOUND.index(b"ZISRAWSUBBLOCK")),
    "not what its directory says": patched(patched(SOUND, b"X\0\0\0", 8, "<i", 6), b"X\0\0\0", 16, "<i", 6),
    "cannot be decompressed": patched(PACKED, b"\x28\xb5\x2f\xfd", 0, "<i", 0),
    "directory is missing": patched(SOUND[:800], b"ZISRAWMETADATA", 16, "<q", -32),
}


@pytest.mark.parametrize("words", REFUSED)
def test_refusals(cli, words):
    assert words in refusal(cli, REFUSED[words])
