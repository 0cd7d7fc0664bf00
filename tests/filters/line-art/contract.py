"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "size": (0.3, 10.0, 1.5),
    "detail": (0.0, 1.0, 0.5),
    **COMMON,
}
UNUSUAL = [2.5, 0.75, "mirror", "stored", "cpu"]
SAVED = {"size": 2.5, "detail": 0.75, "border": "wrap"}
