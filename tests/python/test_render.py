"""`lamina-cli render` against NumPy, Pillow, matplotlib, ImageJ and ffmpeg."""

import json
import os
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

import matplotlib
import mrcfile
import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

from program import TIMEOUT_S
from stacks import noise, write_stack

IMAGEJ = Path("/usr/share/java/ij.jar")
STACK = noise((3, 2, 6, 24, 40), "uint8")
RAMP = np.arange(256, dtype="uint8").reshape(1, 256)
# One pixel to a voxel, and each value as that level.
PLAIN = ("--no-marks", "--limits", "0:255", "--width", 40)
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


def read_png(path):
    with Image.open(path) as image:
        image.verify()
    with Image.open(path) as image:
        assert image.mode == "RGB"
        return np.asarray(image).astype(int)


@pytest.fixture
def draw(cli):
    def draw(stack, *options, spacing_um=None):
        write_stack(cli.folder / "in.tif", stack, spacing_um)
        cli("render", "in.tif", "-o", "out.png", "--overwrite", *options)
        return read_png(cli.folder / "out.png")

    return draw


@pytest.fixture
def source(cli):
    return write_stack(cli.folder / "in.tif", STACK).name


def blend(channels):
    """Green and magenta."""
    return np.stack([channels[1], channels[0], channels[1]], -1).astype(float)


def grey(plane):
    return np.stack([plane] * 3, -1)


def enlarged(picture, down, across):
    return picture.repeat(down, 0).repeat(across, 1)


def bar_width(picture):
    """Of the widest white thing, which must be a solid rectangle at the bottom right."""
    white = (picture == 255).all(-1)
    rows, columns = max(ndimage.find_objects(ndimage.label(white)[0]), key=lambda box: white[box].shape[1])
    assert white[rows, columns].all()
    assert rows.start > 0.8 * white.shape[0]
    assert columns.start > 0.5 * white.shape[1]
    return columns.stop - columns.start


def test_with_no_option_it_is_the_middle_slice_enlarged_with_automatic_limits(cli, device):
    stack = np.random.default_rng(1).normal(3000, 300, (5, 100, 200)).astype("uint16")
    write_stack(cli.folder / "in.tif", stack)
    without_display = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    done = cli("render", "in.tif", "-o", "out.png", "--device", device, env=without_display)
    assert (done.stdout, done.stderr) == ("", "")
    low, high = np.sort(stack, None)[[100, -101]].astype(float)
    expected = 255 * np.clip((stack[2] - low) / (high - low), 0, 1)
    assert np.abs(read_png(cli.folder / "out.png") - enlarged(grey(expected), 5, 5)).max() <= 0.51


@pytest.mark.parametrize("method", ["max", "mean", "min"])
def test_a_projection_of_two_channels(draw, device, method):
    picture = draw(STACK, *PLAIN, "--project", method, "--t", 1, "--device", device)
    assert np.abs(picture - blend(getattr(np, method)(STACK[1], axis=1))).max() <= 0.51


def test_a_projection_has_limits_of_its_own(draw, device):
    stack = noise((30, 20, 40), "uint8")
    mean = stack[0, 0].mean(0)
    picture = draw(stack, "--project", "mean", "--width", 40, "--device", device)
    assert np.abs(picture - grey(255 * (mean - mean.min()) / np.ptp(mean))).max() <= 1


def test_sections_are_in_true_proportions(draw, device):
    options = ("--no-marks", "--limits", "0:255", "--y", 5, "--x", 7, "--z", 1, "--device", device)
    xz = enlarged(blend(STACK[0, :, :, 5]), 3, 1)
    yz = enlarged(blend(STACK[0, :, :, :, 7].swapaxes(1, 2)), 1, 3)
    spacing = (1.5, 0.5, 0.5)
    assert np.array_equal(draw(STACK, *options, "--view", "xz", "--width", 40, spacing_um=spacing), xz)
    assert np.array_equal(draw(STACK, *options, "--view", "yz", "--height", 24, spacing_um=spacing), yz)
    all_three = draw(STACK, *options, "--view", "ortho", "--width", 60, spacing_um=spacing)
    assert np.array_equal(all_three[:24, :40], blend(STACK[0, :, 1]))
    assert np.array_equal(all_three[:24, 42:], yz)
    assert np.array_equal(all_three[26:, :40], xz)


