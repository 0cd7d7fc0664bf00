"""Presets, opacity, and copying a dialog's settings: see tuning.py."""

import configparser
import os
import shlex
import shutil
import subprocess
from types import SimpleNamespace

import cv2
import numpy as np
import scheme
import tap
import xcf
from dialog_window import opened
from harness import HERE, presets_path, profile, wait_for
from samples import assert_same_bits, noise

COMMAND = os.environ.get("GPUF_TEST_COMMAND", "gpu-filters")
SMALL = (240, 160)
RENAME, DELETE, IMPORT, EXPORT = range(-4, 0)


def read_presets(path=None):
    file = configparser.ConfigParser(interpolation=None)
    file.read(path or presets_path(), "utf-8")
    return {name: dict(file[name]) for name in file.sections()[1:]}


def start_afresh():
    presets_path().unlink(missing_ok=True)


def run_command(gimp, words, source):
    """Over the folder "photos", which holds the one picture."""
    folder = gimp.folder / "command"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "photos").mkdir(parents=True)
    cv2.imwrite(str(folder / "photos/a.png"), source[..., ::-1])
    home = {"XDG_CONFIG_HOME": str(presets_path().parent.parent)}
    subprocess.run([COMMAND, *words, "--quiet"], cwd=folder, env={**os.environ, **home}, check=True)
    return np.ascontiguousarray(cv2.imread(str(folder / "filtered/a.png"))[..., ::-1])


def test_tune_save_and_run_over_a_folder(gimp):
    start_afresh()
    source = noise(size=SMALL)
    blurred = gimp.filter("box-blur", source, {"radius": 5})
    name = 'My [best] "50%" (ß) 日本'
    with gimp.shown(source) as image:
        with opened(gimp, "box-blur", image) as dialog:
            dialog.reset()
            dialog.enter("a", "5")
            dialog.enter("y", "40")
            dialog.wait_for_picture(0.4 * blurred + 0.6 * source, 0.5)
            dialog.save_preset(name)
            dialog.close("alt+o")
        result = gimp.read(image).pixels

    assert np.abs(result - (0.4 * blurred + 0.6 * source)).max() <= 0.5
    words = ["apply", "box-blur", "--preset", name, "-o", "filtered", "photos"]
    assert_same_bits(run_command(gimp, words, source), result)


def test_save_two_replace_rename_and_delete(gimp):
    start_afresh()
    source = noise(size=SMALL)
    low, high, by_hand = (gimp.filter("sobel", source, {"gain": g}) for g in (0.5, 1.5, 1.0))
    with gimp.shown(source) as image:
        with opened(gimp, "sobel", image) as dialog:
            dialog.reset()
            for name, gain in (("A", "0.5"), ("B", "1.5")):
                dialog.enter("g", gain)
                dialog.save_preset(name)

            dialog.enter("g", "1")
            dialog.name_preset("a")
            dialog.answer("already a preset", confirm=False)
        assert {k: v["gain"] for k, v in read_presets().items()} == {
            "sobel: A": "0.5",
            "sobel: B": "1.5",
        }

        with opened(gimp, "sobel", image) as dialog:
            dialog.enter("g", "1")
            for key, wanted in (("Down", low), ("Down", high), ("Home", by_hand), ("Down", low)):
                gimp.press("alt+s", key)
                dialog.wait_for_picture(wanted)

            dialog.choose(2, RENAME)
            dialog.type_into("Rename Preset", "C")
            wait_for(lambda: set(read_presets()) == {"sobel: B", "sobel: C"}, "the new name")
            assert read_presets()["sobel: C"]["gain"] == "0.5"

            dialog.name_preset("B")
            dialog.answer("already a preset", confirm=True)
            wait_for(lambda: read_presets()["sobel: B"]["gain"] == "0.5", "the replacement")

            dialog.choose(2, DELETE)
            dialog.answer("Delete the preset “B”", confirm=True)
            wait_for(lambda: set(read_presets()) == {"sobel: C"}, "the deletion")


def test_export_and_import(gimp):
    start_afresh()
    shared = gimp.folder / "shared.ini"
    with gimp.shown(noise()) as image, opened(gimp, "sobel", image) as dialog:
        dialog.enter("g", "0.5")
        dialog.save_preset("Mine")
        dialog.choose(2, EXPORT)
        dialog.type_into("Export Preset", str(shared))
        wait_for(lambda: read_presets(shared) == read_presets(), "the exported file")

        # As it comes back from a friend's Notepad.
        text = shared.read_text("utf-8").replace("gain=0.5", "gain=2") + "[median: Theirs]\n"
        shared.write_text(text, "utf-8-sig", newline="\r\n")
        dialog.choose(2, IMPORT)
        dialog.type_into("Import Presets", str(shared))
        gimp.wait_for_output("New presets: 2.")

    gains = {name: values.get("gain") for name, values in read_presets().items()}
    assert gains == {"sobel: Mine": "0.5", "sobel: Mine (2)": "2", "median: Theirs": None}


