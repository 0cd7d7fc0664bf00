"""The user of a Wine prefix, who runs the installed command. Nothing tells it where GIMP is."""

from __future__ import annotations

import os
import shlex
import threading
import time
from pathlib import Path

from harness import WINE_HOME, find_wine_processes, profile
from user import Result, User, write_program

HOME = Path(WINE_HOME)
DRIVE_C = HOME.parent.parent
LOCAL = HOME / "AppData/Local"
INSTALLED = LOCAL / "Programs/GPU Filters"
GIMP_KEY = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall\GIMP-3_is1"


def as_windows(path: Path) -> str:
    on_c = path.is_relative_to(DRIVE_C)
    return (f"C:/{path.relative_to(DRIVE_C)}" if on_c else f"Z:{path}").replace("/", "\\")


def as_shown(path: Path) -> str:
    """As WindowsUser.run() gives it back."""
    return as_windows(path).replace("\\", "/")


class WindowsUser(User):
    def __init__(self, folder: Path) -> None:
        self.is_3 = True
        self.folder = folder
        self.home = HOME
        self.temporary = LOCAL / "Temp"
        self.profile = profile()
        self.plug_in = self.profile / "plug-ins/gpu-filters/gpu-filters.exe"
        self.module = LOCAL / "gegl-0.4/plug-ins/gpu-filters.dll"
        self.command = as_windows(INSTALLED / "bin/gpu-filters.exe")
        self._output = ""
        self._gimps: list[int] = []

        # Wine reads file names in the locale's encoding.
        script = f'[ "$LC_ALL" != C ] || LC_ALL=C.UTF-8\nexec wine {shlex.quote(self.command)} "$@"'
        write_program(folder / "bin/gpu-filters", script)
        self.environment = {**os.environ, "PATH": f"{folder}/bin:{os.environ['PATH']}"}
        self.environment.pop("GPU_FILTERS_PRESETS", None)
        threading.Thread(target=self._watch_for_gimps, daemon=True).start()

    def _watch_for_gimps(self) -> None:
        """One takes seconds even to start. What it forks looks like it only for a moment."""
        before = set()
        while True:
            running = set(find_wine_processes("gimp-console-3.0.exe", "--batch"))
            self._gimps += sorted((running & before) - set(self._gimps))
            before = running
            time.sleep(0.3)

    def gimp_starts(self) -> list[int]:
        return list(self._gimps)

    def run(self, *words: str | Path, status: int | None = 0, **variables: str) -> Result:
        """Paths come back with Linux's slashes, for the tests that both systems share."""
        done = super().run(*words, status=status, **variables)
        done.stdout, done.stderr = (text.replace("\\", "/") for text in (done.stdout, done.stderr))
        return done

    def wine(self, *words: str | Path, status: int | None = 0, **variables: str) -> Result:
        return self.call("wine", *words, status=status, **variables)
