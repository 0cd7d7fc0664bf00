"""Files as cameras and scanners save them, made without GIMP."""

from __future__ import annotations

import io
import struct
import zlib
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import oracle
import tifffile
from PIL import Image
from samples import gamma_profile, noise

SIZE = (60, 40)
RGB = noise(size=SIZE)
DEEP = noise("uint16", 4, SIZE)
FLOAT = noise("float32", 1, SIZE)
PAGES = [RGB, noise(size=(30, 70), seed=2), noise(size=SIZE, seed=3)]
BITS = [(page[..., :1] > 128).astype(np.uint8) * 255 for page in PAGES[:2]]
PROFILE = gamma_profile(1.796875, 3)
ORIENTATION, ARTIST = 274, 315


def picture(pixels: np.ndarray, mode: str | None = None) -> Image.Image:
    return Image.fromarray(pixels.squeeze()).convert(mode)


def encode(kind: str, *pages: Image.Image, **options: Any) -> bytes:
    file = io.BytesIO()
    more = {"save_all": True, "append_images": pages[1:]} if pages[1:] else {}
    pages[0].save(file, kind, **more, **options)
    return file.getvalue()


def plain(kind: str = "png", mode: str | None = None, **options: Any) -> bytes:
    return encode(kind, picture(RGB, mode), **options)


def tagged(kind: str, orientation: int, **options: Any) -> bytes:
    tags = Image.Exif()
    tags.update({ORIENTATION: orientation, ARTIST: "Ann"})
    options["tiffinfo" if kind == "tiff" else "exif"] = tags
    return plain(kind, icc_profile=PROFILE, dpi=(600, 600), **options)


def tiff(pixels: np.ndarray, **options: Any) -> bytes:
    file = io.BytesIO()
    tifffile.imwrite(file, pixels.squeeze(), metadata=None, **options)
    return file.getvalue()


def deep_png() -> bytes:
    return cv2.imencode(".png", DEEP[..., [2, 1, 0, 3]])[1].tobytes()


def sample(name: str) -> bytes:
    return (Path(__file__).resolve().parent / "files" / name).read_bytes()


def png_chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def vast_png() -> bytes:
    header = png_chunk(b"IHDR", struct.pack(">2I5B", 100000, 100000, 8, 2, 0, 0, 0))
    return plain()[:8] + header + plain()[33:]


def vast_jpeg() -> bytes:
    return plain("jpeg").replace(
        struct.pack(">2H", *SIZE[::-1]), struct.pack(">2H", 65000, 65000), 1
    )


def cut(file: bytes) -> bytes:
    return file[: len(file) * 2 // 3]


def scratched(file: bytes) -> bytes:
    return cut(file) + b"\xff\xd0" * 20 + file[len(cut(file)) + 40 :]


def read(path: Path) -> list[np.ndarray]:
    """Every page, as stored."""
    content = path.read_bytes()
    if content.startswith((b"II", b"MM")):
        return [np.atleast_3d(page.asarray()) for page in tifffile.TiffFile(path).pages]
    pixels = np.atleast_3d(cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED))
    return [pixels[..., [2, 1, 0, 3][: pixels.shape[2]]] if pixels.shape[2] > 2 else pixels]


def check_blurred(path: Path, *sources: np.ndarray) -> None:
    """As by box-blur --radius 1."""
    for source, page in zip(sources, read(path), strict=True):
        oracle.check("box-blur", np.ascontiguousarray(source), {"radius": 1}, page)
