#!/usr/bin/env python3
"""Write the C file that holds the fat binaries: embed-kernels.py OUTPUT TOOLKIT [FATBIN...]."""

import struct
import sys
from pathlib import Path


def as_array(name: str, data: bytes) -> str:
    """Use 64-bit words, which the driver wants a fat binary aligned to."""
    padded = data + bytes(-len(data) % 8)
    words = ",\n".join(f"{word:#x}" for (word,) in struct.iter_unpack("<Q", padded))
    return f"static const guint64 {name}[] = {{\n{words}\n}};\n"


def main(output: str, toolkit: str, *fatbins: str) -> None:
    paths = [Path(name) for name in fatbins]
    arrays = "".join(as_array(f"image_{i}", path.read_bytes()) for i, path in enumerate(paths))
    entries = "".join(f'{{ "{path.stem}", image_{i} }},\n' for i, path in enumerate(paths))
    Path(output).write_text(
        '#include "gpu/backends/cuda/cuda-driver.h"\n'
        f"{arrays}"
        f"const GpufCudaModule gpuf_cuda_modules[] = {{\n{entries}{{ NULL, NULL }}\n}};\n"
        f"const gint gpuf_cuda_toolkit = {int(toolkit)};\n",
        encoding="ascii",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
