"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {"radius": (1, 200, 10), "threshold": (1.0, 255.0, 15.0), **COMMON}
UNUSUAL = [4, 30.0, "wrap", "stored", "cpu"]
SAVED = {"radius": 4, "threshold": 22.5, "border": "mirror"}
