"""Pixels and colour profiles to test with, and ways to compare them."""

from __future__ import annotations

import struct
from pathlib import Path

import cv2
import numpy as np
import xcf

PHOTOS = Path(__file__).resolve().parent.parent / "photos"


def white(dtype: np.dtype | str) -> float:
    return float(np.iinfo(dtype).max) if np.dtype(dtype).kind == "u" else 1.0


def from_unit(values: np.ndarray, dtype: np.dtype | str) -> np.ndarray:
    if np.dtype(dtype).kind == "u":
        values = np.floor(np.clip(values, 0, 1) * white(dtype) + 0.5)
    return values.astype(dtype)


def to_unit(pixels: np.ndarray) -> np.ndarray:
    return pixels.astype(np.float64) / white(pixels.dtype)


def photo(name: str) -> np.ndarray:
    pixels = cv2.imread(str(PHOTOS / f"{name}.png"), cv2.IMREAD_UNCHANGED)
    return np.ascontiguousarray(np.atleast_3d(pixels)[..., ::-1])


def mirrored_photo(width: int, height: int) -> np.ndarray:
    tile = photo("coffee")
    padding = ((0, height - tile.shape[0]), (0, width - tile.shape[1]), (0, 0))
    return np.pad(tile, padding, "symmetric")


def noise(
    dtype: str = "uint8", channels: int = 3, size: tuple[int, int] = (150, 70), seed: int = 1
) -> np.ndarray:
    """Waves under noise that fills every bit. Any alpha has clear and opaque patches."""
    width, height = size
    random = np.random.default_rng(seed)
    y, x, c = np.ogrid[:height, :width, :channels]
    values = 0.4 + 0.4 * np.sin(x / 7 + c + seed) * np.cos(y / 5 - c)
    values = values + 0.2 * random.random((height, width, channels))
    if channels % 2 == 0:
        values[..., -1] = np.clip(3 * values[..., -1] - 0.8, 0, 1)
    return from_unit(values, dtype)


def srgb_to_linear(values: np.ndarray) -> np.ndarray:
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(values: np.ndarray) -> np.ndarray:
    return np.where(values <= 0.0031308, values * 12.92, 1.055 * values ** (1 / 2.4) - 0.055)


def gamma_profile(gamma: float, channels: int) -> bytes:
    """A grey profile, or one with wide RGB primaries. The gamma is a multiple of 1/256."""

    def xyz(*values: float) -> bytes:
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(v * 65536) for v in values))

    d50 = xyz(0.9642, 1.0, 0.8249)
    curve = b"curv" + struct.pack(">2I2H", 0, 1, round(gamma * 256), 0)
    tags = {b"desc": b"desc" + struct.pack(">2I", 0, 5) + b"Test".ljust(84, b"\0"), b"wtpt": d50}
    if channels > 2:
        tags[b"rXYZ"] = xyz(0.6097, 0.3111, 0.0195)
        tags[b"gXYZ"] = xyz(0.2053, 0.6257, 0.0609)
        tags[b"bXYZ"] = xyz(0.1492, 0.0632, 0.7445)
        tags |= dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], curve)
    else:
        tags[b"kTRC"] = curve

    table, body = struct.pack(">I", len(tags)), b""
    start = 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">2I", start + len(body), len(data))
        body += data
    header = struct.pack(">3I", start + len(body), 0, 0x02100000) + b"mntr"
    header += (b"RGB " if channels > 2 else b"GRAY") + b"XYZ " + bytes(12) + b"acsp"
    return (header.ljust(68, b"\0") + d50[8:]).ljust(128, b"\0") + table + body


def assert_same_bits(got: np.ndarray, wanted: np.ndarray) -> None:
    assert (got.shape, got.dtype) == (wanted.shape, wanted.dtype)
    np.testing.assert_array_equal(got.view(f"u{got.itemsize}"), wanted.view(f"u{got.itemsize}"))


def assert_same_but_for_babl(got: np.ndarray, wanted: np.ndarray) -> None:
    """babl picks a tone curve's code by timing it, so two processes may round differently.

    That tips the odd comparison, and a chain of edges with it.
    """
    assert (np.abs(to_unit(got) - to_unit(wanted)) > 1e-4).mean() < 0.002


def assert_same_image(got: xcf.Image, wanted: xcf.Image) -> None:
    def arrays(image: xcf.Image) -> list[np.ndarray]:
        masks = [layer.mask for layer in image.layers if layer.mask is not None]
        return [*(layer.pixels for layer in image.layers), *masks, *image.channels.values()]

    for one, other in zip(arrays(got), arrays(wanted), strict=True):
        assert_same_bits(one, other)


def assert_accurate(got: np.ndarray, wanted: np.ndarray, gamma_curve: bool = False) -> None:
    """The accuracy rules, for wanted values from 0 to 1.

    babl defines the encodings, and its gamma curves stray from the formula by up to 4e-4.
    """
    if got.dtype == np.uint8:
        difference = np.abs(got.astype(int) - from_unit(wanted, "uint8"))
        assert difference.max() <= 1, f"{difference.max()} levels out"
        assert difference.mean() <= 0.01, f"{difference.mean():.1%} of the samples differ"
    else:
        np.testing.assert_allclose(to_unit(got), wanted, rtol=0, atol=5e-4 if gamma_curve else 1e-4)
