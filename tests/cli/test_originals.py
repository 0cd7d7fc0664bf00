"""An original is replaced only by a result that is whole, and that lacks nothing."""

import os
import shlex

import numpy as np
import pictures as p
from PIL import Image
from samples import noise
from tap import Skip, cases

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
        head -c $(( ($(df -k --output=avail disk | tail -n 1) - {room}) * 1024 )) /dev/zero >disk/filler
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
