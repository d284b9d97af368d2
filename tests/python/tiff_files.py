"""TIFF files that tifffile does not write: odd depths, and those of microscopes."""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import imagecodecs
import numpy as np

from stacks import Array

ASCII, SHORT, LONG, RATIONAL = 2, 3, 4, 5


@dataclass
class Raw:
    """A tag's type, count and bytes."""

    kind: int
    count: int
    data: bytes


Tags = dict[int, int | Sequence[int] | str | Raw]


class Builder:
    """A classic TIFF, put together by hand."""

    def __init__(self, order: str = "<", reserved: int = 0) -> None:
        self.order = order
        self.data = bytearray((b"II" if order == "<" else b"MM") + self.pack("HI", 42, 0) + bytes(reserved))
        self.link = 4

    def pack(self, layout: str, *values: float) -> bytes:
        return struct.pack(self.order + layout, *values)

    def add(self, data: bytes) -> int:
        """Appends `data` and returns its offset."""
        self.data += bytes(len(self.data) % 2)
        self.data += data
        return len(self.data) - len(data)

    def entry(self, tag: int, value: int | Sequence[int] | str | Raw) -> bytes:
        if isinstance(value, str):
            value = Raw(ASCII, len(value.encode()) + 1, value.encode() + b"\0")
        elif not isinstance(value, Raw):
            numbers = [value] if isinstance(value, int) else value
            kind, letter = (SHORT, "H") if max(numbers) < 65536 and tag != 273 else (LONG, "I")
            value = Raw(kind, len(numbers), self.pack(letter * len(numbers), *numbers))
        stored = value.data.ljust(4, b"\0") if len(value.data) <= 4 else self.pack("I", self.add(value.data))
        return self.pack("HHI", tag, value.kind, value.count) + stored

    def directory(self, tags: Tags) -> int:
        entries = b"".join(self.entry(tag, tags[tag]) for tag in sorted(tags))
        offset = self.add(self.pack("H", len(tags)) + entries + bytes(4))
        self.point_to(offset)
        self.link = len(self.data) - 4
        return offset

    def point_to(self, offset: int) -> None:
        """Makes `offset` the directory after the last."""
        self.data[self.link : self.link + 4] = self.pack("I", offset)

    def pixels(self, planes: Array) -> Tags:
        """Appends one plane or more, and returns the tags of the first."""
        offset = self.add(planes.astype(self.order + planes.dtype.str[1:]).tobytes())
        height, width = planes.shape[-2:]
        return grey_tags(height, width, planes.itemsize * 8, offset, height * width * planes.itemsize)

    def save(self, path: Path) -> Path:
        path.write_bytes(self.data)
        return path


def grey_tags(height: int, width: int, bits: int, offset: int, count: int) -> Tags:
    return {256: width, 257: height, 258: bits, 259: 1, 262: 1, 273: offset, 277: 1, 278: height, 279: count}


def write_packed(path: Path, plane: Array, bits: int, order: str = "<", reverse: bool = False) -> Path:
    """A plane of `bits` bits a sample, the most significant first, or last if `reverse` is set."""
    digits = plane.astype(np.int64)[..., None] >> np.arange(bits - 1, -1, -1) & 1
    rows = digits.reshape(len(plane), -1).astype(np.uint8)
    data = np.packbits(rows, axis=1, bitorder="little" if reverse else "big").tobytes()
    file = Builder(order)
    tags = grey_tags(plane.shape[0], plane.shape[1], bits, file.add(data), len(data))
    file.directory(tags | {266: 1 + reverse, 339: 2 if plane.dtype.kind == "i" else 1})
    return file.save(path)


def write_one_directory(path: Path, planes: Array, description: str, order: str = "<") -> Path:
    """What ImageJ writes past 4 GB: a directory, and then all the planes."""
    file = Builder(order)
    height, width = planes.shape[-2:]
    start = 200 + len(description) // 2 * 2
    file.directory(
        grey_tags(height, width, planes.itemsize * 8, start, planes[0].nbytes) | {270: description}
    )
    file.data += bytes(start - len(file.data))
    file.pixels(planes)
    return file.save(path)


