"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "radius": (1, 100, 3),
    "window": ["disc", "square"],
    "percentile": (0.0, 100.0, 50.0),
    "threshold": (0.0, 255.0, 0.0),
    **COMMON,
}
UNUSUAL = [2, "square", 30.0, 6.0, "wrap", "stored", "cpu"]
SAVED = {"radius": 2, "window": "square", "percentile": 30.0, "threshold": 6.0}
