"""An original is replaced only by a result that is whole, and that lacks nothing."""

import io
import os
import shlex
import struct

import numpy as np
import pictures as p
import tifffile
from PIL import Image
from samples import noise
from tap import Skip, cases, skip_on_windows

LARGE = p.picture(noise(size=(200, 160)))
KINDS = {"tga": "tga", "bmp": "bmp", "png": "png", "jpg": "jpeg", "tif": "tiff", "webp": "webp"}


def test_in_place(user):
    files = {"a.tif": p.sample("photoshop-layers.tif"), "b.png": p.plain(), "c.bmp": p.plain("bmp")}
    user.make_files("place", files)
    words = ["apply", "box-blur", "--radius", "1", "--overwrite", "-o", "place", "place"]
    complaints = user.run(*words, status=1).stderr

    assert "without Photoshop's layers. So it does not replace the original." in complaints
    assert (user.folder / "place/a.tif").read_bytes() == files["a.tif"]
    assert sorted(os.listdir(user.folder / "place")) == sorted(files)
    assert np.array_equal(
        Image.open(user.folder / "place/b.png"), Image.open(user.folder / "place/c.bmp")
    )
    p.check_blurred(user.folder / "place/b.png", p.RGB)


def check_in_place(user, name, staying, replaced):
    """`staying` has each file's bytes, and why it is not replaced."""
    files = {**{file: content for file, (content, _) in staying.items()}, **replaced}
    user.make_files(name, files)
    words = ["apply", "box-blur", "--radius", "1", "--overwrite", "-o", name, name]
    lines = user.run(*words, status=1).stderr.splitlines()

    for file, content in files.items():
        assert ((user.folder / name / file).read_bytes() == content) == (file in staying), file
    for file, (_, cause) in staying.items():
        assert any(f"{name}/{file}: " in line and cause in line for line in lines), file


def stack(**options):
    file = io.BytesIO()
    tifffile.imwrite(file, np.stack([p.DEEP[..., 0]] * 5), **options)
    return file.getvalue()


def test_stack_with_one_directory(user):
    staying = {
        "imagej.tif": (stack(imagej=True, truncate=True), "It is a stack"),
        "shaped.tif": (stack(truncate=True), "It is a stack"),
    }
    replaced = {
        "imagej pages.tif": stack(imagej=True),
        "shaped pages.tif": stack(),
        "slice.tif": p.tiff(p.RGB, description="ImageJ=1.53\nimages=5\n"),
    }
    check_in_place(user, "stacks", staying, replaced)


def with_reduced(*images, inner=False, **options):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(np.array(LARGE), subifds=len(images) if inner else None, metadata=None)
        for width, height in images:
            writer.write(noise(size=(width, height)), subfiletype=1, metadata=None, **options)
    return file.getvalue()


def test_reduced_images(user):
    staying = {
        "label.tif": with_reduced((30, 50)),
        "levels.tif": with_reduced((100, 80), (50, 40)),
        "inner levels.tif": with_reduced((100, 80), (50, 40), inner=True),
        "tiled level.tif": with_reduced((100, 80), inner=True, tile=(16, 16)),
    }
    check_in_place(
        user,
        "reduced",
        {name: (file, "lacks the smaller images") for name, file in staying.items()},
        {"a.tif": with_reduced((33, 26)), "b.tif": with_reduced((50, 40), inner=True)},
    )


def test_color_without_alpha(user):
    glow = noise("float32", 4, p.SIZE).copy()
    glow[:10, :, 3] = 0
    glowing, dark = (
        p.tiff(pixels, photometric="rgb", extrasamples=["assocalpha"])
        for pixels in (glow, glow * (glow[..., 3:] > 0))
    )
    check_in_place(user, "glow", {"a.tif": (glowing, "fully transparent")}, {"b.tif": dark})


