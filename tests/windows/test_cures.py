"""The command finds GIMP and the driver, and doctor names each fault with a cure for Windows."""

import os
import re
import shutil
from contextlib import contextmanager

import pictures as p
from tap import Skip, cases
from test_doctor import changed
from user import finds
from windows_user import DRIVE_C, GIMP_KEY, LOCAL, as_shown, as_windows

GIMP = DRIVE_C / "Grafik é/GIMP 3"
CONSOLE = "bin/gimp-console-3.0.exe"


def test_healthy(user):
    text = user.run("doctor").stdout
    assert finds(text, rf"ok GIMP: 3\.0\.\d+, {as_shown(GIMP / CONSOLE)}$")
    assert finds(text, f"ok Profile: {as_shown(user.profile)}$")
    assert finds(text, f"ok Plug-in: {as_shown(user.plug_in)} loads and runs")
    assert finds(text, f"ok Operations: {as_shown(user.module)} loads")
    assert finds(text, "note GPU: The filters will run on the CPU. [A-Z]")
    assert not re.search(r"\bapt\b|quickstart|\.so\b", text)


def test_plug_ins_are_not_queried_again(user):
    """That would add a minute to each start of the official GIMP."""
    cache = user.profile / "pluginrc-gpu-filters"
    files = {"a.ppm": p.plain("ppm")}
    user.filter_files("first start", files, "median")
    written = cache.stat().st_mtime_ns
    user.filter_files("second start", files, "median")
    assert cache.stat().st_mtime_ns == written


@contextmanager
def unregistered(user):
    user.wine("reg", "export", GIMP_KEY, "gimp.reg", "/y")
    user.wine("reg", "delete", GIMP_KEY, "/f")
    try:
        yield
    finally:
        user.wine("reg", "import", "gimp.reg")


@contextmanager
def linked(place, target):
    place.symlink_to(target)
    try:
        yield
    finally:
        place.unlink()


def test_no_gimp(user):
    with unregistered(user):
        text = user.run("doctor", status=1).stdout
    assert finds(text, "PROBLEM GIMP: .* was not found. Install GIMP 3 from gimp.org")


@cases([("for one user", LOCAL / "Programs/GIMP 3"), ("for all", DRIVE_C / "Program Files/GIMP 3")])
def test_usual_folder(user, title, folder):
    with linked(folder, GIMP):
        text = user.run("doctor", "--gimp", "none", status=1).stdout
        with unregistered(user):
            out, _ = user.filter_files(title, {"a.ppm": p.plain("ppm")}, "box-blur --radius 1")
    assert finds(text, f'note GIMP: .* --gimp "{as_shown(folder / CONSOLE)}"$')
    p.check_blurred(out / "a.ppm", p.RGB)


@cases([("folder", GIMP), ("another program", GIMP / "bin/gegl.exe")])
def test_named_gimp(user, title, path):
    paths = user.make_files(f"named {title}", {"a.ppm": p.plain("ppm")})
    with unregistered(user):
        user.run("apply", "median", "--gimp", as_windows(path), "-o", f"by {title}", *paths)
    assert os.listdir(user.folder / f"by {title}") == ["a.ppm"]


def test_missing_files(user):
    with changed(user.plug_in), changed(user.module):
        text = user.run("doctor", status=1).stdout
    folder = as_shown(user.profile / "plug-ins")
    assert finds(text, f"PROBLEM Plug-in: It is not in {folder}. Run the installer again")
    assert finds(text, "PROBLEM Operations: GIMP loads no gpu-filters.dll .* run the installer")


def test_files_that_do_not_load(user):
    dlls = (b"libgegl-0.4-0.dll", b"libgegl-0.3-0.dll")
    with changed(user.plug_in, *dlls), changed(user.module, *dlls):
        text = user.run("doctor", status=1).stdout
    assert finds(text, "PROBLEM Plug-in: .* does not provide .* Run the installer again")
    assert finds(text, "PROBLEM Operations: .*gpu-filters.dll does not load")


def need_stand_in():
    if "GPUF_TEST_STAND_IN" not in os.environ:
        raise Skip("this build has no kernels")
    return os.environ["GPUF_TEST_STAND_IN"]


def test_driver_in_the_system_folder(user):
    """Where NVIDIA's installer puts it, for the command and for the plug-in alike."""
    with linked(DRIVE_C / "windows/system32/nvcuda.dll", need_stand_in()):
        text = user.run("doctor").stdout
        paths = user.make_files("on the card", {"a.png": p.plain()})
        words = ["apply", "box-blur", "--radius", "1", "--device", "gpu", "-o", "off the card"]
        assert "(Stand-in GPU" in user.run(*words, *paths).stdout
    assert finds(text, "ok GPU: A small run of each filter matches the CPU")
    assert finds(text, "ok Plug-in: .* loads and runs")
    p.check_blurred(user.folder / "off the card/a.png", p.RGB)


def test_driver_among_the_photos_is_ignored(user):
    planted = shutil.copy(need_stand_in(), user.folder / "nvcuda.dll")
    try:
        text = user.run("doctor", "--gimp", "none", status=1).stdout
    finally:
        os.unlink(planted)
    assert finds(text, "note GPU: The filters will run on the CPU. No NVIDIA driver")
