"""lamina-cli batch: what files, folders and patterns mean."""

import json

import numpy as np
import pytest
import tifffile

import dicom_files
import tiff_files
from stacks import noise, read_stack, write_stack

STACK = noise((3, 6, 7))


def add(cli, *names, stack=STACK):
    for name in names:
        (cli.folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_stack(cli.folder / name, stack)


def convert(cli, *inputs, folder="out", status=0):
    return json.loads(cli("batch", *inputs, "-o", folder, "--format", "tif", "--json", status=status).stdout)


def files(report):
    return [item["file"] for item in report["items"]]


def test_a_folder_gives_its_images_and_names_the_rest(cli):
    add(cli, "in/a.tif", "in/no_suffix", "in/.hidden.tif", "in/deep/b.tif")
    (cli.folder / "in/notes.txt").write_text("Tuesday")
    (cli.folder / "in/deep/loop").symlink_to("..")
    report = convert(cli, "in")
    assert files(report) == ["a.tif", "./no_suffix"]
    assert {entry["file"] for entry in report["skipped"]} == {"deep/", "notes.txt"}
    assert "--recursive" in report["notes"][0]
    assert files(convert(cli, "in/", "--recursive")) == ["a.tif", "deep/b.tif", "./no_suffix"]
    assert convert(cli, "in/a.tif", "in/notes.txt", status=1)["failed"] == 1


@pytest.mark.parametrize(
    ("pattern", "wanted"),
    [
        ("in/*.tif", ["a1.tif", "a10.tif", "ä2.tif"]),
        ("in/??.tif", ["a1.tif", "ä2.tif"]),
        ("in/*/a*", ["x/a3.tif"]),
        ("in/**/a?.tif", ["a1.tif", "x/a3.tif", "x/y/a4.tif"]),
        ("in/x*/", ["x/a3.tif"]),
    ],
)
def test_patterns(cli, pattern, wanted):
    add(cli, "in/a1.tif", "in/a10.tif", "in/ä2.tif", "in/x/a3.tif", "in/x/y/a4.tif")
    assert files(convert(cli, pattern)) == wanted


@pytest.mark.parametrize(
    "inputs", [["in", "-r"], ["in/**/*.tif"], ["in/*"], ["in/*/*.tif", "in/*.tif"], None]
)
def test_results_within_the_input_folder_are_no_inputs(cli, inputs):
    add(cli, "in/a.tif", "in/x/b.tif")
    for _ in range(2):
        report = convert(cli, *(inputs or sorted(cli.folder.glob("in/*"))), folder="in/out")
        assert sorted(files(report)) == ["a.tif", "x/b.tif"]
    assert report["reused"] == 2
    assert files(convert(cli, "in", "-r", folder="other")) == ["a.tif", "x/b.tif"]
    assert files(convert(cli, "in/out", folder="next")) == ["a.tif"]


def test_zarr_and_dicom_folders_are_one_stack_each(cli):
    add(cli, "in/a.tif")
    cli("run", "in/a.tif", "-o", "in/z.ome.zarr")
    dicom_files.write_series(cli.folder / "in/007", STACK[0, 0], range(3))
    assert files(convert(cli, "in")) == ["007/", "a.tif", "z.ome.zarr/"]
    for name in ("007.tif", "z.tif"):
        assert np.array_equal(read_stack(cli.folder / "out" / name), STACK)
    for name in ("in/z.ome.zarr/", "in/z.ome.zarr/.zattrs", "in/007"):
        assert convert(cli, name)["reused"] == 1

    next(path for path in cli.folder.glob("in/z.ome.zarr/0/**/0*") if path.is_file()).unlink()
    (cli.folder / "in/007/IM6").unlink()
    assert [item["reason"] for item in convert(cli, "in")["items"]] == [
        "input changed",
        None,
        "input changed",
    ]


def test_numbered_pictures_are_one_stack_on_request(cli):
    for sample in ("a", "b"):
        for z in range(3):
            add(cli, f"in/{sample}/slice{z}.tif", stack=STACK[0, 0, z])
    apart = convert(cli, "in/a", folder="apart")
    assert len(apart["items"]) == 3
    assert "--sequences" in apart["notes"][0]
    assert files(convert(cli, "in", "--sequences")) == ["a/", "b/"]
    assert np.array_equal(read_stack(cli.folder / "out/b.tif"), STACK)
    for _ in range(2):
        report = convert(cli, "in/a", "--sequences", folder="in/a/out")
    assert (files(report), report["reused"]) == (["a/"], 1)


def test_each_series_is_an_item(cli):
    add(cli, "in/one.tif")
    series = [noise((2, 5, 6), seed=1), noise((3, 4, 8), seed=2)]
    with tifffile.TiffWriter(cli.folder / "in/two.ome.tif") as file:
        for name, stack in zip(["left", "right"], series, strict=True):
            file.write(stack[0, 0], photometric="minisblack", metadata={"axes": "ZYX", "Name": name})
    convert(cli, "in")
    for number, stack in enumerate(series):
        assert np.array_equal(read_stack(cli.folder / f"out/two_s{number}.tif"), stack)
    lines = (cli.folder / "out/summary.csv").read_text().splitlines()
    assert [line.split(",")[:3] for line in lines] == [
        ["file", "series", "series_name"],
        ["one.tif", "0", ""],
        ["two.ome.tif", "0", "left"],
        ["two.ome.tif", "1", "right"],
    ]
    one, two = convert(cli, "in", "--series", 1, status=1)["items"]
    assert "has no series 1" in one["error"]
    assert (two["output"], two["reused"]) == ("two_s1.tif", True)


def test_files_that_belong_together_are_one_item(cli):
    stack = noise((2, 3, 6, 7))
    runs = "".join(
        f'<TiffData FirstC="{c}" PlaneCount="3"><UUID FileName="c{c}.ome.tif">{c}</UUID></TiffData>'
        for c in range(2)
    )

    def write_channel(c):
        description = tiff_files.ome_xml(stack.shape, runs)
        path = cli.folder / f"in/c{c}.ome.tif"
        tifffile.imwrite(path, stack[0, c], description=description, metadata=None, photometric="minisblack")

    (cli.folder / "in").mkdir()
    write_channel(0)
    write_channel(1)
    STACK.tofile(cli.folder / "in/data.raw")
    (cli.folder / "in/header.mhd").write_text(
        "NDims = 3\nDimSize = 7 6 3\nElementType = MET_USHORT\nElementDataFile = data.raw\n"
    )
    assert files(convert(cli, "in")) == ["c0.ome.tif", "header.mhd"]
    stack[0, 1] //= 2
    write_channel(1)
    assert [item["reused"] for item in convert(cli, *sorted(cli.folder.glob("in/*")))["items"]] == [
        False,
        True,
    ]
    assert np.array_equal(read_stack(cli.folder / "out/c0.tif"), stack)


def test_raw_files(cli):
    (cli.folder / "in").mkdir()
    STACK.tofile(cli.folder / "in/a.bin")
    (cli.folder / "in/notes.txt").write_text("Tuesday")
    assert files(convert(cli, "in", "--raw", "7x6x3,uint16")) == ["a.bin"]
    assert np.array_equal(read_stack(cli.folder / "out/a.tif"), STACK)
