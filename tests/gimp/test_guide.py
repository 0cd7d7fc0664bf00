"""The guided filter's optional second drawable."""

import guides
import numpy as np
import oracle
import xcf
from samples import linear_to_srgb, noise, srgb_to_linear, to_unit
from tap import cases
from test_bad_input import assert_refused, put_in_group


def call(gimp, image, drawables, guide, **more):
    gimp.call("guided", image, drawables, {**guides.ARGUMENTS, "guide": guide, **more})
    return gimp.read(image)


@cases(
    [
        ("inside", "uint8", 4, (60, 30), (40, 20)),
        ("around", "uint16", 2, (300, 200), (-70, -90)),
        ("beside", "float32", 3, (40, 100), (-200, -10)),
        ("deep", "float64", 1, (150, 70), (1, -1)),
    ]
)
def test_from_another_image(gimp, _title, dtype, channels, size, corner, device):
    source, guide = noise(), noise(dtype, channels, size, seed=2)
    image = gimp.open(xcf.Image([xcf.Layer(source, offset=(11, -7))]))
    other = gimp.open(xcf.Image([xcf.Layer(guide, offset=(corner[0] + 11, corner[1] - 7))]))
    result = call(gimp, image, gimp.layers(image), gimp.layers(other)[0], device=device)
    guides.check(source, guides.lay_under(guide, source, corner), result.pixels)


def test_large_and_under_a_selection(gimp, device):
    """Large enough to be read in blocks, while the courier fetches the layer."""
    source, guide = noise(channels=1, size=(2300, 600)), noise(size=(2200, 560), seed=2)
    selection = np.zeros_like(source)
    box = np.s_[20:590, 30:2290]
    selection[box] = 255
    image = gimp.open(xcf.Image([xcf.Layer(source)], selection=selection))
    other = gimp.open(xcf.Image([xcf.Layer(guide, offset=(50, 10))]))
    result = call(gimp, image, gimp.layers(image), gimp.layers(other)[0], device=device)

    wanted = to_unit(source)
    under = guides.lay_under(guide, source, (50, 10))
    wanted[box] = guides.compute(wanted, guides.luma(under))[box]
    guides.assert_inside(result.pixels, wanted)


@cases(["perceptual", "linear"])
def test_photo_guides_its_mask(gimp, encoding):
    photo, mask = noise("uint16"), noise("uint16", 1, seed=2)
    image = gimp.open(xcf.Image([xcf.Layer(photo, offset=(5, 9), mask=mask)]))
    [layer] = gimp.layers(image)
    result = call(gimp, image, [gimp.pdb("gimp-layer-get-mask", layer)], layer, encoding=encoding)
    guide = srgb_to_linear(to_unit(photo)) if encoding == "linear" else photo
    guides.check(mask, guide, result.layers[0].mask)


def test_channel_guides_as_stored(gimp):
    light, channel = noise("float32"), noise("float32", 1, seed=2)
    image = gimp.open(xcf.Image([xcf.Layer(light)], curve="linear", channels={"spare": channel}))
    guide = gimp.pdb("gimp-image-get-channel-by-name", image, "spare")
    result = call(gimp, image, gimp.layers(image), guide).pixels
    guides.check(linear_to_srgb(to_unit(light)), channel, linear_to_srgb(result.clip(0)))


def test_guide_is_filtered_too(gimp):
    """The second layer must see the first as it was."""
    layers = [xcf.Layer(noise(seed=i), f"{i}") for i in range(2 if gimp.is_3 else 1)]
    image = gimp.open(xcf.Image(layers))
    result = call(gimp, image, gimp.layers(image), gimp.layers(image)[0])
    for before, after in zip(layers, result.layers, strict=True):
        guides.check(before.pixels, layers[0].pixels, after.pixels)


def test_none(gimp):
    source = noise()
    image = gimp.open(source)
    result = call(gimp, image, gimp.layers(image), -1)
    oracle.check("guided", source, guides.ARGUMENTS, result.pixels)


@cases(["group", "indexed", "deleted"])
def test_refused(gimp, kind):
    image, other = gimp.open(noise()), gimp.open(noise())
    [guide] = gimp.layers(other)
    if kind == "group":
        guide, cause = put_in_group(gimp, other, guide), "guide.*is a layer group"
    elif kind == "indexed":
        gimp.pdb("gimp-image-convert-indexed", other, 0, 0, 16, False, False, "")
        cause = "convert to RGB"
    else:
        gimp.pdb("gimp-image-remove-layer", other, guide)
        cause = "guide"
    assert_refused(gimp, "guided", image, gimp.layers(image), {"guide": guide}, cause)
