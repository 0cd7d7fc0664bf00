"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {"sigma": (0.0, 500.0, 3.0), **COMMON}
UNUSUAL = [8.5, "wrap", "stored", "cpu"]
SAVED = {"sigma": 1.75, "border": "wrap"}
