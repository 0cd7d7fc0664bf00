"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "clarity": (-1.0, 1.0, 0.5),
    "texture": (-1.0, 1.0, 0.0),
    **COMMON,
}
UNUSUAL = [0.75, -0.5, "mirror", "stored", "cpu"]
SAVED = {"clarity": 0.75, "texture": -0.5, "border": "wrap"}
