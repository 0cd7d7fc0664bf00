"""Every file in GPUF_TEST_FORMATS, a folder of others' test suites such as PngSuite, BMP Suite and
libtiff's pictures, comes through with the pixels that ImageMagick reads, or is refused truly.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from tap import Skip

TRUE_REASONS = {"logluv": "LogLuv", ".pbm": "cannot hold the result's tones"}
PICTURES = (".png", ".bmp", ".tif", ".tiff", ".pbm", ".pgm", ".ppm")


def decode(path):
    command = [
        "convert",
        "-quiet",
        path,
        "-set",
        "colorspace",
        "sRGB",
        "-depth",
        "16",
        "-endian",
        "LSB",
        "rgba:-",
    ]
    return np.frombuffer(subprocess.check_output(command), "<u2").astype(int)


def test_formats(user):
    if "GPUF_TEST_FORMATS" not in os.environ or not shutil.which("convert"):
        raise Skip("it needs GPUF_TEST_FORMATS and ImageMagick")

    folder = Path(os.environ["GPUF_TEST_FORMATS"]).resolve()
    words = [
        "apply",
        "box-blur",
        "--radius",
        "0",
        "--quality",
        "100",
        "--recursive",
        "-o",
        "public",
    ]
    complaints = user.run(*words, folder, status=None).stderr
    paths = [path for path in folder.rglob("*") if path.suffix in PICTURES]
    faults = []

    for path in paths:
        result = user.folder / "public" / path.relative_to(folder)
        reasons = [reason for part, reason in TRUE_REASONS.items() if part in path.name]
        if reasons:
            if result.exists() or not re.search(f"{path.name}: .*{reasons[0]}", complaints):
                faults.append(f"{path.name} is not refused for its true reason")
            continue

        # JPEG is lossy, and readers round the 5 and 6-bit channels of a BMP differently.
        error = np.abs(decode(result) - decode(path)) / 257
        if path.name.startswith("rgb16"):
            error = error.round()
        is_lossy = re.search("jpe?g", path.name)
        if error.mean() > 1 if is_lossy else error.max() > (path.name.startswith("rgb16")):
            faults.append(f"{path.name} is out by up to {error.max():.2f} levels")

    assert paths and faults == [], faults
