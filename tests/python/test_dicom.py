"""Reading DICOM, as pydicom writes it."""

import imagecodecs
import numpy as np
import pytest

from reading import check_reads, check_refuses, check_truncated, cut
from stacks import noise, read_stack

pydicom = pytest.importorskip("pydicom")
uid = pydicom.uid

from dicom_files import ENCODERS, enhanced, item, picture, save, save_compressed, write_series  # noqa: E402

VOLUME = noise((5, 18, 20), "int16")[0, 0]
RGB = noise((2, 18, 20, 3), "uint8")[0]


def test_series_is_ordered_by_position_and_rescaled(cli):
    stored = VOLUME >> 4
    write_series(cli.folder / "ct", stored, [-1.2, -0.6, 0, 0.6, 1.2], RescaleSlope=1, RescaleIntercept=-1024)
    (cli.folder / "ct/README.txt").write_text("A stray file")
    info = check_reads(cli, "ct", stored)
    assert (info["spacing"], info["unit"], info["warnings"]) == ([0.6, 0.5, 0.25], "mm", [])
    cli("run", "ct", "-o", "real.tif")
    assert np.array_equal(read_stack(cli.folder / "real.tif")[0, 0], stored - 1024)


def test_a_rescale_for_each_slice(cli):
    write_series(
        cli.folder / "pet", VOLUME, range(5), each=lambda z: {"RescaleSlope": z + 0.5, "RescaleIntercept": z}
    )
    z = np.arange(5).reshape(5, 1, 1)
    assert check_reads(cli, "pet", (VOLUME * (z + 0.5) + z).astype("float32"))["rescale"] is None


def test_series_time_points_and_subfolders(cli):
    for t in (1, 0):
        write_series(
            cli.folder / "disc/a", VOLUME + t, range(5), str(-t), SeriesNumber=7, TemporalPositionIdentifier=t
        )
    write_series(cli.folder / "disc/b", VOLUME[:2], range(2), SeriesNumber=3, SeriesInstanceUID="1.2.4")
    write_series(
        cli.folder / "disc/a",
        VOLUME[:1],
        [0],
        "scout",
        ImageOrientationPatient=[1, 0, 0, 0, 1, 0],
        SeriesNumber=8,
    )
    for i, expected in enumerate((VOLUME[:2], np.stack([VOLUME, VOLUME + 1])[:, None], VOLUME[:1])):
        assert check_reads(cli, "disc", expected, "--series", i)["warnings"] == []


def test_gaps_doubles_and_broken_files_are_said(cli):
    write_series(cli.folder / "ct", VOLUME, [0, 2, 4, 8, 10])
    info = check_reads(cli, "ct", VOLUME)
    assert info["spacing"][0] == 2
    assert "4 mm after slice 2" in info["warnings"][0]
    (cli.folder / "ct/copy").write_bytes((cli.folder / "ct/IM0").read_bytes())
    assert "twice" in check_reads(cli, "ct", VOLUME)["warnings"][1]
    for count in (100, 800):
        cut(cli, "ct/IM5", count)
        check_truncated(cli, "ct", VOLUME[:4])


@pytest.mark.parametrize(
    "syntax", [uid.ImplicitVRLittleEndian, uid.ExplicitVRLittleEndian, uid.DeflatedExplicitVRLittleEndian]
)
def test_enhanced_multi_frame(cli, syntax):
    save(enhanced(VOLUME, [3, 0, 4, 1, 2]), cli.folder / "a.dcm", syntax)
    info = check_reads(cli, "a.dcm", VOLUME)
    assert (info["spacing"], info["rescale"]) == ([1.5, 2, 3], {"slope": 2, "intercept": 1})


