"""The network that gpu/primitives/network/ runs, and the file of its weights."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

WIDTHS = (32, 64, 128)  # at 1/2, 1/4 and 1/8 of the picture's size
BLOCKS = (2, 2, 3)  # on the way down, and as many on the way up; the last level has one way
CELL = 16  # a cell of 2 x 2 pixels, each red, green, blue, and 1 if it is present
INPUT_GAIN, OUTPUT_GAIN = 2.0, 0.125

Shape = tuple[int, int]  # outputs, and taps x inputs


def list_shapes() -> list[Shape]:
    """Each convolution's matrix, in the order of use."""

    def level(index: int) -> list[Shape]:
        width = WIDTHS[index]
        blocks = [(width, 9 * width)] * 2 * BLOCKS[index]
        if index + 1 == len(WIDTHS):
            return blocks
        below = WIDTHS[index + 1]
        return [*blocks, (below, 4 * width), *level(index + 1), (4 * width, below), *blocks]

    return [(WIDTHS[0], 9 * CELL), *level(0), (CELL, 9 * WIDTHS[0])]


def new_weights() -> dict[Shape, Tensor]:
    """Matrices of one shape are stacked, so that the optimizer takes them in one step."""
    weights = {}
    for (rows, columns), count in Counter(list_shapes()).items():
        stack = torch.randn(count, rows, columns) / columns**0.5
        stack[1::2] *= 0.1  # a block starts near the identity
        weights[rows, columns] = (stack * (0.01 if rows == CELL else 1)).requires_grad_()
    return weights


def in_order(weights: dict[Shape, Tensor], kind: torch.dtype) -> list[Tensor]:
    stacks = {shape: list(stack.to(kind).unbind()) for shape, stack in weights.items()}
    return [stacks[shape].pop(0) for shape in list_shapes()]


def save(weights: dict[Shape, Tensor], path: Path) -> None:
    """Little-endian halves: each matrix in turn, with a row for each input."""
    flat = torch.cat([matrix.T.flatten() for matrix in in_order(weights, torch.float16)])
    path.write_bytes(flat.detach().cpu().numpy().astype("<f2").tobytes())


def denoise(matrices: list[Tensor], noisy: Tensor, present: Tensor) -> Tensor:
    """The pictures' sides are multiples of 8."""
    left = iter(matrices)

    def convolve(x: Tensor, side: int = 3) -> Tensor:
        matrix = next(left)
        kernel = matrix.view(len(matrix), side, side, -1).permute(0, 3, 1, 2)
        return functional.conv2d(x, kernel, stride=1 if side == 3 else 2, padding=side // 3)

    def blocks(x: Tensor, count: int) -> Tensor:
        for _ in range(count):
            x = x + convolve(convolve(x).relu_())
        return x

    def level(x: Tensor, index: int) -> Tensor:
        x = blocks(x, BLOCKS[index])
        if index + 1 == len(WIDTHS):
            return x
        below = level(convolve(x, 2), index + 1)
        kernel = next(left).view(2, 2, WIDTHS[index], -1).permute(3, 2, 0, 1)
        kernel = kernel.contiguous(memory_format=torch.channels_last)
        return blocks(x + functional.conv_transpose2d(below, kernel, stride=2), BLOCKS[index])

    count, _, height, width = noisy.shape
    pixels = torch.cat([(noisy - 0.5) * INPUT_GAIN * present, present], 1).to(matrices[0].dtype)
    cells = pixels.view(count, 4, height // 2, 2, width // 2, 2).permute(0, 2, 4, 3, 5, 1)
    cells = cells.reshape(count, height // 2, width // 2, CELL).permute(0, 3, 1, 2)
    cells = convolve(level(convolve(cells), 0)).unflatten(1, (2, 2, 4))
    change = cells[:, :, :, :3].permute(0, 3, 4, 1, 5, 2).reshape(noisy.shape)
    return noisy + OUTPUT_GAIN * change.float()
