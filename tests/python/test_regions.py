"""Regions against ImageJ: it draws and measures them, Lamina reads and saves them, and it reads those."""

import csv
import json
import shutil
import struct
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from skimage.measure import profile_line

import imagej_regions as ij
from program import TIMEOUT_S
from stacks import write_stack

# No two sets of these have the same sum, so equal statistics mean the same pixels.
STACK = np.random.default_rng(1).uniform(0, 1000, (2, 2, 3, ij.HEIGHT, ij.WIDTH)).astype("float32")
PLANE = STACK[0, 0, 0].astype("float64")
FAR_LEFTS = [-3, 7000, 40000]


def probe(program, stack, rois, folder):
    folder.mkdir()
    subprocess.run([program.with_name("regions-probe"), stack, rois, folder], check=True, timeout=TIMEOUT_S)

    def rows(name):
        with (folder / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return SimpleNamespace(
        statistics=rows("statistics.csv"),
        profiles=rows("profiles.csv"),
        regions=json.loads((folder / "regions.json").read_text(encoding="utf-8")),
    )


def named(rows, start):
    found = {row["name"]: row for row in rows if row["name"].startswith(start)}
    assert found
    return found


def profile_of(lamina, name, column="value"):
    return [float(row[column]) for row in lamina.profiles if row["name"] == name]


@pytest.fixture(scope="module")
def both(program, tmp_path_factory):
    if not (ij.IMAGEJ.is_file() and shutil.which("xvfb-run")):
        pytest.skip("Debian's imagej and xvfb are not installed")
    folder = tmp_path_factory.mktemp("regions")
    stack, drawn, far = (
        write_stack(folder / "in.tif", STACK, (2, 0.5, 0.25)),
        folder / "a.zip",
        folder / "far.zip",
    )
    wide = 'newImage("wide", "8-bit", 41000, 9, 1); roiManager("reset");'
    draw_far = "".join(f'makeRectangle({left}, 1, 20, 5); roiManager("add");' for left in FAR_LEFTS)
    ij.run_macro(
        folder,
        f'open("{stack}");{ij.draw_macro(drawn)}{ij.measure_macro(drawn, folder / "first.txt")}'
        f'{wide}{draw_far}roiManager("save", "{far}");{ij.LIST_FUNCTION}',
    )
    lamina, lamina_far = (
        probe(program, stack, drawn, folder / "near"),
        probe(program, stack, far, folder / "far"),
    )
    ij.run_macro(
        folder,
        f'open("{stack}");{ij.measure_macro(folder / "near/again.zip", folder / "second.txt")}'
        f"{wide}{ij.measure_macro(folder / 'far/again.zip', folder / 'far.txt')}{ij.LIST_FUNCTION}",
    )
    imagej, again, far_again = (ij.read_report(folder / f"{name}.txt") for name in ("first", "second", "far"))
    assert [row["name"] for row in imagej] == list(ij.drawings())
    return SimpleNamespace(imagej=imagej, lamina=lamina, again=again, far=lamina_far, far_again=far_again)


def test_areas_have_the_pixels_and_statistics_of_imagej(both):
    ours = named(both.lamina.statistics, "area")
    for name, theirs in named(both.imagej, "area").items():
        for key in ("pixels", "area", "mean", "min", "max", "std"):
            assert float(ours[name][key]) == pytest.approx(theirs[key], rel=1e-9, abs=1e-8), (name, key)


def test_a_region_is_measured_on_the_plane_that_it_is_pinned_to(both):
    row = named(both.lamina.statistics, "area pinned")["area pinned"]
    assert (row["t"], row["z"], row["unit"]) == ("1", "2", "um")


def test_outlines_are_as_long_as_in_imagej(both):
    ours = named(both.lamina.statistics, "")
    for name, theirs in named(both.imagej, ("area oval", "area polygon", "straight", "bent")).items():
        # ImageJ smooths a freehand outline first.
        if theirs["type"] != "freehand":
            assert float(ours[name]["length"]) == pytest.approx(theirs["length"]), name


def test_profiles_equal_those_of_imagej(both):
    for name, theirs in (named(both.imagej, "straight") | named(both.imagej, "area rectangle")).items():
        if theirs["profile"] and name != "straight wide":
            np.testing.assert_allclose(
                profile_of(both.lamina, name), theirs["profile"], atol=1e-6, err_msg=name
            )
    assert profile_of(both.lamina, "straight level", "distance")[-1] == 209 * 0.25


def test_wide_and_bent_lines_equal_scikit_image(both):
    wide = profile_line(PLANE, (30, 20), (120, 140), linewidth=5, order=1)
    np.testing.assert_allclose(profile_of(both.lamina, "straight wide"), wide, atol=1e-6)
    legs = profile_line(PLANE, (10, 10), (10, 50), order=1), profile_line(PLANE, (10, 50), (40, 90), order=1)
    np.testing.assert_allclose(profile_of(both.lamina, "bent"), [*legs[0], *legs[1][1:]], atol=1e-6)


def test_points_read_the_nearest_pixel(both):
    assert profile_of(both.lamina, "points") == list(PLANE[[3, 10, 100, 0], [4, 21, 8, 0]])


def test_imagej_reads_back_what_lamina_saves(both):
    for first, again in zip(both.imagej, both.again, strict=True):
        name = first["name"]
        assert again["name"] == name
        keys = ["pixels", "mean", "min", "max", "std", "profile"]
        # These come back as plain outlines, or on whole pixels.
        if not any(
            word in name for word in ("rounded", "turned", "composite", "spline", "traced", "between")
        ):
            keys += ["type", "y", "x", "width"]
        assert {key: again[key] for key in keys} == {key: first[key] for key in keys}, name


def test_coordinates_do_not_wrap_at_sixteen_bits(both):
    assert [region["paths"][0]["x"] for region in both.far.regions] == [[x, x + 20] for x in FAR_LEFTS]
    assert [row["left"] for row in both.far_again] == FAR_LEFTS


def test_points_on_several_planes_are_split_by_plane(program, tmp_path):
    header = struct.pack(">4shBx4hH42xi", b"Iout", 228, 10, 5, 7, 9, 9, 3, 76)
    second = struct.pack(">48xi12x", 140)
    counters = struct.pack(">3i", 3 << 8, 12 << 8, 3 << 8)
    (tmp_path / "cells.roi").write_bytes(header + struct.pack(">6h", 0, 1, 2, 0, 4, 1) + second + counters)
    read = probe(program, write_stack(tmp_path / "in.tif", STACK), tmp_path / "cells.roi", tmp_path / "out")
    found = [(region["t"], region["c"], region["z"], region["paths"][0]["x"]) for region in read.regions]
    assert found == [(0, 0, 1, [7.5, 9.5]), (1, 1, 2, [8.5])]


def test_real_files_read_as_in_roifile(program, corpus, tmp_path):
    manifest = json.loads((corpus / "manifest.json").read_text(encoding="utf-8"))
    files = [entry for entry in manifest if entry.get("rois")]
    assert files
    stack = write_stack(tmp_path / "in.tif", PLANE.astype("float32"))
    kinds = {"RECT": "rectangle", "OVAL": "ellipse", "POLYLINE": "line", "POINT": "points"}
    for number, entry in enumerate(files):
        regions = probe(program, stack, corpus / entry["path"], tmp_path / str(number)).regions
        for ours, theirs in zip(regions, entry["rois"], strict=True):
            kind = "polygon" if theirs["composite"] else kinds.get(theirs["type"], theirs["type"].lower())
            assert ours["kind"] == kind
            assert ours["name"] == (theirs["name"] or (corpus / entry["path"]).stem)
            xy = np.concatenate([np.transpose([path["x"], path["y"]]) for path in ours["paths"]])
            if theirs["xy"]:
                np.testing.assert_array_equal(xy - 0.5 * (kind in ("line", "points")), theirs["xy"])
            else:
                assert [*xy.min(0), *xy.max(0)] == theirs["left_top_right_bottom"]