def test_an_mrc_is_drawn_as_stored_or_with_y_upward(cli, device):
    stored = np.array([[900, 0], [0, 0], [0, 0]], "uint16")
    mrcfile.write(cli.folder / "in.mrc", stored)
    for name, options, rows in (("down.png", (), stored), ("up.png", ("--y-upward",), stored[::-1])):
        cli("render", "in.mrc", "-o", name, "--no-marks", "--width", 2, "--device", device, *options)
        assert np.array_equal(read_png(cli.folder / name), grey(255 * (rows > 0)))


def test_y_upward_turns_over_every_plane_that_has_y(draw, device):
    options = ("--no-marks", "--limits", "0:255", "--y", 5, "--x", 7, "--z", 1, "--device", device)
    all_three = draw(STACK, *options, "--view", "ortho", "--width", 48, "--y-upward")
    assert np.array_equal(all_three[:24, :40], blend(STACK[0, :, 1, ::-1]))
    assert np.array_equal(all_three[:24, 42:], blend(STACK[0, :, :, ::-1, 7].swapaxes(1, 2)))
    assert np.array_equal(all_three[26:, :40], blend(STACK[0, :, :, 5]))
    for others in (("--view", "oblique", "--angles", "20,35"), ("--width", 20)):
        upward = draw(STACK, *options, *others, "--y-upward")
        assert np.abs(upward - draw(STACK, *options, *others)[::-1]).max() <= 1


def test_y_upward_turns_the_volume_over_and_does_not_mirror_it(draw, device):
    volume = ndimage.gaussian_filter(noise((12, 20, 28), "uint8")[0, 0], 1.5)
    options = ("--rays", "translucent", "--angles", "25,15", "--width", 96, "--no-box", "--device", device)
    upward = draw(volume, *options, "--y-upward")
    assert np.abs(upward - draw(np.rot90(volume, 2), *options)).mean() < 0.5
    assert np.abs(upward - draw(volume[:, ::-1], *options)).mean() > 2


@pytest.mark.parametrize(
    ("values", "dtype", "greys"),
    [
        ([0, 1], "uint8", [0, 255]),
        ([0, 1], "uint16", [0, 255]),
        ([np.nan, 1, 2, np.inf], "float32", [0, 0, 255, 255]),
        ([np.nan, np.nan], "float32", [0, 0]),
    ],
)
def test_limits_come_from_the_finite_values_and_not_from_the_type(draw, device, values, dtype, greys):
    picture = draw(np.array([values], dtype), "--width", len(values), "--device", device)
    assert np.array_equal(picture, grey(np.array([greys])))


@pytest.mark.parametrize(
    "values", [np.array([[0, 4, 255]], "uint8"), np.array([[0, 1000, 65535]], "uint16")], ids=["8", "16"]
)
def test_white_is_zero_is_drawn_inverted(cli, values):
    tifffile.imwrite(cli.folder / "in.tif", values, photometric="miniswhite")
    cli("render", "in.tif", "-o", "out.png", "--width", 3)
    assert np.array_equal(read_png(cli.folder / "out.png"), grey(np.array([[255, 251, 0]])))


@pytest.mark.parametrize(
    "view", [("--z", 69_999), ("--project", "max"), ("--view", "xz", "--height", 17_500)]
)
def test_the_last_of_more_slices_than_a_grid_has_blocks_is_drawn(cli, device, view):
    stack = np.zeros((70_000, 2, 2), "uint8")
    stack[-1] = 255
    mrcfile.write(cli.folder / "in.mrc", stack)
    cli("render", "in.mrc", "-o", "out.png", "--no-marks", "--limits", "0:255", "--device", device, *view)
    assert read_png(cli.folder / "out.png")[-1].max() >= 255 // 4


