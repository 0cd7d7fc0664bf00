"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "strength": (0.001, 100.0, 10.0),
    "patch-radius": (1, 5, 2),
    "search-radius": (1, 20, 7),
    **COMMON,
}
UNUSUAL = [20.0, 1, 3, "mirror", "stored", "cpu"]
SAVED = {"strength": 20.0, "patch-radius": 1, "search-radius": 3}
