"""Writing DICOM files with pydicom."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import imagecodecs
import pydicom
from pydicom import uid

from stacks import Array


def encode_lossless_jpeg(frame: Array, bits: int) -> Any:
    colours = {"colorspace": "RGB", "outcolorspace": "RGB"} if frame.ndim == 3 else {}
    return imagecodecs.jpeg8_encode(
        frame.astype("u1" if bits <= 8 else "u2"), lossless=True, bitspersample=bits, **colours
    )


ENCODERS: dict[Any, Callable[[Array, int], Any]] = {
    uid.JPEGLosslessSV1: encode_lossless_jpeg,
    uid.JPEGLSLossless: lambda frame, _: imagecodecs.jpegls_encode(frame.view(f"u{frame.itemsize}")),
    uid.JPEG2000Lossless: lambda frame, bits: imagecodecs.jpeg2k_encode(
        frame, codecformat="j2k", reversible=True, bitspersample=bits
    ),
}


def item(**attributes: Any) -> Any:
    dataset = pydicom.Dataset()
    dataset.update(attributes)
    return dataset


def picture(pixels: Array, photometric: str = "MONOCHROME2", bits: int = 0, **attributes: Any) -> Any:
    dataset = item(SOPClassUID=uid.CTImageStorage, SOPInstanceUID="1.2.3.4", SeriesInstanceUID="1.2.3")
    dataset.set_pixel_data(pixels, photometric, 8 * pixels.itemsize, generate_instance_uid=False)
    if bits:
        dataset.BitsStored, dataset.HighBit = bits, bits - 1
    # A reader has to find its way past sequences with and without a length.
    dataset.ReferencedImageSequence = [item(Rows=1, PurposeOfReferenceCodeSequence=[item(CodeValue="1")])]
    dataset["ReferencedImageSequence"].is_undefined_length = True
    dataset.ReferencedImageSequence[0].is_undefined_length_sequence_item = True
    dataset.update({"PixelSpacing": [0.5, 0.25]} | attributes)
    return dataset


def enhanced(volume: Array, order: list[int]) -> Any:
    """Slices that are 1.5 mm apart, stored in that order."""
    shared = item(
        PixelMeasuresSequence=[item(PixelSpacing=[2, 3])],
        PlaneOrientationSequence=[item(ImageOrientationPatient=[1, 0, 0, 0, 1, 0])],
        PixelValueTransformationSequence=[item(RescaleSlope=2, RescaleIntercept=1)],
    )
    frames = [item(PlanePositionSequence=[item(ImagePositionPatient=[0, 0, 1.5 * z])]) for z in order]
    return picture(
        volume[order], SharedFunctionalGroupsSequence=[shared], PerFrameFunctionalGroupsSequence=frames
    )


def save(dataset: Any, path: Path, syntax: Any = None) -> None:
    dataset.file_meta.TransferSyntaxUID = syntax or dataset.file_meta.TransferSyntaxUID
    path.parent.mkdir(parents=True, exist_ok=True)
    dataset.save_as(path, enforce_file_format=True)


def save_compressed(path: Path, frames: Array, syntax: Any, bits: int = 0, fragments: int = 1) -> None:
    dataset = picture(frames, "RGB" if frames.ndim == 4 else "MONOCHROME2", bits)
    if syntax == uid.RLELossless:
        dataset.compress(syntax, generate_instance_uid=False)
    else:
        encoded = [bytes(ENCODERS[syntax](frame, dataset.BitsStored)) for frame in frames]
        dataset.PixelData = pydicom.encaps.encapsulate(encoded, fragments, has_bot=False)
    save(dataset, path, syntax)


def write_series(
    folder: Path,
    volume: Array,
    depths: Iterable[float],
    prefix: str = "",
    each: Callable[[int], dict[str, Any]] = lambda _: {},
    **attributes: Any,
) -> None:
    """Up to seven coronal slices, whose names and numbers do not follow their positions."""
    for z, (plane, depth) in enumerate(zip(volume, depths, strict=True)):
        number = z * 3 % 7
        own: dict[str, Any] = {
            "ImagePositionPatient": [-9, depth, 7],
            "ImageOrientationPatient": [1, 0, 0, 0, 0, -1],
        }
        dataset = picture(plane, InstanceNumber=number, SliceThickness=9, **own | attributes | each(z))
        save(dataset, folder / f"{prefix}IM{number}")