def test_steps_follow_a_recipe(cli, draw, device):
    recipe = {"lamina_recipe": 1, "steps": [{"op": "flip", "axis": "x"}]}
    (cli.folder / "r.json").write_text(json.dumps(recipe))
    picture = draw(STACK, *PLAIN, "--recipe", "r.json", "--step", "crop y=2:9", "--device", device)
    assert np.array_equal(picture, blend(STACK[0, :, 3, 2:9, ::-1]))


def test_labels_lie_over_their_image(draw, device):
    image = np.full((24, 40), 40, "uint8")
    image[4:12, 4:12] = image[14:20, 20:30] = 200
    steps = ("--step", "threshold", "--step", "label", "--device", device)
    picture = draw(image, *PLAIN, *steps, "--objects", "outlines")
    rims = (image == 200) & ~ndimage.binary_erosion(image == 200)
    assert np.array_equal((picture != grey(image)).any(-1), rims)
    assert len(np.unique(picture[rims], axis=0)) == 2


def test_channels_are_chosen_and_styled(draw):
    stack = noise((3, 1, 24, 40), "uint8")
    styles = ("--colours", "#ff8000,blue", "--limits", "0:255,50:150", "--gamma", "2,")
    picture = draw(stack, "--width", 40, "--channels", "0,2", *styles)
    first = np.rint(255 * (stack[0, 0, 0] / 255) ** 2)
    third = 255 * np.clip((stack[0, 2, 0] - 50.0) / 100, 0, 1)
    assert np.abs(picture - np.stack([first, first * 128 / 255, third], -1)).max() <= 1


def test_a_montage_of_channels_side_by_side(draw, device):
    layout = ("--side-by-side", "--montage", "z=1::2", "--width", 124, "--device", device)
    picture = draw(STACK, "--no-marks", "--limits", "0:255", *layout)
    expected = np.full((76, 124, 3), 255)
    for row, z in enumerate([1, 3, 5]):
        for column, shown in enumerate([(1, 0), (0, 1), (1, 1)]):
            panel = blend(STACK[0, :, z] * np.reshape(shown, (2, 1, 1)))
            expected[26 * row : 26 * row + 24, 42 * column : 42 * column + 40] = panel
    assert np.array_equal(picture, expected)


def test_any_size(draw):
    picture = draw(STACK, "--no-marks", "--limits", "0:255", "--width", 101, "--height", 48)
    assert np.array_equal(picture, np.pad(enlarged(blend(STACK[0, :, 3]), 2, 2), ((0, 0), (10, 11), (0, 0))))
    assert draw(STACK[0, 0, 0, :1], "--width", 30000).shape == (750, 30000, 3)


@pytest.mark.parametrize(
    ("options", "pixels"),
    [
        # 200 columns of 0.325 um, at 5 pixels each.
        ((), round(10 / 0.065)),
        (("--scale-bar", "0.02mm"), round(20 / 0.065)),
        (("--scale-bar", "30px"), 150),
        (("--width", 333), round(10 / 65 * 333)),
        (("--view", "yz", "--width", 800), round(20 / 80 * 800)),
    ],
)
def test_the_scale_bar_has_its_length(draw, options, pixels):
    assert (
        bar_width(draw(np.zeros((40, 150, 200), "uint8"), *options, spacing_um=(2, 0.325, 0.325))) == pixels
    )


def test_the_colour_bar_shows_the_map(draw):
    picture = draw(
        np.zeros((100, 200), "uint8"), "--colour-bar", "--colours", "red", "--gamma", 2, "--limits", "0:9"
    )
    red = (picture[..., 0] > 0) & (picture[..., 1] == 0)
    row = picture[red.sum(1).argmax()]
    left, right = np.flatnonzero((row == 255).all(-1))
    assert np.abs(row[left + 1 : right, 0] - 255 * np.linspace(0, 1, right - left - 1) ** 2).max() <= 0.51


def test_stamps_and_names_have_their_corners(draw):
    stack = np.zeros((2, 2, 1, 100, 200), "uint8")
    first, second = (draw(stack, "--t", t, "--names", "Ä β,") for t in (0, 1))
    rows, columns = np.nonzero((first != second).any(-1))
    assert rows.max() < 80
    assert columns.max() < 200
    name = first[:80, 800:]
    assert name.max((0, 1)).tolist() == [0, 255, 0]
    assert not draw(stack, "--no-marks").any()


