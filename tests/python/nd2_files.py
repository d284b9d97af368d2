"""Writing Nikon ND2 files."""

import struct
import zlib
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from stacks import Array

Tree = dict[str, Any]


def binary_item(name: str, value: Any) -> bytes:
    """Metadata as version 3 stores it."""
    label = (name + "\0").encode("utf-16-le")
    kind = {bool: 1, int: 3, float: 6, str: 8, bytes: 9}.get(type(value), 11)
    head = bytes([kind, len(label) // 2]) + label
    if isinstance(value, str):
        return head + (value + "\0").encode("utf-16-le")
    if isinstance(value, bytes):
        return head + struct.pack("<Q", len(value)) + value
    if kind != 11:
        return head + struct.pack({1: "?", 3: "<I", 6: "<d"}[kind], value)
    items = value.items() if isinstance(value, dict) else [("", item) for item in value]
    body = b"".join(binary_item(*item) for item in items)
    return head + struct.pack("<IQ", len(value), len(head) + 12 + len(body)) + body + bytes(8 * len(value))


def xml_item(name: str, value: Any) -> str:
    """Metadata as version 2 stores it."""
    if isinstance(value, bytes):
        value = [bool(flag) for flag in value]
    if isinstance(value, list):
        value = {f"_{i:02}": item for i, item in enumerate(value)}
    if isinstance(value, dict):
        wrapped = name == "uLoopPars"
        body = xml_item("no_name", value) if wrapped else "".join(xml_item(*item) for item in value.items())
        return f'<{name} runtype="CLxListVariant">{body}</{name}>'
    kind = {bool: "bool", int: "lx_uint32", float: "double", str: "CLxStringW"}[type(value)]
    return f'<{name} runtype="{kind}" value="{str(value).lower() if kind == "bool" else value}"/>'


def time_loop(count: int, period_ms: float = 0.0) -> Tree:
    return {
        "eType": 1,
        "uLoopPars": {"uiCount": count, "dStart": 0.0, "dPeriod": period_ms, "dDuration": 0.0},
    }


def phases_loop(*phases: tuple[int, float, bool]) -> Tree:
    """Each phase is a count, a period and whether it is switched on."""
    periods = [time_loop(count, period_ms)["uLoopPars"] for count, period_ms, _ in phases]
    return {"eType": 8, "uLoopPars": {"pPeriod": periods, "pPeriodValid": bytes(on for _, _, on in phases)}}


def z_loop(count: int, step_um: float = 0.5) -> Tree:
    return {"eType": 4, "uLoopPars": {"uiCount": count, "dZStep": step_um}}


def positions_loop(*names: str | None) -> Tree:
    """None is a point that is switched off."""
    points = [{"dPosX": 1.0, "dPosName": name or ""} for name in names]
    valid = bytes(name is not None for name in names)
    return {"eType": 2, "uLoopPars": {"uiCount": len(names), "Points": points}, "pItemValid": valid}


def spectral_loop(count: int) -> Tree:
    return {"eType": 6, "uLoopPars": {"uiCount": count}}


def nest(loops: Sequence[Tree]) -> Tree:
    return loops[0] | ({"ppNextLevelEx": [nest(loops[1:])]} if len(loops) > 1 else {})


def chunk(name: str, data: bytes, name_bytes: int = 40) -> bytes:
    return (
        struct.pack("<IIQ", 0x0ABECEDA, name_bytes, len(data)) + name.encode().ljust(name_bytes, b"\0") + data
    )


def metadata_chunk(name: str, root: str, tree: Tree, version: int, compressed: bool) -> tuple[str, bytes]:
    if version == 2:
        xml = f'<?xml version="1.0"?><variant version="1.0">{xml_item("no_name", tree)}</variant>'
        return name.format(""), xml.encode()
    data = binary_item(root, tree)
    return name.format("LV"), b"L" + bytes(11) + zlib.compress(data) if compressed else data


def nd2(
    frames: Array,
    loops: Sequence[Tree] = (),
    *,
    channels: Sequence[tuple[str, int, int]] = (),
    version: int = 3,
    compressed: bool = False,
    frame_ms: float = 0.0,
    without: Collection[int] = (),
    page_bytes: int = 4096,
    scanner: bool = False,
    **attributes: int,
) -> bytes:
    """`frames` ends with the axes C, Y and X. A channel is a name, a colour 0xBBGGRR and its samples.

    The file of a `scanner` has no camera's settings, and has its attributes after the frames.
    """
    samples, height, width = frames.shape[-3:]
    rows = np.moveaxis(frames, -3, -1).copy().reshape(-1, height, width * samples).view(np.uint8)
    rows = np.pad(rows, [(0, 0), (0, 0), (0, -rows.shape[2] % 4)], constant_values=0xEE)
    sizes = {"uiWidth": width, "uiWidthBytes": rows.shape[2], "uiHeight": height, "uiComp": samples}
    sizes |= dict.fromkeys(["uiBpcInMemory", "uiBpcSignificant"], 8 * frames.itemsize)
    sizes |= {"uiSequenceCount": len(rows), "eCompression": 0 if compressed else 2}
    planes = {
        f"a{i}": {"sDescription": name, "uiColor": colour, "uiCompCount": count}
        for i, (name, colour, count) in enumerate(channels or [("", 0, 1)] * samples)
    }
    region = {"left": 10, "top": 20, "right": 10 + width, "bottom": 20 + height}
    camera = (
        {}
        if scanner
        else {"FormatQuality": {"fmtDesc": {"uiBpc": 8 * frames.itemsize}, "rectSensorUser": region}}
    )
    described = {"uiCount": len(planes), "uiCompCount": samples, "sPlaneNew": planes}
    picture: Tree = {"sPicturePlanes": described | {"sSampleSetting": {"a0": {"pCameraSetting": camera}}}}
    picture |= {"dCalibration": 0.25, "bCalibrated": True}
    trees = [
        ("ImageAttributes{}!", "SLxImageAttributes", sizes | attributes),
        ("ImageMetadataSeq{}|0!", "SLxPictureMetadata", picture),
        *([("ImageMetadata{}!", "SLxExperiment", nest(loops))] if loops else []),
    ]
    chunks = [metadata_chunk(*tree, version, compressed) for tree in trees]
    for i, frame in enumerate(rows):
        data = zlib.compress(frame.tobytes()) if compressed else frame.tobytes()
        chunks += [] if i in without else [(f"ImageDataSeq|{i}!", struct.pack("<d", i * frame_ms) + data)]

    if scanner:
        chunks.append(chunks.pop(0))

    file = chunk("ND2 FILE SIGNATURE CHUNK NAME01!", f"Ver{version}.0".encode().ljust(64, b"\0"), 32)
    entries = b""
    for name, data in chunks:
        file += bytes(-len(file) % page_bytes)
        entries += name.encode() + struct.pack("<QQ", len(file), len(data))
        file += chunk(name, data, page_bytes - 24 if name.startswith("ImageDataSeq") else 40)
    entries += b"ND2 CHUNK MAP SIGNATURE 0000001!" + struct.pack("<Q", len(file))
    return file + chunk("ND2 FILEMAP SIGNATURE NAME 0001!", entries, 32)
