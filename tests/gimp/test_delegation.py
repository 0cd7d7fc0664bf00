"""A procedure has GIMP 3 run the operation where that is the same, and sends the pixels elsewhere.

The device "cpu" always sends them, so it gives the result to compare with.
"""

import effects
import numpy as np
import xcf
from harness import MODULE, Gimp, ScriptError
from samples import assert_same_bits, assert_same_but_for_babl, gamma_profile, noise
from tap import Skip, cases
from test_bad_input import short_of_memory

SIZE = (1000, 520)


def need_gimp_3(gimp):
    if not gimp.is_3:
        raise Skip("GIMP 2.10 cannot")


def run(gimp, name, source, arguments, prepare=None):
    """The image afterwards, and whether GIMP ran the operation."""
    need_gimp_3(gimp)
    image = gimp.open(source)
    drawables = (prepare(gimp, image) if prepare else None) or gimp.layers(image)
    gimp.new_output()
    gimp.call(name, image, drawables, arguments)
    output = gimp.new_output()
    result = gimp.read(image) if prepare is not add_effect else None
    gimp.pdb("gimp-image-delete", image)
    assert output.count(f"{name} ran on ") == len(set(drawables)), output
    return result, "trip: delegated" in output


@cases(
    [
        ("uint8", 3, "non-linear"),
        ("uint8", 4, "non-linear"),
        ("uint8", 1, "non-linear"),
        ("uint16", 2, "non-linear"),
        ("uint16", 4, "linear"),
        ("uint32", 4, "non-linear"),
        ("float16", 3, "perceptual"),
        ("float32", 4, "non-linear"),
        ("float32", 3, "profile"),
        ("float64", 4, "linear"),
    ]
)
def test_same_pixels(gimp, dtype, channels, curve):
    pixels = noise(dtype, channels, SIZE)
    if dtype == "float32":
        pixels[5, 5, 0], pixels[50, 50, 1], pixels[90, 90, 2] = np.nan, 7.0, -0.5
    layer = xcf.Layer(pixels, offset=(-30, 20))
    if curve == "profile":
        source = xcf.Image([layer], (400, 300), profile=gamma_profile(1.8, 3))
    else:
        source = xcf.Image([layer], (400, 300), curve=curve)

    arguments = {"radius": 1, "border": "wrap", "opacity": 80.0}
    sent, _ = run(gimp, "median", source, {**arguments, "device": "cpu"})
    result, was_delegated = run(gimp, "median", source, arguments)
    assert was_delegated
    (assert_same_but_for_babl if curve == "linear" else assert_same_bits)(
        result.pixels, sent.pixels
    )


def test_several_layers_and_an_estimate(gimp):
    source = xcf.Image([xcf.Layer(noise(size=SIZE, seed=i), f"{i}") for i in range(2)])

    def list_one_twice(gimp, image):
        return [*gimp.layers(image), gimp.layers(image)[0]]

    sent, _ = run(gimp, "dehaze", source, {"device": "cpu"})
    result, was_delegated = run(gimp, "dehaze", source, {}, list_one_twice)
    assert was_delegated
    for got, wanted in zip(result.layers, sent.layers, strict=True):
        assert np.abs(got.pixels.astype(int) - wanted.pixels).max() <= 1


def select(gimp, image):
    gimp.pdb("gimp-image-select-rectangle", image, 2, 10, 10, 980, 500)


def lock_alpha(gimp, image):
    gimp.pdb("gimp-layer-set-lock-alpha", gimp.layers(image)[0], True)


def add_effect(gimp, image):
    effects.append(gimp, "gegl:invert-gamma", gimp.layers(image)[0], {})


def take_mask(gimp, image):
    return [gimp.pdb("gimp-layer-get-mask", gimp.layers(image)[0])]


@cases([(f.__name__, f) for f in (select, lock_alpha, add_effect, take_mask)])
def test_the_rest_is_sent(gimp, _title, prepare):
    layer = xcf.Layer(noise(channels=4, size=SIZE), mask=noise(channels=1, size=SIZE))
    assert not run(gimp, "box-blur", xcf.Image([layer]), {}, prepare)[1]


def test_linear_grey_is_sent(gimp):
    source = xcf.Image([xcf.Layer(noise("uint16", 1, SIZE))], curve="linear")
    assert not run(gimp, "box-blur", source, {})[1]


def test_a_long_run_is_sent(gimp):
    """It needs its progress bar and its Cancel button."""
    need_gimp_3(gimp)
    with Gimp({"GPU_FILTERS_THREADS": "1", "GPU_FILTERS_DEVICE": "cpu"}) as slow:
        image = slow.open(noise(size=SIZE))
        slow.send(slow.call_text("bilateral", image, slow.layers(image), {"sigma-spatial": 22.0}))
        slow.wait_for_output("trip: ready")
        slow.receive()


def test_a_long_reach_is_sent_sooner(gimp):
    """The operation would compute much of the layer again."""
    need_gimp_3(gimp)
    with Gimp({"GPU_FILTERS_THREADS": "1", "GPU_FILTERS_DEVICE": "cpu"}) as slow:

        def is_delegated(height, radius):
            source = xcf.Image([xcf.Layer(np.zeros((height, 1000, 1), np.uint8))])
            return run(slow, "median", source, {"radius": radius})[1]

        height = next(520 << i for i in range(6) if not is_delegated(520 << i, 65))
        assert is_delegated(height, 64)


def test_more_than_is_free_is_sent(gimp):
    need_gimp_3(gimp)
    with Gimp({"GPU_FILTERS_MEMORY": "1"}) as full:
        assert not run(full, "box-blur", xcf.Image([xcf.Layer(noise(size=SIZE))]), {})[1]


def test_short_of_memory_is_sent(gimp):
    """Only then does a script learn that memory ran out."""
    need_gimp_3(gimp)
    source = xcf.Image([xcf.Layer(noise("float32", 4, (8, 8)))])

    def is_delegated():
        image = gimp.open(source)
        gimp.pdb("gimp-layer-resize", gimp.layers(image)[0], 5000, 4000, 0, 0)
        gimp.pdb("gimp-image-clean-all", image)
        gimp.new_output()
        try:
            gimp.call("box-blur", image, gimp.layers(image), {"radius": 1})
        except ScriptError:
            assert not gimp.pdb("gimp-image-is-dirty", image)
        gimp.pdb("gimp-image-delete", image)
        return "trip: ready" not in gimp.new_output()

    with short_of_memory(gimp, 300):
        assert not is_delegated()
    assert is_delegated()


def test_without_the_module(gimp):
    if not gimp.is_3 or not MODULE:
        raise Skip("the module cannot be taken away")

    source = xcf.Image([xcf.Layer(noise(size=SIZE))])
    with Gimp({"XDG_DATA_HOME": str(gimp.folder)}) as bare:
        result, was_delegated = run(bare, "box-blur", source, {})
    assert not was_delegated
    assert_same_bits(result.pixels, run(gimp, "box-blur", source, {})[0].pixels)


def test_a_layer_outside_its_image_is_refused(gimp):
    image = gimp.open(noise(size=SIZE))
    loose = gimp.pdb("gimp-layer-new-from-drawable", gimp.layers(image)[0], image)
    try:
        gimp.call("box-blur", image, [loose], {})
    except ScriptError as error:
        assert "has not been added to an image" in str(error)
    else:
        raise AssertionError("it was filtered")
