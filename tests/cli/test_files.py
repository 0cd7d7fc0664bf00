"""One batch of awkward files: each is filtered with nothing lost, or refused with the cause."""

import os
import re
from functools import cache

import exif_tool
import numpy as np
import oracle
import pictures as p
import xcf
from harness import WINE_HOME
from PIL import Image
from tap import cases, skip_on_windows

SCHEME_NAME = "-a \"b\" \\ 'c') (gimp-quit 0) %20#?.TIF"
WORLD_NAME = "фото 写真 😀\n.tiff"
LATIN_1_NAME = os.fsdecode(b"caf\xe9.ppm")
OUT = os.fsdecode(b'out "\xe9"')
if WINE_HOME:  # the oddest names that Windows allows
    SCHEME_NAME = "-a 'c') (gimp-quit 0) %20#%PATH%^&;.TIF"
    WORLD_NAME, LATIN_1_NAME, OUT = "фото 写真 😀.tiff", "café.ppm", "out 'é'"
PALETTE = p.picture(p.RGB, "P")

GOOD = {
    "png inside.jpg": p.deep_png(),
    SCHEME_NAME: p.tiff(p.DEEP, photometric="rgb", extrasamples=["unassalpha"], byteorder=">"),
    WORLD_NAME: p.tiff(p.FLOAT, bigtiff=True),
    "pages.tif": p.encode("tiff", *map(p.picture, p.PAGES)),
    "fax.tif": p.encode("tiff", *(p.picture(page, "1") for page in p.BITS), compression="group4"),
    "mixed.tif": p.encode("tiff", p.picture(p.RGB, "L"), p.picture(p.RGB)),
    "scan.img": p.plain("tiff"),
    "palette.png": p.encode("png", PALETTE),
    LATIN_1_NAME: p.plain("ppm"),
    "turned.jpg": p.tagged("jpeg", 6, quality=100, subsampling=0, comment="A comment"),
    "turned.png": p.tagged("png", 8),
    "turned.tif": p.tagged("tiff", 3),
    "turned.webp": p.tagged("webp", 6, lossless=True),
}

BAD = {
    "empty.png": (b"", "damaged or cut short"),
    "text.jpg": (b"Not found" * 9, "GIMP cannot read it. It is damaged"),
    "unwritable.jp2": (p.plain("jpeg2000"), "cannot write that format"),
    "cut.png": (p.cut(p.plain()), "damaged or cut short"),
    "cut.jpg": (p.cut(p.plain("jpeg")), "damaged or cut short"),
    "cut.bmp": (p.cut(p.plain("bmp")), "damaged or cut short"),
    "cut.tif": (p.cut(p.tiff(p.RGB)), "damaged or cut short"),
    "cut pages.tif": (GOOD["pages.tif"][:8000], "damaged or cut short"),
    "scratched.png": (p.scratched(p.plain()), "damaged or cut short"),
    "cmyk.jpg": (p.plain("jpeg", "CMYK"), "CMYK"),
    "cmyk.tif": (p.plain("tiff", "CMYK"), "CMYK"),
    "scratched.jpg": (p.scratched(p.plain("jpeg", quality=100)), "damaged or cut short"),
    "cut.webp": (p.cut(p.plain("webp")), "damaged or cut short"),
    "cut.hdr": (p.cut(p.sample("radiance.hdr")), "damaged or cut short"),
    "signed.tif": (p.sample("signed.tif"), "signed integers"),
    "adjustment-layer.psd": (p.sample("adjustment-layer.psd"), "adjustment layers.* --format tif"),
    "vast.png": (p.vast_png(), "100000 × 100000 pixels, and the most is 2 gigapixels"),
    "vast.jpg": (p.vast_jpeg(), "65000 × 65000 pixels"),
    "camera.NEF": (p.plain("tiff"), "raw file"),
    "scan.pdf": (p.plain("pdf"), "document"),
    "moving.png": (p.encode("png", *map(p.picture, p.PAGES[::2])), "animation"),
    "moving.webp": (p.encode("webp", *map(p.picture, p.PAGES[::2])), "2 pages or frames"),
    "a.gif": (p.plain("gif"), "--format png"),
}


