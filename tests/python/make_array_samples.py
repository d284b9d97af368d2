"""Writes the array, Zarr, HDF5 and DICOM samples of tests/fuzz/samples again."""

import gzip
import shutil
import zlib
from pathlib import Path

import h5py
import mrcfile
import nibabel
import nrrd
import numpy as np
import zarr
from pydicom import uid

import dicom_files
from stacks import noise

SAMPLES = Path(__file__).resolve().parents[1] / "fuzz" / "samples"
VOLUME = noise((3, 4, 6))[0, 0]


def write_npy(folder: Path) -> None:
    np.save(folder / "plain.npy", VOLUME)
    np.save(folder / "fortran.npy", VOLUME.T.astype(">f4"))


def write_mrc(folder: Path) -> None:
    mrcfile.write(folder / "plain.mrc", VOLUME, voxel_size=2)
    content = (folder / "plain.mrc").read_bytes()
    (folder / "packed.map.gz").write_bytes(gzip.compress(content, mtime=0))
    (folder / "four_bits.mrc").write_bytes(
        content[:12] + bytes([101]) + content[13 : 1024 + VOLUME.size // 2]
    )


def write_nifti(folder: Path) -> None:
    for kind, name in (
        (nibabel.Nifti1Image, "one.nii"),
        (nibabel.Nifti2Image, "two.nii"),
        (nibabel.Nifti1Image, "one.nii.gz"),
    ):
        image = kind(VOLUME, None)
        notes = b"lamina_channel0_name=%41&lamina_kind=labels"
        image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", notes))
        image.to_filename(folder / name)


def write_nrrd(folder: Path) -> None:
    space = {"space dimension": 3, "space directions": np.eye(3), "space units": ["mm"] * 3}
    kinds = {"kinds": ["RGB-color", "domain", "time"], "spacings": [np.nan, 1, 2], "units": ["", "um", "ms"]}
    for encoding, header in (("raw", space), ("gzip", kinds), ("bzip2", space)):
        nrrd.write(str(folder / f"{encoding}.nrrd"), VOLUME, {"encoding": encoding} | header)
    start = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nline skip: 1\n"
    (folder / "text.nrrd").write_text(start + "encoding: text\n\nskipped\n1 2\n3 4\n")
    (folder / "hex.nrrd").write_text(start + "encoding: hex\n\nskipped\n01 02\nfe ff\n")


def write_metaimage(folder: Path) -> None:
    header = "NDims = 3\nDimSize = 6 4 3\nElementSpacing = 1 2 3\nElementType = MET_USHORT\n"
    local = "CompressedData = True\nElementDataFile = LOCAL\n"
    (folder / "packed.mha").write_bytes((header + local).encode() + zlib.compress(VOLUME.tobytes()))
    (folder / "slices").mkdir()
    (folder / "slices/a.mhd").write_text(header + "ElementDataFile = s%02d.raw 0 2 1\n")
    for z, plane in enumerate(VOLUME):
        plane.tofile(folder / f"slices/s{z:02}.raw")


def write_zarr(folder: Path) -> None:
    axes = [{"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"]
    level = {"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [3, 2, 1]}]}
    channel = {"label": "a", "color": "00FF00", "window": {"start": 0, "end": 9}}
    attributes = {"multiscales": [{"axes": axes, "datasets": [level]}], "omero": {"channels": [channel]}}
    group = zarr.create_group(folder / "two.zarr", zarr_format=2, attributes=attributes)
    group.create_array("0", data=VOLUME, chunks=(2, 4, 6))
    transpose = zarr.codecs.TransposeCodec(order=(2, 0, 1))
    zarr.create_array(
        folder / "three.zarr", data=VOLUME, chunks=(2, 2, 6), shards=(4, 4, 6), filters=transpose
    )


def write_virtual(folder: Path) -> None:
    folder.mkdir()
    with h5py.File(folder / "part.h5", "w") as file:
        file["a"] = VOLUME
    layout = h5py.VirtualLayout(VOLUME.shape, VOLUME.dtype)
    layout[:] = h5py.VirtualSource("part.h5", "a", VOLUME.shape)
    with h5py.File(folder / "a.h5", "w") as file:
        file.create_virtual_dataset("a", layout)


def write_hdf5(folder: Path) -> None:
    with h5py.File(folder / "plain.h5", "w") as file:
        file.create_dataset("a", data=VOLUME, chunks=(2, 4, 6), compression="lzf")
        file["a"].attrs.update(element_size_um=[3, 2, 1], axes=np.bytes_("tyx"))
    with h5py.File(folder / "latest.h5", "w", libver="latest") as file:
        for name, maxshape in {"fixed": None, "array": (None, 4, 6), "tree": (None, None, 6)}.items():
            file.create_dataset(name, data=VOLUME, chunks=(2, 4, 6), maxshape=maxshape, compression="gzip")
    write_virtual(folder / "virtual")
    with h5py.File(folder / "imaris.ims", "w") as file:
        file.create_dataset("DataSet/ResolutionLevel 0/TimePoint 0/Channel 0/Data", data=VOLUME, chunks=True)
        for key, value in {"X": b"5", "ExtMin0": b"1", "ExtMax0": b"11"}.items():
            file.require_group("DataSetInfo/Image").attrs[key] = np.frombuffer(value, "S1")


def write_downgrade(folder: Path) -> None:
    """Each kind of index of chunks, with more than one level."""
    with h5py.File(folder / "indices.h5", "w", libver="latest") as file:
        for name, length, maxshape in (
            ("fixed", 3, None),
            ("array", 250, (None, 1)),
            ("tree", 60, (None, None)),
        ):
            data = file.create_dataset(
                name, (length, 1), "bool", chunks=(1, 1), maxshape=maxshape, compression="lzf"
            )
            data[-60:] = data.attrs["flag"] = True


def write_dicom(folder: Path) -> None:
    dicom_files.write_series(folder / "series", VOLUME, [0, 1, 2], RescaleSlope=2)
    dicom_files.save(
        dicom_files.enhanced(VOLUME, [2, 0, 1]), folder / "enhanced.dcm", uid.ImplicitVRLittleEndian
    )
    dicom_files.save(dicom_files.picture(VOLUME), folder / "deflated.dcm", uid.DeflatedExplicitVRLittleEndian)
    for syntax in (uid.RLELossless, *dicom_files.ENCODERS):
        dicom_files.save_compressed(folder / f"{syntax.keyword}.dcm", VOLUME, syntax)


if __name__ == "__main__":
    for writer in (
        write_npy,
        write_mrc,
        write_nifti,
        write_nrrd,
        write_metaimage,
        write_zarr,
        write_hdf5,
        write_downgrade,
        write_dicom,
    ):
        place = SAMPLES / writer.__name__.removeprefix("write_")
        shutil.rmtree(place, ignore_errors=True)
        place.mkdir(parents=True)
        writer(place)
