"""Reading Nikon ND2."""

import struct
import zlib

import pytest
from scipy import ndimage

from nd2_files import nd2, phases_loop, positions_loop, spectral_loop, time_loop, z_loop
from stacks import noise
from vendor_files import expect_partial, expect_series, names, refusal

STACK = noise((2, 2, 3, 5, 7))
FRAMES = STACK.swapaxes(1, 2)
LOOPS = [time_loop(2, 1500.0), z_loop(3, -2.0)]
CHANNELS = [("DAPI", 0xFF8000, 1), ("Grün", 0x00FF00, 1)]


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("compressed", [False, True])
def test_calibration_and_channels(cli, version, compressed):
    file = nd2(FRAMES, LOOPS, channels=CHANNELS, version=version, compressed=compressed)
    report = expect_series(cli, file, [STACK])
    assert (report["spacing"], report["unit"], report["frame_interval_s"]) == ([2, 0.25, 0.25], "um", 1.5)
    assert (names(report, "channels"), report["warnings"]) == (["DAPI", "Grün"], [])


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("compressed", [False, True])
def test_colour_pixels_in_padded_rows(cli, dtype, compressed):
    stack = noise((1, 3, 1, 5, 7), dtype)
    report = expect_series(cli, nd2(stack[0, :, 0], channels=[("RGB", 0, 3)], compressed=compressed), [stack])
    assert names(report, "channels") == ["Blue", "Green", "Red"]


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("order", ["TPZ", "PTZ", "ZTP"])
def test_positions_are_series_in_any_nesting(cli, version, order):
    stacks = noise((2, 3, 2, 4, 5, 7)).swapaxes(2, 3)
    loops = {
        "P": positions_loop("A1", None, ""),
        "T": phases_loop((1, 500.0, True), (9, 10.0, False), (2, 500.0, True)),
        "Z": z_loop(4),
    }
    frames = stacks.transpose([*map("PTZ".index, order), 3, 4, 5])
    nested = [loops[order[0]], spectral_loop(2), loops[order[1]], loops[order[2]]]
    report = expect_series(cli, nd2(frames, nested, version=version), list(stacks.swapaxes(2, 3)))
    assert (names(report, "series"), report["frame_interval_s"]) == (["A1", "Position 2"], 0.5)


@pytest.mark.parametrize(
    ("loop", "frame_ms", "interval_s"),
    [
        (time_loop(2, 1500.0), 501, 1.5),
        (time_loop(2, 1500.0), 1000, 3),
        (time_loop(2), 100, 0.3),
        (phases_loop((1, 10.0, True), (1, 500.0, True)), 100, None),
    ],
)
def test_the_frame_interval_is_the_one_that_was_kept(cli, loop, frame_ms, interval_s):
    report = expect_series(cli, nd2(FRAMES, [loop, z_loop(3)], frame_ms=frame_ms), [STACK])
    assert report["frame_interval_s"] == pytest.approx(interval_s)


def test_frames_without_loops_are_time(cli):
    expect_series(cli, nd2(FRAMES[:, 0]), [STACK[:, :, :1]])


def test_an_experiment_that_was_stopped_opens_with_a_warning(cli):
    report = expect_series(cli, nd2(FRAMES, [time_loop(100), z_loop(3)]), [STACK])
    assert "stopped after 6 of 300 frames" in report["warnings"][0]


def test_frames_beyond_the_loops_are_counted(cli):
    assert "3 more frames" in expect_series(cli, nd2(FRAMES, [z_loop(3)]), [STACK[:1]])["warnings"][0]


@pytest.mark.parametrize("compressed", [False, True])
def test_truncation(cli, compressed):
    file = nd2(FRAMES, LOOPS, compressed=compressed)
    expect_partial(cli, file[:-1], [STACK], "map of its chunks is missing")
    for whole, expected in [(4, STACK[:1]), (2, STACK[:1, :, :2])]:
        cut = file[: file.index(b"ImageDataSeq|%d!" % whole) + 4090]
        expect_partial(cli, cut, [expected], f"{2 * whole} of 12 planes are whole")
    assert "0 of 12 planes" in refusal(cli, file[: file.index(b"ImageDataSeq|0!")])


