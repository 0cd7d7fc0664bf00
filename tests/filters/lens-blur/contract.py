"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON, NO_DRAWABLE

ARGUMENTS = {
    "radius": (0.0, 200.0, 15.0),
    "highlights": (0.0, 1.0, 0.3),
    "blades": (0, 12, 0),
    "guide": NO_DRAWABLE,
    **COMMON,
}
UNUSUAL = [4.5, 0.75, 5, NO_DRAWABLE, "mirror", "stored", "cpu"]
SAVED = {"radius": 4.5, "highlights": 0.75, "blades": 5, "border": "wrap"}
