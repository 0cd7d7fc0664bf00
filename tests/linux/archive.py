"""One archive serves every system and GIMP: archive.py [PATTERN...]

The AppImages and the Snap are imitations: Debian's GIMP, started as their sources start theirs.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from person import ROOT, Person, check_filters, check_layer_effect

# isort: split
import tap
from help_pages import check_help
from tap import cases
from user import finds, write_program

OLDEST_GLIBC = (2, 31)

# Every GIMP has loaded these. An AppImage's loader finds no library outside the AppImage.
IN_GIMP = {"c", "m", "glib-2.0", "gobject-2.0", "gio-2.0", "gmodule-2.0", "babl-0.1", "gegl-0.4"}


class World:
    def __init__(self, folder):
        self.folder = folder
        self.person = Person(folder / "here")
        self.files = self.person.unpack()

    def new_output(self):
        return self.person.new_output()

    def new_person(self, gimp):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        enter = [str(ROOT / "tests/linux/in-system"), gimp]

        # The root is found by the home folder, which the harness changes.
        root = subprocess.check_output([*enter, "--print-root"], text=True).rstrip("\n")
        self.person = Person(folder, ["env", f"GIMP3_ROOT={root}", *enter])
        return self.person

    def binaries(self):
        files = [path for path in self.files.rglob("*") if path.is_file()]
        return [path for path in files if path.read_bytes()[:4] == b"\x7fELF"]


def read_header(path, field):
    text = subprocess.check_output(["objdump", "-p", path], text=True)
    return re.findall(rf"^ +{field} +(\S+)$", text, re.M)


def check_help_and_removal(person):
    [home] = person.home.glob(".config/GIMP/*/plug-ins/gpu-filters")
    check_help(home)
    person.call(person.home / ".local/share/gpu-filters/uninstall")
    assert list(person.home.rglob("*gpu-filters*")) == []


def test_symbols_are_those_of_the_oldest_glibc(world):
    assert len(world.binaries()) > 4
    for path in world.binaries():
        needed = read_header(path, r"0x\w+ 0x\w+ \d+")
        versions = [tuple(map(int, n[6:].split("."))) for n in needed if n.startswith("GLIBC_")]
        assert max(versions, default=()) <= OLDEST_GLIBC, (path, needed)
        assert versions or path.parent.parent.name == "lib", path


def test_no_path_of_the_build_is_searched(world):
    for path in world.binaries():
        own = ["$ORIGIN/../lib/gpu-filters"] if path.parent.name == "bin" else []
        assert read_header(path, "R(?:UN)?PATH") == own, path


def test_module_needs_only_what_gimp_has_loaded(world):
    needed = read_header(world.files / "operations/gpu-filters.so", "NEEDED")
    names = {name.removeprefix("lib").partition(".so")[0] for name in needed}
    assert "gegl-0.4" in names and names <= IN_GIMP, names


def test_each_codec_has_its_licence_and_source(world):
    folder = world.files / "lib/gpu-filters"
    sources = dict(
        re.findall(r"(.*): .* package (\S+ \S+)", (folder / "licences/SOURCES").read_text())
    )
    assert set(sources) == {path.name for path in folder.glob("*.so*")}
    assert "libtiff.so.5" in sources and (folder / "licences/libtiff5").stat().st_size > 500


@cases(["2.10", "3.0", "3.2"])
def test_installs_and_filters(world, version):
    person = world.new_person(version)
    text = person.call(world.files / "install")
    assert finds(text, f"ok GIMP: {version}") and finds(text, "ok Operations")
    with person.start_gimp("gimp-console") as gimp:
        check_filters(gimp)
        if gimp.is_3:
            check_layer_effect(gimp)
            assert gimp.eval("(if (defined? 'gpu-filters-enable-layer-effects) 1 0)") == 0
    for kind in ("png", "tif", "xcf"):
        person.check_command(person.command, "apply", kind=kind)
    check_help_and_removal(person)


# Both leave the current folder, and clear the loader's variables.
APP_RUN = 'unset LD_PRELOAD LD_LIBRARY_PATH; cd "$(dirname "$0")"\n'


def test_appimage_3_2(world):
    """The system has no libgimp, and the AppImage preloads its own."""
    person = world.new_person("3.2")
    own = person.folder / "own"
    own.mkdir()
    person.call("sh", "-c", "cp -L /usr/lib/*/libgimp*-3.0.so.0 own")
    script = """
        for library in /usr/lib/*/libgimp*-3.0.so.0; do
          mount --bind /dev/null "$library" || exit
        done
        LD_PRELOAD=$(echo "$PWD"/own/*) exec gimp-console "$@"
    """
    image = write_program(person.folder / "GIMP-3.2.6-x86_64.AppImage", APP_RUN + script)

    text = person.call(world.files / "install", "--gimp", image)
    assert finds(text, r"ok GIMP: 3.2.* \(AppImage\)") and finds(text, "ok Operations")
    with person.start_gimp(image) as gimp:
        check_filters(gimp)
        check_layer_effect(gimp)
    person.check_command(person.command, "apply", "--gimp", image, kind="xcf")


def test_appimage_3_0(world):
    """It sets GEGL_PATH, and leaves a plug-in to the system's libraries."""
    person = world.new_person("3.0")
    script = 'GEGL_PATH=$(echo /usr/lib/*/gegl-0.4) exec gimp-console "$@"'
    image = write_program(person.folder / "GIMP-3.0.4-x86_64.AppImage", APP_RUN + script)

    text = person.call(world.files / "install", "--gimp", image)
    assert finds(text, "note Operations: .*AppImage.*3.2")
    with person.start_gimp(image) as gimp:
        check_filters(gimp)

    # As on a system without GIMP 3.
    plug_in = person.home / ".config/GIMP/3.0/plug-ins/gpu-filters/gpu-filters"
    plug_in.write_bytes(plug_in.read_bytes().replace(b"libgimpui-3.0.so", b"libgimpui-9.0.so"))
    text = person.call(person.command, "doctor", "--gimp", image, status=1)
    assert finds(text, "PROBLEM Plug-in: .*libgimpui-9.0.*AppImage.*Flatpak")


