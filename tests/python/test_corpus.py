"""Every stack of the corpus, against what an independent reader found in it."""

import hashlib
import json
import os
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile

from stacks import read_stack

METRES = {"angstrom": 1e-10, "nm": 1e-9, "um": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1, "inch": 0.0254}

# Where the manifest calls a file ambiguous and docs/formats.md states the other reading.
OTHER_SHAPES = {"sequence/mitocheck_movie": [8, 1, 1, 190, 211]}


def manifest():
    folder = os.environ.get("LAMINA_CORPUS")
    if not folder:
        return [pytest.param(None, id="corpus")]
    entries = json.loads((Path(folder) / "manifest.json").read_text(encoding="utf-8"))
    return [pytest.param(entry, id=entry["path"]) for entry in entries if entry["shape"]]


def check_spacing(info, entry):
    for axis, stated in enumerate(entry["spacing"] or []):
        if stated is None or entry["shape"][2 + axis] == 1:
            continue
        found = (info["spacing"] or [None] * 3)[axis]
        if entry["unit"]:
            assert found * METRES[info["unit"]] == pytest.approx(stated * METRES[entry["unit"]], 1e-6, 0)
        else:
            assert found is None or found == pytest.approx(stated, 1e-6)


@pytest.mark.parametrize("entry", manifest())
def test_stack_matches_the_manifest(cli, corpus, entry):
    path = corpus / entry["path"]
    info = cli.json("info", path, "--sha256")
    assert info["shape"] == OTHER_SHAPES.get(entry["path"], entry["shape"])
    assert info["dtype"] == entry["dtype"]
    check_spacing(info, entry)
    if "tiff" in entry and entry["spacing"] is None:
        assert info["spacing"] is None

    if entry.get("tiff", {}).get("compression") == "JPEG":
        cli("run", path, "-o", "decoded.tif")
        decoded = read_stack(cli.folder / "decoded.tif")[0, :, 0].astype(int)
        assert np.abs(decoded - tifffile.imread(path).transpose(2, 0, 1)).max() <= 2
    elif entry["path"] == "metaimage/frogtissue.mhd":
        # Its header understates the length of the stream. The manifest's reader stops there and puts zeros
        # for the rest, which loses 2,670 labelled voxels. The whole stream passes its checksum.
        whole = zlib.decompress(path.with_suffix(".zraw").read_bytes())
        assert info["sha256"] == hashlib.sha256(whole).hexdigest()
        assert "more compressed data" in info["warnings"][0]
    else:
        assert info["sha256"] == entry["sha256"]

    for number, other in enumerate(entry.get("other_series", []), 1):
        info = cli.json("info", path, "--sha256", "--series", number)
        assert (info["shape"], info["dtype"], info["sha256"]) == (
            other["shape"],
            other["dtype"],
            other["sha256"],
        )
