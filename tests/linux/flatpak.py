"""The extension in real flatpak, in a user's order: flatpak.py [PATTERN...]

GPUF_TEST_INSTALLATION  where install-gimp-flatpak has put GIMP
GPUF_TEST_BUNDLE        the extension
GPUF_TEST_DRIVER        sleeping-driver.c, built
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from person import PIXELS, ROOT, Person, check_filters, check_layer_effect

# isort: split
import contract
import tap
from harness import ScriptError
from help_pages import check_help
from user import finds, write_program

ID = "org.gimp.GIMP.Plugin.GpuFilters"
GIMP = ["flatpak", "run", "org.gimp.GIMP"]
INSIDE = ["flatpak", "run", "--command=/app/extensions/GpuFilters/bin/gpu-filters", "org.gimp.GIMP"]
ENABLE = "(gpu-filters-enable-layer-effects #:run-mode RUN-NONINTERACTIVE)"
GERMAN = {"LC_ALL": "de_DE.UTF-8"}

# Every command sees the folder dev as /dev, so that plain files can stand for a card.
OWN_DEVICES = """
    for name in null zero full random urandom tty; do
      : >>"$0/$name" && mount --bind "/dev/$name" "$0/$name"
    done
    mount --rbind "$0" /dev
    exec "$@"
"""


class FlatpakUser(Person):
    def __init__(self, folder):
        self.devices = folder / "dev"
        super().__init__(
            folder,
            ["unshare", "--mount", "sh", "-euc", OWN_DEVICES, str(self.devices)],
            FLATPAK_SYSTEM_DIR=os.environ["GPUF_TEST_INSTALLATION"],
            XDG_RUNTIME_DIR=str(folder / "run"),
        )
        self.data = self.home / ".var/app/org.gimp.GIMP/data"
        self.cache = self.home / ".var/app/org.gimp.GIMP/cache/gpu-filters"
        (folder / "run").mkdir(0o700)
        (self.devices / "shm").mkdir(parents=True)
        (self.devices / "stdin").symlink_to("/proc/self/fd/0")
        (self.devices / "fd").symlink_to("/proc/self/fd")
        self.archive = self.unpack()

        # The sandbox sees /tmp, wherever the sources are.
        shutil.copytree(Path(os.environ["GPUF_TEST_DRIVER"]).parent, folder / "driver")
        self.driver = str(folder / "driver" / Path(os.environ["GPUF_TEST_DRIVER"]).name)

    def manage(self, verb, *words):
        self.call("flatpak", verb, "--user", "-y", "--noninteractive", *words)

    def doctor(self, status=0, **variables):
        """The archive's command, outside the sandbox."""
        command = self.archive / "bin/gpu-filters"
        return self.call(command, "doctor", "--gimp", "flatpak", status=status, **variables)

    @contextmanager
    def card(self, *nodes):
        for node in ("nvidiactl", *nodes):
            (self.devices / node).touch()
        try:
            yield
        finally:
            for node in self.devices.glob("nvidia*"):
                node.unlink()


def fails(run, *arguments):
    try:
        run(*arguments)
    except ScriptError as error:
        return str(error)
    raise AssertionError("it worked")


def test_filters_need_no_step(user):
    with user.start_gimp(*GIMP) as gimp:
        for name in contract.FILTERS:
            assert gimp.eval(f"(if (defined? 'plug-in-gpu-{name}) 1 0)") == 1, name
        check_filters(gimp)
    assert not list(user.data.rglob("*gpu-filters*"))


def test_help(user):
    """GIMP is sent to a copy, since the portal cannot find the extension's own pages."""
    pages = "/app/extensions/plug-ins/gpu-filters/help"
    user.call("flatpak", "run", "--command=ls", "org.gimp.GIMP", f"{pages}/en/index.html")
    check_help(user.cache)
    [known] = user.home.glob(".config/GIMP/3.*/pluginrc")
    assert (user.cache / "help").as_uri() in known.read_text("utf-8", "replace")


