"""Reading HDF5, as h5py writes it."""

import json
import random
import resource
import shutil
import subprocess

import numpy as np
import pytest

from program import Cli
from reading import TYPES, check_reads, check_refuses, check_truncated, cut
from stacks import digest, noise

h5py = pytest.importorskip("h5py")

STACK = noise((2, 3, 5, 9, 11))


@pytest.mark.parametrize(
    "options",
    [{}, {"chunks": (1, 2, 3, 4, 5), "compression": "gzip", "shuffle": True, "fletcher32": True}],
)
def test_each_dataset_is_a_series(cli, options):
    stacks = {dtype: noise(STACK.shape, dtype) for dtype in sorted([*TYPES, "float16"])}
    with h5py.File(cli.folder / "a.h5", "w", userblock_size=8192 if options else 512) as file:
        for i, (name, stack) in enumerate(stacks.items()):
            file.create_dataset(
                f"g/{name}", data=stack, dtype=stack.dtype.newbyteorder(">" if i % 2 else "<"), **options
            )
        file["g"].attrs["element_size_um"] = np.array([2, 0.2, 0.1], "float32")
        file["affine"], file["list"], file["text"], file["g/circle"] = np.eye(4), [1, 2], "words", file["/"]
    for i, stack in enumerate(stacks.values()):
        info = check_reads(cli, "a.h5", stack, "--series", i)
        assert (info["spacing"], info["unit"]) == ([2, 0.2, 0.1], "um")
    assert [series["name"] for series in info["series"]] == [*(f"g/{name}" for name in stacks), "affine"]


