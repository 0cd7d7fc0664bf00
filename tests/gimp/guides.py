"""The guided filter's formula with a guide, to check which pixels the plug-in gives it."""

from __future__ import annotations

import cv2
import numpy as np
from samples import assert_accurate, to_unit

RADIUS, SMOOTHNESS = 2, 10.0
ARGUMENTS: dict[str, object] = {"radius": RADIUS, "smoothness": SMOOTHNESS}


def lay_under(guide: np.ndarray, layer: np.ndarray, corner: tuple[int, int]) -> np.ndarray:
    """The corner is the guide's top left, in the layer's coordinates."""
    rows = np.clip(np.arange(layer.shape[0]) - corner[1], 0, guide.shape[0] - 1)
    columns = np.clip(np.arange(layer.shape[1]) - corner[0], 0, guide.shape[1] - 1)
    return guide[np.ix_(rows, columns)]


def luma(pixels: np.ndarray) -> np.ndarray:
    """From 0 to 1, whatever the alpha."""
    if pixels.shape[2] < 3:
        return to_unit(pixels[..., :1])
    values = (pixels[..., :3].astype(np.float64) @ [[299], [587], [114]]) / 1000
    is_rounded = pixels.dtype in (np.uint8, np.uint16)
    return to_unit(np.floor(values + 0.5).astype(pixels.dtype)) if is_rounded else values


def compute(values: np.ndarray, guide: np.ndarray) -> np.ndarray:
    def mean(terms: np.ndarray) -> np.ndarray:
        return np.atleast_3d(cv2.blur(terms, (2 * RADIUS + 1,) * 2))

    covariance = mean(guide * values) - mean(guide) * mean(values)
    slope = covariance / (mean(guide**2) - mean(guide) ** 2 + (SMOOTHNESS / 255) ** 2)
    return mean(slope) * guide + mean(mean(values) - slope * mean(guide))


def assert_inside(got: np.ndarray, wanted: np.ndarray) -> None:
    """Beyond the reach of the border, which the engine's own tests cover."""
    inside = np.s_[2 * RADIUS : -2 * RADIUS, 2 * RADIUS : -2 * RADIUS]
    assert_accurate(got[inside], wanted[inside])


def check(source: np.ndarray, guide: np.ndarray, got: np.ndarray) -> None:
    assert_inside(got, compute(to_unit(source), luma(guide)))
