"""Each fault is named, with its cure."""

import os
from contextlib import contextmanager

import pictures as p
import xcf
from tap import Skip
from user import finds, write_program


@contextmanager
def changed(path, old=None, new=None):
    """With one name swapped for another, or else gone."""
    content, mode = path.read_bytes(), path.stat().st_mode
    path.unlink()
    if old:
        assert old in content
        path.write_bytes(content.replace(old, new))
        path.chmod(mode)
        os.utime(path, (1, 1))
    try:
        yield
    finally:
        path.write_bytes(content)
        path.chmod(mode)


def test_healthy(user):
    """The installer has run it."""
    text = user.findings
    assert finds(text, rf"ok GIMP: {user.profile.name}\.\d+, {user.gimp}$")
    assert finds(text, f"ok Plug-in: {user.plug_in} loads and runs")
    assert finds(text, f"ok Operations: {user.module} loads")
    assert finds(text, "ok GPU: A small run|note GPU: The filters will run on the CPU. [A-Z]")
    assert finds(text, "No problems found")


def test_menus_keep_their_language(user):
    """GIMP caches them there, and the command starts it in English."""
    assert not (user.profile / "pluginrc").exists()


def test_forgotten_variable(user):
    for value, finding in [("cpu", "note .*: cpu"), ("fast", "PROBLEM .*“fast”")]:
        text = user.run("doctor", "--gimp=true", status=1, GPU_FILTERS_DEVICE=value).stdout
        assert finds(text, finding)


def test_no_gimp(user):
    write_program(user.home / "Applications/GIMP-3.0.4-x86_64.AppImage", "exit 1")
    text = user.run("doctor", "--gimp", "/no/gimp", status=1).stdout
    assert finds(text, "PROBLEM GIMP: “/no/gimp” was not found.* --gimp")
    assert finds(text, f"note GIMP: .* --gimp '{user.home}/Applications/GIMP-3.0.4")
    text = user.run("doctor", "--gimp=true", status=1).stdout
    assert finds(text, "PROBLEM .* not a working GIMP")


def test_card_that_cannot_be_used(user):
    smi = write_program(user.folder / "card/nvidia-smi", "echo '550.1, NVIDIA GeForce GTX 1060'")
    path = f"{smi.parent}:{user.environment['PATH']}"
    text = user.run("doctor", "--gimp=true", status=1, PATH=path, GPU_FILTERS_DRIVER="/no").stdout
    assert finds(text, "ok nvidia-smi: NVIDIA GeForce GTX 1060, with driver 550.1")
    assert finds(text, "PROBLEM GPU: .*(without CUDA|No NVIDIA driver).* Install")


def test_gpu_matches_cpu(user):
    if not (driver := os.environ.get("GPUF_TEST_STAND_IN")):
        raise Skip("this build has no kernels")
    text = user.run("doctor", "--gimp=true", status=1, GPU_FILTERS_DRIVER=driver).stdout
    assert finds(text, r"ok GPU: .+, with a driver for CUDA \d+\.\d")
    assert finds(text, "ok GPU: A small run of each filter matches the CPU")


def test_stale_build_does_not_stop_gimp(user):
    """A build for another GIMP differs, for the loader, in the libraries that it asks for."""
    versions = (b"libgimp-3.0.so", b"libgimp-2.0.so")[:: 1 if user.is_3 else -1]
    with changed(user.plug_in, *versions), changed(user.module, b"libgegl-0.4", b"libgegl-0.3"):
        text = user.run("doctor", status=1).stdout
    assert finds(text, f"ok Profile: {user.profile}")
    assert finds(text, f"PROBLEM Plug-in: .* was built for GIMP {'2.10' if user.is_3 else '3'}")
    assert finds(text, "PROBLEM Operations: .* does not load .*libgegl-0.3")


def test_apply_points_to_it(user):
    script = f"""
        [ "$1" != --version ] || exec '{user.gimp}' --version
        echo @gpu-filters finished
        while read -r _; do
          printf '@gpu-filters %s\\n' 'loaded 0 150 0 1 0' \\
            'no-procedure gpu-filters-export-layer' finished
        done
    """
    gimp = write_program(user.folder / "bare-gimp", script)
    paths = user.make_files("bare", {"a.xcf": b""})
    xcf.write(user.folder / paths[0], xcf.Image([xcf.Layer(p.RGB)]))
    done = user.run("apply", "sobel", "--gimp", gimp, "-o", "bare/out", *paths, status=1)
    assert "does not have gpu-filters-export-layer. Run gpu-filters doctor." in done.stderr


def test_flatpak(user):
    """Through a stand-in that starts this machine's GIMP with the Flatpak's folders."""
    script = f"""
        [ "$1" = run ] || exit 1
        until [ "$1" = org.gimp.GIMP ]; do
          case $1 in --env=*) export "${{1#--env=}}" ;; esac
          shift
        done
        shift
        XDG_DATA_HOME=$HOME/.var/app/org.gimp.GIMP/data exec '{user.gimp}' "$@"
    """
    flatpak = write_program(user.folder / "sandbox/flatpak", script)
    path = f"{flatpak.parent}:{user.environment['PATH']}"
    with changed(user.plug_in):
        text = user.run("doctor", "--gimp", "flatpak", status=1, PATH=path).stdout
    assert finds(text, r"ok GIMP: .* \(Flatpak\)")
    assert finds(
        text, "PROBLEM Plug-in: GIMP lacks .*org.gimp.GIMP.Plugin.GpuFilters.* --gimp flatpak"
    )
    assert finds(text, "PROBLEM Operations: .*/.var/app/org.gimp.GIMP/data/gegl-0.4/plug-ins")


def test_appimage(user):
    """Through a stand-in that hides the user's operations, as that of GIMP 3.0 does."""
    script = f"XDG_DATA_HOME='{user.temporary}' exec '{user.gimp}' \"$@\""
    program = write_program(user.folder / "GIMP.AppImage", script)
    user.plug_in.chmod(0o644)
    try:
        text = user.run("doctor", "--gimp", program, status=1).stdout
    finally:
        user.plug_in.chmod(0o755)
    assert finds(text, "note Operations: They do not load: an AppImage before GIMP 3.2 ignores")
    assert finds(text, "PROBLEM Plug-in: .* is not executable. Run chmod")