@pytest.mark.parametrize("compressed", [False, True])
def test_lost_attributes_are_taken_from_the_camera(cli, compressed):
    file = nd2(FRAMES, LOOPS, compressed=compressed).replace(b"ImageAttributes", b"OtherAttributes")
    expect_partial(cli, file, [STACK], "lacks its attributes")
    expect_partial(cli, file[: file.index(b"ImageDataSeq|4!")], [STACK[:1]], "8 of 12 planes are whole")


def without_sizes(file):
    return file.replace(b"ImageAttributes", b"OtherAttributes").replace(
        "rectSensor".encode("utf-16le"), "lostSensor".encode("utf-16le")
    )


@pytest.mark.parametrize(
    ("dtype", "channels", "width"),
    [("uint8", 1, 48), ("uint8", 2, 30), ("uint16", 1, 64), ("uint16", 2, 37), ("float32", 1, 40)],
)
def test_lost_attributes_of_a_scanner_are_inferred_from_the_pixels(cli, dtype, channels, width):
    grain = noise((2, channels, 3, 36, width), "uint8").astype(float)
    smooth = ndimage.gaussian_filter(grain, (0, 0, 0, 2, 2))
    stack = ((smooth - smooth.min()) * (2 if dtype == "uint8" else 30) + grain / 32).astype(dtype)
    expect_partial(cli, without_sizes(nd2(stack.swapaxes(1, 2), LOOPS)), [stack], "lacks its attributes")


def test_a_lost_frame_is_black(cli):
    expected = STACK.copy()
    expected[0, :, 1] = 0
    expect_partial(cli, nd2(FRAMES, LOOPS, without=[1]), [expected], "lacks 1 of its frames")


def with_attributes(data):
    """A file whose attributes are `data`, in a chunk of their own after the frames."""
    header = struct.pack("<IIQ18s", 0x0ABECEDA, 18, len(data), b"ImageAttributesLV!")
    return SOUND + header + data


def deep_levels(count):
    return b"".join(struct.pack("<BBIQ", 11, 0, 1, 14 * (count - i)) for i in range(count))


SOUND = nd2(FRAMES, LOOPS)
PACKED = nd2(FRAMES, LOOPS, compressed=True)
REFUSED = {
    "legacy ND2": b"\0\0\0\x0cjP  \r\n\x87\n" + bytes(99) + b"LABORATORY IMAGING ND BOX MAP 00" + bytes(8),
    "lossy compression": nd2(FRAMES, LOOPS, eCompression=1),
    "cannot hold": nd2(FRAMES, LOOPS, uiHeight=1 << 24),
    "in rows of 2 bytes": nd2(FRAMES, LOOPS, uiWidthBytes=2),
    "too short": nd2(FRAMES, LOOPS, uiHeight=6),
    "experiment claims": nd2(FRAMES, [time_loop(1 << 31), z_loop(1 << 31)]),
    "series": nd2(FRAMES, [{"eType": 7, "uLoopPars": {"uiCount": 1 << 31}}]),
    "6 whole frames, but lacks the attributes": without_sizes(nd2(noise((2, 3, 2, 36, 40)), LOOPS)),
    "frame 6 cannot be decompressed": PACKED[:-1].replace(
        PACKED[PACKED.index(b"Seq|5!") + 4080 :][:9], bytes(9)
    ),
    "64 levels": with_attributes(deep_levels(9999)),
    "32 MiB or less": with_attributes(b"L" + bytes(11) + zlib.compress(bytes(33 << 20), 1)),
}


@pytest.mark.parametrize("words", REFUSED)
def test_refusals(cli, words):
    assert words in refusal(cli, REFUSED[words])