@pytest.mark.parametrize("colour", ["red", "blue", "green", "#400080", "grey", "inverted-grey"])
def test_a_name_can_be_read_on_its_own_channel(draw, colour):
    def luminance(rgb):
        """As WCAG 2 defines it."""
        part = rgb / 255
        return np.where(part <= 0.04045, part / 12.92, ((part + 0.055) / 1.055) ** 2.4) @ [
            0.2126,
            0.7152,
            0.0722,
        ]

    options = ("--colours", colour, "--limits", "0:255", "--text-size", 80, "--channels", 0, "--names", "I I")
    stack = np.full((1, 2, 1, 100, 200), 255, "uint8")
    on_black = draw(stack * (colour == "inverted-grey"), *options).max(-1)
    rows, columns = ndimage.find_objects((on_black > 0).astype(int))[0]
    between_and_in_letters = luminance(draw(stack * (colour != "inverted-grey"), *options)[rows, columns])
    middle = between_and_in_letters[len(between_and_in_letters) // 2]
    assert (middle.max() + 0.05) / (middle[len(middle) // 2] + 0.05) >= 4.5


def colours_of(draw, name):
    return draw(RAMP, "--colours", name, "--limits", "0:255", "--width", 256)[0]


@pytest.mark.parametrize("name", ["viridis", "magma", "inferno", "plasma", "hot", "jet", "bwr", "gray"])
def test_colour_maps_are_matplotlibs(draw, name):
    assert np.abs(colours_of(draw, name) - 255 * matplotlib.colormaps[name](RAMP[0])[:, :3]).max() <= 0.501


def test_one_map_marks_saturation(draw):
    assert colours_of(draw, "hilo").tolist() == [[0, 0, 255], *([n] * 3 for n in range(1, 255)), [255, 0, 0]]


def test_colour_maps_and_lut_files_are_imagejs(cli, draw):
    if not (IMAGEJ.is_file() and shutil.which("xvfb-run")):
        pytest.skip("Debian's imagej and xvfb are not installed")
    table = noise((256, 3), "uint8")[0, 0, 0]
    files = {
        "bare.lut": table.T.tobytes(),
        "short.lut": b"ICOL" + struct.pack(">hh24x", 0, 256) + table[::-1].T.tobytes(),
        "few.lut": (b"ICOL" + struct.pack(">hh24x", 0, 37) + table[:37].T.tobytes()).ljust(800, b"\0"),
        "three.lut": "".join(f"{r} {g} {b}\r\n" for r, g, b in table).encode(),
        "four.lut": (
            "Index\tRed\tGreen\tBlue\n"
            + "".join(f"{i}\t{r}\t{g}\t{b}\n" for i, (r, g, b) in enumerate(table))
        ).encode(),
    }
    commands = {
        name.lower(): f'run("{name}");' for name in ["Fire", "Ice", "Spectrum", "Grays", "Cyan", "Magenta"]
    }
    for name, content in files.items():
        (cli.folder / name).write_bytes(content)
        commands[name] = f'open("{cli.folder / name}");'
    macro = 'newImage("a", "8-bit ramp", 256, 1, 1);' + "".join(
        f"{command} getLut(r, g, b); Array.print(Array.concat(r, g, b));" for command in commands.values()
    )
    (cli.folder / "luts.ijm").write_text(macro, encoding="utf-8")
    java = ["java", f"-Duser.home={cli.folder}", "-jar", str(IMAGEJ), "-batch", f"{cli.folder}/luts.ijm"]
    done = subprocess.run(
        ["xvfb-run", "--auto-servernum", *java], check=True, timeout=TIMEOUT_S, capture_output=True, text=True
    )
    for name, line in zip(commands, done.stdout.splitlines(), strict=True):
        assert np.array_equal(colours_of(draw, name), np.array(line.split(","), int).reshape(3, 256).T), name


def test_real_lut_files(draw, corpus):
    viridis = 255 * matplotlib.colormaps["viridis"](RAMP[0])[:, :3]
    assert np.abs(colours_of(draw, corpus / "roi/mpl-viridis.lut") - viridis).max() <= 1
    glasbey = corpus / "roi/glasbey.lut"
    assert np.array_equal(colours_of(draw, glasbey), np.loadtxt(glasbey, skiprows=1)[:, 1:])
    cool = corpus / "roi/cool.lut"
    assert np.array_equal(colours_of(draw, cool), np.fromfile(cool, "uint8", offset=32).reshape(3, 256).T)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not an ImageJ colour map"),
        (b"1 2 3\n" * 255, "is not an ImageJ colour map"),
        (b"1 2 300\n" * 256, "not within 0 to 255"),
        (b"1 2\n" * 256, "has 2 numbers"),
        (b"ICOL\0\0\1\0".ljust(500, b"\0"), "ends before"),
        (b"ICOL".ljust(800, b"\0"), "claims 0 colours"),
    ],
    ids=range(6),
)
def test_a_bad_lut_file_is_named(cli, source, content, cause):
    (cli.folder / "bad.lut").write_bytes(content)
    message = cli.refusal("render", source, "-o", "out.png", "--colours", "bad.lut", status=1)
    assert "bad.lut" in message
    assert cause in message


def test_the_files_limits_hold_unless_auto_is_asked_for(cli):
    tifffile.imwrite(
        cli.folder / "in.tif", RAMP.astype("uint16"), imagej=True, metadata={"min": 0, "max": 510}
    )
    for options, brightest in [((), 128), (("--limits", "auto"), 255)]:
        cli("render", "in.tif", "-o", "out.png", "--overwrite", *options)
        assert read_png(cli.folder / "out.png").max() == brightest


def test_a_movie_as_numbered_pictures(cli, source, device):
    cli("render", source, "-o", "m.png", "--movie", "z=1:5", *PLAIN, "--device", device)
    cli("render", source, "-o", "t%02d.png", *PLAIN, "--device", device)
    expected = {f"m_000{i}.png": STACK[0, :, 1 + i] for i in range(4)} | {
        f"t0{t}.png": STACK[t, :, 3] for t in range(3)
    }
    assert set(cli.files()) == {source, *expected}
    for name, channels in expected.items():
        assert np.array_equal(read_png(cli.folder / name), blend(channels))


def test_a_turn_shows_each_side(cli, device):
    stack = np.zeros((20, 20, 20), "uint8")
    stack[2:6, 8:12, 15:19] = 255
    write_stack(cli.folder / "in.tif", stack)
    view = ("--angles", "0,0", "--no-box", "--limits", "0:255", "--width", 140, "--device", device)
    cli("render", "in.tif", "-o", "m.png", "--movie", "turn=::90", *view)
    centres = [ndimage.center_of_mass(read_png(cli.folder / f"m_000{i}.png")[..., 0]) for i in range(4)]
    # 4 pixels to a voxel. The cube is 7 voxels from the middle along x, and -6 along z.
    assert np.abs(np.subtract(centres, [(69.5, 69.5 + 4 * right) for right in (7, -6, -7, 6)])).max() < 1


@needs_ffmpeg
def test_mp4_has_every_frame_in_its_colours(cli, device):
    levels = np.array([[200, 20], [20, 200], [120, 120], [60, 160]], "uint8")
    write_stack(cli.folder / "in.tif", np.broadcast_to(levels.reshape(4, 2, 1, 1, 1), (4, 2, 1, 45, 75)))
    name = "./-a b;$(c) 'ü' %d:.mp4"
    cli(
        "render",
        "in.tif",
        "-o",
        name,
        "--no-marks",
        "--limits",
        "0:255",
        "--width",
        75,
        "--fps",
        2.5,
        "--device",
        device,
    )
    assert set(cli.files()) == {"in.tif", name[2:]}
    movie = f"file:{cli.folder / name}"
    probe = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", movie])
    (stream,) = json.loads(probe)["streams"]
    assert (stream["width"], stream["height"], stream["pix_fmt"], stream["r_frame_rate"]) == (
        76,
        46,
        "yuv420p",
        "5/2",
    )
    decoded = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", movie, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    )
    frames = np.frombuffer(decoded, "uint8").reshape(4, 46, 76, 3)
    assert np.abs(frames[:, 20, 30] - blend(levels.T)).max() <= 4


def with_ffmpeg(folder, script):
    """An environment in which ffmpeg is that shell script, or without one is missing."""
    if script:
        (folder / "ffmpeg").write_text(script)
        (folder / "ffmpeg").chmod(0o755)
    return os.environ | {"PATH": str(folder)}


def test_without_ffmpeg_the_frames_are_pictures(cli, source):
    done = cli("render", source, "-o", "m.mp4", *PLAIN, env=with_ffmpeg(cli.folder, None))
    assert "ffmpeg" in done.stderr
    assert "m_0000.png to m_0002.png" in done.stderr
    assert set(cli.files()) == {source, "m_0000.png", "m_0001.png", "m_0002.png"}


HALF_A_FILE = '#!/bin/sh\nfor last; do :; done\necho half > "${last#file:}"\n'


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (HALF_A_FILE + "echo No such codec >&2; exit 3", "exit status 3: No such codec"),
        (HALF_A_FILE + "/bin/cat > /dev/null; kill -9 $$", "signal 9"),
        (HALF_A_FILE, "it stopped reading frames"),
        ("#!/bin/sh\n/bin/cat > /dev/null", "it wrote nothing"),
        ("no program", "Exec format error"),
    ],
    ids=range(5),
)
def test_a_failing_ffmpeg_leaves_the_old_movie(cli, source, script, cause):
    (cli.folder / "m.mp4").write_text("old")
    environment = with_ffmpeg(cli.folder, script)
    message = cli.refusal("render", source, "-o", "m.mp4", "--overwrite", status=1, env=environment)
    assert f"m.mp4: ffmpeg could not make the movie ({cause})" in message


