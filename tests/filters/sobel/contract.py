"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "component": ["magnitude", "x", "y", "signed-x", "signed-y"],
    "gain": (0.0, 1000.0, 0.25),
    "grayscale": False,
    **COMMON,
}
UNUSUAL = ["signed-y", 0.5, True, "wrap", "stored", "cpu"]
SAVED = {"component": "signed-y", "gain": 0.5, "grayscale": True, "border": "mirror"}
