"""Filters a 24-megapixel photo with each filter, against the oracle: large_photo.py [PATTERN...]

It runs on the GPU, and fails without one, unless GPUF_TEST_DEVICES is cpu.
"""

import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import cv2
import oracle
import tap
from contract import FILTERS, NEED_GUIDES, PIXEL_FILTERS
from harness import Gimp
from samples import mirrored_photo

WIDTH, HEIGHT = 6000, 4000
DEVICE = "gpu" if "gpu" in tap.DEVICES else "cpu"

to_judge = {}
judges = ThreadPoolExecutor(len(FILTERS))


@cache
def large_photo(gimp):
    pixels = mirrored_photo(WIDTH, HEIGHT)
    path = gimp.folder / "photo.ppm"
    path.write_bytes(f"P6\n{WIDTH} {HEIGHT}\n255\n".encode() + pixels.tobytes())
    return pixels, gimp.load(path)


@tap.cases(FILTERS)
def test_runs(gimp, name):
    source, original = large_photo(gimp)
    image = gimp.pdb("gimp-image-duplicate", original)
    arguments = {"device": DEVICE}
    if name in NEED_GUIDES:
        arguments["guide"] = gimp.layers(original)[0]
    elif name not in PIXEL_FILTERS:
        arguments |= {key: gimp.folder / f"{key}.npy" for key in ("sum-file", "squares-file")}

    start = time.monotonic()
    gimp.call(name, image, gimp.layers(image), arguments)
    seconds = time.monotonic() - start
    [report] = re.findall(r"ran on .*", gimp.new_output())
    print(f"# {name}: the call took {seconds:.3f} s; the engine {report}")
    assert ("CPU" in report) == (DEVICE == "cpu"), report

    if name in PIXEL_FILTERS + NEED_GUIDES:
        path = gimp.folder / "result.ppm"
        gimp.save(image, path)
        to_judge[name] = (oracle.check, name, source, {}, cv2.imread(str(path))[..., ::-1].copy())
    else:
        to_judge[name] = (oracle.check_files, name, source, arguments)
    gimp.pdb("gimp-image-delete", image)


@cache
def start_judging():
    """Only after the last call, so that the oracle does not slow what is timed."""
    return {name: judges.submit(*work) for name, work in to_judge.items()}


@tap.cases(FILTERS)
def test_equals_the_oracle(_gimp, name):
    start_judging()[name].result()


if __name__ == "__main__":
    with Gimp() as session:
        sys.exit(tap.run(session, [sys.modules[__name__]], sys.argv[1:]))
