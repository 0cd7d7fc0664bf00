"""What scripts and saved files depend on. tests/gimp/contract.py explains each part."""

from arguments import DEVICE

ARGUMENTS = {"sum-file": None, "squares-file": None, **DEVICE}
