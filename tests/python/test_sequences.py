"""Single pictures, and folders of them as they lie on disks."""

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from stacks import noise

PLANES = noise((12, 9, 13), "uint8")[0, 0]


def save(cli, names, planes=PLANES):
    for name, plane in zip(names, planes, strict=False):
        Image.fromarray(plane).save(cli.folder / name)


def as_channels(picture):
    return np.atleast_3d(picture).transpose(2, 0, 1)[:, None]


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [
        *(("png", mode) for mode in ["1", "L", "LA", "P", "RGB", "RGBA"]),
        *(("bmp", mode) for mode in ["1", "L", "P", "RGB"]),
        ("pgm", "L"),
        ("ppm", "RGB"),
        ("jpg", "L"),
        ("jpg", "RGB"),
        ("webp", "RGB"),
        ("jp2", "L"),
    ],
)
def test_pictures_have_their_stored_values(cli, suffix, mode):
    picture = Image.fromarray(noise((40, 50, 4), "uint8")[0, 0])
    picture = picture.convert("RGB").quantize(11) if mode == "P" else picture.convert(mode)
    picture.save(cli.folder / f"a.{suffix}", lossless=True)
    path = (cli.folder / f"a.{suffix}").rename(cli.folder / "misnamed.tif")
    with Image.open(path) as saved:
        cli.opens_as(path, as_channels(np.asarray(saved).astype("uint8")))


@pytest.mark.parametrize("samples", [1, 2, 3, 4])
def test_png_of_16_bits(cli, samples):
    picture = noise((5, 7, samples))[0, 0]
    (cli.folder / "a.png").write_bytes(imagecodecs.png_encode(picture) + b"appended")
    cli.opens_as("a.png", as_channels(picture))


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp", "pgm", "webp", "jp2"])
def test_a_truncated_picture_is_refused(cli, suffix):
    path = cli.folder / f"cut.{suffix}"
    save(cli, [path], noise((1, 60, 60), "uint8")[0, 0])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert f"cut.{suffix}: is truncated" in cli.refusal("info", path, status=1)


@pytest.mark.parametrize(
    "names",
    [
        ["s8.tif", "S9.TIF", "s10.tiff", "s011.Tif"],
        ["0.png", "1.png", "2.png"],
        ["a3_x9_40x.png", "a3_x10_40x.png", "a3_x11_40x.png"],
        ["ct_099.bmp", "ct_100.bmp"],
        ["Anna.png", "bert.png", "Carl.PNG"],
        ["1_1200.png", "2_1207.png", "3_1215.png"],
        ["tilt_-60.0.tif", "tilt_-30.0.tif", "tilt_0.0.tif", "tilt_+30.0.tif", "tilt_+60.0.tif"],
        ["tilt-5.98.tif", "tilt-2.99.tif", "tilt0.01.tif", "tilt3.02.tif"],
        ["z-2.png", "z-1.png", "z0.png", "z1.png"],
        ["-0.2.png", "-0.1.png", "0.0.png", "0.1.png"],
        ["a_-12.png", "a_-9.png", "a_-6.png"],
        ["z9.5.png", "z9.75.png", "z10.png", "z10.25.png"],
        ["z0.1.png", "z0.15.png", "z0.2.png", "z0.25.png"],
        ["z0.08.png", "z0.09.png", "z0.1.png", "z0.11.png"],
        ["z0.8um.png", "z0.9um.png", "z1.0um.png"],
        ["img-001.png", "img-002.png", "img-003.png"],
        ["Sample-C-001.png", "Sample-C-002.png"],
        ["Block T 1.png", "Block T 2.png"],
        ["img-9.png", "img-10.png", "img-11.png"],
        ["scan_-1.png", "scan_-2.png", "scan_-3.png"],
        ["v1.9.png", "v1.10.png", "v1.11.png"],
        ["2024-01-09.png", "2024-01-10.png", "2024-01-11.png"],
        ["1.2.840.9.png", "1.2.840.10.png"],
    ],
)
def test_slices_come_in_natural_order_without_stray_files(cli, names):
    save(cli, names)
    for stray in ("notes.txt", "Thumbs.db", "scan_1.log", "scan_2.log", f"._{names[0]}"):
        (cli.folder / stray).write_text("Not an image")
    (cli.folder / "results").mkdir()
    assert cli.opens_as(".", PLANES[: len(names)])["warnings"] == []


