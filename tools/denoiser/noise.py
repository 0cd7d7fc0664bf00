"""Made-up noise. It decides how real photos come out, so it is as varied as cameras are."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from chance import happens, log_uniform, sometimes, uniform
from scenes import SIDE, blur, luma, read_folder
from torch import Tensor
from torch.nn import functional

LEVEL = 1 / 255
MARGIN = 8  # what the filter adds around a layer, by its border rule

MIXTURE = (13, 5, 3, 2, 1)  # a batch's pictures, for each kind in make_examples()

Pair = tuple[Tensor, Tensor]  # noisy, and the truth


def chroma(x: Tensor) -> Tensor:
    return x - luma(x)


def grain(like: Tensor, channels: int, lowest: float, highest: float) -> Tensor:
    """Unit noise whose spectrum is level up to a knee, in cycles a pixel, and then falls."""
    stretch = log_uniform(like, 0.8, 1.25)
    frequency = (torch.fft.fftfreq(SIDE)[:, None] * stretch).hypot(
        torch.fft.rfftfreq(SIDE) / stretch
    )
    ratio = frequency / log_uniform(like, lowest, highest)
    gain = (1 + ratio ** uniform(like, 1.5, 4)).reciprocal() + log_uniform(like, 0.003, 0.08)
    gain = gain * (frequency + 0.03) ** uniform(like, -0.35, 0.3)
    gain = gain / gain.square().mean((2, 3), keepdim=True).sqrt()
    white = torch.randn(len(like), channels, SIDE, SIDE)
    return torch.fft.irfft2(torch.fft.rfft2(white) * gain)


def compress(x: Tensor, share: float) -> Tensor:
    """JPEG's losses, at qualities from about 70 up, on a grid that starts anywhere."""
    index = torch.arange(8.0)
    cosines = (math.pi / 16 * (2 * index + 1) * index[:, None]).cos() / 2
    cosines[0] /= math.sqrt(2)
    steps = (10 + 7 * (index[:, None] + index)) * LEVEL * log_uniform(x, 0.04, 0.6)
    steps = steps[..., None, None, :, :]

    def lose(planes: Tensor, step: Tensor) -> Tensor:
        side = planes.shape[3] // 8
        blocks = planes.reshape(len(x), -1, side, 8, side, 8).transpose(3, 4)
        spectrum = (cosines @ blocks @ cosines.T / step).round() * step
        return (cosines.T @ spectrum @ cosines).transpose(3, 4).reshape(planes.shape)

    down, across = ((torch.arange(SIDE) + torch.randint(16, (1,))) % SIDE for _ in range(2))
    moved = x.clamp(0, 1)[:, :, down[:, None], across]
    bright = luma(moved)
    color = (moved[:, ::2] - bright) * 0.64
    halved = lose(functional.avg_pool2d(color, 2), 1.5 * steps)
    halved = functional.interpolate(halved, SIDE, mode="bilinear")
    red, blue = (sometimes(0.6, halved, lose(color, 1.5 * steps)) / 0.64).split(1, 1)
    color = torch.cat([red, -(0.299 * red + 0.114 * blue) / 0.587, blue], 1)
    lost = torch.empty_like(x)
    lost[:, :, down[:, None], across] = lose(bright, steps) + color
    return sometimes(share, lost, x)


def soften(clean: Tensor) -> Tensor:
    """A camera's own pixels are softer than a shrunk photo's, and often darker."""
    zoom = 1 / sometimes(0.85, log_uniform(clean, 1.1, 3.2), torch.ones(len(clean), 1, 1, 1))
    along = (torch.arange(SIDE) + 0.5) / SIDE * 2 - 1
    grid = torch.stack(torch.meshgrid(along, along, indexing="xy"), 2) * zoom
    x = functional.grid_sample(clean, grid, "bicubic", "border", align_corners=False)
    x = torch.lerp(x, blur(x), uniform(x, -0.7, 0.9))
    x = sometimes(0.7, luma(x) + blur(chroma(x)), x)
    x = sometimes(0.25, luma(x) + uniform(x, 1, 2.5) * chroma(x), x)
    return (x * uniform(x, 0.3, 1.7).clamp(max=1)).clamp(0, 1)


