"""Someone with a new home folder, who runs the command.

GPUF_TEST_GIMP   the gimp-console command
GPUF_TEST_BUILD  the build folder
"""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from pathlib import Path

from harness import CONSOLE, gimp_version

ROOT = Path(__file__).resolve().parent.parent.parent
BUILD = Path(os.environ.get("GPUF_TEST_BUILD", "build")).resolve()

Result = subprocess.CompletedProcess[str]


def write_program(path: Path, script: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def finds(text: str, pattern: str) -> re.Match[str] | None:
    """In doctor's findings."""
    return re.search(f"^{pattern}", re.sub(" +", " ", text), re.M)


class User:
    def __init__(self, folder: Path) -> None:
        self.is_3 = gimp_version() >= (3,)
        self.folder = folder
        self.home = folder / "home of é"
        self.temporary = folder / "tmp"
        self.profile = self.home / ".config/GIMP" / "{}.{}".format(*gimp_version())
        self.plug_in = self.profile / "plug-ins/gpu-filters/gpu-filters"
        self.module = self.home / ".local/share/gegl-0.4/plug-ins/gpu-filters.so"
        self.findings = ""  # what the installer printed
        self._starts = folder / "starts"
        self._output = ""
        self.home.mkdir()
        self.temporary.mkdir()

        count = f'[ "$1" = --version ] || echo $$ >>{shlex.quote(str(self._starts))}'
        self.gimp = write_program(folder / "gimp", f'{count}\nexec {shlex.join(CONSOLE)} "$@"')
        self._starts.touch()

        unwanted = (
            "XDG_",
            "HOST_XDG_",
            "SNAP_",
            "LC_",
            "LANG",
            "DBUS_",
            "GPU_FILTERS_",
            "GIMP2_",
            "GIMP3_DIRECTORY",
        )
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(unwanted)},
            "HOME": str(self.home),
            # With babl's cache, each plug-in of GIMP 2.10 takes half as long again to start.
            **({} if self.is_3 else {"BABL_INHIBIT_CACHE": "1"}),
            "TMPDIR": str(self.temporary),
            "PATH": f"{self.home}/.local/bin:{os.environ['PATH']}",
            "GPU_FILTERS_GIMP": str(self.gimp),
        }

    def gimp_starts(self) -> list[int]:
        """The process id of each GIMP so far."""
        return list(map(int, self._starts.read_text().split()))

    def new_output(self) -> str:
        output, self._output = self._output, ""
        return output

    def call(self, *words: str | Path, status: int | None = 0, **variables: str) -> Result:
        done = subprocess.run(
            words,
            cwd=self.folder,
            env={**self.environment, **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=600,
            check=False,
        )
        self._output += ascii(done.stdout + done.stderr).replace("\\n", "\n")
        assert status in (None, done.returncode), f"{words} gave {done.returncode}"
        return done

    def run(self, *words: str | Path, status: int | None = 0, **variables: str) -> Result:
        return self.call("gpu-filters", *words, status=status, **variables)

    def filter_files(
        self, name: str, files: Mapping[str, bytes], words: str, status: int = 0, **variables: str
    ) -> tuple[Path, str]:
        """Returns the folder of results, and the notes and complaints."""
        paths = self.make_files(name, files)
        done = self.run(
            "apply", *words.split(), "-o", f"{name}/out", *paths, status=status, **variables
        )
        return self.folder / name / "out", done.stderr

    def make_files(self, name: str, files: Mapping[str, bytes]) -> list[str]:
        """Returns their paths from the folder that commands run in."""
        (self.folder / name).mkdir()
        for file, content in files.items():
            (self.folder / name / file).write_bytes(content)
        return [f"{name}/{file}" for file in files]
