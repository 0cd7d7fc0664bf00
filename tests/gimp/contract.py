"""Every procedure's arguments, in order, as scripts depend on them. Never derived from the code.

A number is (minimum, maximum, default), a choice is a list with the default first, a boolean is
its default, a file is None, and a drawable is NO_DRAWABLE.
"""

from __future__ import annotations

Argument = tuple[float, float, float] | list[str] | bool | int | None

NO_DRAWABLE = -1

DEVICE: dict[str, Argument] = {"device": ["auto", "gpu", "cpu"]}
COMMON: dict[str, Argument] = {
    "border": ["clamp", "mirror", "wrap"],
    "encoding": ["perceptual", "linear", "stored"],
    **DEVICE,
}

FILTERS: dict[str, dict[str, Argument]] = {
    "bilateral": {
        "sigma-spatial": (0.1, 100.0, 3.0),
        "sigma-range": (0.001, 1000.0, 25.0),
        "radius": (0, 200, 0),
        "window": ["disc", "square"],
        "distance": ["euclidean", "manhattan"],
        "iterations": (1, 10, 1),
        **COMMON,
    },
    "box-blur": {"radius": (0, 1500, 3), **COMMON},
    "sobel": {
        "component": ["magnitude", "x", "y", "signed-x", "signed-y"],
        "gain": (0.0, 1000.0, 0.25),
        "grayscale": False,
        **COMMON,
    },
    "canny": {
        "sigma": (0.0, 10.0, 1.4),
        "low": (0.0, 2040.0, 20.0),
        "high": (0.0, 2040.0, 60.0),
        "norm": ["l2", "l1"],
        "invert": False,
        **COMMON,
    },
    "integral-image": {"sum-file": None, "squares-file": None, **DEVICE},
    "local-statistics": {
        "radius": (1, 1500, 7),
        "statistic": ["deviation", "variance", "mean"],
        "gain": (0.0, 1000.0, 2.0),
        **COMMON,
    },
    "adaptive-threshold": {
        "method": ["sauvola", "niblack", "mean"],
        "radius": (1, 1500, 25),
        "k": (-1.0, 1.0, 0.2),
        "offset": (-255.0, 255.0, 5.0),
        "invert": False,
        **COMMON,
    },
    "gaussian-blur": {"sigma": (0.0, 500.0, 3.0), **COMMON},
    "unsharp-mask": {
        "sigma": (0.1, 500.0, 3.0),
        "amount": (0.0, 10.0, 0.5),
        "threshold": (0.0, 255.0, 0.0),
        "edge-aware": False,
        "smoothness": (0.001, 255.0, 10.0),
        **COMMON,
    },
    "surface-blur": {"radius": (1, 200, 10), "threshold": (1.0, 255.0, 15.0), **COMMON},
    "guided": {
        "radius": (1, 500, 8),
        "smoothness": (0.001, 255.0, 20.0),
        "guide": NO_DRAWABLE,
        **COMMON,
    },
    "median": {
        "radius": (1, 100, 3),
        "window": ["disc", "square"],
        "percentile": (0.0, 100.0, 50.0),
        "threshold": (0.0, 255.0, 0.0),
        **COMMON,
    },
    "denoise": {
        "strength": (0.001, 100.0, 10.0),
        "patch-radius": (1, 5, 2),
        "search-radius": (1, 20, 7),
        **COMMON,
    },
    "clean-scan": {
        "radius": (0, 1500, 0),
        "white-point": (1.0, 255.0, 235.0),
        "black-point": (0.0, 254.0, 0.0),
        "keep-color": True,
        **COMMON,
    },
}

PIXEL_FILTERS = [name for name, arguments in FILTERS.items() if "border" in arguments]


def default(argument: Argument) -> float | str | bool:
    if isinstance(argument, tuple):
        return argument[2]
    if isinstance(argument, list):
        return argument[0]
    return "" if argument is None else argument
