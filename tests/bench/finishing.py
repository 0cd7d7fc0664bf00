#!/usr/bin/python3
"""Score sharpen, dehaze and local-contrast on a folder of clean photos, such as Kodak24.

It spoils each photo in a known way, runs the command on the files, and takes the means.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np

MOST_DECIBELS = 60  # stands for a picture that comes back unchanged


def to_light(tone):
    return np.where(tone <= 0.04045, tone / 12.92, ((tone + 0.055) / 1.055) ** 2.4)


def to_tone(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def to_bytes(levels):
    return levels.round().clip(0, 255).astype(np.uint8)


def soften(clean, sigma, seed):
    blurred = to_tone(cv2.GaussianBlur(to_light(clean / 255), (0, 0), sigma))
    return to_bytes(blurred * 255 + np.random.default_rng(seed).normal(0, 1, clean.shape))


def veil(clean, is_even, seed):
    """An even veil lets a random 40% to 80% through; the other goes from one to the other."""
    random = np.random.default_rng(seed)
    air = np.array([230, 222, 217]) + random.uniform(-12, 20)
    through = (
        random.uniform(0.4, 0.8) if is_even else np.linspace(0.4, 0.8, len(clean))[:, None, None]
    )
    return to_bytes(clean * through + air * (1 - through))


def apply(command, pictures, *words):
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{i}.png" for i in range(len(pictures))]
        for name, picture in zip(names, pictures, strict=True):
            cv2.imwrite(f"{folder}/{name}", picture)
        run = [command.resolve(), "apply", *words, "--quiet", "--output-dir", "out", *names]
        subprocess.run(run, cwd=folder, check=True)
        return [cv2.imread(f"{folder}/out/{name}") for name in names]


def decibels(cleans, pictures):
    return np.array(
        [min(cv2.PSNR(*pair), MOST_DECIBELS) for pair in zip(cleans, pictures, strict=True)]
    )


def local_contrast(picture):
    """The mean of luma's standard deviation in Gaussian windows of sigma 8."""
    luma = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(float)
    mean, square = (cv2.GaussianBlur(plane, (0, 0), 8) for plane in (luma, luma**2))
    return np.sqrt(np.maximum(square - mean**2, 0)).mean()


def report(title, values, unit):
    spread = f"from {min(values):6.2f} to {max(values):6.2f}"
    print(f"{title:44} mean {np.mean(values):6.2f}  {spread} {unit}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="gpu-filters")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    cleans = [cv2.imread(str(path)) for path in sorted(args.folder.iterdir())]
    if not cleans or any(clean is None for clean in cleans):
        raise SystemExit(f"{args.folder} must hold pictures, and nothing else")

    trials = [("sharpen", f"blurred by sigma {sigma}", soften, sigma) for sigma in (1, 1.6)]
    trials += [("dehaze", "an even veil", veil, True), ("dehaze", "a sloping veil", veil, False)]
    for name, title, spoil, how in trials:
        spoilt = [spoil(clean, how, seed) for seed, clean in enumerate(cleans)]
        gains = decibels(cleans, apply(args.command, spoilt, name)) - decibels(cleans, spoilt)
        report(f"{name}, {title}: gain", gains, "dB")

    for name in ("sharpen", "dehaze"):
        report(f"{name}, unspoilt: PSNR", decibels(cleans, apply(args.command, cleans, name)), "dB")

    pairs = list(
        zip(cleans, apply(args.command, cleans, "local-contrast", "--clarity", "1"), strict=True)
    )
    rises = [100 * local_contrast(after) / local_contrast(before) - 100 for before, after in pairs]
    clipped = [
        100 * (np.isin(after, (0, 255)) & (after != before)).mean() for before, after in pairs
    ]
    report("local-contrast, clarity 1: rise", rises, "%")
    report("local-contrast, clarity 1: newly clipped", clipped, "%")


if __name__ == "__main__":
    main()
