"""Tests what the installer has put into a Wine prefix: main.py cli|package [PATTERN...]

tools/test-windows prepares that. The suite package ends with nothing installed.
"""

import importlib
import sys
import tempfile
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parent.parent / name) for name in ("gimp", "cli")]

import tap  # noqa: E402
from portable import PORTABLE_MODULES  # noqa: E402
from windows_user import WindowsUser  # noqa: E402

SUITES = {"cli": [*PORTABLE_MODULES, "test_paths", "test_cures"], "package": ["test_installer"]}

if __name__ == "__main__":
    modules = list(map(importlib.import_module, SUITES[sys.argv[1]]))
    with tempfile.TemporaryDirectory(prefix="gpu-filters-cli-") as folder:
        sys.exit(tap.run(WindowsUser(Path(folder)), modules, sys.argv[2:]))
