"""Tests of what only GIMP's window can do: window.py [PATTERN...]"""

import os
import re
import signal
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import desktop
import numpy as np
import oracle
import tap
import xcf
from desktop import IMAGE_WINDOW
from harness import ScriptError, wait_for
from samples import assert_same_bits, assert_same_image, from_unit, noise, to_unit

# GIMP has no filter of this name for its search to find instead.
FILTER, TITLE = "local-statistics", "Local Statistics"


def test_menu_repeat_and_last_values(gimp):
    source = noise()
    with gimp.shown(source) as image:
        gimp.choose_from_menu(TITLE)
        gimp.focus(TITLE)
        gimp.press("alt+a", "ctrl+a", "6", "Tab", "alt+o")
        gimp.wait_for_plug_in()
        once = gimp.read(image).pixels
        oracle.check(FILTER, source, {"radius": 6}, once)

        gimp.focus(IMAGE_WINDOW)
        gimp.press("ctrl+f")
        gimp.wait_for_plug_in()
        twice = gimp.read(image).pixels
        oracle.check(FILTER, once, {"radius": 6}, twice)

        gimp.press("ctrl+shift+f")
        gimp.focus(TITLE)
        gimp.press("alt+o")
        gimp.wait_for_plug_in()
        oracle.check(FILTER, twice, {"radius": 6}, gimp.read(image).pixels)


def test_cancel_in_the_dialog(gimp):
    source = xcf.Image([xcf.Layer(noise())])
    with gimp.shown(source) as image:
        gimp.choose_from_menu(TITLE)
        gimp.focus(TITLE)
        assert gimp.plug_in_process()
        gimp.press("Escape")
        wait_for(lambda: not gimp.plug_in_process(), "the plug-in to quit")
        assert not gimp.pdb("gimp-image-is-dirty", image)
        assert_same_image(gimp.read(image), source)


def user_seconds(process):
    ticks = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11]
    return int(ticks) / os.sysconf("SC_CLK_TCK")


@contextmanager
def paused_filter(gimp, image, afterwards):
    """A script's call, held while it computes, and then sent a signal."""
    arguments = {"sigma-spatial": 30.0, "device": "cpu"}
    gimp.new_output()
    gimp.send(gimp.call_text("bilateral", image, gimp.layers(image), arguments))
    process = wait_for(gimp.plug_in_process, "the plug-in")
    wait_for(lambda: "trip: ready" in gimp.new_output(), "the filter to start")

    # GIMP would hang on a plug-in that was stopped in the middle of fetching a tile.
    start = user_seconds(process)
    wait_for(lambda: user_seconds(process) > start + 0.2, "the computing")
    os.kill(process, signal.SIGSTOP)
    try:
        gimp.focus(IMAGE_WINDOW)
        yield
    finally:
        os.kill(process, afterwards)


def test_second_filter_on_a_busy_layer(gimp):
    """Its end would empty the shadow under the first, whose result would then have black holes."""
    source = noise(size=(900, 900))
    with gimp.shown(source) as image:
        with paused_filter(gimp, image, signal.SIGKILL):
            gimp.choose_from_menu(TITLE)
            gimp.focus(TITLE)
            gimp.press("alt+o")
            gimp.dismiss_message()
        with suppress(ScriptError):
            gimp.receive()
        gimp.dismiss_message()
        assert_same_bits(gimp.read(image).pixels, source)

        gimp.call("box-blur", image, gimp.layers(image), {})
        oracle.check("box-blur", source, {}, gimp.read(image).pixels)


def test_selection_changed_while_filtering(gimp):
    """GIMP would merge the unwritten part of the shadow, which is black."""
    selection = np.zeros((900, 900, 1), np.uint8)
    selection[100:800, 100:800] = 255
    source = xcf.Image([xcf.Layer(noise(size=(900, 900)))], (900, 900), selection=selection)
    with gimp.shown(source) as image:
        with paused_filter(gimp, image, signal.SIGCONT):
            # Keys are handled in order, so the search's window shows that nothing is selected.
            gimp.press("ctrl+shift+a", "slash")
            gimp.focus("Search Actions")
            gimp.press("Escape")

        try:
            gimp.receive()
        except ScriptError as error:
            assert "changed while the filter ran" in str(error)
        else:
            raise AssertionError("the filter did not notice")
        assert (gimp.read(image).pixels == source.pixels).all()


