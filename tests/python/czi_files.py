"""Writing Zeiss CZI files."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

import imagecodecs
import numpy as np

from stacks import Array

PIXEL_TYPES = {"u1": 0, "u2": 1, "f4": 2, "u1x3": 3, "u2x3": 4, "f4x3": 8, "u1x4": 9, "i4": 12, "f8": 13}
COMPRESSIONS = {"none": 0, "jpeg": 1, "lzw": 2, "jpeg xr": 4, "zstd0": 5, "zstd1": 6, "hi-lo": 6}


@dataclass
class Subblock:
    """`pixels` has `axes`, and then red, green, blue and alpha if it has one axis more."""

    pixels: Array
    start: dict[str, int] = field(default_factory=dict)
    compression: str = "none"
    axes: str = "YX"
    shrunk_by: int = 1
    part: int = 0

    def entry(self, position: int) -> bytes:
        colour = f"x{self.pixels.shape[-1]}" if self.pixels.ndim > len(self.axes) else ""
        pixel_type = PIXEL_TYPES.get(self.pixels.dtype.str[1:] + colour, 10)
        sizes = dict(reversed(list(zip(self.axes, self.pixels.shape, strict=False))))
        sizes |= {axis: 1 for axis in ("Z", "C", "T", *self.start) if axis not in sizes}
        method = COMPRESSIONS[self.compression]
        entry = struct.pack("<2siqii6xi", b"DV", pixel_type, position, self.part, method, len(sizes))
        for axis, size in sizes.items():
            shown = size * self.shrunk_by if axis in "YX" else size
            entry += struct.pack("<4siifi", axis.encode(), self.start.get(axis, 0), shown, 0, size)
        return entry

    def data(self) -> bytes:
        pixels = self.pixels
        if pixels.ndim > len(self.axes):
            pixels = pixels[..., [2, 1, 0, 3][: pixels.shape[-1]]]
        data = pixels.tobytes()
        if self.compression == "hi-lo":
            data = data[::2] + data[1::2]
        header = {"zstd0": b"", "zstd1": b"\1", "hi-lo": b"\3\1\1"}.get(self.compression)
        return data if header is None else header + bytes(imagecodecs.zstd_encode(data))

    def segment(self, position: int) -> bytes:
        notes, data = b"<METADATA/>", self.data()
        header = struct.pack("<iiq", len(notes), 0, len(data)) + self.entry(position)
        return segment("ZISRAWSUBBLOCK", header.ljust(256, b"\0") + notes + data)


def segment(name: str, data: bytes) -> bytes:
    room = -(-len(data) // 32) * 32
    return struct.pack("<16sqq", name.encode(), room, len(data)) + data.ljust(room, b"\0")


def planes(stack: Array, compression: str = "none", **start: int) -> list[Subblock]:
    """A subblock for each plane of a TCZYX stack, with channels changing fastest."""
    return [
        Subblock(stack[t, c, z], start | {"T": t, "C": c, "Z": z}, compression)
        for t, z, c in np.ndindex(stack.shape[0], stack.shape[2], stack.shape[1])
    ]


def czi(
    subblocks: Sequence[Subblock], xml: str = "", stamps: Sequence[float] = (), directory_first: bool = False
) -> bytes:
    """`xml` is what <Metadata> holds."""
    text = f"<ImageDocument><Metadata>{xml}</Metadata></ImageDocument>".encode()
    body = segment("ZISRAWMETADATA", struct.pack("<i252x", len(text)) + text)
    first, attachments_at = 544, 0
    if stamps:
        listed = struct.pack("<2s10xq20x8s80s", b"A1", first + len(body), b"CZTIMS", b"TimeStamps")
        times = struct.pack(f"<ii{len(stamps)}d", 8 + 8 * len(stamps), len(stamps), *stamps)
        body += segment("ZISRAWATTACH", struct.pack("<q8x240s", len(times), listed) + times)
        attachments_at = first + len(body)
        body += segment("ZISRAWATTDIR", struct.pack("<i252x", 1) + listed)

    def directory(positions: Sequence[int]) -> bytes:
        entries = b"".join(map(Subblock.entry, subblocks, positions))
        return segment("ZISRAWDIRECTORY", struct.pack("<i124x", len(subblocks)) + entries)

    positions = [first + len(body) + directory_first * len(directory([0] * len(subblocks)))]
    stored = b""
    for subblock in subblocks:
        stored += subblock.segment(positions[-1])
        positions.append(positions[0] + len(stored))
    directory_at = first + len(body) if directory_first else positions[-1]
    body += directory(positions) + stored if directory_first else stored + directory(positions)
    header = struct.pack("<ii44xqqiq", 1, 0, directory_at, first, 0, attachments_at)
    return segment("ZISRAWFILE", header.ljust(512, b"\0")) + body
