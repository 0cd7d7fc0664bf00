"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "luminance": (0.0, 1.0, 1.0),
    "color": (0.0, 1.0, 1.0),
    **COMMON,
}
UNUSUAL = [0.25, 0.75, "mirror", "stored", "cpu"]
SAVED = {"luminance": 0.75, "color": 0.5}
