"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "sigma-spatial": (0.1, 100.0, 3.0),
    "sigma-range": (0.001, 1000.0, 25.0),
    "radius": (0, 200, 0),
    "window": ["disc", "square"],
    "distance": ["euclidean", "manhattan"],
    "iterations": (1, 10, 1),
    **COMMON,
}
LATE = {"quality": ["exact", "fast"]}
UNUSUAL = [2.5, 40.0, 4, "square", "manhattan", 2, "wrap", "stored", "cpu"]
SAVED = {
    "sigma-spatial": 1.5,
    "sigma-range": 40.5,
    "radius": 4,
    "window": "square",
    "distance": "manhattan",
    "iterations": 2,
    "border": "mirror",
}
