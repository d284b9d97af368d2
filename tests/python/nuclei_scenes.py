"""Simulated nuclei with known labels, and the score of a segmentation against labels."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from stacks import Array


@dataclass(frozen=True)
class Scene:
    """Lengths are in pixels along x, and brightness is in photons."""

    shape: tuple[int, int, int] = (1, 240, 240)
    spacing: tuple[float, float, float] = (2, 1, 1)
    diameter: float = 18
    most: int = 999
    # The least distance between centres, as a share of that at which balls touch.
    apart: float = 1
    brightness: tuple[float, float] = (80, 120)
    background: float = 10
    # Added to the background in hills a few nuclei wide.
    hills: float = 0
    # The brightness of these parts, relative to the rest of a nucleus.
    nucleoli: float = 1
    core: float = 1
    seed: int = 0

    def render(self) -> tuple[Array, Array]:
        """The ZYX image, in uint16 with shot noise, and its labels."""
        random = np.random.default_rng(self.seed)
        places = np.moveaxis(np.indices(self.shape), 0, -1) * np.array(self.spacing, float)
        labels, light = np.zeros(self.shape, int), np.zeros(self.shape)
        nearest = np.ones(self.shape)
        for label, (centre, radius) in enumerate(self.balls(random, places[-1, -1, -1]), 1):
            reach = zip(centre - 1.3 * radius, centre + 1.3 * radius, self.spacing, strict=True)
            box = tuple(slice(max(int(low / step), 0), int(high / step) + 1) for low, high, step in reach)
            offsets = (places[box] - centre) / radius
            turned = (offsets[..., 2] + 1j * offsets[..., 1]) * np.exp(1j * random.uniform(0, np.pi))
            stretch = random.uniform(1, 1.25)
            depth = np.sqrt(
                offsets[..., 0] ** 2 + (turned.real / stretch) ** 2 + (turned.imag * stretch) ** 2
            )
            stain = np.where(depth < 0.7, self.core, 1.0)
            for spot in random.uniform(-0.45, 0.45, (3, 3)) * (np.array(self.shape) > 1):
                stain[np.linalg.norm(offsets - spot, axis=-1) < 0.22] *= self.nucleoli
            own = depth < nearest[box]
            nearest[box][own], labels[box][own] = depth[own], label
            light[box][own] = stain[own] * np.exp(random.uniform(*np.log(self.brightness)))
        light = ndimage.gaussian_filter(light, self.diameter * np.array([0.06, 0.04, 0.04]) / self.spacing)
        waves = np.sin(0.8 * places[..., 2] / self.diameter) * np.cos(0.6 * places[..., 1] / self.diameter)
        return random.poisson(light + self.background + self.hills * (1 + waves) / 2).astype("uint16"), labels

    def balls(self, random: np.random.Generator, extent: Array) -> list[tuple[Array, float]]:
        centres, radii = np.empty((0, 3)), np.empty(0)
        for _ in range(2000):
            centre, radius = random.random(3) * extent, self.diameter / 2 * random.uniform(0.85, 1.15)
            clear = np.linalg.norm(centres - centre, axis=1) > self.apart * (radii + radius)
            if len(radii) < self.most and clear.all():
                centres, radii = np.vstack([centres, centre]), np.append(radii, radius)
        return list(zip(centres, radii, strict=True))


def overlaps(found: Array, truth: Array) -> Array:
    """The intersection over the union of each true object (rows) with each that was found."""
    rows, columns = (np.unique(np.append(0, labels), return_inverse=True)[1] for labels in (truth, found))
    shape = (rows.max() + 1, columns.max() + 1)
    both = np.bincount(np.ravel_multi_index((rows, columns), shape), minlength=np.prod(shape)).reshape(shape)
    return np.asarray(both / (both.sum(axis=0) + both.sum(axis=1)[:, None] - both))[1:, 1:]


def f1(found: Array, truth: Array) -> float:
    """Objects match at an overlap above 0.5, which each can have with one other at the most."""
    matches = overlaps(found, truth) > 0.5
    return float(2 * matches.sum() / sum(matches.shape))
