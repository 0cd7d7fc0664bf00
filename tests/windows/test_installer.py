"""The installer, the uninstaller and the zip. The first tests look at what is installed already."""

import os
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import oracle
import pictures as p
from harness import Gimp, ScriptError, wait_for
from help_pages import check_help
from test_cases import german_environment
from test_cures import unregistered
from test_doctor import changed
from user import ROOT, finds
from windows_user import DRIVE_C, HOME, INSTALLED, LOCAL, as_windows

PACKAGES = Path(os.environ["GPUF_TEST_PACKAGES"])
PROFILES = HOME / "AppData/Roaming/GIMP"
LIBRARIES = INSTALLED / "bin/gpu-filters-libraries"
ENVIRONMENT_KEY = r"HKCU\Environment"
PLUG_IN_FILES = ["gpu-filters.exe", "help", "locale"]
NO_GIMP, IN_USE = 3, 4


def install(user, status=0):
    [installer] = PACKAGES.glob("*-setup.exe")
    user.wine(installer, "/S", status=status)


def uninstall(user):
    """It goes on in a copy of itself, whose last act is to remove its entry."""
    user.wine(INSTALLED / "uninstall.exe", "/S")
    wait_for(
        lambda: "gpu-filters" not in read_registry(user, r"HKCU\Software\Microsoft"), "its end"
    )


def read_registry(user, key):
    user.wine("reg", "export", key, "key.reg", "/y")
    return (user.folder / "key.reg").read_text("utf-16")


def read_path(user):
    """Its type, as .reg files write it, and its value."""
    text = read_registry(user, ENVIRONMENT_KEY).replace("\\\n  ", "")
    if not (match := re.search(r'^"Path"=(hex\(2\):)?(.*)', text, re.M | re.I)):
        return None
    if match[1]:
        return "REG_EXPAND_SZ", bytes.fromhex(match[2].replace(",", "")).decode("utf-16-le")[:-1]
    return "REG_SZ", re.sub(r"\\(.)", r"\1", match[2][1:-1])


def write_path(user, kind, value):
    user.wine("reg", "add", ENVIRONMENT_KEY, "/v", "Path", "/t", kind, "/d", value, "/f")


def find_traces():
    ours = re.compile("gpu.filters|plug-in-gpu", re.I)
    return [
        os.path.join(folder, name)
        for folder, folders, files in os.walk(DRIVE_C)
        for name in folders + files
        if ours.search(name)
    ]


def test_gimp_made_its_own_profile(user):
    """GIMP had never run. Had the installer made the folder, GIMP would not have furnished it."""
    assert (user.profile / "brushes").is_dir()
    assert user.plug_in.exists()


def test_command_is_on_the_path(user):
    assert read_path(user) == ("REG_EXPAND_SZ", as_windows(INSTALLED / "bin"))
    assert user.wine("cmd", "/c", "gpu-filters", "--version").stdout.startswith("gpu-filters ")


def test_no_other_program_meets_its_libraries(user):
    assert sorted(os.listdir(INSTALLED / "bin")) == ["gpu-filters-libraries", "gpu-filters.exe"]
    assert sorted(os.listdir(user.plug_in.parent)) == PLUG_IN_FILES
    assert os.listdir(user.module.parent) == ["gpu-filters.dll"]


def test_each_library_has_its_licence(_user):
    origins = {path: path.read_text() for path in INSTALLED.glob("licences/*/ORIGIN.txt")}
    libraries = [path.name for path in LIBRARIES.iterdir() if path.suffix != ".manifest"]
    assert "libjpeg-62.dll" in libraries
    for name in libraries:
        [origin] = [path for path, text in origins.items() if name in text.split()]
        assert len(os.listdir(origin.parent)) > 1


def test_import_that_gimp_lacks_is_caught(user):
    check = [ROOT / "packaging/windows/check-imports", INSTALLED]
    user.call(*check)
    with changed(INSTALLED / "operations/gpu-filters.dll", b"libintl-8.dll", b"libgomp-1.dll"):
        assert "libgomp-1.dll, which GIMP does not bring" in user.call(*check, status=1).stderr


def test_manual(user):
    check_help(user.plug_in.parent)
    check_help(INSTALLED / "plug-ins/gpu-filters")
    shortcut = HOME / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/GPU Filters.lnk"
    assert rb"\plug-ins\gpu-filters\help\en\index.html" in shortcut.read_bytes().replace(b"\0", b"")


