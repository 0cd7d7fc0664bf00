"""Every precision and every encoding, on their way to the engine and back."""

import numpy as np
import oracle
import xcf
from contract import PIXEL_FILTERS
from samples import (
    assert_accurate,
    assert_same_bits,
    from_unit,
    gamma_profile,
    linear_to_srgb,
    noise,
    srgb_to_linear,
    to_unit,
)
from tap import Skip, cases

TYPES = ["uint8", "uint16", "uint32", "float16", "float32"]
BORDERS = ["clamp", "mirror", "wrap"]
GAMMA = 1.75

# Each way to store a picture: its curve, its profile's gamma, its numbers as linear light and
# back, and linear light as perceptual numbers and back.
SRGB = (srgb_to_linear, linear_to_srgb)
IDENTITY = (np.positive, np.positive)
POWER = (lambda v: v**GAMMA, lambda v: v ** (1 / GAMMA))
STORAGES = {
    "srgb": ("non-linear", None, SRGB, SRGB),
    "linear": ("linear", None, IDENTITY, SRGB),
    "wide-gamma": ("non-linear", GAMMA, POWER, POWER),
    "wide-linear-profile": ("linear", 1.0, IDENTITY, SRGB),
    "wide-gamma-as-linear": ("linear", GAMMA, IDENTITY, POWER),
    "wide-gamma-as-srgb": ("perceptual", GAMMA, SRGB, POWER),
}


# Each type meets each count of channels. The filters take turns: the engine's tests do the rest.
@cases(
    (PIXEL_FILTERS[i % len(PIXEL_FILTERS)], TYPES[i % 5], i % 4 + 1, BORDERS[i % 3])
    for i in range(max(5 * 4, len(PIXEL_FILTERS)))
)
def test_oracle(gimp, name, dtype, channels, border, device):
    source = noise(dtype, channels)
    arguments = {"border": border, "device": device}
    oracle.check(name, source, arguments, gimp.filter(name, source, arguments))


def test_double_is_filtered_as_float_and_keeps_its_alpha(gimp, device):
    source = noise("float64", 4)
    result = gimp.filter("bilateral", source, {"device": device})
    oracle.check("bilateral", source.astype(np.float32), {}, result.astype(np.float32))
    assert_same_bits(result[..., 3], source[..., 3])


def test_float_is_not_clipped(gimp, device):
    source = noise("float32") * 6 - 2
    result = gimp.filter("box-blur", source, {"device": device})
    oracle.check("box-blur", source, {}, result)
    assert result.min() < -0.5 < 2 < result.max()


@cases(
    [
        ("srgb", "linear", "uint8", 3),
        ("srgb", "linear", "uint16", 2),
        ("linear", "perceptual", "uint16", 4),
        ("linear", "perceptual", "float32", 1),
        ("linear", "linear", "uint8", 3),
        ("linear", "stored", "float32", 3),
        ("wide-gamma", "perceptual", "uint8", 3),
        ("wide-gamma", "linear", "uint8", 4),
        ("wide-gamma", "linear", "uint16", 1),
        ("wide-linear-profile", "perceptual", "float32", 3),
        ("wide-linear-profile", "linear", "uint16", 3),
        ("wide-gamma-as-linear", "perceptual", "float32", 3),
        ("wide-gamma-as-srgb", "perceptual", "uint16", 3),
    ]
)
def test_encoding(gimp, storage, encoding, dtype, channels):
    if "-as-" in storage and not gimp.is_3:
        raise Skip("in GIMP 2.10 the profile alone says what the numbers mean")

    curve, gamma, stored, perceptual = STORAGES[storage]
    working = {"stored": stored, "linear": IDENTITY, "perceptual": perceptual}[encoding]
    source = noise(dtype, channels)
    colors = np.s_[..., : 1 if channels < 3 else 3]

    values = to_unit(source)
    values[colors] = working[1](stored[0](values[colors]))
    wanted = oracle.compute("bilateral", values.astype(np.float32), {})
    wanted[colors] = stored[1](working[0](wanted[colors]))

    profile = gamma and gamma_profile(gamma, channels)
    image = xcf.Image([xcf.Layer(source)], curve=curve, profile=profile)
    result = gimp.filter_image("bilateral", image, {"encoding": encoding}).pixels
    assert_accurate(result, wanted, stored != working and POWER in (stored, working))


def test_converting_the_precision_keeps_the_result(gimp):
    source = noise("uint16")
    linear, non_linear = "PRECISION-FLOAT-LINEAR", "PRECISION-U16-NON-LINEAR"
    image = gimp.open(source)
    gimp.eval(f"(gimp-image-convert-precision {image} {linear})")
    gimp.call("box-blur", image, gimp.layers(image), {})
    back = non_linear if gimp.is_3 else "PRECISION-U16-GAMMA"
    gimp.eval(f"(gimp-image-convert-precision {image} {back})")
    assert_accurate(gimp.read(image).pixels, oracle.compute("box-blur", source, {}) / 65535)


@cases(["uint8", "uint32", "float32", "float64"])
def test_unfiltered_samples_survive_a_conversion(gimp, dtype):
    source = noise(dtype, 3)
    result = gimp.filter("box-blur", source, {"radius": 0, "encoding": "linear"})
    assert_same_bits(result, source)


@cases([("uint8", 3), ("uint16", 4), ("uint32", 1), ("float16", 2), ("float32", 3)])
def test_integral_image(gimp, dtype, channels, device):
    source = noise(dtype, channels)
    selection = from_unit(np.tri(*source.shape[:2], -20)[..., None], dtype)
    image = xcf.Image([xcf.Layer(source)], curve="linear", selection=selection)
    files = {key: gimp.folder / f"{key} é {dtype} {device}.npy" for key in ("sum", "squares")}
    arguments = {f"{key}-file": path for key, path in files.items()}
    result = gimp.filter_image("integral-image", image, {**arguments, "device": device})
    assert_same_bits(result.pixels, source)
    oracle.check_files("integral-image", source, arguments)


@cases([("sum-file", "empty"), ("squares-file", "empty"), ("sum-file", "omitted")])
def test_integral_image_writes_one_file(gimp, key, other):
    folder = gimp.folder / f"{key}-{other}"
    folder.mkdir()
    source = noise()
    unused = {"sum-file": "", "squares-file": ""} if other == "empty" else {}
    gimp.filter("integral-image", source, {**unused, key: folder / "table.npy"})
    assert [path.name for path in folder.iterdir()] == ["table.npy"]
    terms = source.astype(np.uint64) ** (1 if key == "sum-file" else 2)
    assert_same_bits(np.load(folder / "table.npy")[1:, 1:], terms.cumsum(0).cumsum(1))
