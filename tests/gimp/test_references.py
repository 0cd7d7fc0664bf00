"""The filters equal OpenCV's and scikit-image's on real photos."""

import cv2
import numpy as np
from denoise_quality import add_noise, by_scikit_image, psnr
from samples import assert_same_bits, photo
from skimage.filters import threshold_niblack, threshold_sauvola
from tap import cases


@cases(["coffee", "camera"])
def test_bilateral(gimp, name, device):
    source = photo(name)
    arguments = {"radius": 5, "distance": "manhattan", "border": "mirror", "device": device}
    wanted = np.atleast_3d(cv2.bilateralFilter(source, 11, 25, 3))
    assert np.abs(gimp.filter("bilateral", source, arguments).astype(int) - wanted).max() <= 1


@cases([("astronaut", "l2"), ("camera", "l1")])
def test_canny(gimp, name, norm, device):
    source = photo(name)
    arguments = {"sigma": 0.0, "low": 50.0, "high": 150.0, "norm": norm, "device": device}
    edges = cv2.Canny(source, 50, 150, L2gradient=norm == "l2")
    wanted = np.repeat(edges[..., None], source.shape[2], 2)
    assert_same_bits(gimp.filter("canny", source, arguments), wanted)


@cases(["sauvola", "niblack"])
def test_adaptive_threshold(gimp, method, device):
    source = photo("text")
    grey = source[..., 0].astype(np.float64)
    if method == "sauvola":
        threshold = threshold_sauvola(grey, 31, 0.2, 127.5)
    else:
        threshold = threshold_niblack(grey, 31, 0.2)

    arguments = {"method": method, "radius": 15, "offset": 0.0, "border": "mirror"}
    result = gimp.filter("adaptive-threshold", source, {**arguments, "device": device})[..., 0]
    decided = np.abs(grey - threshold) > 1e-4 * 255
    assert decided.mean() > 0.99
    np.testing.assert_array_equal(result[decided], 255 * (grey > threshold)[decided])


@cases([2, 15])
def test_median(gimp, radius, device):
    source = photo("coffee")
    result = gimp.filter("median", source, {"radius": radius, "window": "square", "device": device})
    assert_same_bits(result, cv2.medianBlur(source, 2 * radius + 1))


@cases([("astronaut", 10.0), ("astronaut", 25.0), ("camera", 10.0), ("camera", 25.0)])
def test_denoise_is_no_worse_than_scikit_image(gimp, name, sigma, device):
    clean = np.ascontiguousarray(photo(name)[50:350, 100:400])
    noisy = add_noise(clean, sigma)
    result = gimp.filter("denoise", noisy, {"strength": sigma, "device": device})
    assert psnr(clean, result) >= psnr(clean, by_scikit_image(noisy, sigma)) - 0.1
