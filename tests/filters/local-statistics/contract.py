"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import COMMON

ARGUMENTS = {
    "radius": (1, 1500, 7),
    "statistic": ["deviation", "variance", "mean"],
    "gain": (0.0, 1000.0, 2.0),
    **COMMON,
}
UNUSUAL = [3, "variance", 9.0, "wrap", "stored", "cpu"]
SAVED = {"radius": 2, "statistic": "variance", "gain": 20.0, "border": "wrap"}
