"""Someone with a new home folder, on this system or in another.

GPUF_TEST_ARCHIVE  the archive for every Linux
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
sys.path += [str(ROOT / "tests/gimp"), str(ROOT / "tests/cli")]

import effects  # noqa: E402
import harness  # noqa: E402
import numpy as np  # noqa: E402
import oracle  # noqa: E402
import xcf  # noqa: E402
from PIL import Image  # noqa: E402
from samples import noise  # noqa: E402

ARCHIVE = Path(os.environ["GPUF_TEST_ARCHIVE"])
PIXELS = noise(size=(60, 40))


class Person:
    def __init__(self, folder: Path, enter: Sequence[str] = (), **variables: str) -> None:
        self.folder = folder
        self.home = folder / "home of é"
        self.home.mkdir(parents=True)
        self.command = self.home / ".local/bin/gpu-filters"
        self.variables = {
            "HOME": str(self.home),
            "PATH": f"{self.command.parent}:/usr/bin:/bin",
            "LC_ALL": "C.UTF-8",
            **variables,
        }
        self._enter = enter
        self._output = ""

    def new_output(self) -> str:
        output, self._output = self._output, ""
        return output

    def _words(self, variables):
        settings = [f"{name}={value}" for name, value in {**self.variables, **variables}.items()]
        return [*self._enter, "env", "-i", "-C", str(self.folder), *settings]

    def call(self, *words, status=0, **variables) -> str:
        done = subprocess.run(
            [*self._words(variables), *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=900,
            check=False,
        )
        self._output += done.stdout
        assert done.returncode == status, f"{words} gave {done.returncode}"
        return done.stdout

    def unpack(self) -> Path:
        folder = self.folder / "un packed"
        folder.mkdir(exist_ok=True)
        subprocess.run(["tar", "-C", folder, "--strip-components=1", "-xf", ARCHIVE], check=True)
        return folder

    def start_gimp(self, *console, **variables) -> harness.Gimp:
        harness.CONSOLE[:] = [*self._words(variables), *map(str, console)]
        harness.gimp_version.cache_clear()
        return harness.Gimp()

    def check_command(self, *words, kind="png", **variables):
        """An XCF file goes through GIMP and the plug-in."""
        source, result = self.folder / f"in.{kind}", self.folder / f"out/in.{kind}"
        if kind == "xcf":
            xcf.write(source, xcf.Image([xcf.Layer(PIXELS)]))
        else:
            Image.fromarray(PIXELS).save(source)
        result.unlink(missing_ok=True)
        self.call(*words, "box-blur", "--radius", "1", "-o", result.parent, source, **variables)
        pixels = xcf.read(result).pixels if kind == "xcf" else np.array(Image.open(result))
        oracle.check("box-blur", PIXELS, {"radius": 1}, pixels)


def check_filters(gimp, device="cpu"):
    for name, arguments in {"bilateral": {"radius": 3}, "median": {"radius": 2}}.items():
        result = gimp.filter(name, PIXELS, {**arguments, "device": device})
        oracle.check(name, PIXELS, arguments, result)


def check_layer_effect(gimp):
    """It stays an effect through an XCF file."""
    image = gimp.open(PIXELS)
    effects.append(gimp, "box-blur", gimp.layers(image)[0], {"radius": 2})
    gimp.save(image, gimp.folder / "effect.xcf")
    image = gimp.load(gimp.folder / "effect.xcf")
    [layer] = gimp.layers(image)
    [effect] = gimp.eval(f"(gimp-drawable-get-filters {layer})")[-1]
    assert gimp.pdb("gimp-drawable-filter-get-operation-name", effect) == "gpu-filters:box-blur"
    gimp.pdb("gimp-drawable-merge-filters", layer)
    oracle.check("box-blur", PIXELS, {"radius": 2}, gimp.read(image).pixels)
