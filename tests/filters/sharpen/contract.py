"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "radius": (0.0, 5.0, 0.0),
    "amount": (0.0, 2.0, 1.0),
    **COMMON,
}
UNUSUAL = [1.25, 0.5, "mirror", "stored", "cpu"]
SAVED = {"radius": 1.25, "amount": 0.75, "border": "wrap"}
