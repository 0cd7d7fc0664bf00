"""Bad input gets an error that names the cause, and leaves the image as it was."""

import os
import re
import shlex
from contextlib import contextmanager

import numpy as np
import oracle
import xcf
from contract import FILTERS, PIXEL_FILTERS
from harness import PLUG_IN, WINE_HOME, Gimp, ScriptError, profile
from samples import assert_same_image, noise
from tap import Skip, cases


def assert_refused(gimp, name, image, drawables, arguments, cause):
    before = gimp.read(image)
    gimp.pdb("gimp-image-clean-all", image)
    try:
        gimp.call(name, image, drawables, arguments)
    except ScriptError as error:
        assert re.search(cause, str(error), re.IGNORECASE), error
    else:
        raise AssertionError(f"{name} accepted {arguments}")
    assert not gimp.pdb("gimp-image-is-dirty", image)
    assert_same_image(gimp.read(image), before)


def put_in_group(gimp, image, layer):
    if gimp.is_3:
        group = gimp.pdb("gimp-group-layer-new", image, "group")
    else:
        group = gimp.pdb("gimp-layer-group-new", image)
    gimp.pdb("gimp-image-insert-layer", image, group, 0, 0)
    gimp.pdb("gimp-image-reorder-item", image, layer, group, 0)
    return group


@cases(PIXEL_FILTERS)
def test_number_out_of_range(gimp, name):
    image = gimp.open(noise())
    for key, argument in FILTERS[name].items():
        if isinstance(argument, tuple):
            step = 1 if isinstance(argument[0], int) else 0.0005
            for value in (argument[0] - step, argument[1] + step):
                # Script-Fu 3 refuses it first, and gives the range but not the name.
                cause = f"{'out of range' if gimp.is_3 else key}.*{argument[1]:g}"
                assert_refused(gimp, name, image, gimp.layers(image), {key: value}, cause)


@cases([("sobel", "component"), ("box-blur", "border"), ("canny", "device")])
def test_unknown_choice(gimp, name, key):
    image = gimp.open(noise())
    for value in ["nonsense", ""] if gimp.is_3 else [-1, len(FILTERS[name][key])]:
        assert_refused(gimp, name, image, gimp.layers(image), {key: value}, key)


@cases(["box-blur", "integral-image"])
def test_indexed(gimp, name):
    image = gimp.open(noise())
    gimp.pdb("gimp-image-convert-indexed", image, 0, 0, 16, False, False, "")
    arguments = {} if name in PIXEL_FILTERS else {"sum-file": gimp.folder / "indexed.npy"}
    assert_refused(gimp, name, image, gimp.layers(image), arguments, "convert to RGB")


def test_group(gimp):
    image = gimp.open(noise())
    group = put_in_group(gimp, image, gimp.layers(image)[0])
    assert_refused(gimp, "box-blur", image, [group], {}, "is a layer group")


@cases(["layer", "group", "mask"])
def test_locked_pixels(gimp, kind):
    image = gimp.open(xcf.Image([xcf.Layer(noise(), mask=noise(channels=1))]))
    [layer] = gimp.layers(image)
    locked = put_in_group(gimp, image, layer) if kind == "group" else layer
    gimp.pdb("gimp-item-set-lock-content", locked, True)
    drawable = gimp.pdb("gimp-layer-get-mask", layer) if kind == "mask" else layer
    assert_refused(gimp, "box-blur", image, [drawable], {}, "are locked. Unlock")


def test_integral_image_reads_locked_pixels(gimp):
    source = noise()
    image = gimp.open(source)
    gimp.pdb("gimp-item-set-lock-content", gimp.layers(image)[0], True)
    arguments = {"sum-file": gimp.folder / "locked.npy"}
    gimp.call("integral-image", image, gimp.layers(image), arguments)
    oracle.check_files("integral-image", source, arguments)


def test_several_layers(gimp):
    if not gimp.is_3:
        raise Skip("GIMP 2.10 selects one layer at a time")

    image = gimp.open(xcf.Image([xcf.Layer(noise(), "free"), xcf.Layer(noise(), "held")]))
    layers = gimp.layers(image)
    gimp.pdb("gimp-item-set-lock-content", layers[1], True)
    assert_refused(gimp, "box-blur", image, layers, {}, "held.* locked")
    assert_refused(gimp, "box-blur", image, [], {}, "at least one layer")
    arguments = {"sum-file": gimp.folder / "several.npy"}
    assert_refused(gimp, "integral-image", image, layers, arguments, "exactly one layer")


