"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON, NO_DRAWABLE

ARGUMENTS = {
    "radius": (1, 200, 16),
    "hardness": (0.0, 1.0, 0.5),
    "guide": NO_DRAWABLE,
    **COMMON,
}
NEEDS_GUIDE = True
