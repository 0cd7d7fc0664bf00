"""Inputs that have broken other implementations."""

import os
import shutil
import subprocess

import numpy as np
import oracle
from harness import PLUG_IN, WINE_HOME, Gimp
from samples import assert_same_bits, noise
from tap import Skip, cases


def grey(rows, dtype="uint8"):
    return np.array(rows, dtype)[..., None]


@cases([(1, 1), (1, 97), (97, 1), (513, 257), (3, 70000), (70000, 3)])
def test_size(gimp, width, height, device):
    source = noise(size=(width, height))
    arguments = {"border": "mirror", "encoding": "stored", "device": device}
    oracle.check("box-blur", source, arguments, gimp.filter("box-blur", source, arguments))


def test_window_larger_than_the_image(gimp, device):
    result = gimp.filter("box-blur", grey([[0, 110, 220]]), {"radius": 5, "device": device})
    assert result.ravel().tolist() == [90, 110, 130]


@cases(["bilateral", "box-blur", "gaussian-blur", "guided", "surface-blur", "denoise"])
def test_flat_stays_flat_in_linear_light(gimp, name, device):
    source = np.full((70, 70, 3), 128, np.uint8)
    assert_same_bits(gimp.filter(name, source, {"encoding": "linear", "device": device}), source)


def test_integral_table(gimp, device):
    sums, squares = gimp.folder / f"s-{device}.npy", gimp.folder / f"q-{device}.npy"
    arguments = {"sum-file": sums, "squares-file": squares, "device": device}
    gimp.filter("integral-image", grey(np.arange(100).reshape(10, 10)), arguments)
    table = np.load(sums)
    assert (table.shape, table.dtype) == ((11, 11, 1), np.uint64)
    assert table[2, :4, 0].tolist() == [0, 10, 22, 36]
    assert (table[-1, -1, 0], np.load(squares)[-1, -1, 0]) == (4950, 328350)


def test_nan_stays_within_reach(gimp, device):
    source = np.full((64, 64, 1), 0.5, np.float32)
    source[10, 10] = np.nan
    result = gimp.filter("box-blur", source, {"radius": 2, "device": device})
    assert np.isnan(result[8:13, 8:13]).all()
    result[8:13, 8:13] = 0.5
    assert (result == 0.5).all()


def test_hidden_color_does_not_bleed(gimp, device):
    source = np.full((8, 8, 4), 255, np.uint8)
    source[:, 4:] = (255, 0, 0, 0)
    result = gimp.filter("box-blur", source, {"radius": 1, "device": device})
    assert (result[result[..., 3] > 0][:, :3] == 255).all()
    assert (result[:, 3:5, 3] == (170, 85)).all()


def test_gradient_saturates_both_ways(gimp, device):
    result = gimp.filter("sobel", grey([[0, 0, 64, 64, 0, 0]]), {"gain": 1.0, "device": device})
    assert result.ravel().tolist() == [0, 255, 255, 255, 255, 0]


def test_canny_keeps_the_border_rows(gimp, device):
    source = grey([[0] * 16 + [255] * 16] * 32)
    result = gimp.filter("canny", source, {"sigma": 0.0, "device": device})
    assert (result == 255).sum(axis=(1, 2)).tolist() == [1] * 32


def german_environment(folder, charset="ISO-8859-1"):
    if WINE_HOME:
        charset = "UTF-8"  # Wine reads file names in it
    elif not PLUG_IN:
        raise Skip("an installed GIMP's launcher may fix the locale")

    command = ["localedef", "-i", "de_DE", "-f", charset, str(folder / f"de_DE.{charset}")]
    if not shutil.which("localedef") or subprocess.run(command, check=False).returncode:
        raise Skip("cannot build a German locale; install the locales package")

    environment = {"LOCPATH": str(folder), "LC_ALL": f"de_DE.{charset}"}
    point = subprocess.check_output(["locale", "decimal_point"], env={**os.environ, **environment})
    assert point == b",\n"
    return environment


def test_decimal_comma(gimp):
    source = noise("float32")
    arguments = {"sigma-spatial": 0.5, "sigma-range": 30.5, "device": "cpu"}
    with Gimp(german_environment(gimp.folder)) as german:
        result = german.filter("bilateral", source, arguments)
        [line] = [line for line in german.new_output().splitlines() if "ran on" in line]
    assert "." in line.split()[-2], line
    oracle.check("bilateral", source, arguments, result)
    assert_same_bits(result, gimp.filter("bilateral", source, arguments))
