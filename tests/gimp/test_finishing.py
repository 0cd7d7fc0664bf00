"""The filters that finish a photo, on pictures, with nothing set."""

import cv2
import numpy as np
import xcf
from contract import FOLDER
from denoise_quality import add_noise, psnr
from samples import (
    assert_same_bits,
    from_unit,
    linear_to_srgb,
    noise,
    photo,
    srgb_to_linear,
    to_unit,
)
from tap import cases
from test_bad_input import assert_refused

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def read(name):
    return cv2.imread(str(FOLDER / name))[..., ::-1].copy()


def crop(name):
    return np.ascontiguousarray(photo(name)[20:260, 120:400])


def test_sharpen_measures_the_blur(gimp, device):
    clean = crop("coffee")
    blurred = linear_to_srgb(cv2.GaussianBlur(srgb_to_linear(to_unit(clean)), (0, 0), 1.3))
    soft = add_noise(from_unit(blurred, "uint8"), 1)
    assert psnr(clean, gimp.filter("sharpen", soft, {"device": device})) > psnr(clean, soft) + 2
    assert psnr(clean, gimp.filter("sharpen", clean, {"device": device})) > 38


def test_sharpen_finds_a_blur_with_a_sharp_core(gimp, device):
    clean = crop("astronaut")
    light = srgb_to_linear(to_unit(clean))
    blurred = sum(cv2.GaussianBlur(light, (0, 0), sigma) for sigma in (0.5, 1, 2)) / 3
    soft = add_noise(from_unit(linear_to_srgb(blurred), "uint8"), 1)
    assert psnr(clean, gimp.filter("sharpen", soft, {"device": device})) > psnr(clean, soft) + 1.5


def test_sharpen_leaves_flat_noise(gimp, device):
    source = add_noise(np.full((96, 96, 3), 120, np.uint8), 4)
    result = gimp.filter("sharpen", source, {"radius": 1.0, "device": device})
    assert result.std() < 1.1 * source.std()


def test_sharpen_leaves_a_cameras_clumped_noise(gimp, device):
    source = cv2.GaussianBlur(np.float32(crop("coffee")), (0, 0), 0.8)
    source[:, :140] = 90
    grain = np.random.default_rng(1).normal(0, 5, source.shape[:2])
    source = np.uint8(np.clip(source + cv2.GaussianBlur(grain, (0, 0), 0.7)[..., None], 0, 255))
    result = gimp.filter("sharpen", source, {"device": device})
    assert result[:, :120].std() < 1.1 * source[:, :120].std()
    assert psnr(source[:, 160:], result[:, 160:]) < 45


def test_sharpen_leaves_a_narrow_cut_out(gimp, device):
    source = np.dstack([crop("coffee"), np.zeros((240, 280), np.uint8)])
    source[:, 100:125, 3] = 255
    assert (
        np.abs(gimp.filter("sharpen", source, {"device": device}).astype(int) - source).max() <= 1
    )


def test_sharpen_gives_lights_no_black_ring(gimp, device):
    sky = np.full((160, 160), 0.02)
    sky[12::27, 12::27] = 8
    source = from_unit(
        linear_to_srgb(np.minimum(cv2.GaussianBlur(sky, (0, 0), 1.2), 1))[..., None], "uint8"
    )
    result = gimp.filter("sharpen", source, {"device": device})
    assert result[12, 14] < source[12, 14] - 20
    assert result.min() > source.min() - 6


def test_sharpen_gives_no_fringe(gimp, device):
    source = read("sharpen/grey-beside-red.png")
    result = gimp.filter("sharpen", source, {"device": device})
    before, after = (cv2.cvtColor(np.float32(p / 255), cv2.COLOR_RGB2Lab) for p in (source, result))
    is_grey = np.hypot(before[..., 1], before[..., 2]) < 1
    assert np.hypot(after[..., 1], after[..., 2])[is_grey].max() <= 3
    assert np.abs(np.diff(after[..., 0])).max() > 1.1 * np.abs(np.diff(before[..., 0])).max()


def test_clarity_raises_local_contrast(gimp, device):
    def contrast(pixels):
        luma = pixels @ LUMINANCE
        return np.sqrt(cv2.blur((luma - cv2.blur(luma, (15, 15))) ** 2, (15, 15))).mean()

    source = photo("coffee")
    result = gimp.filter("local-contrast", source, {"clarity": 1.0, "device": device})
    assert contrast(result) > 1.15 * contrast(source)