def test_one_undo_restores_every_layer(gimp):
    layers = [xcf.Layer(noise("float32", 4, (40, 40), i), f"{i}", (30, -10)) for i in range(2)]
    selection = from_unit(to_unit(noise(channels=2, size=(100, 100)))[..., 1:], "float32")
    source = xcf.Image(layers if gimp.is_3 else layers[:1], (100, 100), selection=selection)
    with gimp.shown(source) as image:
        gimp.call("sobel", image, gimp.layers(image), {})
        gimp.pdb("gimp-displays-flush")
        filtered = gimp.read(image)
        for before, after in zip(source.layers, filtered.layers, strict=True):
            assert (before.pixels != after.pixels).any()
        gimp.undo_once(image, source)

        gimp.press("ctrl+y")
        wait_for(lambda: (gimp.read(image).pixels != source.pixels).any(), "the redo", 15)
        assert_same_image(gimp.read(image), filtered)


def test_one_undo_after_gimp_ran_the_operation(gimp):
    if not gimp.is_3:
        raise tap.Skip("GIMP 2.10 cannot")

    source = xcf.Image([xcf.Layer(noise(size=(1000, 520), seed=i), f"{i}") for i in range(2)])
    with gimp.shown(source) as image:
        gimp.call("sobel", image, gimp.layers(image), {})
        assert "trip: delegated" in gimp.new_output()
        gimp.pdb("gimp-displays-flush")
        gimp.undo_once(image, source)


def choose_our_first_operation(gimp):
    """2.10's list cannot be searched. Ours stand together in it, and each says when it is shown."""

    def step(keys, seconds):
        gimp.xdotool("key", *keys, "sleep", str(seconds))
        return re.findall(r"([a-z-]+) chunk ", gimp.new_output())[-1:]

    gimp.press("Home")
    shown = wait_for(lambda: step(["Down"] * 3, 0.2), "one of our operations")

    # A busy GIMP may be some keys behind.
    shown = step(["Shift_L"], 2) or shown
    while shown != ["adaptive-threshold"]:
        gimp.press("Up")
        shown = wait_for(
            lambda last=shown: (now := step(["Shift_L"], 0.1)) != last and now, "the one before"
        )


def test_operation_on_canvas(gimp):
    """From GIMP 3's search, or 2.10's GEGL Operation tool."""
    source = noise()
    wanted = gimp.filter("adaptive-threshold", source, {})
    with gimp.shown(source) as image:
        gimp.new_output()
        if gimp.is_3:
            gimp.choose_from_menu("Layer effect Adaptive Threshold")
            gimp.focus("Adaptive Threshold")
            gimp.wait_for_output("adaptive-threshold chunk")
        else:
            gimp.choose_from_menu("GEGL Operation")
            gimp.focus("GEGL Operation")
            choose_our_first_operation(gimp)
        gimp.press("alt+o")
        wait_for(lambda: gimp.pdb("gimp-image-is-dirty", image), "the operation")

        if gimp.is_3:
            [layer] = gimp.layers(image)
            assert len(gimp.pdb("gimp-drawable-get-filters", layer)) == 1
            gimp.pdb("gimp-drawable-merge-filters", layer)
        assert_same_bits(gimp.read(image).pixels, wanted)


if __name__ == "__main__":
    if missing := desktop.missing_programs():
        print(f"1..0 # SKIP install {', '.join(missing)}")
        sys.exit(0)
    with desktop.start() as session:
        sys.exit(tap.run(session, [sys.modules[__name__]], sys.argv[1:]))