def lsm_record(file: Builder, shape: Sequence[int], names: Sequence[str]) -> Raw:
    """For PTZCYX `shape`, with voxels of 0.25 x 0.5 x 2 um and 3 s between frames."""
    positions, frames, slices, channels, height, width = shape
    texts = b"".join(file.pack("I", len(name) + 1) + name.encode() + b"\0" for name in names)
    colours = file.pack("I" * channels, *(0xFF << 8 * (c % 3) for c in range(channels)))
    head = file.pack("6I", 40 + len(colours + texts), channels, channels, 40, 40 + len(colours), 0)
    record = bytearray(512)
    struct.pack_into("<7I", record, 0, 0x0400494C, 512, width, height, slices, channels, frames)
    struct.pack_into("<3d", record, 40, 0.25e-6, 0.5e-6, 2e-6)
    struct.pack_into("<H", record, 88, 6)
    struct.pack_into("<Id", record, 108, file.add(head + bytes(16) + colours + texts), 3)
    struct.pack_into("<2I", record, 264, positions, 1)
    return Raw(1, 512, bytes(record))


def write_lsm(path: Path, stack: Array, names: Sequence[str], compress: bool = False) -> Path:
    """`stack` is PTZCYX. The file has Zeiss's faults: lengths before compression, and a needless offset."""
    file = Builder()
    channels, height, width = stack.shape[-3:]
    first: Tags = {34412: lsm_record(file, stack.shape, names)}
    bits: Sequence[int] | Raw = [stack.itemsize * 8] * channels
    if channels == 2:
        bits = Raw(
            SHORT, 2, file.pack("I", file.add(file.pack("2H", stack.itemsize * 8, stack.itemsize * 8)))
        )
    for page in stack.reshape(-1, channels, height, width):
        strips = [bytes(imagecodecs.lzw_encode(p.tobytes())) if compress else p.tobytes() for p in page]
        tags: Tags = {254: 0, 256: width, 257: height, 258: bits, 259: 5 if compress else 1, 262: 2, 284: 2}
        tags |= {273: [file.add(strip) for strip in strips], 277: channels, 279: [page[0].nbytes] * channels}
        file.directory(tags | first)
        file.directory(file.pixels(np.zeros((2, 2), np.uint8)) | {254: 1})
        first = {}
    return file.save(path)


def write_stk(path: Path, planes: Array, distance: int, interval_ms: int) -> Path:
    """Pixels of 0.25 x 0.5 um, and planes that are `distance` um and `interval_ms` apart."""
    file = Builder()
    tags = file.pixels(planes)
    width, height = (file.add(file.pack("2I", 1, parts)) for parts in (4, 2))
    settings = file.pack("8I", 3, 1, 4, width, 5, height, 6, file.add(file.pack("I", 3) + b"um\0"))
    times = [file.pack("6I", distance, 1, *[2455000, 1000 + i * interval_ms] * 2) for i in range(len(planes))]
    file.directory(tags | {33628: Raw(LONG, 4, settings), 33629: Raw(RATIONAL, len(planes), b"".join(times))})
    return file.save(path)


def write_micromanager(path: Path, stack: Array) -> Path:
    """A PTZCYX stack without OME-XML, whose pages are in the order time, position, channel, slice."""
    settings = {"PixelSize_um": 0.5, "z-step_um": -2, "Interval_ms": 250, "ChNames": ["DAPI", "GFP"]}
    summary = json.dumps(settings).encode()
    file = Builder(reserved=32)
    file.add(summary)
    index = b""
    for t, p, c, z in np.ndindex(*(stack.shape[axis] for axis in (1, 0, 3, 2))):
        index += file.pack("5I", c, z, t, p, file.directory(file.pixels(stack[p, t, z, c])))
    offset = file.add(file.pack("2I", 3453623, len(index) // 20) + index)
    file.data[8:40] = file.pack("8I", 54773648, offset, 0, 0, 0, 0, 2355492, len(summary))
    return file.save(path)


def ome_xml(shape: Sequence[int], content: str) -> str:
    """For one uint16 image of TCZYX `shape`, with `content` in its Pixels."""
    sizes = " ".join(f'Size{axis}="{length}"' for axis, length in zip("TCZYX", shape, strict=True))
    return (
        '<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image>'
        f'<Pixels DimensionOrder="XYZCT" Type="uint16" {sizes}>{content}</Pixels></Image></OME>'
    )
