"""Each package installs, filters a photo with no sources in reach, and leaves nothing behind."""

import os
import re
import shutil
import sys

import pictures as p
from help_pages import check_help
from tap import Skip
from test_cases import german_environment
from user import BUILD, ROOT, write_program


def install_from_archive(user):
    """Every other test runs what this installs: the build, or else GPUF_TEST_ARCHIVE."""
    user.call(ROOT / "packaging/build", "--from", BUILD, "--output", "packages")
    [archive] = user.folder.glob("packages/*.tar.gz")
    (user.folder / "un packed").mkdir()
    archive = os.environ.get("GPUF_TEST_ARCHIVE", archive)
    user.call("tar", "-C", "un packed", "--strip-components=1", "-xf", archive)

    # The archive for every Linux has both plug-ins.
    shutil.rmtree(user.folder / f"un packed/plug-in/gimp-{'2.10' if user.is_3 else '3'}", True)

    other = "2.10.36" if user.is_3 else "3.0.4"
    other_gimp = write_program(
        user.folder / "other-gimp",
        f"echo 'GNU Image Manipulation Program version {other}'\n"
        "printf '@gpu-filters %s /no\\n' profile system path on-cpu finished",
    )
    refusal = user.call("un packed/install", "--gimp", other_gimp, status=1).stderr
    assert f"yours is {other}. Nothing was installed." in refusal
    assert not os.listdir(user.home)

    user.findings = user.call("un packed/install").stdout
    shutil.rmtree(user.folder / "un packed")


def test_manual_has_its_pictures(user):
    [archive] = user.folder.glob("packages/*.tar.gz")
    packed = {name.partition("/")[2] for name in user.call("tar", "-tf", archive).stdout.split()}
    shown = re.findall(r"!\[.*?\]\((.*?)\)", (ROOT / "docs/manual.md").read_text("utf-8"))
    assert shown and {f"docs/{name}" for name in shown} <= packed


def test_help_is_beside_the_plug_in(user):
    check_help(user.plug_in.parent)
    assert f"Manual:    {user.plug_in.parent}/help/en/index.html\n" in user.findings


def test_archive_brings_the_codecs(user):
    command = user.home / ".local/bin/gpu-filters"
    found = dict(re.findall(r"(lib\w+?)[\d-]*\.so\S* => (.*) \(", user.call("ldd", command).stdout))
    for name in ("libjpeg", "libpng", "libtiff", "libwebp"):
        assert found[name].startswith(f"{user.home}/.local/bin/../lib/gpu-filters/")
    assert "libjpeg" in (user.home / ".local/lib/gpu-filters/licences/SOURCES").read_text()


def test_operations_find_their_translations(user):
    script = """if True:
        import ctypes, locale
        locale.setlocale(locale.LC_ALL, "")
        gegl = ctypes.CDLL("libgegl-0.4.so.0", ctypes.RTLD_GLOBAL)
        gegl.gegl_init(None, None)
        gegl.gegl_operation_get_key.restype = ctypes.c_char_p
        print(gegl.gegl_operation_get_key(b"gpu-filters:sobel", b"title").decode())
    """
    german = german_environment(user.folder, "UTF-8")
    title = user.call(sys.executable, "-c", script, **german).stdout
    assert title == "Ebeneneffekt: Sobel-Kanten\n"


def test_uninstall(user):
    assert (user.plug_in.parent / "locale/de/LC_MESSAGES/gpu-filters.mo").exists()
    mine = write_program(user.home / ".local/bin/mine", "")
    cache = (user.profile / "pluginrc-gpu-filters").read_bytes()
    user.call(user.home / ".local/share/gpu-filters/uninstall")
    assert list(user.home.rglob("*gpu-filters*")) == []
    assert not (user.home / ".local/share/man").exists()
    assert mine.exists()

    # It saves the next test's GIMP some seconds.
    (user.profile / "pluginrc-gpu-filters").write_bytes(cache)


def test_deb(user):
    """dpkg installs it for real, into an overlay that only this test sees."""
    debs = list(user.folder.glob("packages/*.deb"))
    overlay = """
        mount -t tmpfs none deb/layers
        for folder in usr var; do
          mkdir deb/layers/$folder deb/layers/$folder.work
          mount -t overlay none /$folder \
            -o lowerdir=/$folder,upperdir=deb/layers/$folder,workdir=deb/layers/$folder.work
        done
    """
    user.make_files("deb", {"a.png": p.plain()})
    (user.folder / "deb/layers").mkdir()
    private = ["unshare", "--mount", "sh", "-euc"]
    if not debs or user.call(*private, overlay, status=None).returncode != 0:
        raise Skip("it needs dpkg-dev, root and overlayfs")

    script = """
        dpkg --no-triggers --install "$1"
        /usr/bin/gpu-filters doctor
        /usr/bin/gpu-filters apply box-blur --radius 1 -o deb/out deb/a.png
        plug_in=$(dpkg --listfiles gimp-gpu-filters | grep /plug-ins/gpu-filters/gpu-filters$)
        cp -r "${plug_in%/*}/help" deb
        dpkg --no-triggers --purge gimp-gpu-filters
        find deb/layers/usr ! -type d -o -name '*gpu-filters*' >deb/left
    """
    text = user.call(*private, overlay + script, "sh", debs[0]).stdout
    assert "Plug-in: /usr/lib/" in text and "Operations: /usr/lib/" in text
    p.check_blurred(user.folder / "deb/out/a.png", p.RGB)
    check_help(user.folder / "deb")
    assert (user.folder / "deb/left").read_text() == ""
