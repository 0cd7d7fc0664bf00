#!/usr/bin/python3
"""Time the CPU backend beside OpenCV, with the same threads on the same pixels."""

import argparse
import csv
import os
import re
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Work = Callable[[], object]

CHANNELS = {"grey": 1, "rgb": 3, "rgba": 4}
PHOTO = Path(__file__).resolve().parent.parent / "photos" / "coffee.png"


@dataclass(frozen=True)
class Case:
    name: str
    target: float
    # Allocates OpenCV's outputs, and returns the ways it has of doing the work.
    prepare: Callable[[Pixels], list[Work]]
    note: str = ""


def bilateral(radius: int, pixels: Pixels) -> list[Work]:
    result = np.empty_like(pixels)
    return [lambda: cv2.bilateralFilter(pixels, 2 * radius + 1, 25, radius / 2, result)]


def box(radius: int, pixels: Pixels) -> list[Work]:
    result = np.empty_like(pixels)
    return [lambda: cv2.blur(pixels, (2 * radius + 1, 2 * radius + 1), result)]


def sobel(pixels: Pixels) -> list[Work]:
    x, y, magnitude = (np.empty(pixels.shape, np.float32) for _ in range(3))
    result = np.empty_like(pixels)

    def work() -> None:
        cv2.Sobel(pixels, cv2.CV_32F, 1, 0, x)
        cv2.Sobel(pixels, cv2.CV_32F, 0, 1, y)
        cv2.magnitude(x, y, magnitude)
        cv2.convertScaleAbs(magnitude, result, 0.25)

    return [work]


def canny(pixels: Pixels) -> list[Work]:
    result = np.empty_like(pixels)
    return [lambda: cv2.Canny(pixels, 20, 60, result, L2gradient=True)]


def integral(pixels: Pixels) -> list[Work]:
    shape = (pixels.shape[0] + 1, pixels.shape[1] + 1)
    narrow, wide, squares = np.empty(shape, np.int32), np.empty(shape), np.empty(shape)
    return [
        lambda: cv2.integral2(pixels, narrow, squares, cv2.CV_32S, cv2.CV_64F),
        lambda: cv2.integral2(pixels, wide, squares, cv2.CV_64F, cv2.CV_64F),
    ]


def median(radius: int, pixels: Pixels) -> list[Work]:
    result = np.empty_like(pixels)
    return [lambda: cv2.medianBlur(pixels, 2 * radius + 1, result)]


def guided(radius: int, pixels: Pixels) -> list[Work]:
    """A colour guide is dearer and another filter, so each plane guides itself."""
    planes = cv2.split(pixels)
    return [lambda: [cv2.ximgproc.guidedFilter(plane, plane, radius, 400) for plane in planes]]


def denoise(pixels: Pixels) -> list[Work]:
    result = np.empty_like(pixels)
    return [lambda: cv2.fastNlMeansDenoisingColored(pixels, result, 6, 6, 5, 15)]


CASES = [
    *(
        Case(
            f"bilateral:u8:rgb:radius={r}:sigma-spatial={r / 2}:distance=manhattan:border=mirror",
            1.5,
            partial(bilateral, r),
        )
        for r in (3, 7, 15)
    ),
    Case("box-blur:u8:rgb:radius=3:border=mirror", 1, partial(box, 3)),
    *(
        Case(f"box-blur:u8:rgba:radius={r}:border=mirror", 1, partial(box, r), "no premultiplying")
        for r in (1, 3, 15, 50)
    ),
    Case("sobel:u8:grey:border=mirror", 1, sobel, "four calls"),
    Case("canny:u8:grey:sigma=0", 1, canny),
    Case("integral-image:u8:grey", 1, integral, "the faster of int32 and float64 sums"),
    *(Case(f"median:u8:grey:radius={r}:window=square", 1, partial(median, r)) for r in (2, 15)),
    *(Case(f"guided:u8:rgb:radius={r}", 1, partial(guided, r), "three planes") for r in (8, 100)),
    Case("denoise:u8:rgb", 2, denoise, "converts to Lab and back"),
]


def time_opencv(work: Work) -> float:
    """Return the median in milliseconds, by the rules that the benchmark has for ours."""
    seconds: list[float] = []
    if (warm_up := timeit.timeit(work, number=1)) > 2:
        return warm_up * 1e3
    while len(seconds) < 3 or (len(seconds) < 31 and sum(seconds) < 0.1):
        seconds.append(timeit.timeit(work, number=1))
    return statistics.median(seconds) * 1e3


def time_ours(bench: str, case: Case, size: str, threads: int) -> tuple[float, Pixels]:
    """Return the median in milliseconds, and the pixels that were filtered."""
    with tempfile.TemporaryDirectory() as folder:
        table, pixels = Path(folder, "table.tsv"), Path(folder, "pixels")
        options = [f"--size={size}", f"--photo={PHOTO}", f"--tsv={table}", f"--save-input={pixels}"]
        run = subprocess.run(
            [bench, "--device=cpu", *options, case.name],
            env={**os.environ, "GPU_FILTERS_THREADS": str(threads)},
            capture_output=True,
            text=True,
            check=False,
        )
        if run.returncode != 0:
            sys.exit(f"{bench} failed:\n{run.stderr}")
        (row,) = csv.DictReader(table.read_text().splitlines(), delimiter="\t")
        width, height = map(int, size.split("x"))
        channels = CHANNELS[case.name.split(":")[2]]
        shape = (height, width) if channels == 1 else (height, width, channels)
        return float(row["ms"]), np.fromfile(pixels, np.uint8).reshape(shape)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", help="the benchmark program, such as build/tests/bench/bench")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--size", default="6000x4000")
    parser.add_argument("--match", default="", help="a regular expression that picks cases")
    parser.add_argument("--tsv", type=Path, help="save the table too")
    args = parser.parse_args()

    cv2.setNumThreads(args.threads)
    print(f"OpenCV {cv2.__version__}, {cv2.getNumThreads()} threads, {args.size}")
    rows = [["case", "ms", "OpenCV ms", "OpenCV/ours", "target", "verdict", "OpenCV's work"]]
    for case in CASES:
        if not re.search(args.match, case.name):
            continue
        if case.name.startswith("guided") and not hasattr(cv2, "ximgproc"):
            print(f"{case.name} is left out: this OpenCV has no ximgproc")
            continue
        ours, pixels = time_ours(args.bench, case, args.size, args.threads)
        theirs = min(map(time_opencv, case.prepare(pixels)))
        figures = [f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.2f}", f">= {case.target:g}x"]
        verdict = "met" if theirs >= case.target * ours else "missed"
        rows.append([case.name, *figures, verdict, case.note])

    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        print("  ".join(c.rjust(w) if c[:1].isdigit() else c.ljust(w) for c, w in cells).rstrip())
    if args.tsv:
        args.tsv.write_text("".join("\t".join(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