@pytest.mark.parametrize("syntax", [uid.RLELossless, *ENCODERS], ids=lambda syntax: syntax.keyword)
def test_lossless_compression(cli, syntax):
    unsigned = VOLUME.view("uint16")
    for frames, bits in (
        (VOLUME, 16),
        (unsigned >> 4, 12),
        (unsigned >> 8, 8),
        (RGB[..., 0] // 64, 8),
        (RGB, 8),
    ):
        if syntax == uid.RLELossless and bits < 9 < 8 * frames.itemsize:
            continue  # pydicom cannot read what it writes for these.
        save_compressed(cli.folder / "a.dcm", np.ascontiguousarray(frames), syntax, bits, 1 + bits // 12)
        check_reads(cli, "a.dcm", frames.transpose(3, 0, 1, 2) if frames.ndim == 4 else frames)

    save_compressed(cli.folder / "a.dcm", VOLUME, syntax, fragments=2)
    cut(cli, "a.dcm", 100)
    check_truncated(cli, "a.dcm", VOLUME[:4])
    save_compressed(cli.folder / "a.dcm", VOLUME, syntax)
    dataset = pydicom.dcmread(cli.folder / "a.dcm")
    dataset.Rows = dataset.Columns = 60000
    dataset.save_as(cli.folder / "a.dcm")
    check_refuses(cli, "a.dcm", "damaged")


def test_lossy_colour_is_rgb(cli):
    rows, columns = np.indices((32, 32), "uint8")
    rgb = np.stack([4 * rows, 4 * columns, 250 - 3 * rows], -1)
    encoded = bytes(imagecodecs.jpeg8_encode(rgb, 95, subsampling="422"))
    dataset = picture(
        rgb, "RGB", PhotometricInterpretation="YBR_FULL_422", PixelData=pydicom.encaps.encapsulate([encoded])
    )
    save(dataset, cli.folder / "a.dcm", uid.JPEGBaseline8Bit)
    cli("run", "a.dcm", "-o", "a.tif")
    found = read_stack(cli.folder / "a.tif")[0, :, 0].transpose(1, 2, 0)
    assert np.abs(found.astype(int) - imagecodecs.jpeg8_decode(encoded)).max() <= 1


BITS = (VOLUME[:, :3, :3] > 0).astype("uint8")


@pytest.mark.parametrize(
    "dataset",
    [
        picture(VOLUME, bits=12),
        picture(VOLUME.view("uint16"), "MONOCHROME1", bits=10),
        picture(RGB, "RGB", PlanarConfiguration=1),
        picture(
            RGB, "RGB", PhotometricInterpretation="YBR_FULL_422", PixelData=RGB.tobytes()[: RGB.size * 2 // 3]
        ),
        picture(BITS, bits=1, BitsAllocated=1, PixelData=pydicom.pixels.pack_bits(BITS)),
        picture(VOLUME, bits=32, BitsAllocated=32, Columns=10),
    ],
    ids=["signed 12", "unsigned 10", "planar", "422", "1 bit", "32 bits"],
)
def test_plain_pixels_are_what_pydicom_finds(cli, dataset):
    save(dataset, cli.folder / "a.dcm")
    expected = pydicom.dcmread(cli.folder / "a.dcm").pixel_array
    check_reads(cli, "a.dcm", expected.transpose(3, 0, 1, 2) if expected.ndim == 4 else expected)


def test_a_film_without_a_preamble(cli):
    dataset = picture(VOLUME, FrameTime=40)
    del dataset.file_meta
    dataset.save_as(cli.folder / "old", implicit_vr=True)
    assert check_reads(cli, "old", VOLUME[:, None, None])["frame_interval_s"] == 0.04


def test_truncation_and_false_claims(cli):
    save(picture(VOLUME), cli.folder / "a.dcm")
    cut(cli, "a.dcm", 1000)
    check_truncated(cli, "a.dcm", VOLUME[:3])
    for dataset in (picture(VOLUME, Rows=65535, Columns=65535), picture(VOLUME, NumberOfFrames=2**31 - 1)):
        save(dataset, cli.folder / "a.dcm")
        check_refuses(cli, "a.dcm", "frames")
    save(
        picture(VOLUME, PixelData=pydicom.encaps.encapsulate([b"film"])), cli.folder / "a.dcm", uid.MPEG2MPML
    )
    check_refuses(cli, "a.dcm", uid.MPEG2MPML)


def test_a_preamble_that_looks_like_a_tiff(cli):
    dataset = picture(VOLUME)
    dataset.preamble = b"II*\0\x54\x18\x08\0".ljust(128, b"\0")
    save(dataset, cli.folder / "a.dcm")
    check_reads(cli, "a.dcm", VOLUME)


def test_bytes_in_big_endian_words(cli):
    frames = noise((3, 3, 5), "uint8")[0, 0]
    dataset = picture(frames)
    dataset.PixelData = np.frombuffer(dataset.PixelData, "u2").byteswap().tobytes()
    dataset["PixelData"].VR = "OW"
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRBigEndian
    pydicom.dcmwrite(cli.folder / "a.dcm", dataset, enforce_file_format=True)
    assert np.array_equal(pydicom.dcmread(cli.folder / "a.dcm").pixel_array, frames)
    check_reads(cli, "a.dcm", frames)


def test_positions_that_are_rounded_anew_for_each_time_point(cli):
    for t in range(2):
        depths = [z + t / 10000 for z in range(5)]
        write_series(cli.folder / "disc/mr", VOLUME + t, depths, str(t), TemporalPositionIdentifier=t)
    (cli.folder / "disc/metadata.csv").write_text("A document beside the folder")
    assert check_reads(cli, "disc", np.stack([VOLUME, VOLUME + 1])[:, None])["warnings"] == []


def test_a_last_slice_of_another_size_is_named(cli):
    write_series(cli.folder / "ct", VOLUME[:4], range(4))
    write_series(cli.folder / "ct", VOLUME[4:, 1:], [4], "short")
    assert "shortIM0" in check_reads(cli, "ct", VOLUME[:4])["warnings"][0]


def test_jpeg_with_stray_bytes_is_read_and_with_lost_bytes_is_refused(cli):
    def write(encoded):
        save(
            picture(VOLUME[0], PixelData=pydicom.encaps.encapsulate([encoded])), cli.folder / "a.dcm", syntax
        )

    syntax = uid.JPEGLosslessSV1
    sound = bytes(ENCODERS[syntax](VOLUME[0], 16))
    write(sound.replace(b"\xff\xda", b"stray\xff\xda", 1))
    check_reads(cli, "a.dcm", VOLUME[0])
    write(sound[:-100] + sound[-2:])
    check_refuses(cli, "a.dcm", "damaged")


def test_jpeg_ls_with_a_scan_for_each_colour(cli):
    colours = RGB[0].transpose(2, 0, 1).copy()
    encoded = b"\xff\xd8\xff\xf7\0\x11\x08\0\x12\0\x14\3\1\x11\0\2\x11\0\3\x11\0"
    for number, plane in enumerate(colours, 1):
        grey = bytes(imagecodecs.jpegls_encode(plane))
        scan = grey[grey.index(b"\xff\xda") : -2]
        encoded += scan[:5] + bytes([number]) + scan[6:]
    dataset = picture(RGB[0], "RGB", PixelData=pydicom.encaps.encapsulate([encoded + b"\xff\xd9"]))
    save(dataset, cli.folder / "a.dcm", uid.JPEGLSLossless)
    check_reads(cli, "a.dcm", colours[:, None])


@pytest.mark.parametrize("syntax", [uid.JPEGLosslessSV1, uid.JPEGLSLossless])
def test_a_frame_that_cannot_hold_the_size_that_it_and_its_file_claim(cli, syntax):
    encoded = bytes(ENCODERS[syntax](VOLUME[0], 16)).replace(b"\x10\0\x12\0\x14", b"\x10" + 4 * b"\x77")
    pixels = pydicom.encaps.encapsulate([encoded])
    save(picture(VOLUME[0], Rows=0x7777, Columns=0x7777, PixelData=pixels), cli.folder / "a.dcm", syntax)
    check_refuses(cli, "a.dcm", "damaged")


@pytest.mark.parametrize("syntax", [uid.ImplicitVRLittleEndian, uid.ExplicitVRLittleEndian])
def test_a_header_that_is_cut_or_lies_is_refused(cli, syntax):
    save(enhanced(VOLUME, [3, 0, 4, 1, 2]), cli.folder / "a.dcm", syntax)
    content = (cli.folder / "a.dcm").read_bytes()
    for length in range(140, content.index(b"\xe0\x7f\x10\0"), 61):
        (cli.folder / "a.dcm").write_bytes(content[:length])
        check_refuses(cli, "a.dcm", "truncated")
    # The first element in a sequence of undefined length, which has to be read to find its end.
    at = content.index(b"\xfe\xff\0\xe0\xff\xff\xff\xff") + 12
    lie = (b"" if syntax.is_implicit_VR else b"OB\0\0") + (1 << 30).to_bytes(4, "little")
    (cli.folder / "a.dcm").write_bytes(content[:at] + lie + content[at + len(lie) :])
    check_refuses(cli, "a.dcm", "truncated")


def test_time_points_follow_their_acquisition_and_its_clock(cli):
    film = np.stack([VOLUME, VOLUME + 1, VOLUME + 2])[:, None]
    for t, (name, time) in enumerate({"c": "125958.5", "a": "130001", "b": "130003.5"}.items()):
        write_series(cli.folder / "mr", film[t, 0], range(5), name, AcquisitionTime=time)
    info = check_reads(cli, "mr", film)
    assert (info["frame_interval_s"], info["warnings"]) == (2.5, [])


@pytest.mark.parametrize("syntax", [uid.ImplicitVRLittleEndian, uid.ExplicitVRLittleEndian])
def test_enhanced_frames_follow_their_temporal_index(cli, syntax):
    dataset = enhanced(VOLUME, [4, 0, 3, 1, 2])
    for frame, t in zip(dataset.PerFrameFunctionalGroupsSequence, [6, 1, 4, 2, 3], strict=True):
        frame.PlanePositionSequence[0].ImagePositionPatient = [0, 0, 0]
        frame.FrameContentSequence = [item(TemporalPositionIndex=t)]
    save(dataset, cli.folder / "a.dcm", syntax)
    (warning,) = check_reads(cli, "a.dcm", VOLUME[:, None, None])["warnings"]
    assert "gap in its temporal positions, after 4" in warning


def test_a_skipped_number_and_another_pixel_size_are_said(cli):
    for plane, number in zip(VOLUME, [10, 20, 30, 50, 60], strict=True):
        size = 0.8 if number == 60 else 0.5
        save(
            picture(plane, InstanceNumber=number, PixelSpacing=[size, size]), cli.folder / f"sc/{number}.dcm"
        )
    gap, size = check_reads(cli, "sc", VOLUME)["warnings"]
    assert "instance numbers, after 30" in gap
    assert "state another: 60.dcm" in size


def test_vectors_of_times_and_offsets_calibrate(cli):
    save(picture(VOLUME, FrameTimeVector=[0, 40, 40, 40, 40]), cli.folder / "film.dcm")
    assert check_reads(cli, "film.dcm", VOLUME[:, None, None])["frame_interval_s"] == 0.04
    save(picture(VOLUME, GridFrameOffsetVector=[0, -5, -10, -15, -20]), cli.folder / "dose.dcm")
    assert check_reads(cli, "dose.dcm", VOLUME)["spacing"][0] == 5


@pytest.mark.parametrize(
    ("times", "interval_s"), [(("235930", "000030"), 60), (("1230", "1235"), 300), (("1235", "1230"), None)]
)
def test_the_clock_may_be_short_or_pass_midnight(cli, times, interval_s):
    for t, time in enumerate(times):
        write_series(cli.folder / "mr", VOLUME, range(5), str(t), AcquisitionNumber=t, AcquisitionTime=time)
    assert cli.json("info", "mr")["frame_interval_s"] == interval_s
