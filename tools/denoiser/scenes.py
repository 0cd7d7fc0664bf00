"""Clean pictures to train on: crops of photos, drawings with text, and gradients."""

from __future__ import annotations

import random
import string
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from chance import happens, log_uniform, sometimes, uniform
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor
from torch.nn import functional

SIDE = 256  # about what the network sees
N_DRAWINGS = 24


def luma(x: Tensor) -> Tensor:
    return 0.299 * x[:, :1] + 0.587 * x[:, 1:2] + 0.114 * x[:, 2:]


def blur(x: Tensor) -> Tensor:
    padded = functional.pad(x, (1, 1, 1, 1), "reflect")
    return functional.avg_pool2d(functional.avg_pool2d(padded, 2, 1), 2, 1)


def as_tensor(picture: Image.Image) -> Tensor:
    return torch.tensor(np.array(picture)).permute(2, 0, 1)[None] / 255


def read_folder(folder: Path) -> list[Tensor]:
    with ThreadPoolExecutor() as pool:
        pictures = pool.map(lambda path: Image.open(path).convert("RGB"), sorted(folder.iterdir()))
        return [as_tensor(picture) for picture in pictures]


def calm_colors(x: Tensor) -> Tensor:
    """Takes out faint blotches, which the network would else learn to keep: a guided filter."""

    def mean(plane: Tensor) -> Tensor:
        return functional.avg_pool2d(plane, 9, 1, 4, count_include_pad=False)

    guide = luma(x)
    color = x - guide
    variance = mean(guide * guide) - mean(guide) ** 2
    slope = (mean(guide * color) - mean(guide) * mean(color)) / (variance + 1e-4)
    rest = color - mean(slope) * guide - mean(mean(color) - slope * mean(guide))
    return x - rest / (1 + mean(rest.square().mean(1, keepdim=True)) / (1.5 / 255) ** 2)


def draw(seed: int) -> Image.Image:
    rng = random.Random(seed)

    def color() -> tuple[int, ...]:
        grey = rng.choice([0, 255, rng.randrange(256)])
        return rng.choice([(grey,) * 3, tuple(rng.randrange(256) for _ in range(3))])

    side = 400 * rng.choice([1, 2])
    page = Image.new("RGB", (side, side), color())
    pen = ImageDraw.Draw(page)
    for index in range(45):
        x, y, width, height = (rng.randrange(side) for _ in range(4))
        if index < 12:
            shape = pen.ellipse if index % 2 else pen.rectangle
            shape((x - 99, y - 99, x + width // 2, y + height // 2), color())
        elif index < 20:
            pen.line((x, y, width, height), color(), rng.randrange(1, 4))
        else:
            text = "".join(rng.choices(string.ascii_letters + "0123456789     .,\n", k=60))
            pen.text((x - 99, y), text, color(), ImageFont.load_default(rng.randrange(9, 36)))
    return page.resize((400, 400), Image.Resampling.BOX)


def list_pictures(folder: Path) -> Iterator[tuple[Tensor, float]]:
    """Each picture at a few sizes, with its share of the crops."""
    photos = read_folder(folder)
    for photo in photos:
        for scale, share in ((0.9, 0.35), (0.7, 0.4), (0.5, 0.25)):
            small = functional.interpolate(photo, None, scale, "bicubic", antialias=True)
            yield calm_colors(small).clamp(0, 1), share / len(photos)
    for seed in range(N_DRAWINGS):
        yield as_tensor(draw(seed)), 0.05 / N_DRAWINGS


class Scenes:
    """All pictures end to end, and the corners of crops, more of them where there is detail."""

    def __init__(self, folder: Path, n_corners: int = 1_000_000) -> None:
        arrays, corners, pitches, chances, start = [], [], [], [], 0
        for pixels, share in list_pictures(folder):
            height, width = pixels.shape[2:]
            if min(height, width) <= SIDE:
                continue
            y, x = (torch.randint(n - SIDE, (int(share * n_corners),)) for n in (height, width))
            edges = pixels.diff(dim=3).abs().mean(1, keepdim=True)
            detail = functional.avg_pool2d(edges, SIDE // 2, SIDE // 4, ceil_mode=True)[0, 0]
            chances.append(detail[y * 4 // SIDE + 1, x * 4 // SIDE + 1].clamp(0.005, 0.025))
            corners.append(start + y * width + x)
            pitches.append(torch.full_like(y, width))
            arrays.append(pixels[0].flatten(1).T.half())
            start += height * width
        chosen = torch.multinomial(torch.cat(chances), n_corners, replacement=True)
        self.pixels = torch.cat(arrays)
        self.corners, self.pitches = torch.cat(corners)[chosen], torch.cat(pitches)[chosen]

    def crop(self, count: int) -> Tensor:
        """Turned and flipped in all eight ways."""
        which = torch.randint(len(self.corners), (count, 1, 1))
        along = torch.arange(SIDE)
        flips = torch.rand(3, count, 1, 1) < 0.5
        a = torch.where(flips[0], along[:, None], SIDE - 1 - along[:, None])
        b = torch.where(flips[1], along, SIDE - 1 - along)
        pitch = self.pitches[which]
        places = self.corners[which] + torch.where(flips[2], a * pitch + b, b * pitch + a)
        return self.pixels[places].permute(0, 3, 1, 2).contiguous().float()

    def take(self, count: int) -> Tensor:
        """Crops in other colours and tones, a few of them flat or evenly shaded."""
        x = self.crop(count)
        x = sometimes(0.4, x + uniform(x, 0, 0.9) * (x - blur(x)), x).clamp(0, 1)
        x = sometimes(0.15, x.roll(1, 1), sometimes(0.15, x.flip(1), x))
        x = sometimes(0.3, torch.lerp(luma(x), x, uniform(x, 0.5, 1.8)).clamp(0, 1), x)
        x = sometimes(0.6, x ** log_uniform(x, 0.75, 1.35) * uniform(x, 0.9, 1.06, 3), x)

        along = torch.linspace(-1, 1, SIDE)
        slope = uniform(x, -1, 1) * along + uniform(x, -1, 1) * along[:, None]
        slope = slope * uniform(x, 0.3, 1, 3) * log_uniform(x, 0.01, 0.5) * happens(x, 0.6)
        base = sometimes(0.5, uniform(x, -0.1, 1.1, 3), uniform(x, -0.1, 1.1).expand(-1, 3, 1, 1))
        return sometimes(0.04, base + slope, x).clamp(0, 1)