def test_doctor_names_the_step(user):
    for text in (user.doctor(status=1), user.call(*INSIDE, "doctor", status=1)):
        assert finds(text, "ok Plug-in: /app/extensions/plug-ins/gpu-filters/gpu-filters loads")
        assert finds(text, "PROBLEM Operations: .*Enable Layer Effects")
        assert finds(text, "Problems found: 1")


def test_step_that_fails_says_why(user):
    obstacle = user.data / "gegl-0.4/plug-ins/gpu-filters.so"
    obstacle.mkdir(parents=True)
    try:
        with user.start_gimp(*GIMP) as gimp:
            assert re.search("Cannot make .*gpu-filters.so .* Check", fails(gimp.eval, ENABLE))
    finally:
        obstacle.rmdir()


def test_one_step_enables_layer_effects(user):
    with user.start_gimp(*GIMP) as gimp:
        fails(check_layer_effect, gimp)
        gimp.eval(ENABLE)
        gimp.eval(ENABLE)
    with user.start_gimp(*GIMP) as gimp:
        check_layer_effect(gimp)


def test_step_is_in_the_menu(user):
    [cache] = user.home.glob(".config/GIMP/3.*/pluginrc")
    entry = cache.read_text("utf-8", "replace").partition('"gpu-filters-enable-layer-effects"')[2]
    assert re.match(r'(?s)(?:(?!proc-def).)*"Enable Layer Effects".*?"<Image>/Filters/GPU', entry)


def check_operations_are_german(user):
    """GIMP names an effect after the operation's title."""
    with user.start_gimp(*GIMP, **GERMAN) as gimp:
        [layer] = gimp.layers(gimp.open(PIXELS))
        effect = gimp.pdb("gimp-drawable-filter-new", layer, "gpu-filters:sobel", "")
        name = gimp.pdb("gimp-drawable-filter-get-name", effect)
        assert name == "Ebeneneffekt: Sobel-Kanten", name


def test_translations(user):
    check_operations_are_german(user)
    assert "Kanten" in user.call(*INSIDE, "list", **GERMAN)
    with user.start_gimp(*GIMP, **GERMAN) as gimp:
        assert "Treiber" in fails(gimp.filter, "sobel", PIXELS, {"device": "gpu"})
    [cache] = user.home.glob(".config/GIMP/3.*/pluginrc")
    assert "Sobel-Kanten" in cache.read_text("utf-8", "replace").replace("_", "")


def test_doctor_without_a_card(user):
    for text in (user.doctor(), user.call(*INSIDE, "doctor")):
        assert finds(text, "note GPU: The filters will run on the CPU")
        assert finds(text, "ok Operations: .*/.var/app/org.gimp.GIMP/data/gegl-0.4/plug-ins/")


def test_command_in_the_extension(user):
    user.check_command(*INSIDE, "apply")
    user.check_command(*INSIDE, "apply", kind="xcf")


def test_command_outside_with_a_temporary_folder_that_the_sandbox_lacks(user):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        command = user.archive / "bin/gpu-filters"
        user.check_command(command, "apply", "--gimp", "flatpak", kind="xcf", TMPDIR=folder)


def test_gpu_in_the_sandbox(user):
    with user.card("nvidia-uvm"):
        assert finds(user.doctor(GPU_FILTERS_DRIVER=user.driver), "ok GPU: .*sandbox")
        with user.start_gimp(*GIMP, GPU_FILTERS_DRIVER=user.driver) as gimp:
            check_filters(gimp, "gpu")


def test_doctor_leaves_nvidia_uvm_unloaded(user):
    """nvidia-smi can load it too."""
    smi = write_program(user.folder / "tools/nvidia-smi", "touch /dev/nvidia-uvm")
    variables = {"GPU_FILTERS_DRIVER": user.driver, "PATH": f"{smi.parent}:/usr/bin:/bin"}
    with user.card():
        for text in (
            user.doctor(1, **variables),
            user.call(*INSIDE, "doctor", status=1, **variables),
        ):
            assert finds(text, "PROBLEM GPU: .*nvidia_uvm.*nvidia-modprobe")
        assert not (user.devices / "nvidia-uvm").exists()


