"""The filters as GEGL operations: merged, kept as layer effects, saved, and outside GIMP."""

import atexit
import os
import re
import shlex
import shutil
import subprocess
from functools import cache
from itertools import cycle, product

import cv2
import effects
import numpy as np
import oracle
import scheme
import xcf
from contract import FOLDER, PIXEL_FILTERS, SAVED
from harness import HERE, WINE_HOME, Gimp, profile
from samples import (
    PHOTOS,
    assert_accurate,
    assert_same_bits,
    assert_same_but_for_babl,
    gamma_profile,
    noise,
    photo,
    to_unit,
)
from tap import Skip, cases

GEGL = shlex.split(os.environ.get("GPUF_TEST_GEGL", "gegl"))
GUIDE = (HERE.parent.parent / "docs" / "layer-effects.md").read_text(encoding="utf-8")

# Large enough for GIMP to cut into several chunks.
SIZE = (430, 300)


@cache
def gimp_on(device):
    """An operation has no device argument, so each device needs its own GIMP."""
    no_driver = {"GPU_FILTERS_DRIVER": "no-such-driver"}
    gimp = Gimp({"GPU_FILTERS_DEVICE": "gpu"} if device == "gpu" else no_driver)
    atexit.register(gimp.__exit__)
    return gimp


def need_gimp_3(gimp):
    if not gimp.is_3:
        raise Skip("GIMP 2.10's scripts cannot call operations")


def merged(gimp, name, source, arguments):
    image = gimp.open(source)
    effects.merge(gimp, name, gimp.layers(image)[0], arguments)
    result = gimp.read(image)
    gimp.pdb("gimp-image-delete", image)
    return result


def shown(gimp, image):
    """The top layer's pixels, with its effects."""
    copy = gimp.pdb("gimp-image-duplicate", image)
    gimp.pdb("gimp-drawable-merge-filters", gimp.layers(copy)[0])
    gimp.save(copy, gimp.folder / "shown.png")
    gimp.pdb("gimp-image-delete", copy)
    return read_png(gimp.folder / "shown.png")


def read_png(path):
    return np.ascontiguousarray(cv2.imread(str(path))[..., ::-1])


def count_effects(gimp, image):
    return len(gimp.pdb("gimp-drawable-get-filters", gimp.layers(image)[0]))


STORAGES = [
    ("uint8", 3, "non-linear", None, "perceptual", "clamp"),
    ("uint8", 4, "non-linear", None, "linear", "wrap"),
    ("float32", 3, "non-linear", 1.75, "perceptual", "wrap"),
    ("uint16", 1, "non-linear", None, "perceptual", "mirror"),
    ("uint16", 3, "non-linear", 1.75, "linear", "clamp"),
    ("float16", 2, "linear", None, "stored", "mirror"),
    ("float32", 4, "linear", 1.75, "perceptual", "wrap"),
]


# Every storage with a filter of short reach and one of endless, and every filter with one storage.
PAIRS = [*product(["box-blur", "canny"], STORAGES), *zip(PIXEL_FILTERS, cycle(STORAGES))]


@cases((name, f"{s[0]}x{s[1]}", s) for name, s in dict.fromkeys(PAIRS))
def test_equals_the_procedure(gimp, name, _title, storage, device):
    need_gimp_3(gimp)
    gimp = gimp_on(device)
    dtype, channels, curve, gamma, encoding, border = storage
    source = xcf.Image([xcf.Layer(noise(dtype, channels, SIZE), offset=(7, -20))], curve=curve)
    source.profile = gamma and gamma_profile(gamma, channels)
    arguments = {"encoding": encoding, "border": border}
    wanted = gimp.filter_image(name, source, {**arguments, "device": device})

    gimp.new_output()
    got = merged(gimp, name, source, arguments)
    chunks = effects.chunks(gimp.new_output())

    # GIMP and its plug-ins may get different code from babl for one tone curve.
    if encoding == "stored" or (encoding, curve) == ("perceptual", "non-linear"):
        assert_same_bits(got.pixels, wanted.pixels)
    elif name in ("canny", "adaptive-threshold"):
        assert_same_but_for_babl(got.pixels, wanted.pixels)
    elif (name, device) == ("denoise-photo", "gpu"):
        # Its half precision rounds such inputs apart; each result is within half a level.
        difference = to_unit(got.pixels) - to_unit(wanted.pixels)
        np.testing.assert_allclose(difference, 0, rtol=0, atol=1 / 255)
    else:
        assert_accurate(got.pixels, to_unit(wanted.pixels), gamma_curve=gamma is not None)
    assert got.layers[0].offset == (7, -20)
    assert {chunk.on_gpu for chunk in chunks} == {device == "gpu"}
    assert sum(chunk.pixels for chunk in chunks) == SIZE[0] * SIZE[1]


