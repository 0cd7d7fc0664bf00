#!/usr/bin/python3
"""Time `gpu-filters apply bilateral` on a folder of JPEGs, start-up included.

Beside it run OpenCV's bilateral, and its JPEG codecs alone, each with a process on every core.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np

PHOTO = Path(__file__).resolve().parent.parent / "photos" / "coffee.png"
CORES = len(os.sched_getaffinity(0))
QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 95]
N_DIFFERENT = 4
PARTS = ("devices", "opencv", "thumbnails", "memory")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


def make_photo(width: int, height: int, seed: int) -> np.ndarray:
    """At this grain, 24 megapixels take about as many bytes as a camera's do."""
    tile = cv2.resize(cv2.imread(str(PHOTO)), None, fx=2.5, fy=2.5, interpolation=cv2.INTER_CUBIC)
    grain = np.random.default_rng(seed).normal(0, 3, tile.shape)
    tile = (tile + grain).clip(0, 255).astype(np.uint8)[:height, :width]
    padding = ((0, height - tile.shape[0]), (0, width - tile.shape[1]), (0, 0))
    return np.pad(tile, padding, "symmetric")


def make_folder(folder: Path, count: int, width: int, height: int) -> Path:
    folder.mkdir()
    for i in range(count):
        if i < N_DIFFERENT:
            cv2.imwrite(str(folder / f"{i}.jpg"), make_photo(width, height, i), QUALITY)
        else:
            shutil.copy(folder / f"{i % N_DIFFERENT}.jpg", folder / f"{i}.jpg")
    return folder


def convert_with_opencv(source: Path, output: Path, filters: bool) -> None:
    cv2.setNumThreads(1)
    pixels = cv2.imread(str(source))
    if filters:
        pixels = cv2.bilateralFilter(pixels, 13, 25, 3)
    if not cv2.imwrite(str(output / source.name), pixels, QUALITY):
        raise OSError(f"cannot write in {output}")


def run_opencv(kind: str, folder: Path, output: Path) -> None:
    output.mkdir()
    with Pool(CORES) as pool:
        jobs = [(path, output, kind == "bilateral") for path in folder.iterdir()]
        pool.starmap(convert_with_opencv, jobs, chunksize=1)


def measure(command: list[str], folder: Path, cores: int = CORES) -> Cost:
    """The command is given the output folder and then the input folder."""
    output = folder.with_name("out")
    os.sync()

    # A child's peak would start from this process's own, so a small parent stands between.
    launcher = "import os,sys; cores = sorted(os.sched_getaffinity(0));"
    launcher += "os.sched_setaffinity(0, cores[:int(sys.argv[1])]);"
    launcher += (
        "import time; t=time.monotonic(); p=os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ);"
    )
    launcher += "_,s,u=os.wait4(p,0); print(time.monotonic()-t, u.ru_maxrss); sys.exit(s!=0)"
    words = [sys.executable, "-S", "-c", launcher, str(cores), *command, str(output), str(folder)]
    *lines, last = subprocess.check_output(words, text=True).splitlines()

    if len(os.listdir(output)) != len(os.listdir(folder)):
        sys.exit(f"{command} left files out")
    shutil.rmtree(output)
    seconds, kilobytes = map(float, last.split())
    return Cost(seconds, kilobytes * 1024 / 1e6, "\n".join(lines))


def show(name: str, costs: list[Cost], remark: str = "") -> float:
    cost = sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
    times = " ".join(f"{cost.seconds:.2f}" for cost in costs)
    on_cpu = cost.output.count("(CPU")
    where = f"{len(cost.output.splitlines()) - on_cpu} on the GPU, {on_cpu} on the CPU"
    print(
        f"{name:<34}{cost.seconds:7.2f} s {cost.megabytes:7.0f} MB  ({times})  "
        f"{where if cost.output else ''}  {remark}",
        flush=True,
    )
    return cost.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the program gpu-filters")
    parser.add_argument("--files", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3, help="of which the median counts")
    parser.add_argument("--devices", nargs="+", default=["auto", "gpu", "cpu"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()

    def ours(*options: str) -> list[str]:
        return [args.command, "apply", "bilateral", *options, "-o"]

    def rival(kind: str) -> list[str]:
        return [sys.executable, __file__, "--rival", kind]

    def repeat(command: list[str], folder: Path, cores: int = CORES) -> list[Cost]:
        return [measure(command, folder, cores) for _ in range(args.runs)]

    print(f"{CORES} cores, OpenCV {cv2.__version__}, {time.strftime('%Y-%m-%d')}")
    with tempfile.TemporaryDirectory(prefix="gpu-filters-bench-") as name:
        top = Path(name)
        photos = make_folder(top / "photos", args.files, 6000, 4000)
        print(f"{args.files} JPEGs of 24 MP, {(photos / '0.jpg').stat().st_size / 1e6:.1f} MB each")

        times = {}
        if "devices" in args.parts:
            times["codecs"] = show("the codecs alone", repeat(rival("codecs"), photos))
            for device in args.devices:
                costs = repeat(ours("--device", device), photos)
                times[device] = show(f"--device {device}", costs)
        if "opencv" in args.parts:
            times["OpenCV"] = show("OpenCV's bilateral", [measure(rival("bilateral"), photos)])
        for device in args.devices if "devices" in args.parts else []:
            ratios = [f"{times[device] / times['codecs']:.2f}x the codecs' time"]
            if "OpenCV" in times:
                ratios.append(f"{times['OpenCV'] / times[device]:.1f}x as fast as OpenCV")
            print(f"{device}: {', '.join(ratios)}")

        if "thumbnails" in args.parts:
            thumbnails = make_folder(top / "thumbnails", 2000, 320, 240)
            show("2000 of 320x240, two cores", repeat(ours(), thumbnails, 2))

        if "memory" in args.parts:
            one_by_one = ours("--device", args.devices[0], "--jobs", "1")
            for count, width, height in [(1, 6000, 4000), (10, 6000, 4000), (1, 20000, 12000)]:
                folder = make_folder(top / f"{count}x{width}", count, width, height)
                cost = measure(one_by_one, folder)
                pixels = width * height / 1e6
                each = (
                    f"{1e3 * cost.seconds / pixels / count:.1f} ns, {cost.megabytes / pixels:.1f}"
                )
                show(f"{count} of {pixels:.0f} MP, --jobs 1", [cost], f"{each} bytes a pixel")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--rival"]:
        run_opencv(sys.argv[2], Path(sys.argv[4]), Path(sys.argv[3]))
    else:
        main()