def test_doctor_of_another_gimp_warns_before_it_loads_nvidia_uvm(user):
    with user.card():
        words = [user.archive / "bin/gpu-filters", "doctor", "--gimp=true"]
        text = user.call(*words, status=1, GPU_FILTERS_DRIVER=user.driver)
        assert (user.devices / "nvidia-uvm").exists()
    assert finds(text, "note GPU: .*nvidia_uvm")


def test_flatpak_without_its_copy_of_the_driver(user):
    with user.card("nvidia-uvm"):
        assert finds(user.doctor(status=1), "PROBLEM GPU: .*flatpak update")


def test_update_needs_no_step(user):
    user.manage("install", "--reinstall", os.environ["GPUF_TEST_BUNDLE"])
    with user.start_gimp(*GIMP) as gimp:
        check_layer_effect(gimp)


def test_gimp_starts_quietly_once_it_is_removed(user):
    user.manage("uninstall", ID)
    with user.start_gimp(*GIMP) as gimp:
        assert gimp.eval("(if (defined? 'plug-in-gpu-sobel) 1 0)") == 0
        assert "gpu-filters." not in gimp.new_output()
    assert finds(user.doctor(status=1), f"PROBLEM Plug-in: .*{ID}")

    # Flatpak runs nothing when it removes an extension, so the copy of the help stays.
    shutil.rmtree(user.cache)


def test_archive_serves_it_too(user):
    """Over the link that the extension has left, and with no other GIMP to be found."""
    tools = user.folder / "no gimp"
    tools.mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith("gimp"):
            (tools / program.name).symlink_to(program)
    text = user.call(user.archive / "install", PATH=f"{user.command.parent}:{tools}")
    assert finds(text, r"ok GIMP: .* \(Flatpak\)")
    assert finds(text, f"ok Plug-in: {user.home}/.config/GIMP/")

    with user.start_gimp(*GIMP) as gimp:
        check_filters(gimp)
        check_layer_effect(gimp)
    check_operations_are_german(user)
    check_help(next(user.home.glob(".config/GIMP/3.*/plug-ins/gpu-filters")))
    user.call(user.home / ".local/share/gpu-filters/uninstall")
    assert list(user.home.rglob("*gpu-filters*")) == []


def test_metainfo_and_manifest(user):
    metainfo = ROOT / f"packaging/flatpak/{ID}.metainfo.xml"
    report = subprocess.run(
        ["appstreamcli", "validate", "--no-net", metainfo],
        capture_output=True,
        text=True,
        check=False,
    ).stdout
    # The project has no address yet.
    assert "Validation" in report
    assert set(re.findall(r"^[EW]: \S+ (\S+)", report, re.M)) <= {"url-homepage-missing"}, report

    version = user.call(user.archive / "bin/gpu-filters", "--version").split()[1]
    assert ElementTree.parse(metainfo).find("releases/release").get("version") == version
    manifest = ROOT / f"packaging/flatpak/{ID}.json"
    understood = json.loads(user.call("flatpak-builder", "--show-manifest", manifest))
    assert (understood["id"], understood["branch"], understood["build-extension"]) == (
        ID,
        "3",
        True,
    )
    converter, own = understood["modules"]
    assert len(converter["sources"] + own["sources"]) == manifest.read_text().count('"type"')
    assert converter["name"] == "cmark-gfm" and "plugin/help/en" in own["make-args"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="gpu-filters-flatpak-", dir="/tmp") as scratch:
        user = FlatpakUser(Path(scratch))
        try:
            user.manage("install", os.environ["GPUF_TEST_BUNDLE"])
        except AssertionError as error:
            sys.exit(f"Bail out! {error}\n{user.new_output()}")
        sys.exit(tap.run(user, [sys.modules[__name__]], sys.argv[1:]))
