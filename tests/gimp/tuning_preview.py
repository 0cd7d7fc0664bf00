"""What the preview shows and keeps, and what the dialog says before OK: see tuning.py."""

import re
from contextlib import suppress

import effects
import numpy as np
import tap
import xcf
from dialog_window import opened
from harness import ScriptError, gimp_version, wait_for
from samples import assert_same_bits, noise

SMALL = (240, 160)
LARGE = (1400, 1200)


def need_effects(gimp):
    if not gimp.is_3:
        raise tap.Skip("GIMP 2.10 has no layer effects")


def confirm_as_effect(gimp, source, earlier, tolerance, ignored=None, margin=0, box=None):
    """The preview must show what OK then gives, over the layer's earlier effects."""

    def prepare(image):
        for operation, arguments in earlier:
            effects.append(gimp, operation, gimp.layers(image)[0], arguments)
        if box:
            gimp.pdb("gimp-image-select-rectangle", image, 2, *box)

    def draw(image):
        """What the canvas shows of the layer, and of a margin around it."""
        drawn = gimp.pdb("gimp-layer-new-from-visible", image, image, "drawn")
        gimp.pdb("gimp-image-remove-layer", image, gimp.layers(image)[0])
        gimp.pdb("gimp-image-insert-layer", image, drawn, -1, 0)
        x, y = (max(offset - margin, 0) for offset in source.layers[0].offset)
        return gimp.read(image).pixels[y : y + SMALL[1] + 2 * margin, x : x + SMALL[0] + 2 * margin]

    twin = gimp.open(source)
    prepare(twin)
    effects.append(gimp, "gaussian-blur", gimp.layers(twin)[0], {})
    wanted = draw(twin)

    with gimp.shown(source) as image:
        prepare(image)
        images = gimp.pdb("gimp-get-images")
        with opened(gimp, "gaussian-blur", image) as dialog:
            dialog.reset()
            dialog.set_keep_editable()
            dialog.wait_for_picture(wanted, tolerance, ignored)
            dialog.close("alt+o")

        assert gimp.pdb("gimp-get-images") == images
        assert_same_bits(draw(image), wanted)


TWO = [("gegl:invert-gamma", {}), ("adaptive-threshold", {})]
EARLIER = {
    "two": (3, TWO),
    "grey": (1, TWO),
    "beyond-white": (3, [("gegl:exposure", {"exposure": 1.5})]),
    "spread": (4, [("box-blur", {"radius": 15, "clip-extent": False})]),
}


@tap.cases(EARLIER)
def test_keep_editable_over_other_effects(gimp, kind):
    need_effects(gimp)
    channels, earlier = EARLIER[kind]
    layer = xcf.Layer(noise(channels=channels, size=SMALL), offset=(40, 40))
    confirm_as_effect(
        gimp, xcf.Image([layer], (320, 240)), earlier, 2, margin=15 if kind == "spread" else 0
    )


@tap.cases(["lowest", "above-another"])
def test_keep_editable_in_a_selection(gimp, place):
    """Only the lowest effect sees nothing beyond it, so that the white does not bleed in."""
    need_effects(gimp)
    pixels = noise(size=SMALL) // 2
    pixels[:, :60] = 255
    outline = np.zeros(SMALL[::-1], bool)
    outline[:2, 58:] = outline[-2:, 58:] = outline[:, 58:62] = outline[:, -2:] = True
    earlier = [] if place == "lowest" else [("gegl:invert-gamma", {})]
    box = (60, 0, SMALL[0] - 60, SMALL[1])
    confirm_as_effect(gimp, xcf.Image([xcf.Layer(pixels)]), earlier, 2, outline, box=box)


def test_effects_that_are_not_shown_are_mentioned(gimp):
    need_effects(gimp)
    with gimp.shown(noise()) as image:
        effects.append(gimp, "gegl:invert-gamma", gimp.layers(image)[0], {})
        with opened(gimp, "box-blur", image):
            gimp.wait_for_output("note: The preview leaves out the layer's effects")


def test_place_zoom_and_split_are_kept(gimp):
    source = noise(size=LARGE)
    spot = source[500:560, 600:680]
    with gimp.shown(source) as image:
        with opened(gimp, "box-blur", image) as dialog:
            dialog.reset()
            dialog.enter("a", "0")
            x, y = dialog.wait_for_picture(spot)
            dialog.point_at(x, y)
            gimp.xdotool(
                "mousedown", "1", "mousemove_relative", "--", "-190", "-150", "mouseup", "1"
            )
            dialog.settle()
            place = (x - 190, y - 150)
            wait_for(lambda: dialog.find_picture(spot) == place, "the pan")

            gimp.press("alt+f")
            wait_for(lambda: not dialog.find_picture(spot), "the fit")
            gimp.press("alt+1")
            assert dialog.wait_for_picture(spot) == place

            dialog.point_at(*place)
            gimp.xdotool("click", "4")
            gimp.press("alt+p")
            dialog.settle()
            doubled = spot[:, :50].repeat(2, 0).repeat(2, 1)
            place = dialog.wait_for_picture(doubled)

        # At its defaults the filter changes every pixel, so only the split shows these.
        with opened(gimp, "box-blur", image) as dialog:
            assert dialog.wait_for_picture(doubled) == place
        assert not gimp.pdb("gimp-image-is-dirty", image)

    with gimp.shown(source) as other, opened(gimp, "box-blur", other) as dialog:
        dialog.enter("a", "0")
        assert dialog.wait_for_picture(spot) == (x, y)