def test_a_damaged_file_is_named_and_left(gimp):
    damaged = "[gpu-filters presets]\nversion=1\n[median: Dust]\nradus=2\n"
    presets_path().parent.mkdir(parents=True, exist_ok=True)
    presets_path().write_text(damaged)
    with gimp.shown(noise()) as image, opened(gimp, "sobel", image) as dialog:
        gimp.wait_for_output("note: .*gpu-filters-presets.ini.*radus")
        dialog.name_preset("New")
        dialog.answer("gpu-filters-presets.ini.*radus", confirm=False)
    assert presets_path().read_text() == damaged
    start_afresh()


def test_the_released_saved_settings(gimp):
    """saved-settings/ has what Save Settings wrote. They are listed last."""
    start_afresh()
    source = noise(size=SMALL)
    saved = gimp.filter("sobel", source, {"component": "x", "gain": 1.5})
    folder = profile() / ("plug-in-settings" if gimp.is_3 else "")
    shutil.copytree(HERE / "saved-settings", folder, dirs_exist_ok=True)
    with gimp.shown(source) as image, opened(gimp, "sobel", image) as dialog:
        dialog.enter("y", "30")
        gimp.press("alt+s", "End")
        dialog.wait_for_picture(saved)


def run_as_python_2(gimp, text):
    """GIMP 2.10's Python is seldom installed, so each call is handed on to Script-Fu."""

    class Database:
        def __getattr__(self, name):
            def call(image, drawable, *values):
                values = [-1 if value is None else value for value in values]
                gimp.pdb(name.replace("_", "-"), 1, image.ID, drawable, *values)

            return call

    images = [
        SimpleNamespace(ID=id_, active_drawable=gimp.pdb("gimp-image-get-active-drawable", id_))
        for id_ in gimp.eval("(gimp-image-list)")[-1]
    ]
    module = SimpleNamespace(
        image_list=lambda: images, displays_flush=lambda: None, Item=SimpleNamespace(from_id=int)
    )
    exec(text, {"gimp": module, "pdb": Database()})  # noqa: S102 - it is what is being tested


def run_as_python(gimp, text):
    if gimp.is_3:
        gimp.eval(f"(python-fu-eval #:run-mode 1 #:script {scheme.literal(text)})")
    else:
        run_as_python_2(gimp, text)


@tap.cases(["plain", "mixed", "effect"])
def test_copies_give_the_dialogs_pixels(gimp, kind):
    if kind == "effect" and not gimp.is_3:
        raise tap.Skip("GIMP 2.10 has no layer effects")

    def take(image):
        if kind == "effect":
            [layer] = gimp.layers(image)
            assert len(gimp.pdb("gimp-drawable-get-filters", layer)) == 1
            gimp.pdb("gimp-drawable-merge-filters", layer)
        return gimp.read(image).pixels

    source = noise(size=SMALL)
    with gimp.shown(source) as image:
        with opened(gimp, "unsharp-mask", image) as dialog:
            dialog.reset()
            gimp.press("alt+i")
            dialog.enter("z", "1.5")
            if kind != "plain":
                dialog.enter("y", "62.5")
                gimp.press("alt+l", "End")
            if kind == "effect":
                gimp.press("alt+k")
            command, script, python = (dialog.copy(i) for i in range(3))
            dialog.close("alt+o")
        wanted = take(image)

    assert (wanted != source).any() and ("brightness" in command) == (kind != "plain")
    assert_same_bits(run_command(gimp, shlex.split(command)[1:], source), wanted)

    for text, run in ((script.replace("\n", " "), type(gimp).eval), (python, run_as_python)):
        other = gimp.open(source)
        for before in ("(image %d)", "by_id(%d)", "== %d]"):
            text = text.replace(before % image, before % other)
        run(gimp, text)
        assert_same_bits(take(other), wanted)


def test_copy_with_a_guide(gimp):
    source, depth = noise(size=SMALL), noise(channels=1, size=SMALL, seed=3)
    with gimp.shown(
        xcf.Image([xcf.Layer(source), xcf.Layer(depth.repeat(3, 2), "depth")])
    ) as image:
        guide = gimp.layers(image)[1]
        with opened(gimp, "guided", image) as dialog:
            dialog.reset()
            dialog.choose_guide(guide)
            assert " --guide guide.png " in dialog.copy(0)
            script = dialog.copy(1)
        if gimp.is_3:
            gimp.eval(f"(gimp-image-set-selected-layers {image} (vector {gimp.layers(image)[0]}))")
        else:
            gimp.pdb("gimp-image-set-active-layer", image, gimp.layers(image)[0])
        gimp.eval(script.replace("\n", " "))
        twin = gimp.open(source)
        gimp.call("guided", twin, gimp.layers(twin), {"guide": guide})
        assert_same_bits(gimp.read(image).pixels, gimp.read(twin).pixels)
