"""Writes the TIFF, picture, sequence and scanner ND2 samples of tests/fuzz/samples again."""

from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from PIL import Image

import nd2_files
import tiff_files
from stacks import noise

SAMPLES = Path(__file__).resolve().parents[1] / "fuzz" / "samples"
STACK = noise((2, 2, 2, 4, 5))
PLANES = STACK.reshape(-1, 4, 5)
RGB = noise((16, 16, 3), "uint8")[0, 0]
GREY = RGB[..., 0]


def write_tiffs(folder: Path) -> None:
    def write(name: str, array: Any, **options: Any) -> None:
        tifffile.imwrite(folder / name, array, **({"photometric": "minisblack", "metadata": None} | options))

    blocks = {"Info": "i", "Labels": ["a", "b"] * 4, "Ranges": (0, 9, 1, 8), "unit": "um", "spacing": 2}
    write("imagej.tif", STACK, imagej=True, metadata=blocks, resolution=(2, 2), byteorder=">")
    write("stack.ome.tif", STACK, metadata={"axes": "TCZYX", "PhysicalSizeX": 2, "UUID": "1"})
    write("shaped.tif", PLANES[:3], metadata={"axes": "YXZ"}, compression="zlib", predictor=True)
    write("big_tiles.tif", RGB, photometric="rgb", bigtiff=True, tile=(16, 16), compression="lzw")
    write("floats.tif", PLANES[:2].astype("float32"), compression="zstd", predictor=True, rowsperstrip=3)
    write("jpeg.tif", RGB, photometric="rgb", compression="jpeg")
    write("scanimage.tif", PLANES[:4], software="SI.hChannels.channelSave = [1;2]\nSI.h.framesPerSlice = 2")
    write(
        "metaseries.tif",
        GREY,
        description='<MetaData><PlaneInfo><prop id="z-position" value="1"/></PlaneInfo></MetaData>',
    )
    write("sem.tif", GREY, extratags=[(34118, "s", 0, "0\r\n0\r\n0\r\n5e-9\r\n")])
    Image.fromarray(GREY > 128).save(folder / "fax.tif", compression="group4")
    tiff_files.write_packed(folder / "packed.tif", PLANES[0] >> 4, 12)
    tiff_files.write_one_directory(folder / "one_directory.tif", PLANES, "ImageJ=1\nimages=8\nslices=8")
    tiff_files.write_lsm(folder / "zeiss.lsm", STACK[None, :1], ["a", "b"], compress=True)
    tiff_files.write_stk(folder / "metamorph.stk", PLANES, 1, 0)
    tiff_files.write_micromanager(folder / "micromanager.tif", STACK[None, :1])
    write_sets(folder)


def write_sets(folder: Path) -> None:
    with tifffile.TiffWriter(folder / "pyramid.tif") as file:
        file.write(GREY, subifds=1, metadata=None)
        file.write(GREY[::2, ::2], subfiletype=1, metadata=None)
    (folder / "set").mkdir(exist_ok=True)
    runs = ""
    for z in range(2):
        pointer = '<OME><BinaryOnly MetadataFile="a.companion.ome"/></OME>'
        tifffile.imwrite(folder / f"set/z{z}.ome.tif", PLANES[z], description=pointer, metadata=None)
        runs += f'<TiffData FirstZ="{z}"><UUID FileName="z{z}.ome.tif"/></TiffData>'
    pixels = f'<Pixels DimensionOrder="XYZCT" SizeX="5" SizeY="4" SizeZ="2">{runs}</Pixels>'
    (folder / "set/a.companion.ome").write_text(f"<OME><Image>{pixels}</Image></OME>")


def write_nd2(folder: Path) -> None:
    """Cut short, it has the size of its frames inferred from their pixels."""
    frames = np.tile(GREY[0], (4, 1, 12, 1))
    for name, compressed in (("scanner.nd2", False), ("scanner_packed.nd2", True)):
        file = nd2_files.nd2(frames, compressed=compressed, page_bytes=64, scanner=True)
        (folder / name).write_bytes(file)


def write_pictures(folder: Path) -> None:
    Image.fromarray(PLANES[0]).save(folder / "grey16.png")
    Image.fromarray(RGB).save(folder / "colour.jpg")
    Image.fromarray(PLANES[0].astype(np.uint8)).save(folder / "grey.pgm")
    for name in ("palette.png", "palette.bmp"):
        Image.fromarray(RGB).quantize(4).save(folder / name)


def write_sequence(folder: Path) -> None:
    for c, z in np.ndindex(2, 2):
        tifffile.imwrite(folder / f"s_c{c}_z{z + 1}.tif", STACK[0, c, z], metadata=None)


if __name__ == "__main__":
    for name, writer in {
        "tiff": write_tiffs,
        "nd2": write_nd2,
        "picture": write_pictures,
        "sequence/slices": write_sequence,
    }.items():
        (SAMPLES / name).mkdir(parents=True, exist_ok=True)
        writer(SAMPLES / name)