@cache
def batch(user):
    """Under preferences that would spoil the results."""
    with (user.profile / "gimprc").open("a") as preferences:
        preferences.write(
            '(language "de") (color-profile-policy convert) (import-promote-float yes)\n'
            "(export-metadata-exif no) (export-color-profile no) (import-add-alpha yes)\n"
        )
    paths = user.make_files("in", {**{name: bad[0] for name, bad in BAD.items()}, **GOOD})
    xcf.write(user.folder / "in/layers.xcf", xcf.Image(list(map(xcf.Layer, p.PAGES[:2]))))
    os.mkfifo(user.folder / "in/pipe.png")
    paths += ["in/missing.png", "in/absent.png" if WINE_HOME else "in/pipe.png", "in/layers.xcf"]

    before = len(user.gimp_starts())
    done = user.run("apply", "box-blur", "--radius", "1", "-o", OUT, "--", *paths, status=None)
    (user.profile / "gimprc").unlink()
    return done, len(user.gimp_starts()) - before


def result(user, name):
    done, _ = batch(user)
    assert (user.folder / OUT / name).exists(), ascii(done.stderr)
    return user.folder / OUT / name


def test_goes_on_in_one_gimp(user):
    done, n_starts = batch(user)
    total = len(GOOD) + len(BAD) + 3
    assert (done.returncode, n_starts) == (1, 1)
    assert sorted(os.listdir(user.folder / OUT)) == sorted([*GOOD, "layers.xcf"])
    assert f"[{total}/{total}] {OUT}/layers.xcf (" in done.stdout
    assert done.stderr.endswith(f"Files not filtered: {len(BAD) + 2} of {total}.\n")
    assert WINE_HOME or "gpu-filters: in/pipe.png: It is not a file." in done.stderr
    assert re.search("in/missing.png: .*No such file", done.stderr)
    assert not list(user.temporary.glob("*gpu-filters*"))


@cases((name, cause) for name, (_, cause) in BAD.items())
def test_refused(user, name, cause):
    if name.endswith(".jp2"):
        skip_on_windows("the GIMP that is built for these tests cannot read JPEG 2000")
    complaints = batch(user)[0].stderr
    assert re.search(f"^gpu-filters: in/{name}: .*{cause}", complaints, re.M), ascii(complaints)


@cases(
    [
        ("wrong extension", {"png inside.jpg": [p.DEEP]}),
        ("odd names", {SCHEME_NAME: [p.DEEP], WORLD_NAME: [p.FLOAT], LATIN_1_NAME: [p.RGB]}),
        ("pages", {"pages.tif": p.PAGES, "fax.tif": p.BITS}),
        ("unlike pages", {"mixed.tif": [np.atleast_3d(p.picture(p.RGB, "L")), p.RGB]}),
        ("unusual extension", {"scan.img": [p.RGB]}),
        ("palette", {"palette.png": [np.array(PALETTE.convert("RGB"))]}),
    ]
)
def test_pixels(user, _title, files):
    for name, sources in files.items():
        p.check_blurred(result(user, name), *sources)


def test_palette_is_noted(user):
    assert "in/palette.png: Note: The result has 8 bits" in batch(user)[0].stderr


def test_layers(user):
    for source, layer in zip(p.PAGES[:2], xcf.read(result(user, "layers.xcf")).layers, strict=True):
        oracle.check("box-blur", source, {"radius": 1}, layer.pixels)


@cases([("turned.jpg", 6), ("turned.png", 8), ("turned.tif", 3), ("turned.webp", 6)])
def test_orientation_profile_and_metadata(user, name, orientation):
    path = result(user, name)
    assert exif_tool.find_changes(*exif_tool.read(user.folder / "in" / name, path)) == []

    image = Image.open(path)
    tags = image.getexif()
    assert (tags[p.ORIENTATION], tags[p.ARTIST]) == (orientation, "Ann")
    assert image.info["icc_profile"] == p.PROFILE
    assert name == "turned.webp" or round(image.info["dpi"][0]) == 600
    assert name != "turned.jpg" or image.info["comment"].startswith(b"A comment")

    wanted = oracle.compute("box-blur", p.RGB, {"radius": 1})
    assert np.abs(p.read(path)[0] - wanted).mean() < (2.5 if name == "turned.jpg" else 0.5)
