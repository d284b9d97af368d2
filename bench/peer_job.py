"""A whole job as a user would script it, for compare.py to time as a process.

Usage: python bench/peer_job.py denoise|count cuda|cpu INPUT OUTPUT
"""

import importlib
import os
import sys

import numpy as np
import tifffile


def main(job: str, device: str, source: str, result: str) -> None:
    on_gpu = device == "cuda"
    arrays = importlib.import_module("cupy" if on_gpu else "numpy")
    ndi = importlib.import_module("cupyx.scipy.ndimage" if on_gpu else "scipy.ndimage")
    to_host = arrays.asnumpy if on_gpu else np.asarray
    volume = arrays.asarray(tifffile.imread(source, maxworkers=os.cpu_count()))
    if job == "denoise":
        tifffile.imwrite(result, to_host(ndi.gaussian_filter(volume, 2, mode="nearest")))
        return
    labels = ndi.label(volume > 600, np.ones((3, 3, 3), bool))[0].ravel()
    columns = [arrays.bincount(labels), arrays.bincount(labels, weights=volume.ravel())]
    np.savetxt(result, to_host(arrays.stack(columns, axis=1))[1:], delimiter=",", header="voxels,sum")


if __name__ == "__main__":
    main(*sys.argv[1:])