def test_snap(world):
    """Mounts stand for AppArmor, which lets nothing in the profile run, and for its own /tmp."""
    person = world.new_person("3.2")
    own = shlex.quote(str(person.folder))
    script = f"""
        set -e
        mkdir -p ~/.config/GIMP ~/snap/gimp/common ~/snap/gimp/7
        ln -sfT 7 ~/snap/gimp/current
        mount --bind -o noexec ~/.config/GIMP ~/.config/GIMP
        mount -t tmpfs none {own}/tmp
        export TMPDIR=/tmp XDG_DATA_HOME=~/snap/gimp/7/.local/share
        exec gimp-console "$@"
    """
    confined = write_program(person.folder / "confined", script)
    launcher = f'exec unshare --mount --propagation unchanged {shlex.quote(str(confined))} "$@"'
    snap = write_program(person.folder / "snap/bin/gimp", launcher)
    write_program(snap.with_name("snap"), f'[ "$1 $2" = "run gimp" ] && shift 2 && {launcher}')
    (person.folder / "tmp").mkdir()
    person.variables["TMPDIR"] = str(person.folder / "tmp")

    text = person.call(world.files / "install", "--gimp", snap)
    assert finds(text, r"ok GIMP: 3.2.* \(Snap\)")
    assert finds(text, "ok Operations: .*/snap/gimp/7/.local/share/gegl-0.4")
    with person.start_gimp(snap) as gimp:
        check_filters(gimp)
        check_layer_effect(gimp)
    path = f"{person.variables['PATH']}:{snap.parent}"
    person.check_command(person.command, "apply", "--gimp", "snap", kind="xcf", PATH=path)

    # As after an installation for the system's own GIMP, which shares the profile.
    plug_in = person.home / ".config/GIMP/3.2/plug-ins/gpu-filters/gpu-filters"
    person.call("cp", "--remove-destination", plug_in.resolve(), plug_in)
    text = person.call(person.command, "doctor", "--gimp", snap, status=1)
    assert finds(text, "PROBLEM Plug-in: .*Snap.*--gimp snap")

    person.call("cp", "-r", person.home / "snap/gimp/7", person.home / "snap/gimp/6")
    check_help_and_removal(person)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="gpu-filters-archive-", dir="/tmp") as scratch:
        sys.exit(tap.run(World(Path(scratch)), [sys.modules[__name__]], sys.argv[1:]))
