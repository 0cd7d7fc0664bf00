"""Prints denoise's PSNR beside scikit-image's, OpenCV's and GIMP's own noise reduction. GIMP 3.

Ours and scikit-image are told the noise's strength. The other two take no such value, so each gets
the best of a range of settings, judged against the clean photo.
"""

from __future__ import annotations

import cv2
import effects
import numpy as np
from harness import Gimp
from samples import from_unit, photo
from skimage.restoration import denoise_nl_means


def add_noise(clean: np.ndarray, sigma: float) -> np.ndarray:
    noise = np.random.default_rng(1).normal(0, sigma, clean.shape)
    return from_unit((clean + noise) / 255, "uint8")


def by_scikit_image(noisy: np.ndarray, sigma: float) -> np.ndarray:
    unit = sigma / 255
    result = denoise_nl_means(noisy / 255, 5, 6, 0.6 * unit, sigma=unit, channel_axis=-1)
    return from_unit(result, "uint8").reshape(noisy.shape)


def by_opencv(noisy: np.ndarray, strength: float) -> np.ndarray:
    if noisy.shape[2] == 1:
        return np.atleast_3d(cv2.fastNlMeansDenoising(noisy, None, strength, 5, 15))
    blue_first = np.ascontiguousarray(noisy[..., ::-1])
    return cv2.fastNlMeansDenoisingColored(blue_first, None, strength, strength, 5, 15)[..., ::-1]


def by_gimp(gimp: Gimp, noisy: np.ndarray, iterations: int) -> np.ndarray:
    image = gimp.open(noisy)
    effects.merge(gimp, "gegl:noise-reduction", gimp.layers(image)[0], {"iterations": iterations})
    return gimp.read(image).pixels


def psnr(clean: np.ndarray, *results: np.ndarray) -> float:
    return max(cv2.PSNR(clean, np.ascontiguousarray(result)) for result in results)


def main() -> None:
    print("photo\tnoise\tnoisy\tours\tscikit-image\tOpenCV\tGIMP")
    with Gimp() as gimp:
        for name in ("astronaut", "camera", "coffee"):
            for sigma in (10.0, 25.0):
                clean = photo(name)
                noisy = add_noise(clean, sigma)
                figures = [
                    psnr(clean, noisy),
                    psnr(clean, gimp.filter("denoise", noisy, {"strength": sigma})),
                    psnr(clean, by_scikit_image(noisy, sigma)),
                    psnr(clean, *(by_opencv(noisy, sigma * n / 10) for n in range(3, 14))),
                    psnr(clean, *(by_gimp(gimp, noisy, n) for n in (1, 2, 3, 4, 6, 8, 12, 16, 32))),
                ]
                print(name, f"{sigma:g}", *(f"{figure:.2f}" for figure in figures), sep="\t")


if __name__ == "__main__":
    main()
