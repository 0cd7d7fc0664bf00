#!/usr/bin/env python3
"""Write the C file that holds the fat binaries, and defines gpuf_cuda_build."""

import argparse
import re
import struct
import sys
from pathlib import Path

sys.dont_write_bytecode = True
import kernel_sources  # noqa: E402

CURE = "Run packaging/kernels again, and give -Dkernels the folder that it prints."


def as_array(name: str, data: bytes) -> str:
    """Use 64-bit words, which the driver wants a fat binary aligned to."""
    padded = data + bytes(-len(data) % 8)
    words = ",\n".join(f"{word:#x}" for (word,) in struct.iter_unpack("<Q", padded))
    return f"static const guint64 {name}[] = {{\n{words}\n}};\n"


def list_targets(kind: str, targets: str) -> str:
    return ", ".join([*re.findall(kind + r"_(\d+)", targets), "0"])


def check_released(fatbins: list[Path], root: Path) -> list[Path]:
    """Stale kernels would misread their arguments. Return the files that could make them stale."""
    for fatbin in fatbins:
        if not fatbin.is_file():
            sys.exit(f"{fatbin} is missing. {CURE}")
        if changed := kernel_sources.find_changed(fatbin, root):
            sys.exit(f"{changed} has changed since {fatbin} was made. {CURE}")
    return [root / name for fatbin in fatbins for name in kernel_sources.read(fatbin)]


def escape_for_make(path: Path) -> str:
    return re.sub(r"([ #])", r"\\\1", str(path)).replace("$", "$$")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("depfile", type=Path)
    parser.add_argument("toolkit", help="such as 12.9")
    parser.add_argument("targets", help="such as sm_86,compute_86")
    parser.add_argument("--made-from", type=Path, help="the sources that released kernels must fit")
    parser.add_argument("fatbins", nargs="*", type=Path)
    args = parser.parse_intermixed_args()

    sources = check_released(args.fatbins, args.made_from) if args.made_from else []
    inputs = " ".join(map(escape_for_make, sorted({*args.fatbins, *sources})))
    args.depfile.write_text(f"{escape_for_make(args.output)}: {inputs}\n", encoding="utf-8")

    major, minor = map(int, args.toolkit.split("."))
    images = {f"image_{i}": path for i, path in enumerate(args.fatbins)}
    arrays = "".join(as_array(name, path.read_bytes()) for name, path in images.items())
    entries = "".join(f'{{ "{path.stem}", {name} }},\n' for name, path in images.items())
    args.output.write_text(
        '#include "gpu/backends/cuda/cuda-build.h"\n'
        f"{arrays}"
        f"static const gint machine_code[] = {{ {list_targets('sm', args.targets)} }};\n"
        f"static const gint ptx[] = {{ {list_targets('compute', args.targets)} }};\n"
        f"static const GpufCudaModule modules[] = {{\n{entries}{{ NULL, NULL }}\n}};\n"
        "const GpufCudaBuild gpuf_cuda_build = "
        f"{{ {major * 1000 + minor * 10}, machine_code, ptx, modules }};\n",
        encoding="ascii",
    )


if __name__ == "__main__":
    main()
