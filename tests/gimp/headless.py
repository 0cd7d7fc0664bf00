"""Runs the tests that need no window: headless.py [PATTERN...]"""

import importlib
import sys

import tap
from harness import HERE, Gimp

if __name__ == "__main__":
    modules = [importlib.import_module(path.stem) for path in sorted(HERE.glob("test_*.py"))]
    with Gimp() as gimp:
        sys.exit(tap.run(gimp, modules, sys.argv[1:]))