@pytest.mark.parametrize(
    "pattern",
    [
        "a_c{c}_z{z:03}_t{t:02}.tif",
        "T{t}Z{z}Ch{c}.png",
        "{n:04}_time{t}_channel{c}_{z}.png",
        "t{t}_c{c}.{z:03}.png",
        "c{c}_t{t}_z{z}.5.png",
        "a_t-{t:03}_ch-{c}_z-{z}.png",
        "Time {t} Channel {c} Z {z}.png",
        "t{t}_ch{c}_{c}88nm_{z:03}_{t}{z}{c}0msec.png",
    ],
)
def test_names_carry_channel_slice_and_time(cli, pattern):
    places = list(np.ndindex(2, 2, 3))
    names = [pattern.format(t=t + 1, c=c + 1, z=z, n=7) for t, c, z in places]
    save(cli, names)
    stack = PLANES.reshape(2, 2, 3, 9, 13).copy()
    assert cli.opens_as(".", stack)["warnings"] == []

    (cli.folder / names[4]).unlink()
    assert "incomplete" in cli.refusal("info", ".", status=1)
    stack[0, 1, 1] = 0
    cli.opens_as(".", stack, "--allow-partial")


def test_a_running_number_beside_the_axes_is_ignored(cli):
    save(cli, [f"{2 * z + c}_c{c}_z{z}.png" for c in range(2) for z in range(3)])
    cli.opens_as(".", PLANES[:6].reshape(2, 3, 9, 13))


def test_positions_are_series(cli):
    save(cli, [f"pos{p}_z{z}.png" for p in range(2) for z in range(3)])
    cli.opens_as(".", PLANES[3:6], "--series", 1)


def test_numbered_stacks_are_time_points(cli):
    for t, stack in enumerate(PLANES.reshape(2, 6, 9, 13)):
        tifffile.imwrite(cli.folder / f"stack{t}.tif", stack)
    cli.opens_as(".", PLANES.reshape(2, 1, 6, 9, 13))
    cli.opens_as(".", PLANES, "--axes", "Z")


def test_a_gap_is_a_warning(cli):
    save(cli, ["s1.png", "s2.png", "s10.png", "s12.png"])
    cli.opens_as(".", PLANES[:4])
    assert "3 to 9, 11" in cli("info", ".").stderr


def test_a_counter_after_a_dot_that_lacks_its_10_is_no_fraction(cli):
    save(cli, [f"s1.{number}.png" for number in (7, 8, 9, 11, 12)])
    assert "is 10" in cli.opens_as(".", PLANES[:5])["warnings"][0]


def test_a_gap_among_measures_is_a_step_beyond_the_usual(cli):
    save(cli, ["z0.5.png", "z1.0.png", "z1.5.png", "z10.5.png"])
    assert "between 1.5 and 10.5" in cli.opens_as(".", PLANES[:4])["warnings"][0]


def test_a_hyphen_that_only_some_names_have_may_be_another_sequence(cli):
    save(cli, ["img1.png", "img2.png", "img3.png", "img-1.png", "img-2.png"])
    assert "not one sequence" in cli.opens_as(".", PLANES[:3])["warnings"][0]
    cli.opens_as(".", PLANES[3:5], "--series", 1)


@pytest.mark.parametrize(
    ("names", "doubt"),
    [(["s01.png", "s1.png", "s2.png"], "repeat"), (["r1_1.png", "r1_2.png", "r2_1.png"], "several numbers")],
)
def test_numbers_that_leave_the_order_in_doubt_are_a_warning(cli, names, doubt):
    save(cli, names)
    assert doubt in cli.opens_as(".", PLANES[:3])["warnings"][0]


@pytest.mark.parametrize("odd", ["s0.png", "s2.png", "overview.png"])
def test_a_picture_that_does_not_belong_is_named_and_is_a_series(cli, odd):
    names = [f"s{z}.png" for z in range(4) if f"s{z}.png" != odd]
    save(cli, names)
    save(cli, [odd], [PLANES[5, :4]])
    (warning,) = cli.opens_as(".", PLANES[: len(names)])["warnings"]
    assert odd in warning
    cli.opens_as(".", PLANES[5, :4], "--series", 1)


def test_pictures_of_different_sizes_are_series(cli):
    pictures = [PLANES[i, : 9 - i] for i in range(3)]
    save(cli, ["p1.png", "p2.png", "p3.png"], pictures)
    for number, picture in enumerate(pictures):
        cli.opens_as(".", picture, "--series", number)