def white_noise(clean: Tensor) -> Pair:
    clean = sometimes(0.12, luma(clean).expand_as(clean), clean)
    is_grey = chroma(clean).abs().amax((1, 2, 3), keepdim=True) < 1e-5
    noise = torch.randn_like(clean)
    noise = torch.where(is_grey & happens(clean, 0.85), noise[:, :1], noise)
    sigma = sometimes(0.15, uniform(clean, 1, 10), uniform(clean, 8, 55)) * LEVEL
    return clean + noise * sigma, clean


def follow_scene(noise: Tensor, x: Tensor) -> Tensor:
    """In a finished file, noise varies with the tone, the colour and the detail."""
    tone = torch.lerp(x, luma(x), uniform(x, 0, 1))
    tone = torch.lerp(tone, blur(tone), uniform(x, 0, 1))
    noise = noise * (-(((tone - uniform(x, 0, 0.45)) / uniform(x, 0.4, 1.3)) ** 2)).exp()

    # A vivid colour's weak channel is the difference of strong ones, and has their noise.
    weakness = (blur(luma(x) - x) * 4).clamp(0, 1)
    noise = noise + chroma(noise) * weakness * uniform(x, -0.5, 1.5).clamp(min=0)

    # Cameras smooth flat areas themselves, and leave more noise along edges.
    edges = blur(blur((luma(x) - blur(luma(x))).abs()))
    return noise * (1 + uniform(x, -0.7, 1).clamp(min=0) * (edges * 100).clamp(max=1.2))


def grain_and_blotches(clean: Tensor) -> Pair:
    """What a camera's own processing leaves, or film."""
    x = soften(clean)
    is_grey = happens(x, 0.1)
    x = torch.where(is_grey, luma(x), x)
    level = log_uniform(x, 1.5, 11) * LEVEL
    color = chroma(grain(x, 3, 0.035, 0.2) * uniform(x, 0.7, 1.4, 3))
    color = sometimes(0.15, chroma(grain(x, 3, 0.1, 0.6)), color) * log_uniform(x, 0.35, 2)
    bright = grain(x, 1, 0.12, 0.6)

    # Smoothing in the camera takes the small grains and leaves the large. Some sensors add bands.
    bright = bright + uniform(x, -0.7, 0.7).clamp(min=0) * (0.6 * bright - bright.tanh())
    bright = bright + torch.randn(len(x), 1, SIDE, 1) * uniform(x, -2, 0.25).clamp(min=0)
    return compress(x + follow_scene(level * (bright + color * ~is_grey), x), 0.7), x


def recorded_noise(patches: Tensor, clean: Tensor) -> Pair:
    """Real cameras' noise, from flat parts of their photos, at other strengths."""
    x = soften(clean)
    noise = patches[torch.randint(len(patches), (len(x),))]
    noise = sometimes(0.5, noise.mT, sometimes(0.5, noise.flip(2), noise))
    noise = sometimes(0.5, -noise, sometimes(0.5, noise.flip(3), noise))
    noise = luma(noise) + chroma(sometimes(0.3, noise.flip(1), noise)) * log_uniform(x, 0.7, 1.8)
    noise = sometimes(0.5, noise + uniform(x, -1, 1) * (noise - blur(noise)), noise)
    return compress(x + follow_scene(noise * log_uniform(x, 0.8, 3.5), x), 0.3), x


def sensor_noise(clean: Tensor) -> Pair:
    """Photons and read noise behind a colour mosaic, then a raw converter."""
    x = soften(clean)
    light = x**2.2
    rows, columns = torch.arange(SIDE)[:, None] % 2, torch.arange(SIDE) % 2
    rows = (rows + happens(x, 0.5)) % 2
    columns = (columns + happens(x, 0.5)) % 2
    mosaic = (rows + columns == torch.arange(3)[:, None, None]).float()

    balance = uniform(x, 1.3, 2.4, 3)
    balance[:, 1] = 1
    shot = log_uniform(x, 1.5e-4, 8e-3) * balance
    variance = shot * torch.lerp(light, luma(light), 0.4) + (shot * log_uniform(x, 0.5, 4)) ** 2
    raw = torch.randn_like(x) * variance.sqrt() * mosaic
    smooth = blur(raw) / blur(mosaic)
    detail = (raw - smooth * mosaic).sum(1, keepdim=True)
    green = 2 * raw[:, 1:2]
    noise = smooth + uniform(x, 0, 1) * detail + uniform(x, 0, 0.3) * (green - blur(green))
    noise = luma(noise) + uniform(x, 1, 1.7) * chroma(noise)
    noise = sometimes(0.6, luma(noise) + blur(blur(chroma(noise))), noise)
    noise = noise + uniform(x, -0.5, 1.2).clamp(min=0) * (luma(noise) - blur(luma(noise)))

    # The tone curve's slope, with a toe, so that the mean stays the truth.
    return compress(x + noise / (2.2 * (x + 0.1) ** 1.2), 0.6), x


