"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "sigma": (0.0, 10.0, 1.4),
    "low": (0.0, 2040.0, 20.0),
    "high": (0.0, 2040.0, 60.0),
    "norm": ["l2", "l1"],
    "invert": False,
    **COMMON,
}
UNUSUAL = [0.8, 30.0, 90.0, "l1", True, "mirror", "stored", "cpu"]
SAVED = {"sigma": 0.8, "low": 30.0, "high": 90.0, "norm": "l1", "invert": True}
