"""Compares operations with independent references. A test module only lists its cases:

    CASES = [
        Case("math op=add value=3", per_voxel(lambda a: a + 3), nan=True),
        Case("gaussian sigma=2", per_image(lambda a: ndimage.gaussian_filter(a, 2, mode="nearest")), CLOSE),
    ]
    test_agrees_with_its_reference = reference_test(CASES)

Each case runs on each device, once for each of STACKS. A run is a process, which takes 0.4 s on a GPU, so
give an operation a few cases that differ in kind. A reference that needs more than NumPy, SciPy and
scikit-image gets it from pytest.importorskip when it is called.

Previews, budgets and caching are tested for all operations at once, from tests/pipeline/examples.cpp.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pytest

from program import Cli
from stacks import Array, noise, write_stack

Zyx = tuple[float, float, float]
# From a TCZYX stack in float64, and the type that the step computes in, to TCZYX values. They are rounded
# and saturated afterwards.
Reference = Callable[[Array, np.dtype[Any]], Array]

# Of every stack, as z, y, x.
SPACING_UM = (0.5, 0.2, 0.25)

# Every kernel type, and one that is converted first. A radius of 3 is larger than the last stack.
STACKS = {
    "uint8-hyperstack": noise((3, 2, 5, 9, 35), "uint8"),
    "uint16-volume": noise((7, 37, 67), "uint16"),
    "int16-one-slice": noise((2, 1, 33, 19), "int16"),
    "float32-hyperstack": noise((2, 2, 6, 17, 21), "float32"),
    "int32-tiny": noise((2, 3, 2), "int32") // 2**16,
}


@dataclass(frozen=True)
class Tolerance:
    # For an integer result.
    grey_levels: float = 0
    # For a float result: a share of the range of the reference's finite values.
    of_range: float = 0


EXACT = Tolerance()
CLOSE = Tolerance(grey_levels=1, of_range=1e-4)


@dataclass(frozen=True)
class Case:
    # Several steps are joined by " | ".
    step: str
    reference: Reference
    tolerance: Tolerance = EXACT
    # Of the result, if that is not the type that the step computes in.
    dtype: str | None = None
    # The reference knows what to do with NaN, so the last channel of a float stack gets some.
    nan: bool = False
    # The step works on any type as it is, as geometry does.
    any_type: bool = False
    # Side files that the step names, each made from the stack: {"flat.tif": flat_for}.
    files: Mapping[str, Callable[[Array], Array]] = field(default_factory=dict)
    # TCZYX stacks by name, where STACKS or some of them do not suit the step.
    stacks: Mapping[str, Array] = field(default_factory=lambda: STACKS)


def per_voxel(function: Callable[[Array], Array]) -> Reference:
    """`function` takes the whole TCZYX stack."""
    return lambda stack, _: function(stack)


def per_volume(function: Callable[[Array, np.dtype[Any]], Array]) -> Reference:
    """`function` takes the ZYX volume of one channel and time point, and the type."""
    return lambda stack, dtype: np.array([[function(volume, dtype) for volume in frame] for frame in stack])


def per_image(function: Callable[[Array], Array]) -> Reference:
    """`function` takes a volume without its axes of length 1, and keeps its shape."""
    return per_volume(lambda volume, _: function(volume.squeeze()).reshape(volume.shape))


def on_long_axes(size: Zyx, volume: Array) -> list[float]:
    """`size`, with 0 where the volume has one voxel."""
    return [0 if length == 1 else value for value, length in zip(size, volume.shape, strict=True)]


def rounded(values: Array, dtype: np.dtype[Any]) -> Array:
    """To nearest, ties to even, and saturated. NaN becomes 0 in an integer."""
    if dtype.kind == "f":
        return values.astype(dtype)
    return np.asarray(np.rint(np.nan_to_num(values)).clip(np.iinfo(dtype).min, np.iinfo(dtype).max), dtype)


def expected(case: Case, stack: Array) -> Array:
    kernel_types = {"uint8": "uint8", "uint16": "uint16", "int16": "int16", "int8": "int16"}
    computed_in = stack.dtype if case.any_type else np.dtype(kernel_types.get(stack.dtype.name, "float32"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        values = case.reference(stack.astype(computed_in).astype(np.float64), computed_in)
        return rounded(values, np.dtype(case.dtype or computed_in))


def assert_agree(actual: Array, wanted: Array, tolerance: Tolerance = EXACT) -> None:
    """In type, shape and values. NaN agrees with NaN."""
    assert (actual.dtype, actual.shape) == (wanted.dtype, wanted.shape)
    bound = tolerance.grey_levels
    if wanted.dtype.kind == "f":
        finite = wanted[np.isfinite(wanted)].astype(np.float64)
        bound = tolerance.of_range * float(np.ptp(finite) or abs(finite[0])) if finite.size else 0
    if bound == 0:
        np.testing.assert_array_equal(actual, wanted)
    else:
        np.testing.assert_allclose(actual.astype(np.float64), wanted.astype(np.float64), rtol=0, atol=bound)


def with_nan(stack: Array) -> Array:
    """A copy whose last channel has NaN here and there, and in one corner of every slice."""
    stack = stack.copy()
    channel = stack[:, -1]
    channel[np.random.default_rng(1).random(channel.shape) < 0.1] = np.nan
    channel[..., :3, :4] = np.nan
    return stack


def check_case(cli: Cli, device: str, case: Case, stack: Array) -> None:
    if case.nan and stack.dtype.kind == "f":
        stack = with_nan(stack)
    wanted = expected(case, stack)
    for name, make in case.files.items():
        write_stack(cli.folder / name, make(stack), SPACING_UM)
    actual = cli.process(stack, *case.step.split(" | "), device=device, spacing_um=SPACING_UM)
    assert_agree(actual, wanted, case.tolerance)


def reference_test(cases: Sequence[Case]) -> Callable[..., None]:
    """The test of `cases`, for a module to bind to a name that begins with test_."""
    runs = [
        pytest.param(case, stack, id=f"{case.step}-{name}")
        for case in cases
        for name, stack in case.stacks.items()
    ]

    @pytest.mark.parametrize(("case", "stack"), runs)
    def test(cli: Cli, device: str, case: Case, stack: Array) -> None:
        check_case(cli, device, case, stack)

    return test
