"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "radius": (0, 1500, 0),
    "white-point": (1.0, 255.0, 235.0),
    "black-point": (0.0, 254.0, 0.0),
    "keep-color": True,
    **COMMON,
}
UNUSUAL = [9, 220.0, 30.0, False, "wrap", "stored", "cpu"]
SAVED = {"radius": 9, "white-point": 220.0, "black-point": 30.0, "keep-color": False}
