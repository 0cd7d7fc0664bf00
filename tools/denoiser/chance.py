"""Random values, one for each picture of a batch."""

from __future__ import annotations

import math

import torch
from torch import Tensor


def uniform(like: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    return torch.empty(len(like), channels, 1, 1).uniform_(low, high)


def log_uniform(like: Tensor, low: float, high: float) -> Tensor:
    return uniform(like, math.log(low), math.log(high)).exp()


def happens(like: Tensor, share: float) -> Tensor:
    return uniform(like, 0, 1) < share


def sometimes(share: float, changed: Tensor, usual: Tensor) -> Tensor:
    return torch.where(happens(usual, share), changed, usual)