def test_blur_spreads_past_a_small_layer(gimp):
    need_gimp_3(gimp)
    disc = cv2.imread(str(FOLDER / "gaussian-blur/tight-disc.png"), cv2.IMREAD_UNCHANGED)
    layers = [
        xcf.Layer(disc, "disc", offset=(68, 68)),
        xcf.Layer(np.zeros((200, 200, 4), np.uint8), "clear"),
    ]
    image = gimp.open(xcf.Image(layers, (200, 200)))
    effects.append(
        gimp, "gaussian-blur", gimp.layers(image)[0], {"sigma": 10.0, "clip-extent": False}
    )
    gimp.pdb("gimp-image-merge-visible-layers", image, 1)
    alpha = gimp.read(image).pixels[100, :, 3].astype(int)
    assert alpha.max() > 240 and np.abs(np.diff(alpha)).max() <= 12


def test_mask_is_filtered_as_stored(gimp):
    need_gimp_3(gimp)
    mask = noise(channels=1, seed=2)
    image = gimp.open(xcf.Image([xcf.Layer(noise(), mask=mask)]))
    effects.merge(gimp, "box-blur", gimp.pdb("gimp-layer-get-mask", gimp.layers(image)[0]), {})
    oracle.check("box-blur", mask, {}, gimp.read(image).layers[0].mask)


def test_selection_is_the_edge(gimp):
    need_gimp_3(gimp)
    source, box = noise(), np.s_[10:50, 30:120]
    selection = np.zeros((*source.shape[:2], 1), np.uint8)
    selection[box] = 255
    got = merged(gimp, "box-blur", xcf.Image([xcf.Layer(source)], selection=selection), {}).pixels

    oracle.check("box-blur", source[box], {}, got[box].copy())
    got[box] = source[box]
    assert_same_bits(got, source)


def test_stacked_effects(gimp):
    need_gimp_3(gimp)
    source = noise(size=SIZE)
    image = gimp.open(source)
    effects.append(gimp, "box-blur", gimp.layers(image)[0], {})
    effects.append(gimp, "bilateral", gimp.layers(image)[0], {"border": "wrap"})

    blurred = gimp.filter("box-blur", source, {})
    wanted = oracle.compute("bilateral", blurred, {"border": "wrap"}) / 255
    assert_accurate(shown(gimp, image), wanted)


def test_painting_under_an_effect(gimp):
    need_gimp_3(gimp)
    gimp = gimp_on("cpu")
    source = noise(size=(1200, 900))
    image = gimp.open(source)
    [layer] = gimp.layers(image)
    effects.append(gimp, "box-blur", layer, {})

    def look():
        seen = gimp.pdb("gimp-layer-new-from-visible", image, image, "seen")
        copy = gimp.pdb("gimp-image-new", 1200, 900, 0)
        top = gimp.pdb("gimp-layer-new-from-drawable", seen, copy)
        gimp.pdb("gimp-image-insert-layer", copy, top, 0, 0)
        gimp.save(copy, gimp.folder / "seen.png")
        return read_png(gimp.folder / "seen.png")

    oracle.check("box-blur", source, {}, look())
    gimp.new_output()
    gimp.eval(f'(gimp-drawable-set-pixel {layer} 600 450 "white")')
    gimp.pdb("gimp-drawable-update", layer, 590, 440, 20, 20)
    source[450, 600] = 255
    oracle.check("box-blur", source, {}, look())
    assert 0 < sum(chunk.pixels for chunk in effects.chunks(gimp.new_output())) <= 256 * 256