def test_translations(user):
    german = german_environment(user.folder)
    assert "Es gibt keinen Filter" in user.run("list", "blur", status=2, **german).stderr

    gegl = as_windows(DRIVE_C / "Grafik é/GIMP 3/bin/gegl.exe")
    assert "Sobel-Kanten" in user.wine(gegl, "--info", "gpu-filters:sobel", **german).stdout

    with Gimp(german) as gimp:
        try:
            complaint = gimp.filter("integral-image", p.RGB, {})
        except ScriptError as error:
            complaint = str(error)
    assert "Datei" in complaint, complaint


def test_waits_for_gimp_to_close(user):
    """With _?= the uninstaller does not go on in a copy, so its status can be seen."""
    before = user.module.stat().st_ino, sorted(find_traces())
    with Gimp() as gimp:
        gimp.eval("1")
        install(user, IN_USE)
        user.wine(INSTALLED / "uninstall.exe", "/S", r"_?=C:\windows", status=IN_USE)
    assert (user.module.stat().st_ino, sorted(find_traces())) == before


def test_every_gimp_3_is_served(user):
    store = LOCAL / "Packages/GIMP.43237F745459_nq49gba4h4mx8/LocalCache/Roaming/GIMP/3.0"
    for folder in (PROFILES / "2.10", PROFILES / "3.2/plug-ins/gpu-filters/stale", store):
        folder.mkdir(parents=True)
    install(user)

    assert not os.listdir(PROFILES / "2.10")
    for folder in (user.profile, PROFILES / "3.2", store):
        assert sorted(os.listdir(folder / "plug-ins/gpu-filters")) == PLUG_IN_FILES
    assert read_path(user) == ("REG_EXPAND_SZ", as_windows(INSTALLED / "bin"))


def test_uninstaller_leaves_nothing(user):
    """Even of what use has written, and of what a later GIMP has copied for itself."""
    with Gimp() as gimp:
        image = gimp.open(p.RGB)
        gimp.eval(gimp.call_text("sobel", image, gimp.layers(image), {}, "RUN-WITH-LAST-VALS"))
    user.run("doctor")
    (user.profile / "gpu-filtersrc").touch()
    shutil.copytree(user.profile / "plug-ins", PROFILES / "3.4/plug-ins")
    mine = user.module.with_name("mine.dll")
    mine.touch()

    uninstall(user)
    assert find_traces() == []
    assert not re.search("gpu.filters", read_registry(user, "HKCU"), re.I)
    assert read_path(user) is None
    mine.unlink()


def test_long_path_variable_survives(user):
    mine = ";".join(rf"%USERPROFILE%\outil's é {i}" for i in range(150))
    ours = as_windows(INSTALLED / "bin")
    write_path(user, "REG_EXPAND_SZ", mine)
    install(user)
    assert read_path(user) == ("REG_EXPAND_SZ", f"{mine};{ours}")

    write_path(user, "REG_SZ", rf"{ours}2;{ours.upper()};{mine};")
    uninstall(user)
    assert read_path(user) == ("REG_SZ", f"{ours}2;{mine};")
    user.wine("reg", "delete", ENVIRONMENT_KEY, "/v", "Path", "/f")


def test_without_gimp_only_the_command_works(user):
    shutil.rmtree(LOCAL / "Packages")
    hidden = PROFILES.rename(PROFILES.with_name("hidden"))
    try:
        with unregistered(user):
            install(user, NO_GIMP)
            out, _ = user.filter_files("alone", {"a.png": p.plain()}, "box-blur --radius 1")
        assert not PROFILES.exists()
    finally:
        hidden.rename(PROFILES)
    p.check_blurred(out / "a.png", p.RGB)
    uninstall(user)
    assert find_traces() == []


def test_zip_by_its_own_words(user):
    [archive] = PACKAGES.glob("*.zip")
    zipfile.ZipFile(archive).extractall(user.folder / "un packed é")
    [unpacked] = (user.folder / "un packed é").iterdir()
    places = {"%APPDATA%": PROFILES.parent, "%LOCALAPPDATA%": LOCAL}

    text = (unpacked / "README.txt").read_text().replace("\\", "/")
    steps = re.findall(r"Copy the \w+ +(\S+)\n +into[ \w]* (%\w+%)/(\S+)", text)
    assert len(steps) == 3
    for name, variable, folder in steps:
        (places[variable] / folder).mkdir(parents=True, exist_ok=True)
        user.call("cp", "-r", unpacked / name, places[variable] / folder)

    assert finds(user.wine(unpacked / "bin/gpu-filters.exe", "doctor").stdout, "No problems found")
    check_help(user.plug_in.parent)
    with Gimp() as gimp:
        result = gimp.filter("box-blur", p.RGB, {})
    oracle.check("box-blur", p.RGB, {}, np.ascontiguousarray(result))
