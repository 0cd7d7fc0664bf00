"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "sigma": (0.1, 500.0, 3.0),
    "amount": (0.0, 10.0, 0.5),
    "threshold": (0.0, 255.0, 0.0),
    "edge-aware": False,
    "smoothness": (0.001, 255.0, 10.0),
    **COMMON,
}
UNUSUAL = [2.0, 1.5, 3.0, True, 25.0, "mirror", "stored", "cpu"]
SAVED = {
    "sigma": 2.0,
    "amount": 1.5,
    "threshold": 2.5,
    "edge-aware": True,
    "smoothness": 25.0,
}
