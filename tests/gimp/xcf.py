"""Writes and reads XCF files: the one way in and out of GIMP that changes no bit."""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

TILE = 64
END, SELECTED, SELECTION, OFFSETS, COMPRESSION, PARASITES = 0, 2, 4, 15, 17, 21
ZLIB = b"\x02"
PRECISIONS = {"u1": 100, "u2": 200, "u4": 300, "f2": 500, "f4": 600, "f8": 700}
CURVES = {"linear": 0, "non-linear": 50, "perceptual": 75}
LAYER_TYPES = {3: 0, 4: 1, 1: 2, 2: 3}


@dataclass
class Layer:
    """Pixels have the shape (height, width, channels), as masks and channels do."""

    pixels: np.ndarray
    name: str = "layer"
    offset: tuple[int, int] = (0, 0)
    mask: np.ndarray | None = None


@dataclass
class Image:
    layers: list[Layer]
    size: tuple[int, int] | None = None  # width and height; the first layer's by default
    curve: str = "non-linear"
    profile: bytes | None = None
    selection: np.ndarray | None = None
    channels: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def pixels(self) -> np.ndarray:
        return self.layers[0].pixels


def _tiles(width: int, height: int) -> Iterator[tuple[slice, slice]]:
    for y in range(0, height, TILE):
        for x in range(0, width, TILE):
            yield slice(y, y + TILE), slice(x, x + TILE)


def _string(text: str) -> bytes:
    data = text.encode() + b"\0"
    return struct.pack(">I", len(data)) + data


class _Writer(io.BytesIO):
    def words(self, *numbers: int) -> None:
        self.write(struct.pack(f">{len(numbers)}i", *numbers))

    def properties(self, properties: dict[int, bytes]) -> None:
        for kind, payload in {**properties, END: b""}.items():
            self.words(kind, len(payload))
            self.write(payload)

    def pointers(self, parts: Sequence[Callable[[], object] | None]) -> None:
        """Writes a table of offsets, then the parts that it points to."""
        table = self.tell()
        self.write(bytes(8 * len(parts)))
        offsets = []
        for part in parts:
            offsets.append(self.tell() if part else 0)
            if part:
                part()
        self.seek(table)
        self.write(struct.pack(f">{len(parts)}Q", *offsets))
        self.seek(0, io.SEEK_END)

    def level(self, pixels: np.ndarray) -> None:
        height, width = pixels.shape[:2]
        big = pixels.astype(pixels.dtype.newbyteorder(">"))
        tiles = [zlib.compress(big[tile].tobytes(), 1) for tile in _tiles(width, height)]
        self.words(width, height)
        self.pointers([*(partial(self.write, tile) for tile in tiles), None])

    def hierarchy(self, pixels: np.ndarray) -> None:
        self.words(pixels.shape[1], pixels.shape[0], pixels.shape[2] * pixels.itemsize)
        self.pointers([partial(self.level, pixels), None])

    def channel(self, name: str, pixels: np.ndarray, properties: dict[int, bytes]) -> None:
        self.words(pixels.shape[1], pixels.shape[0])
        self.write(_string(name))
        self.properties(properties)
        self.pointers([partial(self.hierarchy, pixels)])

    def layer(self, layer: Layer, selected: bool) -> None:
        height, width, channels = layer.pixels.shape
        self.words(width, height, LAYER_TYPES[channels])
        self.write(_string(layer.name))
        self.properties(
            {OFFSETS: struct.pack(">2i", *layer.offset), **({SELECTED: b""} if selected else {})}
        )
        mask = None if layer.mask is None else partial(self.channel, "mask", layer.mask, {})
        self.pointers([partial(self.hierarchy, layer.pixels), mask])


def write(path: Path, image: Image) -> None:
    """GIMP will save the image with zlib too, which is all that read() understands."""
    out = _Writer()
    pixels = image.pixels
    out.write(b"gimp xcf v012\0")
    out.words(*(image.size or pixels.shape[1::-1]), 0 if pixels.shape[2] > 2 else 1)
    out.words(PRECISIONS[pixels.dtype.str[1:]] + CURVES[image.curve])

    properties = {COMPRESSION: ZLIB}
    if image.profile:
        header = _string("icc-profile") + struct.pack(">2I", 3, len(image.profile))
        properties[PARASITES] = header + image.profile
    out.properties(properties)

    layers = [partial(out.layer, layer, True) for layer in image.layers]
    channels = [partial(out.channel, name, data, {}) for name, data in image.channels.items()]
    if image.selection is not None:
        channels.append(partial(out.channel, "selection", image.selection, {SELECTION: b""}))
    out.pointers([*layers, None, *channels, None])
    path.write_bytes(out.getvalue())


class _Reader(io.BytesIO):
    pointer_size = 8
    dtype = np.dtype("u1")

    def words(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f">{count}i", self.read(4 * count))

    def string(self) -> str:
        return self.read(self.words(1)[0])[:-1].decode()

    def pointer(self) -> int:
        return int.from_bytes(self.read(self.pointer_size), "big")

    def pointers(self) -> list[int]:
        return list(iter(self.pointer, 0))

    def properties(self) -> dict[int, bytes]:
        found = {}
        while (header := self.words(2))[0] != END:
            found[header[0]] = self.read(header[1])
        return found

    def hierarchy(self, offset: int) -> np.ndarray:
        self.seek(offset)
        width, height, pixel_size = self.words(3)
        self.seek(self.pointer() + 8)
        pixels = np.empty((height, width, pixel_size // self.dtype.itemsize), self.dtype)
        for tile, start in zip(_tiles(width, height), self.pointers(), strict=True):
            self.seek(start)
            data = zlib.decompressobj().decompress(self.read(2 * TILE * TILE * pixel_size))
            big = np.frombuffer(data, self.dtype.newbyteorder(">"))
            pixels[tile] = big.reshape(pixels[tile].shape)
        return pixels

    def channel(self, offset: int) -> tuple[str, dict[int, bytes], np.ndarray]:
        self.seek(offset + 8)
        return self.string(), self.properties(), self.hierarchy(self.pointer())

    def layer(self, offset: int) -> Layer:
        self.seek(offset + 12)
        name, properties = self.string(), self.properties()
        pixels, mask = self.pointer(), self.pointer()
        x, y = struct.unpack(">2i", properties[OFFSETS])
        return Layer(self.hierarchy(pixels), name, (x, y), self.channel(mask)[2] if mask else None)


def read(path: Path) -> Image:
    """Groups and their children come as one flat list. The profile is left out."""
    source = _Reader(path.read_bytes())
    version = int(source.read(14)[10:13])
    width, height, _, precision = source.words(4)
    source.pointer_size = 8 if version >= 11 else 4
    source.dtype = np.dtype(next(k for k, v in PRECISIONS.items() if v == precision // 100 * 100))
    if source.properties()[COMPRESSION] != ZLIB:
        raise ValueError(f"{path} is not compressed with zlib")

    layers, channels = source.pointers(), source.pointers()
    curve = next(name for name, number in CURVES.items() if number == precision % 100)
    image = Image([source.layer(offset) for offset in layers], (width, height), curve)
    for name, properties, pixels in map(source.channel, channels):
        if SELECTION in properties:
            image.selection = pixels
        else:
            image.channels[name] = pixels
    return image