def test_dehaze_lifts_a_veil_and_keeps_the_sky(gimp, device):
    air = np.array([215, 222, 230])
    clean = crop("astronaut")
    clean[:80] = air
    hazy = np.uint8(np.round(0.6 * clean + 0.4 * air))
    result = gimp.filter("dehaze", hazy, {"device": device})
    assert psnr(clean, result) > psnr(clean, hazy) + 6
    assert np.ptp(result[:80].astype(int), axis=(0, 1)).max() <= 8
    assert np.abs(result[:80] - air).max() <= 14


def test_dehaze_leaves_a_blue_sky_even_around_a_cloud(gimp, device):
    source = np.full((256, 256, 3), (110, 170, 220), np.uint8)
    random = np.random.default_rng(1)
    source[40:70, 160:230] = random.integers(190, 250, (30, 70, 1))
    source[200:] = random.integers(0, 120, (56, 256, 1))
    result = gimp.filter("dehaze", source, {"device": device})
    assert np.ptp(result[70:150].astype(int), axis=(0, 1)).max() <= 4


def test_dehaze_keeps_a_foreground_beside_a_pale_distance(gimp, device):
    grain = np.random.default_rng(1).uniform(-1, 1, (256, 256, 1))
    source = np.uint8(
        np.where(np.arange(256)[:, None, None] < 128, 150 + 25 * grain, 50 + 45 * grain)
    )
    result = gimp.filter("dehaze", source, {"device": device})
    assert result[:100].std() > 1.2 * source[:100].std()
    assert result[144:160].std() > 0.97 * source[144:160].std()


def test_lens_blur_keeps_the_light(gimp, device):
    source = read("lens-blur/red-beside-green.png")
    result = gimp.filter("lens-blur", source, {"radius": 12.0, "device": device})
    assert (
        srgb_to_linear(to_unit(result)).sum(axis=2).min()
        > 0.95 * srgb_to_linear(to_unit(source)).sum(axis=2).min()
    )


def test_lens_blur_takes_no_color_from_the_subject(gimp, device):
    pixels = np.full((60, 90, 3), (30, 90, 160), np.uint8)
    pixels[20:40, 30:50] = (255, 240, 0)
    selection = np.full((80, 120, 1), 255, np.uint8)
    selection[27:47, 41:61] = 0
    source = xcf.Image([xcf.Layer(pixels, offset=(11, 7))], (120, 80), selection=selection)
    assert_same_bits(gimp.filter_image("lens-blur", source, {"device": device}).pixels, pixels)


def make_rough_mask():
    """A photo of two colours, its true mask, and one that is 8 pixels out."""
    columns = np.broadcast_to(np.arange(160)[None, :, None], (90, 160, 1))
    pixels = np.where(columns < 80, np.uint8([170, 100, 110]), np.uint8([90, 141, 110]))
    return pixels, np.uint8(255 * (columns < 80)), np.uint8(255 * (columns < 88))


@cases(["its own layer", "another"])
def test_refine_mask_follows(gimp, guide, device):
    pixels, true, rough = make_rough_mask()
    own = pixels if guide == "its own layer" else np.zeros_like(pixels)
    image = gimp.open(xcf.Image([xcf.Layer(own, mask=rough)]))
    arguments = {"device": device}
    if guide == "another":
        arguments["guide"] = gimp.layers(gimp.open(pixels))[0]
    gimp.call(
        "refine-mask", image, [gimp.pdb("gimp-layer-get-mask", gimp.layers(image)[0])], arguments
    )
    assert np.abs(gimp.read(image).layers[0].mask.astype(int) - true).max() <= 8


def test_refine_mask_needs_a_mask_or_a_guide(gimp):
    image = gimp.open(noise())
    assert_refused(gimp, "refine-mask", image, gimp.layers(image), {}, "not a layer mask")


def test_line_art_draws_a_smooth_closed_line(gimp, device):
    y, x = np.mgrid[-60:60, -60:60]
    distance = np.hypot(x, y)
    disc = np.repeat(np.uint8(np.clip(distance - 40, 0, 1) * 40 + 150)[..., None], 3, 2)
    ink = 255 - gimp.filter("line-art", add_noise(disc, 2), {"device": device})[..., 0]
    angles = np.digitize(np.arctan2(y, x), np.linspace(-np.pi, np.pi, 36))
    assert all(ink[angles == angle].max() == 255 for angle in range(1, 36))
    assert ink[np.abs(distance - 39) > 5].mean() < 1
    assert ((ink > 30) & (ink < 225)).sum() > 150