def test_a_stop_ends_an_ffmpeg_that_hangs(cli, source):
    environment = with_ffmpeg(
        cli.folder, HALF_A_FILE + "echo $$ > id; /bin/mv id started; exec /bin/sleep 100"
    )
    with subprocess.Popen(
        [cli.program, "render", source, "-o", "m.mp4"],
        cwd=cli.folder,
        env=environment,
        # The tests may be running in the background, where Ctrl+C is switched off.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as render:
        while render.poll() is None and not (cli.folder / "started").exists():
            time.sleep(0.01)
        render.send_signal(signal.SIGINT)
        assert render.wait(TIMEOUT_S) == -signal.SIGINT
    assert set(cli.files()) == {source, "ffmpeg", "started"}
    assert not Path("/proc", (cli.folder / "started").read_text().strip()).exists()


def test_no_file_is_replaced_unasked(cli, source):
    (cli.folder / "m_0002.png").write_text("old")
    assert "m_0002.png: already exists" in cli.refusal(
        "render", source, "-o", "m.png", "--movie", "t", status=1
    )
    assert "already exists" in cli.refusal("render", source, "-o", "m_0002.png", status=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o a.jpg", "End the name with .png"),
        ("-o a.png --z 6", "--z: '6' is not a whole number from 0 to 5"),
        ("-o a.png --colours virdis", "Did you mean 'viridis'"),
        ("-o a.png --colours red,green,blue", "3 entries"),
        ("-o a.png --channels 1,0", "lowest first"),
        ("-o a.png --limits 9:1", "not the lower"),
        ("-o a.png --view side", "Allowed: xy, xz"),
        ("-o a.png --scale-bar 5um", "needs the size of a voxel"),
        ("-o a.png --scale-bar 5mm --spacing 1um", "40 µm wide. Choose a shorter one"),
        ("-o a.png --montage z=2:9", "within 0:6"),
        ("-o a.png --montage z --project max", "needs several slices"),
        ("-o a.png --montage t --movie t", "one course"),
        ("-o a.png --montage z --width 3", "too small"),
        ("-o a.png --width 30000", "too large"),
        ("-o a.png --step nothing", "Step 1"),
    ],
)
def test_a_wrong_call_is_explained(cli, source, options, cause):
    assert cause in cli.refusal("render", source, *options.split(), status=2)
