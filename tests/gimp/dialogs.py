"""Tests of the dialogs, by what they put on the screen: dialogs.py [PATTERN...]"""

import os
import re
import sys

import cv2
import desktop
import numpy as np
import oracle
import tap
import xcf
from contract import PIXEL_FILTERS
from dialog_window import opened, wait_for_dialog
from harness import presets_path, wait_for
from samples import (
    assert_same_bits,
    from_unit,
    gamma_profile,
    linear_to_srgb,
    noise,
    srgb_to_linear,
    to_unit,
)
from test_cases import german_environment
from test_finishing import make_rough_mask

SMALL = (240, 160)
LARGE = (1000, 800)  # larger than any preview on the tests' screen


def middle(pixels, width=400, height=300):
    y, x = (pixels.shape[0] - height) // 2, (pixels.shape[1] - width) // 2
    return pixels[y : y + height, x : x + width]


def assert_quiet(gimp):
    """Any plug-in may miss a theme engine, or find that GIMP hung up before its goodbye."""
    complaints = re.findall(r"\(gpu-filters:\d+\).*(?:CRITICAL|WARNING).*", gimp.new_output())
    assert all(re.search("theme engine|gimp_flush", line) for line in complaints), complaints


# All dialogs share their code, and sanitizers make the dear filters take minutes.
@tap.cases(
    ["bilateral", "canny", "dehaze"] if os.environ.get("GPUF_TEST_SANITIZED") else PIXEL_FILTERS
)
def test_preview_is_a_crop_and_escape_changes_nothing(gimp, name):
    source = noise(size=LARGE)
    result = gimp.filter(name, source, {})
    with gimp.shown(source) as image:
        with opened(gimp, name, image) as dialog:
            dialog.wait_for_picture(middle(result))
        assert not gimp.pdb("gimp-image-is-dirty", image)
        assert_same_bits(gimp.read(image).pixels, source)
    assert_quiet(gimp)


def test_refine_mask_shows_the_cut_out(gimp):
    """Before any deep image is open: GIMP 3.0 complains of its thumbnail in the chooser."""
    pixels, _, rough = make_rough_mask()
    with gimp.shown(xcf.Image([xcf.Layer(pixels, mask=rough)])) as image:
        mask = gimp.pdb("gimp-layer-get-mask", gimp.layers(image)[0])
        with opened(gimp, "refine-mask", image, mask) as dialog:
            wait_for(
                lambda: (dialog.screenshot() == pixels[0, 0]).all(axis=2).sum() == 80 * 90,
                "the cut-out",
            )
            assert not (dialog.screenshot() == pixels[0, -1]).all(axis=2).any()
    assert_quiet(gimp)


@tap.cases(
    [("uint8", 4, "free"), ("uint8", 4, "locked"), ("uint16", 2, "locked"), ("float32", 4, "free")]
)
def test_feathered_selection_and_alpha(gimp, dtype, channels, lock):
    ramp = np.clip((np.arange(300) - 60) / 160, 0, 1)
    if dtype == "uint8":
        ramp = linear_to_srgb(ramp)  # as GIMP stores the channels of such an image
    selection = from_unit(np.broadcast_to(ramp[None, :, None], (200, 300, 1)), dtype)
    layer = xcf.Layer(noise(dtype, channels, SMALL), offset=(30, 20))
    curve = "linear" if dtype == "float32" else "non-linear"
    source = xcf.Image([layer], (300, 200), curve=curve, selection=selection)

    # The selection's outline runs down the middle of the ramp, and round the layer's edge.
    outline = np.zeros(SMALL[::-1], bool)
    outline[:, 109:113] = outline[0] = True

    with gimp.shown(source) as image:
        twin = gimp.open(source)
        for each in (image, twin):
            gimp.pdb("gimp-layer-set-lock-alpha", gimp.layers(each)[0], lock == "locked")
        gimp.call("box-blur", twin, gimp.layers(twin), {})
        result = to_unit(gimp.read(twin).pixels)
        if curve == "linear":
            result[..., :3] = linear_to_srgb(result[..., :3])

        with opened(gimp, "box-blur", image) as dialog:
            x, y = dialog.wait_for_picture(result * 255, 2, outline)
            dashes = dialog.screenshot()[y : y + SMALL[1], x + 109 : x + 113]
            assert np.isin(dashes, (0, 255)).all(axis=2).any(axis=1).all()


