#!/usr/bin/env python3
"""Write NAME.weights, of little-endian halves, as the C array gpuf_NAME_weights.

embed-weights.py INPUT OUTPUT
"""

import struct
import sys
from pathlib import Path


def main(source: Path, output: Path) -> None:
    halves = ",\n".join(str(half) for (half,) in struct.iter_unpack("<H", source.read_bytes()))
    name = f"gpuf_{source.stem.replace('-', '_')}_weights"
    output.write_text(
        f"#include <stdint.h>\nconst uint16_t {name}[] = {{\n{halves}\n}};\n", "ascii"
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
