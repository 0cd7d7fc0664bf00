"""Applies GEGL operations in GIMP 3, and reads what the module logs."""

from __future__ import annotations

import re
from dataclasses import dataclass

import scheme
from harness import Arguments, Gimp

CHUNK = re.compile(
    r"chunk (\d+)x(\d+)[-+]\d+[-+]\d+ on (.*): (\d+) us, reading (\d+) us, writing (\d+) us"
)


@dataclass
class Chunk:
    pixels: int
    device: str
    seconds: float
    reading: float
    writing: float

    @property
    def on_gpu(self) -> bool:
        return not self.device.startswith("CPU")


def chunks(output: str) -> list[Chunk]:
    return [
        Chunk(int(width) * int(height), device, *(int(time) / 1e6 for time in times))
        for width, height, device, *times in CHUNK.findall(output)
    ]


def _apply(gimp: Gimp, verb: str, operation: str, drawable: int, arguments: Arguments) -> None:
    name = operation if ":" in operation else f"gpu-filters:{operation}"
    words = " ".join(f"#:{key} {scheme.literal(value)}" for key, value in arguments.items())
    procedure = f"gimp-drawable-{verb}-new-filter"
    gimp.eval(f'({procedure} {drawable} "{name}" "" LAYER-MODE-REPLACE 1.0 {words})')


def merge(gimp: Gimp, operation: str, drawable: int, arguments: Arguments) -> None:
    """Changes the pixels. An operation with no prefix is one of ours."""
    _apply(gimp, "merge", operation, drawable, arguments)


def append(gimp: Gimp, operation: str, layer: int, arguments: Arguments) -> None:
    """Adds a layer effect."""
    _apply(gimp, "append", operation, layer, arguments)
