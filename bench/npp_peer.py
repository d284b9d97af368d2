"""The rows that NVIDIA's NPP has, on CuPy's arrays.

NPP filters only planes. It is given the volume as a few tall ones, which is its fastest way, although a
filter then reaches across the edges of the slices.
"""

import ctypes
import importlib
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_uint, c_void_p
from typing import Any

import numpy as np

from peer import Peer, median_ms

SLICES_IN_PLANE = 32
BORDER_REPLICATE = 2
Filter = Callable[[Any], None]


class Pair(ctypes.Structure):
    """NppiSize or NppiPoint."""

    _fields_ = [("x", c_int), ("y", c_int)]


class StreamContext(ctypes.Structure):
    _fields_ = [
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_bytes_per_block", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    ]


def load_libraries(cupy: Any) -> list[ctypes.CDLL]:
    """Those of filters and of statistics."""
    version = cupy.cuda.runtime.runtimeGetVersion() // 1000
    return [ctypes.CDLL(f"libnpp{part}.so.{version}") for part in ("if", "ist")]


class Npp:
    """Each operation gives the work on one plane, as a function of it."""

    def __init__(self, cupy: Any, plane: Any) -> None:
        self.libraries = load_libraries(cupy)
        card = cupy.cuda.runtime.getDeviceProperties(0)
        facts = (
            "multiProcessorCount",
            "maxThreadsPerMultiProcessor",
            "maxThreadsPerBlock",
            "sharedMemPerBlock",
        )
        self.context = StreamContext(None, 0, *(card[name] for name in (*facts, "major", "minor")))
        self.cupy = cupy
        self.output = cupy.empty_like(plane)
        self.pitch_bytes = plane.strides[0]
        self.size = Pair(plane.shape[1], plane.shape[0])

    def call(self, name: str, *arguments: object) -> None:
        """Arrays are passed as their addresses."""
        symbol = f"nppi{name}_16u_C1R_Ctx"
        function = next(getattr(library, symbol) for library in self.libraries if hasattr(library, symbol))
        words = (c_void_p(one.data.ptr) if isinstance(one, self.cupy.ndarray) else one for one in arguments)
        if (status := function(*words, self.context)) != 0:
            raise RuntimeError(f"{symbol} gave the status {status}")

    def scratch(self, name: str, *before: object, after: tuple[object, ...] = ()) -> Any:
        size_bytes = c_size_t()
        self.call(name, self.size, *before, ctypes.byref(size_bytes), *after)
        return self.cupy.empty(max(size_bytes.value, 1), "uint8")

    def filter(self, name: str, *arguments: object) -> Filter:
        source = (self.pitch_bytes, self.size, Pair(0, 0))
        target = (self.output, self.pitch_bytes, self.size)
        return lambda plane: self.call(name, plane, *source, *target, *arguments, BORDER_REPLICATE)

    def gaussian(self, sigma: int) -> Filter:
        heights = np.exp(-((np.arange(-4 * sigma, 4 * sigma + 1) / sigma) ** 2) / 2)
        weights = self.cupy.asarray(heights / heights.sum(), "float32")
        return self.filter("FilterGaussAdvancedBorder", len(weights), weights)

    def median(self, side: int) -> Filter:
        scratch = self.scratch("FilterMedianBorderGetBufferSize", Pair(side, side), after=(BORDER_REPLICATE,))
        return self.filter("FilterMedianBorder", Pair(side, side), Pair(side // 2, side // 2), scratch)

    def histogram(self, bins: int) -> Filter:
        scratch = self.scratch("HistogramEvenGetBufferSize", bins + 1)
        counts = self.cupy.empty(bins, "int32")
        return lambda plane: self.call(
            "HistogramEven", plane, self.pitch_bytes, self.size, counts, bins + 1, 0, bins, scratch
        )


def npp_peer(volume: Any) -> Peer:
    """Of a CuPy array. Throws OSError if NPP is not installed."""
    cupy = importlib.import_module("cupy")

    def timed(
        operation: Callable[[Npp, int], Filter], argument: int, slow: bool = False
    ) -> Callable[[], float]:
        """A slow one's time is scaled up from a few slices, whose scratch NPP can still count in 32 bits."""

        def time_ms() -> float:
            depth = min(2 if slow else SLICES_IN_PLANE, len(volume))
            voxels = volume[: depth if slow else len(volume) // depth * depth]
            planes = list(voxels.reshape(-1, depth * volume.shape[1], volume.shape[2]))
            work = operation(Npp(cupy, planes[0]), argument)
            taken = median_ms(lambda: [*map(work, planes)], cupy.cuda.Device().synchronize, warm_up=True)
            return taken * len(volume) / len(voxels)

        return time_ms

    load_libraries(cupy)
    rows = {
        "Gaussian 2D, sigma 2": timed(Npp.gaussian, 2),
        "Median 3x3": timed(Npp.median, 3),
        "Median 5x5": timed(Npp.median, 5),
        "Median 7x7": timed(Npp.median, 7, slow=True),
        "Median 15x15": timed(Npp.median, 15, slow=True),
        "Histogram, 65,536 bins": timed(Npp.histogram, 65536),
    }
    return Peer("NPP", rows)
