"""Chains, formats, files that exist, and batches that are cut short."""

import os
import signal
import subprocess

import numpy as np
import oracle
import pictures as p
from harness import WINE_HOME, wait_for
from tap import skip_on_windows
from test_cases import german_environment
from user import write_program


def test_chain_estimates_from_each_step_in_turn(user):
    files = {"a.png": p.plain()}
    chained, _ = user.filter_files("surveys", files, "box-blur --radius 1 --then sharpen")
    first, _ = user.filter_files("first", files, "box-blur --radius 1")
    second, _ = user.filter_files("second", {"a.png": (first / "a.png").read_bytes()}, "sharpen")
    assert np.array_equal(p.read(chained / "a.png")[0], p.read(second / "a.png")[0])


def test_chain_with_either_decimal_mark(user):
    """Also tables, switches, a filter with a guide, and a file that is to be replaced."""
    paths = user.make_files("chain", {"a.png": p.plain()})
    (user.folder / paths[0]).chmod(0o600)
    words = "apply box-blur --radius=1 --then integral-image --then sobel --gain 0,5 --grayscale"
    words += " --then local-statistics --gain 1.5 --radius 2 --border wrap"
    words += " --then guided --radius 2 --device cpu"
    german = german_environment(user.folder)
    done = user.run(*words.split(), "-q", "--overwrite", "-o", "chain", *paths, **german)
    assert done.stdout + done.stderr == ""
    assert "Es gibt keinen Filter" in user.run("list", "blur", status=2, **german).stderr

    def step(name, source, arguments):
        return np.floor(oracle.compute(name, source, arguments).clip(0, 255) + 0.5).astype(np.uint8)

    blurred = step("box-blur", p.RGB, {"radius": 1})
    edges = step("sobel", blurred, {"gain": 0.5, "grayscale": True})
    spread = step("local-statistics", edges, {"gain": 1.5, "radius": 2, "border": "wrap"})
    wanted = step("guided", spread, {"radius": 2})
    folder = user.folder / "chain"
    assert np.abs(p.read(folder / "a.png")[0].astype(int) - wanted).max() <= 2
    assert WINE_HOME or (folder / "a.png").stat().st_mode & 0o777 == 0o600
    tables = {"sum-file": folder / "a-sum.npy", "squares-file": folder / "a-squares.npy"}
    oracle.check_files("integral-image", blurred, tables)


def test_format_and_clashes(user):
    files = {"a.png": p.deep_png(), "a.gif": p.plain("gif"), "b.png": p.plain(), "b.jpg": b"mine"}
    files["pages.tif"] = p.encode("tiff", *map(p.picture, p.PAGES))
    paths = [path for path in user.make_files("clash", files) if path != "clash/b.jpg"]
    words = "apply box-blur --radius 0 --format jpg --quality 100 -o clash"
    complaints = user.run(*words.split(), *paths, status=1).stderr

    assert "clash/a.png: Note: The result has 8 bits a sample instead of 16." in complaints
    assert "clash/a.png: Note: The result has no transparency." in complaints
    assert "clash/a.gif: clash/a.jpg is already the result of clash/a.png" in complaints
    assert "clash/b.png: clash/b.jpg exists. Add --overwrite" in complaints
    assert "clash/pages.tif: It has 3 pages" in complaints
    assert sorted(os.listdir(user.folder / "clash")) == sorted([*files, "a.jpg"])
    assert (user.folder / "clash/b.jpg").read_bytes() == b"mine"

    [pixels] = p.read(user.folder / "clash/a.jpg")
    assert pixels[p.DEEP[..., 3] == 0].min() > 248
    assert np.abs(pixels - p.DEEP[..., :3] / 257)[p.DEEP[..., 3] == 65535].max() < 6


def test_unwritable_folder(user):
    paths = user.make_files("unwritable", {"a.png": p.plain()})
    done = user.run("apply", "sobel", "-o", f"{paths[0]}/out", *paths, status=1)
    assert "Cannot write in unwritable/a.png/out" in done.stderr


def test_gimp_that_does_not_start(user):
    """What it leaves running keeps its output open, which must not hold the command up."""
    skip_on_windows("its stand-in for GIMP is a shell script")
    script = f"""
        [ "$1" != --version ] || exec '{user.gimp}' --version
        echo No luck
        sleep 100 &
        echo $! >left
    """
    paths = user.make_files(
        "no start", {"a.bmp": p.plain("bmp"), "b.bmp": p.plain("bmp"), "c.png": p.plain()}
    )
    gimp = write_program(user.folder / "broken-gimp", script)
    done = user.run("apply", "sobel", "--gimp", gimp, "-o", "no start/out", *paths, status=1)
    os.kill(int((user.folder / "left").read_text()), signal.SIGTERM)
    assert done.stderr.count("GIMP stopped early. Its last messages:\n    No luck\n") == 2
    assert os.listdir(user.folder / "no start/out") == ["c.png"]


def test_crash_then_interrupt(user):
    paths = user.make_files("many", {f"{i}.ppm": p.plain("ppm") for i in range(300)})
    out = user.folder / "cut short"
    before = len(user.gimp_starts())
    with subprocess.Popen(
        ["gpu-filters", "apply", "box-blur", "--radius", "1", "-o", out, *paths],
        cwd=user.folder,
        env=user.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as command:
        try:
            command.stdout.readline()
            os.kill(user.gimp_starts()[-1], signal.SIGKILL)
            wait_for(lambda: len(user.gimp_starts()) == before + 2, "a second GIMP")
            n_written = len(list(out.glob("*.ppm")))
            wait_for(lambda: len(list(out.glob("*.ppm"))) > n_written, "another file")
        finally:
            command.send_signal(signal.SIGINT)
        complaints = command.communicate()[1]

    assert command.returncode == 130
    assert complaints.endswith("Interrupted. The files written so far are whole.\n")
    assert 2 <= len(os.listdir(out)) < len(paths)
    for path in out.iterdir():
        p.check_blurred(path, p.RGB)
    assert not list(user.temporary.glob("*gpu-filters*"))