def test_layer_outside_the_image(gimp):
    image, other = gimp.open(noise()), gimp.open(noise())
    assert_refused(gimp, "box-blur", image, gimp.layers(other), {}, "another image")
    loose = gimp.pdb("gimp-layer-new-from-drawable", gimp.layers(image)[0], image)
    assert_refused(gimp, "box-blur", image, [loose], {}, "not been added to an image")


@cases(["missing-folder", "folder", "twice", "none"])
def test_unwritable_file(gimp, kind):
    folder = gimp.folder / kind
    folder.mkdir()
    good = folder / "sums.npy"
    first, second, cause = {
        "missing-folder": (good, folder / "absent" / "squares.npy", "absent"),
        "folder": (good, folder, "squares-file|directory|folder"),
        "twice": (good, good, "same|twice|different"),
        "none": ("", "", "file"),
    }[kind]
    image = gimp.open(noise())
    arguments = {"sum-file": first, "squares-file": second}
    assert_refused(gimp, "integral-image", image, gimp.layers(image), arguments, cause)
    assert not list(folder.iterdir())


def test_no_usable_gpu(gimp):
    source = noise()
    with Gimp({"GPU_FILTERS_DRIVER": str(gimp.folder / "no-driver.so")}) as other:
        image = other.open(source)
        arguments = {"device": "gpu"}
        assert_refused(other, "bilateral", image, other.layers(image), arguments, "driver|CUDA")
        oracle.check("bilateral", source, {}, other.filter("bilateral", source, {}))


def test_falling_back_gives_one_message(gimp):
    # Slow enough on any number of cores for auto to want the GPU.
    size = (400, 100 * os.cpu_count())
    layers = [xcf.Layer(np.full((size[1], size[0], 3), 128, np.uint8), name) for name in "ab"]

    # A library without CUDA's functions is what a very old driver looks like.
    with Gimp({"GPU_FILTERS_DRIVER": "ucrtbase.dll" if WINE_HOME else "libm.so.6"}) as other:
        image = other.open(xcf.Image(layers if other.is_3 else layers[:1]))
        try:
            other.call("box-blur", image, other.layers(image), {"device": "gpu"})
        except ScriptError as error:
            if "without CUDA" in str(error):
                raise Skip("built without CUDA") from None
        other.call("bilateral", image, other.layers(image), {"radius": 150, "sigma-spatial": 99.0})
        assert all((layer.pixels == 128).all() for layer in other.read(image).layers)
        output = other.new_output()
    assert len(re.findall("on the CPU instead of the GPU.*too old.*Install", output)) == 1, output


@contextmanager
def short_of_memory(gimp, megabytes):
    """The plug-in may allocate no more than that."""
    if not PLUG_IN:
        raise Skip("an installed plug-in cannot be given a memory limit")
    if "GPUF_TEST_SANITIZED" in os.environ:
        raise Skip("ASan reserves more address space than any limit allows")

    installed = profile() / "plug-ins" / "gpu-filters" / "gpu-filters"
    real = installed.rename(gimp.folder / "gpu-filters")
    try:
        limit = f"ulimit -d {megabytes * 1000}"
        installed.write_text(f'#!/bin/sh\n{limit}\nexec {shlex.quote(str(real))} "$@"\n')
        installed.chmod(0o755)
        yield
    finally:
        real.replace(installed)


def test_no_memory(gimp):
    with short_of_memory(gimp, 700):
        image = gimp.open(noise("float32", 4, (8, 8)))
        [layer] = gimp.layers(image)
        gimp.pdb("gimp-layer-resize", layer, 60000, 60000, 0, 0)
        gimp.pdb("gimp-image-clean-all", image)
        try:
            gimp.call("canny", image, [layer], {"device": "cpu"})
        except ScriptError as error:
            assert "memory" in str(error), error
            assert not gimp.pdb("gimp-image-is-dirty", image)
        else:
            raise AssertionError("the memory limit had no effect")
        finally:
            gimp.pdb("gimp-image-delete", image)
