"""Installs the build from its archive into a new home folder, and tests it: main.py [PATTERN...]"""

import importlib
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "gimp"))

import tap  # noqa: E402
from portable import PORTABLE_MODULES  # noqa: E402
from user import User  # noqa: E402

# The last uninstalls.
MODULES = [*PORTABLE_MODULES, "test_doctor", "test_examples", "test_packages"]

if __name__ == "__main__":
    modules = list(map(importlib.import_module, MODULES))
    with tempfile.TemporaryDirectory(prefix="gpu-filters-cli-") as folder:
        user = User(Path(folder))
        try:
            modules[-1].install_from_archive(user)
        except AssertionError as error:
            sys.exit(f"Bail out! {error}\n{user.new_output()}")
        sys.exit(tap.run(user, modules, sys.argv[1:]))