def test_what_gimp_does_not_read(user):
    ppm = p.plain("ppm")
    deep = b"P5 60 40 4095\n" + (p.DEEP[..., 0] >> 4).astype(">u2").tobytes()
    pixels = p.DEEP[..., 0].tobytes()
    header = struct.pack("<I4xI3I2H6I", 54 + len(pixels), 54, 40, 60, 40, 1, 16, *[0] * 6)
    staying = {
        "two.ppm": (ppm + ppm, "Only the main picture"),
        "comment.ppm": (ppm.replace(b"\n", b"\n# Mine\n", 1), "metadata: comment"),
        "twelve.pgm": (deep, "GIMP may not keep"),
        "555.bmp": (b"BM" + header + pixels, "GIMP may not keep"),
        "deep.sgi": (p.plain("sgi", bpc=2), ""),  # which depth is read varies with the GIMP
    }
    replaced = {
        "a.ppm": ppm,
        "signed.ppm": ppm.replace(b"\n", b"\n# Created by GIMP version 2.10 PNM plug-in\n", 1),
        "a.pgm": p.plain("ppm", "L"),
        "a.bmp": p.plain("bmp"),
        "grey.bmp": p.plain("bmp", "L"),
        "alpha.bmp": p.sample("alpha.bmp"),
        "a.pcx": p.plain("pcx"),
        **({"a.tga": p.plain("tga")} if user.is_3 else {}),
    }
    check_in_place(user, "unread", staying, replaced)

    files = {"a.sgi": staying["deep.sgi"][0]}
    out, notes = user.filter_files("unread depth", files, "median --format png")
    assert ("8 bits a sample instead of 16" in notes) == (p.read(out / "a.png")[0].itemsize == 1)


def test_result_does_not_replace_another_input(user):
    files = {"a.jpg": p.plain("jpeg"), "a.png": p.plain()}
    user.make_files("rivals", files)
    words = [
        "apply",
        "box-blur",
        "--radius",
        "1",
        "--overwrite",
        "--format",
        "png",
        "-o",
        "rivals",
        "rivals",
    ]
    assert "a.jpg: Its result would replace rivals/a.png" in user.run(*words, status=1).stderr
    p.check_blurred(user.folder / "rivals/a.png", p.RGB)


def test_symbolic_link(user):
    skip_on_windows("Wine shows a link to a file as the file itself")
    user.make_files("album", {"a.png": p.plain()})
    user.make_files("links", {})
    for name in ("b.png", "c.png"):
        os.symlink("../album/a.png", user.folder / "links" / name)
    done = user.run(
        *["apply", "box-blur", "--radius", "1", "--overwrite", "-o", "links", "links"], status=1
    )

    assert "links/c.png is already the result of links/b.png" in done.stderr
    assert (user.folder / "links/b.png").is_symlink()
    p.check_blurred(user.folder / "album/a.png", p.RGB)


@cases(["results", "temporary files too"])
def test_full_disk(user, what):
    skip_on_windows("Wine's server does not see this test's own mounts")
    name = f"full {what}"
    files = {
        f"a.{extension}": p.encode(kind, LARGE, lossless=True, quality=100)
        for extension, kind in KINDS.items()
    }
    if not user.is_3:
        del files["a.tga"]  # GIMP 2.10 cannot write one without a display
    user.make_files(name, files)
    (user.folder / name / "disk").mkdir()

    # GIMP's scratch files for the way there fit, but not its result.
    room = 20 if what == "results" else 560
    script = f"""
        cd {shlex.quote(name)}
        mount -t tmpfs -o size=2m none disk || exit 77
        cp a.* disk
        free=$(df -k --output=avail disk | tail -n 1)
        head -c $(( (free - {room}) * 1024 )) /dev/zero >disk/filler
        {"" if what == "results" else "export TMPDIR=$PWD/disk"}
        gpu-filters apply box-blur --radius 0 --quality 100 --jobs 1 --overwrite -o disk disk
        status=$?
        rm disk/filler
        cp -r disk after
        exit $status
    """
    done = user.call("unshare", "--mount", "sh", "-c", script, status=None)
    if not (user.folder / name / "after").exists():
        raise Skip("it needs root and tmpfs")

    assert done.returncode == 1
    failed = files if what == "results" else files.keys() & {"a.tga", "a.bmp"}
    assert done.stderr.count("Check that the disk has room") == len(failed)
    for file in failed:
        assert (user.folder / name / "after" / file).read_bytes() == files[file]
    assert not list((user.folder / name / "after").glob(".gpu*"))
