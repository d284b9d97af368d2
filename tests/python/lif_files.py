"""Writing Leica LIF and LOF files."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

from stacks import Array

# Each axis has a DimID, a unit, a start and a step. W is the wavelength and M the tile.
DIMENSIONS = {
    "X": (1, "m", 0, 0.25e-6),
    "Y": (2, "m", 0, 0.5e-6),
    "Z": (3, "m", 0, -2e-6),
    "T": (4, "s", 0, 1.5),
    "W": (5, "m", 500e-9, 10e-9),
    "M": (10, "", 0, 1),
}


@dataclass
class Element:
    """A folder, or an image whose `pixels` have `axes`: C is the channel, and S blue, green and red."""

    name: str
    pixels: Array | None = None
    axes: str = ""
    children: Sequence["Element"] = ()
    tables: Sequence[str] = ("Green", "Magenta", "Gray")
    extra: str = ""
    width: int | None = None

    def description(self, pixels: Array) -> str:
        steps = dict(zip(self.axes, pixels.strides, strict=True))
        counts = dict(zip(self.axes, pixels.shape, strict=True))
        counts["X"] = self.width or counts["X"]
        axis = "S" if "S" in counts else "C"
        channels = "".join(
            f'<ChannelDescription DataType="{int(pixels.dtype.kind == "f")}" LUTName="{self.tables[c]}"'
            f' Resolution="{8 * pixels.itemsize}" ChannelTag="{3 - c if axis == "S" else 0}"'
            f' BytesInc="{c * steps.get(axis, 0)}" BitInc="0" IsLUTInverted="0" Min="0" Max="1" Unit=""'
            ' NameOfMeasuredQuantity=""/>'
            for c in range(counts.get(axis, 1))
        )
        dimensions = "".join(
            f'<DimensionDescription DimID="{number}" NumberOfElements="{counts[axis]}" Origin="{start}"'
            f' Length="{step * (counts[axis] - 1)}" Unit="{unit}" BytesInc="{steps[axis]}" BitInc="0"/>'
            for axis, (number, unit, start, step) in DIMENSIONS.items()
            if axis in counts
        )
        parts = f"<Channels>{channels}</Channels><Dimensions>{dimensions}</Dimensions>"
        return f"<Image><ImageDescription>{parts}</ImageDescription>{self.extra}</Image>"

    def xml(self, blocks: list[bytes]) -> str:
        """Adds the memory of this element and its children to `blocks`."""
        data = self.extra if self.pixels is None else self.description(self.pixels.copy())
        blocks.append(b"" if self.pixels is None else self.pixels.tobytes())
        memory = f'<Memory Size="{len(blocks[-1])}" MemoryBlockID="MemBlock_{len(blocks)}"/>'
        children = "".join(child.xml(blocks) for child in self.children)
        parts = f"<Data>{data}</Data>{memory}<Children>{children}</Children>"
        return f'<Element Name="{self.name}">{parts}</Element>'


def text_field(text: str) -> bytes:
    data = text.encode("utf-16-le")
    return b"*" + struct.pack("<I", len(data) // 2) + data


def header(fields: bytes) -> bytes:
    return struct.pack("<II", 0x70, len(fields)) + fields


def describe(root: Element, blocks: list[bytes], version: int) -> bytes:
    xml = f'<LMSDataContainerHeader Version="{version}">{root.xml(blocks)}</LMSDataContainerHeader>'
    return header(text_field(xml))


def lif(*elements: Element, version: int = 2) -> bytes:
    blocks: list[bytes] = []
    file = describe(Element("Project", children=elements), blocks, version)
    for number, block in enumerate(blocks, 1):
        size = struct.pack("<cI" if version == 1 else "<cQ", b"*", len(block))
        file += header(size + text_field(f"MemBlock_{number}")) + block
    return file


def lof(image: Element) -> bytes:
    blocks: list[bytes] = []
    description = describe(image, blocks, 2)
    sizes = struct.pack("<cIcIcQ", b"*", 2, b"*", 1, b"*", len(blocks[0]))
    return header(text_field("LMS_Object_File") + sizes) + blocks[0] + description
