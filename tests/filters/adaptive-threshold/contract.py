"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "method": ["sauvola", "niblack", "mean", "document"],
    "radius": (1, 1500, 25),
    "k": (-1.0, 1.0, 0.2),
    "offset": (-255.0, 255.0, 5.0),
    "invert": False,
    **COMMON,
}
UNUSUAL = ["niblack", 6, -0.3, 2.0, True, "mirror", "stored", "cpu"]
SAVED = {
    "method": "niblack",
    "radius": 5,
    "k": -0.25,
    "offset": 2.5,
    "invert": True,
    "encoding": "stored",
}