def test_named_axes_booleans_lzf_and_unwritten_data(cli):
    stored = STACK[0].transpose(1, 2, 3, 0)
    with h5py.File(cli.folder / "a.h5", "w") as file:
        file["a"] = stored
        for dimension, label in zip(file["a"].dims, "zyxc", strict=True):
            dimension.label = label
        file.create_dataset("b", data=stored // 8192, compression="lzf")
        file["b"].attrs["axistags"] = json.dumps({"axes": [{"key": key} for key in "zyxc"]})
        file["c"] = STACK > 30000
        file.create_dataset("d", (2, 3, 4), "int16", fillvalue=-7)
    for i, expected in enumerate(
        (STACK[0], STACK[0] // 8192, (STACK > 30000).astype("uint8"), np.full((2, 3, 4), -7, "i2"))
    ):
        check_reads(cli, "a.h5", expected, "--series", i)


def test_imaris(cli):
    def describe(group, **facts):
        for key, value in facts.items():
            group.attrs[key] = np.frombuffer(str(value).encode(), "S1")

    with h5py.File(cli.folder / "a.ims", "w") as file:
        for t, c, level in np.ndindex(2, 3, 2):
            path = f"DataSet/ResolutionLevel {level}/TimePoint {t}/Channel {c}/Data"
            file.create_dataset(path, data=np.pad(STACK[t, c], ((0, 3), (0, 7), (0, 5))), chunks=(4, 8, 8))
            describe(file.require_group(f"DataSetInfo/Channel {c}"), Name=f"dye {c}", ColorRange="1.0 9.0")
        extents = {"ExtMin0": -1, "ExtMax0": 4.5, "ExtMin1": 0, "ExtMax1": 18, "ExtMin2": 0, "ExtMax2": 15}
        describe(file.create_group("DataSetInfo/Image"), X=11, Y=9, Z=5, Unit="um", **extents)
    info = check_reads(cli, "a.ims", STACK)
    assert (info["spacing"], info["unit"], len(info["series"])) == ([3, 2, 0.5], "um", 1)
    assert info["channels"][2] == {"name": "dye 2", "display_range": [1, 9]}


def test_big_data_viewer(cli):
    with h5py.File(cli.folder / "a.h5", "w") as file:
        for t, setup in np.ndindex(2, 3):
            file[f"t{t:05}/s{setup:02}/0/cells"] = STACK[t, setup].view("int16")
            file[f"t{t:05}/s{setup:02}/1/cells"] = STACK[t, setup, ::2].view("int16")
    setup = "<ViewSetup><id>1</id><voxelSize><unit>micron</unit><size>1 2 3</size></voxelSize></ViewSetup>"
    xml = f"<SpimData><SequenceDescription><ViewSetups>{setup}</ViewSetups></SequenceDescription></SpimData>"
    (cli.folder / "a.xml").write_text(xml)
    info = check_reads(cli, "a.h5", STACK[:, 1:2], "--series", 1)
    assert (info["spacing"], info["unit"], len(info["series"])) == ([3, 2, 1], "um", 3)


@pytest.mark.parametrize("compression", [None, "gzip"])
def test_truncation_is_said(cli, compression):
    volume = noise((4, 50, 60))[0, 0]
    with h5py.File(cli.folder / "a.h5", "w") as file:
        file.create_dataset("a", data=volume, compression=compression, chunks=compression and (1, 50, 60))
    cut(cli, "a.h5", 9000)
    volume[2:] = 0
    check_truncated(cli, "a.h5", volume if compression else volume[:2])


def test_refusals(cli):
    with h5py.File(cli.folder / "a.h5", "w") as file:
        file["a"] = np.zeros((2, 2), "i4,f4")
    check_refuses(cli, "a.h5", "no dataset")
    with h5py.File(cli.folder / "a.h5", "w") as file:
        data = file.create_dataset("a", (2, 2), "u1", compression=32999, allow_unknown_filter=True)
        data.id.write_direct_chunk((0, 0), b"abcd")
    check_refuses(cli, "a.h5", "plugin")


def test_what_lies_in_other_files(cli):
    layout = h5py.VirtualLayout(STACK.shape, STACK.dtype)
    for t in range(2):
        with h5py.File(cli.folder / f"part{t}.h5", "w") as file:
            file["a"] = STACK[t]
        layout[t] = h5py.VirtualSource(f"part{t}.h5", "a", STACK[t].shape)
    with h5py.File(cli.folder / "a.h5", "w") as file:
        file.create_virtual_dataset("whole", layout)
        file["link"] = h5py.ExternalLink("part0.h5", "a")
    assert "open part0.h5" in check_reads(cli, "a.h5", STACK)["warnings"][0]
    (cli.folder / "part1.h5").unlink()
    check_refuses(cli, "a.h5", "part1.h5", "--allow-partial")
    check_reads(cli, "a.h5", np.stack([STACK[0], 0 * STACK[1]]), "--allow-partial")


def test_a_dataset_that_cannot_be_opened_is_named(cli):
    with h5py.File(cli.folder / "a.h5", "w") as file:
        file["lost"], file["sound"] = STACK, STACK
        offset = file["lost"].id.get_offset().to_bytes(8, "little")
    # The message that places its values begins with a version and a class.
    content = (cli.folder / "a.h5").read_bytes()
    (cli.folder / "a.h5").write_bytes(content.replace(b"\3\1" + offset, b"\x7f\1" + offset))
    assert "/lost" in check_reads(cli, "a.h5", STACK)["warnings"][0]


@pytest.mark.parametrize("stated_bytes", [1 << 32, 1 << 62, (1 << 64) - 2])
def test_a_file_that_states_an_absurd_length_is_not_opened_in_part(cli, stated_bytes):
    with h5py.File(cli.folder / "a.h5", "w") as file:
        file["a"] = STACK
    content = (cli.folder / "a.h5").read_bytes()
    assert content[40:48] == len(content).to_bytes(8, "little")
    (cli.folder / "a.h5").write_bytes(content[:40] + stated_bytes.to_bytes(8, "little") + content[48:])
    assert "damaged" in cli.refusal("info", "a.h5", "--allow-partial", status=1)


# Each kind of index of chunks, and each size at which one gains a level or is cut into pages.
@pytest.mark.parametrize(
    ("shape", "chunks", "unlimited"),
    [
        ((3, 9, 11), (3, 9, 11), ""),
        ((3, 9, 11), (2, 4, 4), ""),
        ((3, 300, 400), (1, 300, 200), ""),
        ((11, 30, 20), (1, 2, 1), ""),
        ((3, 9, 11), (2, 4, 4), "y"),
        ((11, 30, 20), (1, 2, 1), "z"),
        ((3, 9, 11), (2, 4, 4), "zx"),
        ((11, 30, 20), (1, 2, 1), "zy"),
    ],
)
@pytest.mark.parametrize("libver", ["v110", "latest"])
def test_compressed_in_the_newest_format(cli, libver, shape, chunks, unlimited):
    volume = noise(shape)[0, 0]
    maxshape = [None if axis in unlimited else length for axis, length in zip("zyx", shape, strict=True)]
    with h5py.File(cli.folder / "a.h5", "w", libver=libver, userblock_size=512) as file:
        options = {"chunks": chunks, "maxshape": maxshape, "compression": "gzip", "shuffle": True}
        file.create_dataset("a", data=volume, **options)
    assert check_reads(cli, "a.h5", volume)["warnings"] == []


def test_a_long_sparse_series_in_the_newest_format(cli):
    volume = np.full((140_000, 1, 2), 7, "uint8")
    with h5py.File(cli.folder / "a.h5", "w", libver="latest") as file:
        options = {"chunks": (1, 1, 2), "maxshape": (None, 1, 2), "compression": "lzf", "fillvalue": 7}
        data = file.create_dataset("a", volume.shape, "uint8", **options)
        for z in (0, 300, 131_100, 132_500, 139_999):
            data[z] = volume[z] = z % 251
    cli("run", "a.h5", "--step", "crop z=131000:140000", "-o", "a.nrrd")
    check_reads(cli, "a.nrrd", volume[131_000:])


@pytest.mark.parametrize("others", [0, 20])
def test_booleans_and_attributes_in_the_newest_format(cli, others):
    mask = STACK[0, 0] > 30000
    with h5py.File(cli.folder / "a.h5", "w", libver="latest", track_order=True) as file:
        data = file.create_dataset("a", data=mask, compression="gzip", track_times=True)
        file["b"] = np.eye(2)
        for i in range(others + 1):
            data.attrs[f"flag {i}"], data.attrs[f"record {i}"] = True, np.zeros(1, "i4,f4")
        data.attrs["element_size_um"] = [3, 2, 1]
    assert check_reads(cli, "a.h5", mask.astype("uint8"))["spacing"] == [3, 2, 1]


def write_small(cli):
    with h5py.File(cli.folder / "a.h5", "w") as file:
        data = file.create_dataset(
            "g/a", data=STACK[0, 0], chunks=(3, 9, 11), compression="gzip", fletcher32=True
        )
        data.attrs.update(axes="zyx", element_size_um=[3, 2, 1])
    return (cli.folder / "a.h5").read_bytes()


def test_what_crashes_or_hangs_the_library_is_an_error(cli):
    content = write_small(cli)
    heap = content.index(b"GCOL")
    text = content.index(heap.to_bytes(8, "little"))
    # A text's number points far outside its heap, and the heap's free space has a length of 0.
    for at, damage in ((text + 8, b"\xff\xff\xff\x7f"), (heap + 48, bytes(8))):
        (cli.folder / "a.h5").write_bytes(content[:at] + damage + content[at + len(damage) :])
        check_refuses(cli, "a.h5", "a.h5: is truncated or damaged", "HDF5 library")


def test_seeded_damage_never_ends_the_program(cli):
    content = write_small(cli)
    # Most of so small a file is zeros that nothing reads.
    places = [at for at in range(8, len(content)) if any(content[at - 3 : at + 1])]
    chance = random.Random(2026)
    for i in range(150):
        mutant = bytearray(content)
        for at in chance.sample(places, 2):
            mutant[at] = chance.choice([0, 1, 0x7F, 0xFF, mutant[at] ^ 1 << chance.randrange(8)])
        (cli.folder / f"m{i}.h5").write_bytes(mutant)
    number = content.index(content.index(b"GCOL").to_bytes(8, "little")) + 8
    (cli.folder / "m150.h5").write_bytes(content[:number] + b"\xff\xff\xff\x7f" + content[number + 4 :])
    # One run opens them all, and decodes each to find its damage.
    warnings = cli("info", ".", "--allow-partial").stderr
    assert "HDF5 library crashes" in warnings
    assert warnings.count("is damaged") > 10


def test_the_worker_is_found_where_it_is_installed(cli):
    write_small(cli)
    (cli.folder / "bin").mkdir()
    (cli.folder / "lib/lamina").mkdir(parents=True)
    installed = Cli(shutil.copy(cli.program, cli.folder / "bin"), cli.folder)
    check_refuses(installed, "a.h5", "lamina-hdf5-worker", "Install Lamina again")
    worker = shutil.copy(cli.program.with_name("lamina-hdf5-worker"), cli.folder / "lib/lamina")
    check_reads(installed, "a.h5", STACK[0, 0])
    alone = subprocess.run([worker], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert "part of Lamina" in alone.stderr


def write_virtual(cli, volume, files=None):
    """Each slice is a part, in a file of its own unless `files` says otherwise."""
    layout = h5py.VirtualLayout(volume.shape, volume.dtype)
    for z, plane in enumerate(volume):
        name = files[z] if files else f"part{z}.h5"
        with h5py.File(cli.folder / ("a.h5" if name == "." else name), "a") as file:
            file[f"z{z}"] = plane
        layout[z] = h5py.VirtualSource(name, f"z{z}", plane.shape)
    with h5py.File(cli.folder / "a.h5", "a") as file:
        file.create_virtual_dataset("whole", layout)


@pytest.mark.parametrize("damage", ["cut", "renamed", "renamed in the file itself"])
def test_a_part_that_the_library_would_fill_in_for_is_named(cli, damage):
    volume = STACK[0, 0, :3].copy()
    write_virtual(cli, volume, ["b.h5", "c.h5", "."])
    check_reads(cli, "a.h5", volume)
    z, name = (2, "a.h5") if "itself" in damage else (1, "c.h5")
    if damage == "cut":
        cut(cli, name, 10)
    else:
        with h5py.File(cli.folder / name, "a") as file:
            file.move(f"z{z}", "other")
    check_refuses(cli, "a.h5", "z2" if z == 2 else name, "--allow-partial")
    volume[z] = 0
    check_reads(cli, "a.h5", volume, "--allow-partial")


def test_more_parts_than_files_may_be_open(cli):
    volume = noise((300, 2, 3))[0, 0]
    write_virtual(cli, volume)
    info = cli(
        "info",
        "a.h5",
        "--sha256",
        "--json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100)),
    )
    assert json.loads(info.stdout)["sha256"] == digest(volume)


def test_external_values_are_found_beside_the_file_and_must_be_whole(cli):
    volume = STACK[0, 0].copy()
    (cli.folder / "scan").mkdir()
    (cli.folder / "scan/a.raw").write_bytes(bytes(7) + volume[:2].tobytes())
    (cli.folder / "scan/b.raw").write_bytes(volume[2:].tobytes())
    with h5py.File(cli.folder / "scan/a.h5", "w") as file:
        parts = [("a.raw", 7, volume[:2].nbytes), ("b.raw", 0, h5py.h5f.UNLIMITED)]
        file.create_dataset("a", volume.shape, volume.dtype, external=parts)
    assert check_reads(cli, "scan/a.h5", volume)["warnings"] == []
    cut(cli, "scan/b.raw", volume[0].nbytes)
    volume[-1] = 0
    check_truncated(cli, "scan/a.h5", volume)