def test_a_slider_with_no_effect_is_faded(gimp):
    def get_contrast(dialog):
        """Of each row of the controls, without the numbers."""
        column = dialog.screenshot()[:, -335:-150].astype(int).sum(axis=2)
        return np.abs(column - column[0, 0]).max(axis=1)

    usual = gimp.filter("unsharp-mask", noise(), {})
    with gimp.shown(noise()) as image, opened(gimp, "unsharp-mask", image) as dialog:
        dialog.reset()
        dialog.wait_for_picture(usual)
        off = get_contrast(dialog)
        gimp.press("alt+i")
        wait_for(lambda: (get_contrast(dialog) > 1.8 * off + 20).sum() >= 8, "the slider to wake")


def test_a_long_run_is_announced(gimp):
    with gimp.shown(noise(size=LARGE)) as image, opened(gimp, "bilateral", image) as dialog:
        dialog.reset()
        dialog.open_advanced()
        gimp.press("alt+v", "End")
        assert "will take" not in gimp.new_output()
        dialog.enter("i", "10")
        dialog.enter("m", "100")
        gimp.wait_for_output(r"note: This will take about \d+ (seconds|minutes|hours)\.")


def test_fast_quality_is_offered_for_a_slow_run(gimp):
    with gimp.shown(noise(size=LARGE)) as image, opened(gimp, "bilateral", image) as dialog:
        dialog.reset()
        dialog.open_advanced()
        gimp.press("alt+v", "End")
        dialog.enter("m", "100")
        gimp.wait_for_output("offer: Switch to Fast Quality")

        # The button follows the last of the controls.
        gimp.press("alt+v", "Tab")
        if gimp.is_3:
            gimp.press("Tab")
        gimp.press("space")
        gimp.xdotool("sleep", "0.5")
        assert "--quality fast" in dialog.copy(0)


def is_rasterized(gimp, layer):
    """Script-Fu cannot pass such a layer."""
    script = f"print('rasterized:', Gimp.Item.get_by_id({layer}).is_rasterized(), flush=True)"
    gimp.eval(f'(python-fu-eval #:run-mode 1 #:script "{script}")')
    return re.findall(r"rasterized: (True|False)", gimp.new_output())[-1] == "True"


def need_rasterizing():
    if gimp_version() < (3, 2):
        raise tap.Skip("only GIMP 3.2 has such layers")


def add_layer(gimp, image, kind):
    if kind == "vector":
        gimp.pdb("gimp-image-select-ellipse", image, 0, 20, 20, 100, 80)
        gimp.eval(f"(plug-in-sel2path #:run-mode 1 #:image {image})")
        gimp.pdb("gimp-selection-none", image)
        content = [gimp.pdb("gimp-image-get-paths", image)[0]]
    elif kind == "text":
        gimp.pdb("gimp-fonts-refresh")
        content = ["Text", gimp.pdb("gimp-context-get-font"), 40, 0]
    else:
        content = [gimp.folder / "linked.png"]
        gimp.save(image, *content)
    layer = gimp.pdb(f"gimp-{kind}-layer-new", image, *content)
    gimp.pdb("gimp-image-insert-layer", image, layer, -1, 0)
    return layer


def test_repeat_asks_before_rasterizing(gimp):
    need_rasterizing()
    with gimp.shown(noise(size=SMALL)) as image:
        layer = add_layer(gimp, image, "vector")
        for confirm in (False, True):
            gimp.send(gimp.call_text("box-blur", image, [layer], {}, "RUN-WITH-LAST-VALS"))
            gimp.answer("Rasterize", confirm)
            with suppress(ScriptError):  # Script-Fu may take Cancel for one
                gimp.receive()
            assert is_rasterized(gimp, layer) == confirm


@tap.cases(["text", "vector", "link"])
def test_asks_before_rasterizing(gimp, kind):
    need_rasterizing()
    with gimp.shown(noise(size=SMALL)) as image:
        layer = add_layer(gimp, image, kind)

        with opened(gimp, "box-blur", image, layer) as dialog:
            gimp.press("alt+o")
            dialog.answer("Rasterize", confirm=False)
        assert not is_rasterized(gimp, layer)

        with opened(gimp, "box-blur", image, layer) as dialog:
            gimp.press("alt+o")
            dialog.answer("Rasterize", confirm=True)
            dialog.close("Shift_L")
        assert is_rasterized(gimp, layer)

        gimp.new_output()
        with opened(gimp, "box-blur", image, layer) as dialog:
            dialog.close("alt+o")
        assert not re.search("message: Rasterize", gimp.new_output())
