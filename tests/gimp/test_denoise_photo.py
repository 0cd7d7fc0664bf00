"""denoise-photo on pictures, with nothing set."""

import cv2
import numpy as np
from contract import FOLDER
from denoise_quality import add_noise, by_scikit_image, psnr
from samples import photo
from tap import cases

LUMA = np.array([0.299, 0.587, 0.114])


def crop(name):
    return np.ascontiguousarray(photo(name)[40:200, 160:360])


def test_color_blotches_go_and_texture_stays(gimp, device):
    def parts(pixels):
        bright = pixels @ LUMA
        color = pixels - bright[..., None]
        return bright.std(), color.std((0, 1)).mean()

    source = cv2.imread(str(FOLDER / "denoise-photo/colour-blotches.png"))[..., ::-1].copy()
    result = gimp.filter("denoise-photo", source, {"luminance": 0.0, "device": device})
    texture, blotches = np.divide(parts(result), parts(source))
    assert blotches <= 1 / 3, blotches
    assert texture >= 0.8, texture


@cases([("astronaut", 10), ("camera", 25), ("coffee", 25)])
def test_beats_non_local_means_that_knows_the_noise(gimp, name, sigma, device):
    clean = crop(name)
    noisy = add_noise(clean, sigma)
    result = gimp.filter("denoise-photo", noisy, {"device": device})
    assert psnr(clean, result) > psnr(clean, by_scikit_image(noisy, sigma)) + 0.8


@cases(["camera", "coffee"])
def test_clean_photo_stays(gimp, name, device):
    assert psnr(crop(name), gimp.filter("denoise-photo", crop(name), {"device": device})) > 46


def test_text_stays(gimp, device):
    page = np.full((90, 200, 3), (250, 240, 215), np.uint8)
    cv2.putText(page, "Small print, 1.5%", (8, 30), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0))
    cv2.putText(page, "Red ink", (8, 70), cv2.FONT_HERSHEY_COMPLEX, 1, (200, 0, 0), 1, cv2.LINE_AA)
    assert psnr(page, gimp.filter("denoise-photo", page, {"device": device})) > 46


@cases([0, 5])
def test_hot_pixels_go(gimp, sigma, device):
    clean = crop("coffee") // 2
    source = add_noise(clean, sigma)
    spots = [(15 + 12 * i, 20 + 15 * i) for i in range(12)]
    for i, spot in enumerate(spots):
        source[spot][slice(None) if i % 4 == 3 else i % 4] = 255
    errors = gimp.filter("denoise-photo", source, {"device": device}).astype(int) - clean
    assert max(np.abs(errors[spot]).max() for spot in spots) < 25
