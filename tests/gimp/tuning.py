"""Tests of what surrounds the preview, in GIMP's window: tuning.py [PATTERN...]"""

import sys
import tempfile
from pathlib import Path

import desktop
import tap
import tuning_menu
import tuning_presets
import tuning_preview
from help_pages import install_browser

if __name__ == "__main__":
    if missing := desktop.missing_programs():
        print(f"1..0 # SKIP install {', '.join(missing)}")
        sys.exit(0)
    with tempfile.TemporaryDirectory() as folder:
        environment, log = install_browser(Path(folder))
        with desktop.start(environment) as session:
            session.browser_log = log
            sys.exit(tap.run(session, [tuning_menu, tuning_presets, tuning_preview], sys.argv[1:]))
