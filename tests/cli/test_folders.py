"""Folders, resuming, the progress bar, and what a killed run leaves."""

import os
import pty
import re
import signal
import subprocess
from contextlib import contextmanager, suppress

import pictures as p
from harness import wait_for
from samples import mirrored_photo

SLOW = "bilateral --radius 200 --device cpu"


def tree(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_folder(user):
    """It needs no GIMP."""
    others = {
        "a.xmp": b"<x/>",
        "._a.png": b"\0\5\x16\7",
        "Thumbs.db": b"\xd0\xcf",
        "a.THM": p.plain("jpeg"),
    }
    user.make_files(
        "trip", {"a.png": p.plain(), "scan": p.plain("tiff"), "a.CR2": b"II*\0", **others}
    )
    user.make_files(
        "trip/day 2", {"a.png": p.plain(), "b.webp": p.plain("webp"), "c.JPG": p.plain("jpeg")}
    )
    os.symlink("..", user.folder / "trip/day 2/loop")
    words = [
        "apply",
        "Box_Blur",
        "--Radius",
        "1",
        "--border",
        "Clamp",
        "--gimp",
        "/no/gimp",
        "trip",
        "-o",
    ]

    done = user.run(*words, "flat")
    assert tree(user.folder / "flat") == ["a.png", "scan"]
    assert (
        done.stderr
        == "gpu-filters: trip: Note: Cameras' raw files passed over: 1. Develop them first.\n"
    )

    for _ in range(2):
        done = user.run(*words, "trip/out", "--recursive", "--overwrite", "--jobs", "3")
        names = ["a.png", "day 2/a.png", "day 2/b.webp", "day 2/c.JPG", "scan"]
        assert tree(user.folder / "trip/out") == names
        assert re.findall(r"^\[(\d)/5\] trip/out/(.*?) \(.*, \d+\.\d s\)$", done.stdout, re.M) == [
            (str(i), name) for i, name in enumerate(names, 1)
        ]
    p.check_blurred(user.folder / "trip/out/day 2/a.png", p.RGB)


def test_what_counts_as_a_picture(user):
    wanted = {
        "a.ico": p.plain("ico"),
        "b.fits": b"SIMPLE",
        "c.xcf.gz": b"\x1f\x8b",
        "d.hdr": p.sample("radiance.hdr"),
    }
    user.make_files("rare", {**wanted, "e.hdr": b"ENVI\n", "f.tar.gz": b"\x1f\x8b"})
    done = user.run("apply", "sobel", "--gimp", "/no/gimp", "-o", "rare/out", "rare", status=1)
    assert set(re.findall(r"rare/(?:out/)?(\w\.[\w.]+)", done.stdout + done.stderr)) == set(wanted)


def test_folder_without_pictures(user):
    user.make_files("notes", {"notes.txt": b"none"})
    assert (
        "add --recursive" in user.run("apply", "sobel", "-o", "no notes", "notes", status=1).stderr
    )


def test_skip_existing(user):
    user.make_files("resume", {"a.png": p.plain(), "b.png": p.plain()})
    user.make_files("resumed", {"a.png": b"done before"})
    words = ["apply", "box-blur", "--radius", "1", "--skip-existing", "-o", "resumed", "resume"]

    assert re.fullmatch(r".* exist: 1\.\n\[1/1\] resumed/b.png .*\n", user.run(*words).stdout)
    assert user.run(*words).stdout.endswith("exist: 2.\n")
    assert (user.folder / "resumed/a.png").read_bytes() == b"done before"
    p.check_blurred(user.folder / "resumed/b.png", p.RGB)


def test_output_file(user):
    [path] = user.make_files("single", {"a.png": p.plain()})
    words = ["apply", "box-blur", "--radius", "1", path, "--output-file", "single/new/b.TIF"]
    assert user.run(*words).stdout.startswith("[1/1] single/new/b.TIF (")
    assert (user.folder / "single/new/b.TIF").read_bytes().startswith(b"II")
    p.check_blurred(user.folder / "single/new/b.TIF", p.RGB)
    assert "exists. Add --overwrite" in user.run(*words, status=1).stderr


def test_output_file_of_a_misnamed_input(user):
    [path] = user.make_files("misnamed", {"a.jpg": p.plain()})
    user.run("apply", "sobel", path, "--output-file", "misnamed/z.jpg")
    user.run("apply", "sobel", path, "--output-file", path, "--overwrite")
    assert (user.folder / "misnamed/z.jpg").read_bytes().startswith(b"\xff\xd8")
    assert (user.folder / path).read_bytes().startswith(b"\x89PNG")


def test_too_little_memory(user):
    files = {
        "large.jpg": p.encode("jpeg", p.picture(mirrored_photo(1500, 1000))),
        "a.png": p.plain(),
    }
    out, complaints = user.filter_files("memory", files, "sobel", 1, GPU_FILTERS_MEMORY="5")
    assert "large.jpg: There is not enough memory: it needs about 13.5" in complaints
    assert os.listdir(out) == ["a.png"]

    words = "sobel --format webp"
    _, complaints = user.filter_files("codec's memory", files, words, 1, GPU_FILTERS_MEMORY="20")
    assert "large.jpg: There is not enough memory: it needs about 40.5" in complaints


@contextmanager
def slow_run(user, name, *options, n_files=1, variables=None, **streams):
    photo = p.encode("jpeg", p.picture(mirrored_photo(1500, 1000)))
    user.make_files(name, {f"{i}.jpg": photo for i in range(n_files)})
    command = ["gpu-filters", "apply", *SLOW.split(), *options, "-o", f"{name}/out", name]
    environment = {**user.environment, "TERM": "xterm", **(variables or {})}
    with subprocess.Popen(command, cwd=user.folder, env=environment, **streams) as process:
        try:
            yield process, user.folder / name / "out"
        finally:
            process.kill()


def count_in_flight(out):
    return len(list(out.glob(".gpu-filters-*/result")))


def test_files_in_flight(user):
    """A file takes about 80 MB here, of which three quarters of the free memory may be used."""
    for name, memory, wanted in [("jobs", "1000", 3), ("room", "230", 2)]:
        variables = {"GPU_FILTERS_MEMORY": memory}
        with slow_run(user, name, "--jobs", "3", n_files=5, variables=variables) as (process, out):
            wait_for(
                lambda out=out, wanted=wanted: count_in_flight(out) >= wanted, "files in flight"
            )
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
            assert count_in_flight(out) == wanted


def test_progress_inside_one_file(user):
    screen, terminal = pty.openpty()
    with slow_run(user, "bar", stderr=terminal) as (process, out):
        os.close(terminal)
        shown = ""
        while len(set(re.findall(r"(\d+)%  0/1  \d+:\d\d(?::\d\d)? left", shown))) < 2:
            shown += os.read(screen, 4096).decode()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    os.close(screen)
    assert os.listdir(out) == []


def test_next_run_clears_up_after_a_killed_one(user):
    [other] = user.make_files("other run", {"other.png": p.plain()})
    with slow_run(user, "killed") as (_, out):
        wait_for(lambda: count_in_flight(out) == 1, "a file in flight")
        user.run("apply", "sobel", "-o", out, other)
        assert count_in_flight(out) == 1

    assert count_in_flight(out) == 1
    user.run("apply", "sobel", "--skip-existing", "-o", out, other)
    assert os.listdir(out) == ["other.png"]