@pytest.mark.parametrize("length", [0, 3, 60])
def test_a_broken_slice_is_damage(cli, length):
    save(cli, ["s1.png", "s2.png", "s3.png"])
    (cli.folder / "s2.png").write_bytes((cli.folder / "s2.png").read_bytes()[:length])
    assert "s2.png" in cli.refusal("info", ".", status=1)
    assert "s2.png" in cli.opens_as(".", PLANES[[0, 2]], "--allow-partial")["warnings"][0]


def test_a_folder_without_images(cli):
    (cli.folder / "notes.txt").write_text("Not an image")
    assert "no images" in cli.refusal("info", ".", status=1)


def test_a_counter_in_place_of_the_suffix(cli):
    volume = noise((4, 5, 6))[0, 0]
    (cli.folder / "scan").mkdir()
    for number, plane in zip((8, 9, 10, 12), volume, strict=True):
        tifffile.imwrite(cli.folder / f"scan/I.{number}", plane)
    assert "11" in cli.opens_as("scan", volume)["warnings"][0].partition("gap")[2]


def test_further_frames_of_an_animation_are_not_lost_in_silence(cli):
    volume = noise((2, 5, 6), "uint8")[0, 0]
    for name in ("a.png", "a.webp"):
        Image.fromarray(volume[0]).save(
            cli.folder / name, save_all=True, append_images=[Image.fromarray(volume[1])]
        )
    assert "several frames" in cli.opens_as("a.png", volume[0])["warnings"][0]
    assert "animated" in cli.refusal("info", "a.webp", status=1)


@pytest.mark.parametrize(("lost", "words"), [("pos1_c?_z1", "z1 in pos1"), ("pos1_c1_z?", "c1 in pos1")])
def test_a_gap_in_one_position_is_a_warning(cli, lost, words):
    save(cli, [f"pos{p}_c{c}_z{z}.png" for p, c, z in np.ndindex(2, 2, 3)])
    for path in cli.folder.glob("pos0_c?_z2.png"):
        path.unlink()
    assert cli.json("info", ".")["warnings"] == []
    for path in cli.folder.glob(f"{lost}.png"):
        path.unlink()
    assert words in cli.json("info", ".")["warnings"][0]


def test_fields_of_a_plate_keep_their_channels(cli):
    save(cli, [f"F{f}A{c}Z{z}C{c}.png" for f, c, z in np.ndindex(2, 2, 3)])
    cli.opens_as(".", PLANES[6:].reshape(2, 3, 9, 13), "--series", 1)


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({"PhysicalSizeX": 100, "PhysicalSizeXUnit": "nm"}, None),
        ({"PhysicalSizeX": 0.4}, "voxel size of a0.ome.tif"),
        ({"Channel": {"Name": ["GFP", "DAPI"]}}, "names of a0.ome.tif"),
    ],
)
def test_files_that_describe_themselves_otherwise_are_named(cli, other, words):
    keys = {"axes": "CZYX", "PhysicalSizeX": 0.1, "Channel": {"Name": ["DAPI", "GFP"]}}
    for i, own in enumerate([keys, keys | other]):
        tifffile.imwrite(cli.folder / f"a{i}.ome.tif", PLANES.reshape(2, 6, 9, 13), metadata=own)
    warnings = cli.json("info", ".")["warnings"]
    assert [words in one and "a1.ome.tif" in one for one in warnings] == ([True] if words else [])


def test_a_pgm_of_several_pictures_says_so(cli):
    (cli.folder / "a.pgm").write_bytes(b"".join(b"P5\n13 9\n255\n" + one.tobytes() for one in PLANES[:2]))
    assert "only the first" in cli.opens_as("a.pgm", PLANES[0])["warnings"][0]


@pytest.mark.parametrize(
    "times",
    [
        ["10h58", "10h59", "11h00"],
        ["2024-01-30", "2024-01-31", "2024-02-01"],
        ["0131_23", "0201_00", "0201_01"],
    ],
)
def test_a_clock_beside_the_channel_keeps_its_order(cli, times):
    save(cli, [f"a_{time}_ch{c}.png" for c in (1, 2) for time in times])
    cli.opens_as(".", PLANES[:6].reshape(2, 3, 9, 13))
