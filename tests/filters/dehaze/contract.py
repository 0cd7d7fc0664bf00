"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "amount": (0.0, 1.0, 0.7),
    **COMMON,
}
UNUSUAL = [0.25, "mirror", "stored", "cpu"]
SAVED = {"amount": 0.875, "border": "wrap"}
