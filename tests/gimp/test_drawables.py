"""Selections, offsets, masks, channels, locks, several layers, and Cancel."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import numpy as np
import oracle
import xcf
from harness import ScriptError, wait_for
from samples import (
    assert_accurate,
    assert_same_bits,
    assert_same_image,
    from_unit,
    gamma_profile,
    linear_to_srgb,
    noise,
    srgb_to_linear,
    to_unit,
)
from tap import Skip, cases


def selection_of(area, size=(100, 100), dtype="uint8"):
    values = np.zeros((size[1], size[0], 1))
    values[area] = 1
    return from_unit(values, dtype)


@cases(["box-blur", "canny"])
def test_offset_layer_under_a_selection(gimp, name, device):
    source = noise(size=(40, 40))
    arguments = {"border": "wrap", "device": device}
    image = xcf.Image([xcf.Layer(source, offset=(30, -10))], (100, 100))
    image.selection = selection_of(np.s_[5:60, 10:50])

    whole = gimp.filter(name, source, arguments)
    oracle.check(name, source, arguments, whole)
    wanted = source.copy()
    wanted[15:, :20] = whole[15:, :20]
    assert_same_bits(gimp.filter_image(name, image, arguments).pixels, wanted)


def test_selection_that_misses_the_layer(gimp):
    source = xcf.Image([xcf.Layer(noise(size=(40, 40)), offset=(30, -10))], (100, 100))
    source.selection = selection_of(np.s_[60:, :])
    image = gimp.open(source)
    gimp.call("box-blur", image, gimp.layers(image), {})
    assert not gimp.pdb("gimp-image-is-dirty", image)
    assert_same_image(gimp.read(image), source)


@cases(
    [
        ("uint8", 3, "srgb"),
        ("uint8", 1, "srgb"),
        ("uint8", 3, "wide"),
        ("uint16", 3, "wide"),
        ("uint32", 1, "srgb"),
        ("float32", 3, "srgb"),
        ("float64", 3, "srgb"),
    ]
)
def test_feathered_selection(gimp, dtype, channels, space):
    source = noise(dtype, channels)
    y, x = np.ogrid[:100, :180]
    selection = from_unit(np.clip(3 - np.hypot(x - 90, y - 45) / 12, 0, 1)[..., None], dtype)
    coverage = to_unit(selection)[9:79, 21:171]
    if dtype == "uint8":
        coverage = srgb_to_linear(coverage)  # as GIMP reads an 8-bit selection from a file
    image = xcf.Image([xcf.Layer(source, offset=(21, 9))], (180, 100))
    image.profile = gamma_profile(1.75, channels) if space == "wide" else None
    whole = gimp.filter_image("sobel", image, {}).pixels
    image.selection = selection
    result = gimp.filter_image("sobel", image, {}).pixels

    outside, inside = coverage[..., 0] == 0, coverage[..., 0] == 1
    assert_same_bits(result[outside], source[outside])
    assert_same_bits(result[inside], whole[inside])

    # GIMP blends in linear light, which 2.10 takes to be sRGB's whatever the profile.
    decode, encode = srgb_to_linear, linear_to_srgb
    if space == "wide" and gimp.is_3:
        decode, encode = (lambda v: v**1.75), (lambda v: v ** (1 / 1.75))
    blend = decode(to_unit(source)) * (1 - coverage) + decode(to_unit(whole)) * coverage
    assert_accurate(result, encode(blend), space == "wide")


def test_nan_does_not_cross_the_selection(gimp):
    source = noise("float32", size=(100, 100))
    source[49, 50] = np.nan
    selection = from_unit(np.tri(100)[..., None], "float32")
    image = xcf.Image([xcf.Layer(source)], selection=selection)
    result = gimp.filter_image("box-blur", image, {}).pixels
    outside = selection[..., 0] == 0
    assert_same_bits(result[outside], source[outside])


@cases(["uint8", "uint16", "float64"])
def test_alpha_lock(gimp, dtype):
    source = noise(dtype, 4)
    image = gimp.open(source)
    [layer] = gimp.layers(image)
    gimp.pdb("gimp-layer-set-lock-alpha", layer, True)
    gimp.call("box-blur", image, [layer], {})
    wanted = gimp.filter("box-blur", source, {})
    assert (wanted[..., 3] != source[..., 3]).any()
    wanted[..., 3] = source[..., 3]
    assert_same_bits(gimp.read(image).pixels, wanted)


@cases(["uint16", "float32"])
def test_grey_with_alpha_under_a_selection(gimp, dtype):
    source = noise(dtype, 2, (100, 100))
    selection = from_unit(np.tri(100)[..., None], dtype)
    image = xcf.Image([xcf.Layer(source)], selection=selection)
    result = gimp.filter_image("box-blur", image, {}).pixels
    inside = selection[..., 0] > 0
    assert_same_bits(result[~inside], source[~inside])
    assert_accurate(result[inside], to_unit(gimp.filter("box-blur", source, {}))[inside])


@cases(["uint8", "float32"])
def test_inactive_component(gimp, dtype):
    source = noise(dtype)
    image = gimp.open(source)
    gimp.eval(f"(gimp-image-set-component-active {image} CHANNEL-GREEN FALSE)")
    gimp.call("box-blur", image, gimp.layers(image), {})
    wanted = gimp.filter("box-blur", source, {})
    wanted[..., 1] = source[..., 1]
    assert_same_bits(gimp.read(image).pixels, wanted)


@cases([("uint8", "linear"), ("uint8", "perceptual"), ("float32", "perceptual")])
def test_masks_and_channels_are_filtered_as_stored(gimp, dtype, encoding):
    pixels, mask, channel = noise(dtype), noise(dtype, 1, seed=2), noise(dtype, 1, seed=3)
    image = gimp.open(xcf.Image([xcf.Layer(pixels, mask=mask)], channels={"spare": channel}))
    for drawable in (
        gimp.pdb("gimp-layer-get-mask", gimp.layers(image)[0]),
        gimp.pdb("gimp-image-get-channel-by-name", image, "spare"),
    ):
        gimp.call("box-blur", image, [drawable], {"encoding": encoding})

    result = gimp.read(image)
    assert_same_bits(result.pixels, pixels)
    oracle.check("box-blur", mask, {}, result.layers[0].mask)
    oracle.check("box-blur", channel, {}, result.channels["spare"])


def test_mask_of_an_offset_layer_under_a_selection(gimp):
    mask = noise("uint16", 1, (40, 40))
    source = xcf.Image([xcf.Layer(noise("uint16", 3, (40, 40)), "a", (30, -10), mask)], (100, 100))
    source.selection = selection_of(np.s_[5:60, 10:50], dtype="uint16")
    image = gimp.open(source)
    gimp.call("box-blur", image, [gimp.pdb("gimp-layer-get-mask", gimp.layers(image)[0])], {})
    wanted = mask.copy()
    wanted[15:, :20] = gimp.filter("box-blur", mask, {})[15:, :20]
    assert_same_bits(gimp.read(image).layers[0].mask, wanted)


def test_the_selection_itself(gimp):
    selection = noise("uint16", 1)
    image = gimp.open(xcf.Image([xcf.Layer(noise("uint16"))], selection=selection))
    gimp.call("box-blur", image, [gimp.pdb("gimp-image-get-selection", image)], {})
    oracle.check("box-blur", selection, {}, gimp.read(image).selection)


def test_several_layers(gimp, device):
    if not gimp.is_3:
        raise Skip("GIMP 2.10 selects one layer at a time")

    layers = [xcf.Layer(noise(channels=4 - i % 2, seed=i), f"layer {i}") for i in range(3)]
    image = gimp.open(xcf.Image(layers))
    first, _, last = gimp.layers(image)
    gimp.call("box-blur", image, [first, last, first], {"device": device})
    result = gimp.read(image).layers
    oracle.check("box-blur", layers[0].pixels, {}, result[0].pixels)
    assert_same_bits(result[1].pixels, layers[1].pixels)
    oracle.check("box-blur", layers[2].pixels, {}, result[2].pixels)


def test_cancel_changes_nothing(gimp):
    """GIMP's Cancel kills the plug-in. In GIMP 3, one layer is finished by then."""
    layers = [xcf.Layer(noise(size=(8, 8)), "quick"), xcf.Layer(noise(size=(900, 900)), "slow")]
    source = xcf.Image(layers if gimp.is_3 else layers[1:], (900, 900))
    image = gimp.open(source)
    arguments = {"sigma-spatial": 100.0, "radius": 200, "iterations": 10, "device": "cpu"}
    gimp.send(gimp.call_text("bilateral", image, gimp.layers(image), arguments))
    process = wait_for(gimp.plug_in_process, "the plug-in")
    try:
        if gimp.is_3:
            wait_for(lambda: "ran on" in gimp.new_output(), "the first layer")
    finally:
        os.kill(process, signal.SIGKILL)

    try:
        gimp.receive()
    except ScriptError:
        assert not gimp.pdb("gimp-image-is-dirty", image)
        assert_same_image(gimp.read(image), source)
    else:
        raise AssertionError("the filter finished before it could be cancelled")


def test_cancel_leaves_no_table(gimp):
    folder = gimp.folder / "cancelled"
    folder.mkdir()
    image = gimp.open(noise(size=(8, 8)))
    [layer] = gimp.layers(image)
    gimp.pdb("gimp-layer-resize", layer, 10000, 10000, 0, 0)
    arguments = {"sum-file": folder / "sums.npy", "device": "cpu"}
    gimp.send(gimp.call_text("integral-image", image, [layer], arguments))
    process = wait_for(gimp.plug_in_process, "the plug-in")

    def is_writing():
        with suppress(FileNotFoundError):
            files = map(os.readlink, Path(f"/proc/{process}/fd").iterdir())
            return any(f"/{folder.name}/" in file for file in files)

    try:
        wait_for(is_writing, "the table")
    finally:
        os.kill(process, signal.SIGKILL)
    with suppress(ScriptError):
        gimp.receive()
    gimp.pdb("gimp-image-delete", image)
    wait_for(lambda: not os.listdir(folder), "an empty folder", 10)
