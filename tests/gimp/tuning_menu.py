"""Finding a filter, its help and its words, and repeating it: see tuning.py."""

import re
from pathlib import Path

import desktop
import numpy as np
import tap
import xcf
from contract import FILTERS
from desktop import IMAGE_WINDOW
from dialog_window import opened, wait_for_dialog
from harness import profile, wait_for
from samples import assert_same_bits, noise
from test_cases import german_environment

TASKS = {
    "Noise": ["denoise", "denoise-photo", "median"],
    "Sharpen and Clarify": ["dehaze", "local-contrast", "sharpen", "unsharp-mask"],
    "Edges and Masks": ["canny", "line-art", "refine-mask", "sobel"],
    "Pages": ["adaptive-threshold", "clean-scan"],
    "Analysis": ["integral-image", "local-statistics"],
}


def test_each_filter_is_in_the_menu_once(gimp):
    gimp.eval("1")
    known = (profile() / "pluginrc").read_text("utf-8", "replace")
    for name in FILTERS:
        entry = known.split(f'(proc-def "plug-in-gpu-{name}"')[1].split("(proc-def")[0]
        task = next((task for task, names in TASKS.items() if name in names), "Blur and Smooth")
        assert re.findall(r'menu-path "(.*?)"', entry) == [f"<Image>/Filters/GPU Filters/{task}"]


@tap.cases(
    [
        ("reduce noise", "Denoise Photo"),
        ("denoise", "Denoise Photo"),
        ("smart sharpen", "Sharpen Photo"),
        ("clarity", "Local Contrast"),
        ("select and mask", "Refine Mask"),
    ]
)
def test_search(gimp, words, title):
    with gimp.shown(xcf.Image([xcf.Layer(noise(), mask=noise(channels=1))])):
        gimp.choose_from_menu(words)
        dialog = wait_for_dialog(gimp)
        found = gimp.xdotool("getwindowname", dialog.window)
        dialog.close("Escape")
    assert found == title


def test_search_in_german(gimp):
    # The first is only in the tooltip, which 2.10 keeps in the language of its first start.
    words = "Farbrauschen" if gimp.is_3 else "Rauschen reduzieren"
    environment = german_environment(gimp.folder, "UTF-8")
    with desktop.start(environment) as german, german.shown(noise()):
        german.choose_from_menu(words)
        dialog = wait_for_dialog(german)
        found = german.xdotool("getwindowname", dialog.window)
        dialog.close("Escape")
    assert found == "Foto entrauschen"


def test_help_opens_the_filters_page(gimp):
    if not (profile() / "plug-ins/gpu-filters/help").exists():
        raise tap.Skip("this build has no help, which needs cmark-gfm")

    def get_pages():
        return [Path(line) for line in gimp.browser_log.read_text().splitlines()]

    with gimp.shown(noise()) as image, opened(gimp, "median", image):
        for count, key in enumerate(("F1", "alt+h"), 1):
            gimp.press(key)
            wait_for(lambda count=count: len(get_pages()) == count, "the browser")
    assert all('id="median"' in page.read_text("utf-8") for page in get_pages())


def test_tooltips_name_the_argument(gimp):
    with gimp.shown(noise()) as image, opened(gimp, "unsharp-mask", image):
        gimp.wait_for_output(r"(?s)tooltip of Avoid halos: [^\n]*\n\nArgument: edge-aware\n")


def test_a_guide_stays_with_its_image(gimp):
    first, second = noise(seed=1), noise(seed=2)
    unguided = gimp.filter("guided", second, {})
    flat = xcf.Layer(np.full_like(first, 128), "flat")

    def repeat(image):
        gimp.new_output()
        gimp.eval(gimp.call_text("guided", image, gimp.layers(image)[:1], {}, "RUN-WITH-LAST-VALS"))
        return gimp.read(image).pixels

    with gimp.shown(xcf.Image([xcf.Layer(first), flat])) as image:
        guide = gimp.layers(image)[1]
        with opened(gimp, "guided", image) as dialog:
            dialog.reset()
            dialog.choose_guide(guide)
            dialog.close("alt+o")
        once = gimp.read(image).pixels

        gimp.pdb("gimp-message-set-handler", 1)
        assert_same_bits(repeat(gimp.open(second)), unguided)
        assert "chosen for another image" in gimp.new_output()
        gimp.pdb("gimp-message-set-handler", 0)

        assert_same_bits(repeat(image), gimp.filter("guided", once, {"guide": guide}))
        gimp.focus(IMAGE_WINDOW)