def no_noise(clean: Tensor) -> Pair:
    x = sometimes(0.25, soften(clean), clean)
    x = sometimes(0.1, luma(x).expand_as(x), x)
    return x, x


def add_hot_pixels(noisy: Tensor, is_noisy: Tensor) -> Tensor:
    """Single pixels, white or of one colour; amid noise, also as a converter spreads them."""
    count = len(noisy)
    spots = torch.rand(count, 1, SIDE, SIDE) < log_uniform(noisy, 1e-4, 1e-3) * happens(noisy, 0.15)
    which = torch.randint(5, (count, 1, SIDE, SIDE))
    is_grey = chroma(noisy).abs().amax((1, 2, 3), keepdim=True) < 1e-3
    lit = spots & ((which == torch.arange(3)[:, None, None]) | (which > 2) | is_grey)
    heat = lit * (torch.rand(count, 1, SIDE, SIDE) + 0.5).clamp(max=1)
    spread = (blur(heat) * uniform(noisy, 1, 3)).maximum(heat)
    heat = torch.where(is_noisy & happens(noisy, 0.4), spread, heat)
    return torch.lerp(noisy, noisy.clamp(min=1), heat)


def add_edges(noisy: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """A layer's edges and margins, and holes. Returns pixels, presence, and what is judged."""
    along = torch.arange(SIDE)[:, None]
    is_mirrored = happens(noisy, 0.3)
    present = judged = torch.ones(len(noisy), 1, SIDE, SIDE, dtype=torch.bool)
    for _ in range(2):
        first = happens(noisy, 0.12) * MARGIN
        last = SIDE - 1 - happens(noisy, 0.12) * uniform(noisy, MARGIN, MARGIN + 8).long()
        nearest = along.clamp(first, last)
        source = torch.where(is_mirrored, 2 * nearest - along, nearest)
        noisy = noisy.gather(2, source.expand_as(noisy)).mT
        present = (present & (along <= last + MARGIN)).mT
        judged = (judged & (along == nearest)).mT

    holes = grain(noisy, 1, 0.01, 0.1) > uniform(noisy, 0, 2)
    holes = sometimes(0.4, torch.rand(holes.shape) < log_uniform(noisy, 0.001, 0.5), holes)
    present = present & ~(holes & happens(noisy, 0.05))
    return noisy, present.float(), (judged & present).float()


def read_patches(folder: Path) -> Tensor:
    strips = torch.cat(read_folder(folder), 2)[0] - 128 * LEVEL
    side = strips.shape[2]
    return strips.unflatten(1, (-1, side)).transpose(0, 1).repeat(1, 1, SIDE // side, SIDE // side)


def make_examples(clean: Tensor, patches: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Returns noisy pixels, their presence, the truth, and which pixels are judged."""
    kinds: tuple[Callable[[Tensor], Pair], ...] = (
        white_noise,
        grain_and_blotches,
        partial(recorded_noise, patches),
        sensor_noise,
        no_noise,
    )
    pairs = [kind(part) for kind, part in zip(kinds, clean.split(MIXTURE), strict=True)]
    noisy, truth = (torch.cat(halves) for halves in zip(*pairs, strict=True))
    is_noisy = (noisy != truth).flatten(1).any(1)[:, None, None, None]
    noisy = add_hot_pixels(noisy, is_noisy)

    # Floats are neither clipped nor rounded, and may be brighter than white.
    is_float = happens(noisy, 0.06)
    gain = torch.where(is_float, uniform(noisy, 0.3, 2.5).clamp(min=1), 1)
    stored = sometimes(0.9, (noisy * 255).round() / 255, noisy).clamp(0, 1)
    noisy = torch.where(is_float, noisy * gain, stored)
    noisy, present, judged = add_edges(noisy)
    return noisy, present, truth * gain, judged