def save_with_effect(gimp, name, path):
    image = gimp.open(noise(size=(40, 30)))
    effects.append(gimp, name, gimp.layers(image)[0], SAVED[name])
    gimp.save(image, path)


def check_saved(gimp, name, path):
    image = gimp.load(path)
    assert count_effects(gimp, image) == 1
    with_effect = shown(gimp, image)

    [effect] = gimp.pdb("gimp-drawable-get-filters", gimp.layers(image)[0])
    gimp.pdb("gimp-drawable-filter-delete", effect)
    oracle.check(name, shown(gimp, image), SAVED[name], with_effect)


@cases(["bilateral", "canny"])
def test_round_trip_to_a_machine_without_a_gpu(gimp, name, device):
    need_gimp_3(gimp)
    save_with_effect(gimp_on(device), name, gimp.folder / "effect.xcf")
    check_saved(gimp_on("cpu"), name, gimp.folder / "effect.xcf")


@cases(PIXEL_FILTERS)
def test_old_file_opens(gimp, name, device):
    need_gimp_3(gimp)
    path = FOLDER / name / "saved.xcf"
    if not path.exists():
        save_with_effect(gimp, name, path)
        raise AssertionError(f"{path} was missing, and has now been made: commit it")
    check_saved(gimp_on(device), name, path)


def with_paths(gimp, script, quote):
    shutil.copy(PHOTOS / "coffee.png", gimp.folder / "in.png")
    return re.sub(r'"?\b(\w+\.(png|xcf))\b"?', lambda m: quote(str(gimp.folder / m[1])), script)


def example(language):
    [script] = re.findall(f"```{language}\n(.*?)```", GUIDE, re.DOTALL)
    return script


def check_example(result):
    oracle.check("bilateral", photo("coffee"), {"sigma-range": 40, "border": "mirror"}, result)


def test_script_fu_example(gimp):
    need_gimp_3(gimp)
    gimp.eval(with_paths(gimp, example("scheme"), scheme.literal))
    check_example(read_png(gimp.folder / "out.png"))


def test_python_example(gimp):
    need_gimp_3(gimp)
    if not gimp.eval("(defined? 'python-fu-eval)"):
        raise Skip("this GIMP has no Python")
    gimp.pdb("python-fu-eval", 1, with_paths(gimp, example("python"), repr))
    image = gimp.load(gimp.folder / "out.xcf")
    assert count_effects(gimp, image) == 1
    check_example(shown(gimp, image))


def test_gegl_example(gimp):
    if not GEGL:
        raise Skip("there is no gegl command")
    words = shlex.split(with_paths(gimp, example("sh"), shlex.quote))
    data = {} if WINE_HOME else {"XDG_DATA_HOME": str(profile().parent / ".local" / "share")}
    environment = {**os.environ, **data}
    subprocess.run([*GEGL, *words[1:]], env=environment, check=True, capture_output=True)
    check_example(read_png(gimp.folder / "out.png"))


@cases(["perceptual", "linear", "stored"])
def test_clean_scan_knows_linear_paper(gimp, encoding):
    """Paper in shadow, at level 100, is 32 in linear light: as a perceptual level, that is ink."""
    page = xcf.Image([xcf.Layer(np.full((40, 40, 1), 0.127, np.float32))], curve="linear")
    assert gimp.filter_image("clean-scan", page, {"encoding": encoding}).pixels.min() >= 1
    if gimp.is_3:
        assert merged(gimp, "clean-scan", page, {"encoding": encoding}).pixels.min() >= 1