def test_color_profile(gimp):
    source = xcf.Image([xcf.Layer(noise(size=SMALL) // 2 + 60)], profile=gamma_profile(1.75, 3))
    with gimp.shown(source) as image:
        light = to_unit(gimp.filter_image("box-blur", source, {}).pixels) ** 1.75
        wide = np.array(
            [[0.6097, 0.2053, 0.1492], [0.3111, 0.6257, 0.0632], [0.0195, 0.0609, 0.7445]]
        )
        srgb = np.array(
            [[0.4361, 0.3851, 0.1431], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7141]]
        )
        wanted = linear_to_srgb(np.clip(light @ (np.linalg.inv(srgb) @ wide).T, 0, 1))
        with opened(gimp, "box-blur", image) as dialog:
            dialog.wait_for_picture(wanted * 255, 3)


def test_fit_shows_the_whole_result_scaled_down(gimp):
    source = noise(size=LARGE)
    light = srgb_to_linear(to_unit(gimp.filter("canny", source, {})))
    with gimp.shown(source) as image, opened(gimp, "canny", image) as dialog:
        x, y = dialog.wait_for_picture(middle(light) * 255, 0.01)

        # At 100% the preview is full of black and white, and its middle is known.
        is_drawn = np.isin(dialog.screenshot(), (0, 255)).all(axis=2)
        height = np.argmin(is_drawn[y:, x]) + np.argmin(is_drawn[y - 1 :: -1, x])
        width = np.argmin(is_drawn[y, x:]) + np.argmin(is_drawn[y, x - 1 :: -1])
        zoom = min(width / LARGE[0], height / LARGE[1])
        size = [round(side * zoom) for side in LARGE]

        gimp.press("alt+f")
        scaled = cv2.resize(light, size, interpolation=cv2.INTER_AREA)
        dialog.wait_for_picture(linear_to_srgb(scaled) * 255, 1)


def test_pan_zoom_split_and_hold(gimp):
    source = noise(size=LARGE)
    result = gimp.filter("sobel", source, {})
    before, after = middle(source, 200, 100), middle(result, 200, 100)
    with gimp.shown(source) as image, opened(gimp, "sobel", image) as dialog:
        x, y = dialog.wait_for_picture(after)

        dialog.point_at(x - 60, y - 60)
        gimp.xdotool("mousedown", "3")
        assert dialog.wait_for_picture(before) == (x, y)
        gimp.xdotool("mouseup", "3", "mousedown", "1", "mousemove_relative", "--", "-40", "-25")
        gimp.xdotool("mouseup", "1")
        wait_for(lambda: dialog.find_picture(after) == (x - 40, y - 25), "the pan")
        x, y = x - 40, y - 25

        gimp.press("alt+p")
        dialog.wait_for_picture(before[:, :100])
        dialog.wait_for_picture(after[:, 160:])
        gimp.press("alt+p")

        dialog.point_at(x, y)
        gimp.xdotool("click", "4")
        dialog.settle()
        place = dialog.wait_for_picture(after[:50, :100].repeat(2, 0).repeat(2, 1))
        assert np.abs(np.subtract(place, (x, y))).max() <= 1
    assert_quiet(gimp)


def test_advanced_choices_reach_the_preview(gimp):
    source = noise(size=SMALL)
    usual = gimp.filter("box-blur", source, {})
    result = gimp.filter("box-blur", source, {"radius": 20, "border": "wrap", "encoding": "linear"})
    with gimp.shown(source) as image, opened(gimp, "box-blur", image) as dialog:
        dialog.wait_for_picture(usual)
        dialog.enter("a", "20")
        dialog.open_advanced()
        gimp.press("alt+b", "End", "alt+n", "Down")
        dialog.wait_for_picture(result, 1)


def test_encoding_is_greyed_for_a_mask(gimp):
    """If it took the keys, the encoding would be saved."""
    with gimp.shown(xcf.Image([xcf.Layer(noise(), mask=noise(channels=1))])) as image:
        mask = gimp.pdb("gimp-layer-get-mask", gimp.layers(image)[0])
        with opened(gimp, "box-blur", image, mask) as dialog:
            dialog.open_advanced()
            gimp.press("alt+b", "alt+n", "Down")
            dialog.save_preset("For a mask")
    saved = presets_path().read_text().partition("For a mask")[2]
    assert "border=mirror" in saved and "encoding=perceptual" in saved


def test_lens_blur_preview_heeds_the_selection(gimp):
    pixels = noise(size=SMALL) // 2
    pixels[:, :60] = 255
    selection = np.full((*SMALL[::-1], 1), 255, np.uint8)
    selection[:, :60] = 0
    source = xcf.Image([xcf.Layer(pixels)], selection=selection)
    result = gimp.filter_image("lens-blur", source, {}).pixels
    outline = np.ones(SMALL[::-1], bool)
    outline[2:-2, 62:-2] = False
    with gimp.shown(source) as image, opened(gimp, "lens-blur", image) as dialog:
        dialog.wait_for_picture(result, 1, outline)


def test_a_slow_filter_stalls_nothing(gimp):
    source = noise(size=LARGE)
    result = gimp.filter("bilateral", source, {"sigma-spatial": 2.0})
    with gimp.shown(source) as image, opened(gimp, "bilateral", image) as dialog:
        dialog.enter("i", "10")
        dialog.enter("m", "100")  # minutes of work for a CPU
        dialog.enter("m", "2")
        dialog.enter("i", "1")
        dialog.wait_for_picture(middle(result))
        dialog.enter("m", "100")
        dialog.close("alt+c")


def test_preset_reset_and_size(gimp):
    source = noise(size=SMALL)
    usual, saved = (gimp.filter("sobel", source, values) for values in ({}, {"gain": 1.5}))
    with gimp.shown(source) as image:
        with opened(gimp, "sobel", image) as dialog:
            dialog.enter("g", "1.5")
            place = dialog.wait_for_picture(saved)
            dialog.save_preset("Strong")
            size = dialog.geometry()["WIDTH"] - 30, dialog.geometry()["HEIGHT"] - 20
            gimp.xdotool("windowsize", "--sync", dialog.window, *map(str, size))
            dialog.settle()
            wait_for(lambda: dialog.find_picture(saved) not in (None, place), "the new size")

        with opened(gimp, "sobel", image) as dialog:
            assert (dialog.geometry()["WIDTH"], dialog.geometry()["HEIGHT"]) == size
            dialog.wait_for_picture(usual)
            gimp.press("alt+s", "Down")
            dialog.wait_for_picture(saved)
            gimp.press("alt+r")
            dialog.wait_for_picture(usual)
    assert_quiet(gimp)


def test_menu_change_ok_and_undo(gimp):
    source = xcf.Image([xcf.Layer(noise(size=SMALL))])
    usual, changed = (
        gimp.filter("local-statistics", source.pixels, v) for v in ({}, {"radius": 2})
    )
    with gimp.shown(source) as image:
        gimp.choose_from_menu("Local Statistics")
        dialog = wait_for_dialog(gimp)
        dialog.wait_for_picture(usual)
        dialog.enter("a", "2")
        dialog.wait_for_picture(changed)
        dialog.close("alt+o")
        assert_same_bits(gimp.read(image).pixels, changed)
        gimp.undo_once(image, source)


def test_files_of_the_integral_image(gimp):
    source, path = noise(), gimp.folder / "typed.npy"
    with gimp.shown(source) as image, opened(gimp, "integral-image", image) as dialog:
        dialog.enter("m", str(path))
        dialog.close("alt+o")
    oracle.check_files("integral-image", source, {"sum-file": path})


def test_keep_editable(gimp):
    if not gimp.is_3:
        raise tap.Skip("GIMP 2.10 has no layer effects")

    source = xcf.Image([xcf.Layer(noise(size=SMALL))])
    result = gimp.filter("adaptive-threshold", source.pixels, {"radius": 9})
    with gimp.shown(source) as image:
        [layer] = gimp.layers(image)
        with opened(gimp, "adaptive-threshold", image) as dialog:
            dialog.enter("a", "9")
            gimp.press("alt+k")
            dialog.wait_for_picture(result)
            dialog.close("alt+o")

        [effect] = gimp.eval(f"(gimp-drawable-get-filters {layer})")[-1]
        assert (
            gimp.pdb("gimp-drawable-filter-get-operation-name", effect)
            == "gpu-filters:adaptive-threshold"
        )
        gimp.pdb("gimp-drawable-merge-filters", layer)
        assert_same_bits(gimp.read(image).pixels, result)

        # The choice is remembered for the dialog, and never for a script.
        assert_same_bits(gimp.filter("adaptive-threshold", source.pixels, {"radius": 9}), result)


def test_decimal_comma_typed_and_saved(gimp):
    source = noise(size=SMALL)
    result = gimp.filter("canny", source, {"sigma": 0.5})

    # German numbers under English words, whose mnemonics are known.
    environment = {**german_environment(gimp.folder, "UTF-8"), "LANGUAGE": "en"}
    with desktop.start(environment) as german, german.shown(source) as image:
        with opened(german, "canny", image) as dialog:
            dialog.enter("m", "0,5")
            dialog.wait_for_picture(result)
            dialog.save_preset("Half")
        with opened(german, "canny", image) as dialog:
            german.press("alt+s", "Down")
            dialog.wait_for_picture(result)
            dialog.close("alt+o")
        assert_same_bits(german.read(image).pixels, result)


def test_hidpi_shows_each_pixel(gimp):
    if not gimp.is_3:
        raise tap.Skip("GTK 2 has no scale factor")

    source = noise(size=SMALL)
    result = gimp.filter("bilateral", source, {})
    with (
        desktop.start({"GDK_SCALE": "2"}, size="2000x1400") as sharp,
        sharp.shown(source) as image,
        opened(sharp, "bilateral", image) as dialog,
    ):
        dialog.wait_for_picture(result)


if __name__ == "__main__":
    if missing := desktop.missing_programs():
        print(f"1..0 # SKIP install {', '.join(missing)}")
        sys.exit(0)
    with desktop.start() as session:
        sys.exit(tap.run(session, [sys.modules[__name__]], sys.argv[1:]))
