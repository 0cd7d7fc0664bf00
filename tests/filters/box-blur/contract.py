"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {"radius": (0, 1500, 3), **COMMON}
UNUSUAL = [5, "mirror", "stored", "cpu"]
SAVED = {"radius": 2, "border": "wrap"}
