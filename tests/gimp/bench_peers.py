"""Times the retouching operations beside GEGL's own, on the CPU, in GIMP 3.

Both go through gimp-drawable-merge-new-filter on the same pixels and threads, so both times include
GIMP's. A corner of our result is checked against the oracle first. A rival that would take minutes
is timed on a crop, and scaled.
"""

from __future__ import annotations

import os
import statistics
import time

import cv2
import effects
import numpy as np
import oracle
import samples
from harness import Arguments, Gimp

WHOLE, CROP = (6000, 4000), (400, 400)
CORNER, MARGIN = 24, 200

SIGMA_10 = {"std-dev-x": 10.0, "std-dev-y": 10.0}
PRECISIONS = {"uint8": "U8", "uint16": "U16", "float32": "FLOAT"}

# Ours, its type, the rival, the rival's size, and the factor to beat it by.
CASES: list[tuple[str, Arguments, str, str, Arguments, tuple[int, int], float]] = [
    ("gaussian-blur", {"sigma": 10.0}, "uint8", "gaussian-blur", SIGMA_10, WHOLE, 3),
    ("unsharp-mask", {}, "uint8", "unsharp-mask", {"std-dev": 3.0, "scale": 0.5}, WHOLE, 3),
    *(
        ("median", {"radius": r}, dtype, "median-blur", {"radius": r, **exact}, size, 1)
        for dtype in PRECISIONS
        for exact in [{} if dtype == "uint8" else {"high-precision": True}]
        for r, size in [(15, (1500, 1000)), (100, (1000, 600))]
    ),
    (
        "surface-blur",
        {"radius": 100},
        "uint8",
        "gaussian-blur-selective",
        {"blur-radius": 100.0, "max-delta": 0.15},
        CROP,
        100,
    ),
]


def load(gimp: Gimp, pixels: np.ndarray, dtype: str) -> int:
    path = gimp.folder / "photo.ppm"
    cv2.imwrite(str(path), pixels[..., ::-1])
    image = gimp.load(path)
    if dtype != "uint8":
        gimp.eval(
            f"(gimp-image-convert-precision {image} PRECISION-{PRECISIONS[dtype]}-NON-LINEAR)"
        )
    return image


def read_corner(gimp: Gimp, image: int, dtype: str) -> np.ndarray:
    part, path = gimp.pdb("gimp-image-duplicate", image), gimp.folder / "corner.ppm"
    gimp.pdb("gimp-image-crop", part, CORNER, CORNER, 0, 0)
    if dtype != "uint8":
        gimp.eval(f"(gimp-image-convert-precision {part} PRECISION-U8-NON-LINEAR)")
    gimp.save(part, path)
    return cv2.imread(str(path))[..., ::-1]


def measure(
    gimp: Gimp, name: str, arguments: Arguments, dtype: str, size: tuple[int, int]
) -> float:
    """Milliseconds for the whole photo."""
    photo = samples.mirrored_photo(*WHOLE)[: size[1], : size[0]]
    original = load(gimp, photo, dtype)
    seconds: list[float] = []

    while len(seconds) < 3 and sum(seconds) < 2:
        image = gimp.pdb("gimp-image-duplicate", original)
        start = time.monotonic()
        effects.merge(gimp, name, gimp.layers(image)[0], arguments)
        seconds.append(time.monotonic() - start)

        if ":" not in name and len(seconds) == 1:
            source = photo[: CORNER + MARGIN, : CORNER + MARGIN]
            wanted = oracle.compute(name, source, arguments)[:CORNER, :CORNER]
            error = np.abs(read_corner(gimp, image, dtype) - wanted).max()
            assert error <= 1, f"{name} is {error} from the oracle"
        gimp.pdb("gimp-image-delete", image)

    gimp.pdb("gimp-image-delete", original)
    return 1e3 * statistics.median(seconds) * WHOLE[0] * WHOLE[1] / (size[0] * size[1])


def main() -> None:
    print(
        f"{len(os.sched_getaffinity(0))} cores\ncase\tms\trival\trival ms\tratio\ttarget\tverdict"
    )
    with Gimp({"GPU_FILTERS_DRIVER": "no-such-driver"}) as gimp:
        for name, arguments, dtype, rival, settings, size, factor in CASES:
            ours = measure(gimp, name, arguments, dtype, size if name == "median" else WHOLE)
            theirs = measure(gimp, f"gegl:{rival}", settings, dtype, size)
            figures = f"{ours:.0f}\tgegl:{rival}\t{theirs:.0f}\t{theirs / ours:.1f}\t>= {factor}"
            verdict = "met" if theirs >= factor * ours else "MISSED"
            print(f"{name} {dict(arguments)} {dtype}\t{figures}\t{verdict}", flush=True)


if __name__ == "__main__":
    main()
