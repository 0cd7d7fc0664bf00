"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON, NO_DRAWABLE

ARGUMENTS = {
    "radius": (1, 500, 8),
    "smoothness": (0.001, 255.0, 20.0),
    "guide": NO_DRAWABLE,
    **COMMON,
}
UNUSUAL = [3, 35.0, NO_DRAWABLE, "mirror", "stored", "cpu"]
SAVED = {"radius": 3, "smoothness": 35.0, "border": "wrap"}
