#!/usr/bin/python3
"""Print denoise-photo's mean PSNR, at its defaults, on public sets. It runs the command on files.

A folder of clean pictures, such as Kodak24, gets Gaussian noise that is rounded and clipped to 8
bits. A folder of NAME_real and NAME_mean pairs, such as CC15, is taken as it is.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np

SIGMAS = (0, 15, 25, 50)
MOST_DECIBELS = 70  # stands for a picture that comes back unchanged


def read(path):
    pixels = cv2.imread(str(path))
    if pixels is None:
        raise SystemExit(f"{path} is not a picture; give folders that hold nothing else")
    return pixels


def add_noise(clean, sigma, seed):
    noise = np.random.default_rng([sigma, seed]).normal(0, sigma, clean.shape)
    return (clean + noise).round().clip(0, 255).astype(np.uint8)


def list_cases(folder):
    """Yields a title, and pairs of noisy and true pictures."""
    if real := sorted(folder.glob("*_real.*")):
        means = (path.with_name(path.name.replace("_real.", "_mean.")) for path in real)
        yield "its own", list(zip(map(read, real), map(read, means), strict=True))
        return
    pictures = [read(path) for path in sorted(folder.iterdir())]
    for sigma in SIGMAS:
        yield sigma, [(add_noise(clean, sigma, i), clean) for i, clean in enumerate(pictures)]


def denoise(command, device, pictures):
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch, "before"), Path(scratch, "after")
        before.mkdir()
        for i, pixels in enumerate(pictures):
            cv2.imwrite(str(before / f"{i}.png"), pixels)
        words = [command, "apply", "denoise-photo", "--device", device, "--output-dir", after]
        subprocess.run([*words, before], check=True, stdout=subprocess.DEVNULL)
        return [read(after / f"{i}.png") for i in range(len(pictures))]


def measure(pictures, truths):
    pairs = zip(pictures, truths, strict=True)
    return np.minimum([cv2.PSNR(picture, truth) for picture, truth in pairs], MOST_DECIBELS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the program gpu-filters")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()

    print("set\tpictures\tnoise\tbefore\tafter\tworst after")
    for folder in options.folders:
        for noise, pairs in list_cases(folder):
            noisy, truths = zip(*pairs, strict=True)
            after = measure(denoise(options.command, options.device, noisy), truths)
            figures = measure(noisy, truths).mean(), after.mean(), after.min()
            cells = [folder.name, len(pairs), noise, *(f"{figure:.2f}" for figure in figures)]
            print(*cells, sep="\t", flush=True)


if __name__ == "__main__":
    main()
