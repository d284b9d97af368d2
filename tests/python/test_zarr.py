"""Reading Zarr and OME-Zarr, as zarr-python writes them."""

import json
import shutil

import numpy as np
import pytest

from reading import TYPES, check_reads, check_refuses, check_truncated, cut
from stacks import noise

numcodecs = pytest.importorskip("numcodecs")
zarr = pytest.importorskip("zarr")
codecs = zarr.codecs

STACK = noise((2, 3, 5, 9, 11))
CHUNKS = (2, 2, 3, 5, 6)
SHARDS = (2, 2, 6, 10, 6)
FIRST_INDEX = codecs.ShardingCodec(
    chunk_shape=CHUNKS,
    index_location="start",
    codecs=[codecs.TransposeCodec(order=(0, 1, 4, 2, 3)), codecs.BytesCodec()],
)
OLD_COMPRESSORS = [None, numcodecs.Blosc("lz4"), numcodecs.Blosc("zstd", shuffle=2), numcodecs.Zstd()]
OLD_COMPRESSORS += [numcodecs.GZip(), numcodecs.Zlib(), numcodecs.BZ2(), numcodecs.LZ4()]


def write_array(path, data, **options):
    array = zarr.create_array(path, **{"shape": data.shape, "dtype": data.dtype, "overwrite": True} | options)
    array[:] = data
    return array


def write_image(path, data, axes, version, scale=None, more=None, **options):
    scale = {"type": "scale", "scale": scale or [1] * data.ndim}
    multiscale = {"axes": axes, "datasets": [{"path": "s0", "coordinateTransformations": [scale]}]}
    ome = {"multiscales": [multiscale]} | (more or {})
    zarr.create_group(path, zarr_format=version, attributes={"ome": ome} if version == 3 else ome)
    write_array(path / "s0", data, zarr_format=version, **options)


@pytest.mark.parametrize(
    "options",
    [{"zarr_format": 2, "compressors": compressor} for compressor in OLD_COMPRESSORS]
    + [
        {"zarr_format": 2, "order": "F", "dtype": ">u2"},
        {"zarr_format": 2, "chunk_key_encoding": {"name": "v2", "separator": "/"}},
        {"compressors": None, "serializer": codecs.BytesCodec(endian="big")},
        {"compressors": [codecs.GzipCodec(), codecs.Crc32cCodec()]},
        {"compressors": codecs.BloscCodec(), "chunk_key_encoding": {"name": "default", "separator": "."}},
        {"filters": codecs.TransposeCodec(order=(2, 0, 4, 1, 3)), "chunk_key_encoding": {"name": "v2"}},
        {"shards": SHARDS},
        {"chunks": SHARDS, "serializer": FIRST_INDEX, "compressors": None},
        {"chunks": (3, 4, 6, 10, 12)},
    ],
)
def test_ways_to_store_chunks(cli, options):
    write_array(cli.folder / "a.zarr", STACK, **{"chunks": CHUNKS} | options)
    check_reads(cli, "a.zarr", STACK)


@pytest.mark.parametrize("dtype", [*TYPES, "float16"])
def test_missing_chunks_hold_the_fill_value(cli, dtype):
    fills = [np.nan, -1.5] if dtype.startswith("float") else [np.iinfo(dtype).max, np.iinfo(dtype).min]
    layouts: list[dict[str, object]] = [{"zarr_format": 2}, {"shards": (2, 4, 6)}]
    for fill, options in zip(fills, layouts, strict=True):
        data = noise((4, 4, 6), dtype)[0, 0]
        data[:2] = data[3, :2] = fill
        write_array(cli.folder / "a.zarr", data, chunks=(1, 2, 6), fill_value=fill, **options)
        check_reads(cli, "a.zarr", data)


@pytest.mark.parametrize("version", [2, 3])
def test_axes_calibration_channels_and_labels(cli, version):
    axes = [{"name": "t", "type": "time", "unit": "millisecond"}, {"name": "dye", "type": "channel"}]
    axes += [{"name": name, "type": "space", "unit": "nanometer"} for name in "yx"]
    window = {"start": 5, "end": 50, "min": 0, "max": float("inf")}
    omero = {"channels": [{"label": name, "color": "00FF00", "window": window} for name in "abc"]}
    write_image(cli.folder / "a.zarr", STACK[:, :, 0], axes, version, [500, 1, 4, 8], {"omero": omero})
    zarr.create_group(cli.folder / "a.zarr/labels", zarr_format=version)
    labels = noise((9, 11), "uint32")[0, 0, 0]
    write_image(cli.folder / "a.zarr/labels/cells", labels, axes[2:], version, more={"image-label": {}})

    for name in ("a.zarr", "a.zarr/" + (".zattrs" if version == 2 else "zarr.json")):
        info = check_reads(cli, name, STACK[:, :, :1])
        assert (info["spacing"], info["unit"], info["frame_interval_s"]) == ([None, 4, 8], "nm", 0.5)
        assert info["channels"] == [{"name": name, "display_range": [5, 50]} for name in "abc"]
    assert check_reads(cli, "a.zarr", labels, "--series", 1)["kind"] == "labels"


def test_images_in_groups_are_series(cli):
    zarr.create_group(cli.folder / "a.zarr", zarr_format=2)
    for number in (10, 2):
        write_image(cli.folder / f"a.zarr/{number}", STACK[0, 0] + number, list("tyx"), 2)
    info = check_reads(cli, "a.zarr", STACK[0, 0, :, None, None] + 2)
    assert [series["name"] for series in info["series"]] == ["2", "10"]


@pytest.mark.parametrize(
    "options", [{}, {"compressors": None}, {"compressors": codecs.BloscCodec()}, {"shards": (1, 9, 11)}]
)
def test_a_truncated_chunk_is_said(cli, options):
    volume = STACK[0, 0].copy()
    write_array(cli.folder / "a.zarr", volume, chunks=(1, 9, 11), **options)
    cut(cli, "a.zarr/c/3/0/0", 5)
    volume[3] = 0
    check_truncated(cli, "a.zarr", volume)


def test_refusals(cli):
    write_array(cli.folder / "a.zarr", STACK, zarr_format=2, compressors=numcodecs.LZMA())
    check_refuses(cli, "a.zarr", "lzma")
    metadata = cli.folder / "a.zarr/.zarray"
    sound = json.loads(metadata.read_text()) | {"compressor": None}
    for change, why in (
        ({"dtype": "<c8"}, "c8"),
        ({"chunks": [1, 1, 1, 10**6, 10**6]}, "limit"),
        ({"chunks": [1, 1, 0, 1, 1]}, "chunks"),
        ({"shape": [10**6] * 5}, "limit"),
    ):
        metadata.write_text(json.dumps(sound | change))
        check_refuses(cli, "a.zarr", why)
    for text, why in (('{"shape": [', "truncated"), ("[" * 10**6, "nested")):
        metadata.write_text(text)
        check_refuses(cli, "a.zarr", why)

    write_image(cli.folder / "b.zarr", STACK, list("tczyx"), 3)
    shutil.rmtree(cli.folder / "b.zarr/s0")
    check_refuses(cli, "b.zarr", "s0", "missing")


def test_old_nested_chunks_and_lengths_with_a_point(cli):
    keys = {"name": "v2", "separator": "/"}
    write_array(cli.folder / "a.zarr", STACK, chunks=CHUNKS, zarr_format=2, chunk_key_encoding=keys)
    metadata = json.loads((cli.folder / "a.zarr/.zarray").read_text())
    del metadata["dimension_separator"]
    metadata["shape"] = [float(length) for length in STACK.shape]
    (cli.folder / "a.zarr/.zarray").write_text(json.dumps(metadata))
    assert check_reads(cli, "a.zarr", STACK)["warnings"] == []


def test_a_copy_without_chunks_and_a_zipped_store_are_said(cli):
    write_array(cli.folder / "a.zarr", STACK)
    shutil.make_archive(str(cli.folder / "a"), "zip", cli.folder / "a.zarr")
    check_refuses(cli, "a.zip", "zip archive")
    shutil.rmtree(cli.folder / "a.zarr/c")
    assert "no chunks" in check_reads(cli, "a.zarr", 0 * STACK)["warnings"][0]


def test_the_user_names_axes_as_they_are_listed_not_as_chunks_have_them(cli):
    write_array(cli.folder / "a.zarr", STACK[0], zarr_format=2, order="F")
    check_reads(cli, "a.zarr", STACK[0, :, None], "--axes", "TZ")


def test_a_vast_sparse_array_is_not_checked_chunk_by_chunk(cli):
    zarr.create_array(cli.folder / "a.zarr", shape=(30000,) * 3, chunks=(8, 8, 8), dtype="u1")[0, 0, 0] = 1
    assert "too many chunks" in cli.json("info", "a.zarr", "--allow-partial")["warnings"][0]


@pytest.mark.parametrize("fill", [np.nan, -np.inf])
def test_a_fill_value_that_python_left_unquoted(cli, fill):
    data = np.array([[1, 2], [fill, fill]], "float32")
    write_array(cli.folder / "a.zarr", data, chunks=(1, 2), fill_value=fill, zarr_format=2)
    path = cli.folder / "a.zarr/.zarray"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"fill_value": fill}))
    check_reads(cli, "a.zarr", data)
