"""A running GIMP, with a throw-away profile, that evaluates Script-Fu for the tests.

GPUF_TEST_GIMP      the gimp-console command
GPUF_TEST_PLUG_IN   the built plug-in, with help/ beside it; unset if that GIMP already has it
GPUF_TEST_MODULE    the built GEGL module; likewise
GPUF_TEST_BASELINE  the built round-trip plug-in, for the benchmark; likewise
GPUF_TEST_LOCALE    the folder of its built translations
GPUF_TEST_WINE_HOME the user's folder in the Wine prefix, if this is GIMP for Windows
"""

from __future__ import annotations

import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import contract
import numpy as np
import scheme
import xcf

HERE = Path(__file__).resolve().parent
CONSOLE = shlex.split(os.environ.get("GPUF_TEST_GIMP", "gimp-console"))
PLUG_IN = os.environ.get("GPUF_TEST_PLUG_IN")
MODULE = os.environ.get("GPUF_TEST_MODULE")
CATALOGUES = os.environ.get("GPUF_TEST_LOCALE")
WINE_HOME = os.environ.get("GPUF_TEST_WINE_HOME")
END_OF_ANSWER = b"\nend of answer\n"
PATIENCE = 180.0

Arguments = Mapping[str, object]
T = TypeVar("T")

# A time-out must unwind the with statements, or GIMP would outlive the tests.
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))


class ScriptError(Exception):
    """Script-Fu's own message."""


def wait_for(condition: Callable[[], T | None], what: str, seconds: float = 60.0) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return result


@cache
def gimp_version() -> tuple[int, ...]:
    text = subprocess.check_output([*CONSOLE, "--version"], text=True)
    return tuple(map(int, re.findall(r"\d+", text)[:3]))


@cache
def _home() -> tempfile.TemporaryDirectory[str]:
    """One for all starts, since the first spends seconds on querying every plug-in."""
    home = tempfile.TemporaryDirectory(prefix="gpu-filters-home-")
    for built, folder in [
        (PLUG_IN, "profile/plug-ins/gpu-filters"),
        (os.environ.get("GPUF_TEST_BASELINE"), "profile/plug-ins/round-trip"),
        (MODULE, ".local/share/gegl-0.4/plug-ins"),
    ]:
        Path(home.name, folder).mkdir(parents=True)
        if built:
            shutil.copy(built, Path(home.name, folder))
    if CATALOGUES:
        shutil.copytree(CATALOGUES, Path(home.name, "profile/plug-ins/gpu-filters/locale"))
    if PLUG_IN and (pages := Path(PLUG_IN).parent / "help/en").exists():
        shutil.copytree(pages, Path(home.name, "profile/plug-ins/gpu-filters/help/en"))
    return home


def profile() -> Path:
    if WINE_HOME:
        return Path(WINE_HOME, "AppData/Roaming/GIMP/3.0")
    return Path(_home().name, "profile")


def presets_path() -> Path:
    folder = Path(WINE_HOME, "AppData/Roaming") if WINE_HOME else Path(_home().name, ".config")
    return folder / "GIMP/gpu-filters-presets.ini"


def find_wine_processes(program: str, argument: str) -> list[int]:
    """Their ids in Linux. Wine gives them no common parent."""
    found = []
    prefix = os.fsencode(f"WINEPREFIX={os.environ['WINEPREFIX']}")
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            first, *words = os.fsdecode((folder / "cmdline").read_bytes()).split("\0")
            is_wanted = first.endswith(program) and argument in words
            if is_wanted and prefix in (folder / "environ").read_bytes().split(b"\0"):
                found.append(int(folder.name))
    return found


class Gimp:
    """Use it in a with statement."""

    def __init__(
        self, environment: Mapping[str, str] | None = None, command: Sequence[str] | None = None
    ) -> None:
        self.is_3 = gimp_version() >= (3,)
        self.folder = Path(tempfile.mkdtemp(prefix="gpu-filters-test-"))
        self._log = self.folder / "log"
        self._log_seen = 0
        self._requests = self._open_pipe("requests")
        self._answers = self._open_pipe("answers")

        shutil.copy(HERE / "serve.scm", self.folder)
        script, requests, answers = (
            scheme.literal(self.folder / name) for name in ("serve.scm", "requests", "answers")
        )
        batch = ["--batch-interpreter", "plug-in-script-fu-eval"]
        batch += ["-b", f"(load {script}) (serve {requests} {answers}) (gimp-quit TRUE)"]
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("XDG_", "LC_", "LANG", "DBUS_", "GPU_FILTERS_DEVICE"))
            and name != "GPU_FILTERS_PRESETS"
        }
        own_profile = {"GIMP2_DIRECTORY": str(profile()), "GIMP3_DIRECTORY": str(profile())}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*(command or [*CONSOLE, "-i"]), "--no-data", "--no-fonts", *batch],
                env={
                    **inherited,
                    "HOME": _home().name,
                    "XDG_CACHE_HOME": str(Path(_home().name, ".cache")),
                    **({"LANG": "C.UTF-8"} if WINE_HOME else own_profile),
                    "G_MESSAGES_DEBUG": "gpu-filters",
                    "LC_ALL": "C.UTF-8",
                    **(environment or {}),
                },
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _open_pipe(self, name: str) -> int:
        os.mkfifo(self.folder / name)
        return os.open(self.folder / name, os.O_RDWR)

    def __enter__(self) -> Gimp:
        return self

    def __exit__(self, *_: object) -> None:
        self.send("(stop)")
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        os.close(self._requests)
        os.close(self._answers)
        shutil.rmtree(self.folder)

    def new_output(self) -> str:
        """What GIMP and its plug-ins have printed since the last call."""
        data = self._log.read_bytes()
        seen, self._log_seen = self._log_seen, len(data)
        return data[seen:].decode(errors="replace").replace("\r\n", "\n")

    def wait_for_output(self, pattern: str) -> None:
        """Among what new_output() has not returned yet, which it takes up to there."""

        def find() -> re.Match[bytes] | None:
            return re.compile(pattern.encode()).search(self._log.read_bytes(), self._log_seen)

        self._log_seen = wait_for(find, pattern).end()

    def send(self, expression: str) -> None:
        """Starts an evaluation, for receive() to finish."""
        os.write(self._requests, expression.encode() + b"\n")

    def receive(self) -> Any:
        answer = b""
        deadline = time.monotonic() + PATIENCE
        while not answer.endswith(END_OF_ANSWER):
            if select.select([self._answers], [], [], 0.5)[0]:
                answer += os.read(self._answers, 1 << 16)
            elif self.process.poll() is not None or time.monotonic() > deadline:
                if self.process.poll() is None:
                    os.killpg(self.process.pid, signal.SIGKILL)
                raise RuntimeError(f"GIMP quit or hung:\n{self.new_output()}")

        status, *words = scheme.parse(answer.decode(errors="replace"))
        if status != "ok":
            raise ScriptError(" ".join(map(str, words)))
        return words[0]

    def eval(self, expression: str) -> Any:
        self.send(expression)
        return self.receive()

    def pdb(self, procedure: str, *arguments: object) -> Any:
        """The procedure's first result."""
        results = self.eval(f"({procedure} {' '.join(map(scheme.literal, arguments))})")
        return results[0] if isinstance(results, list) and results else results

    def load(self, path: Path) -> int:
        image = int(self.pdb("gimp-file-load", 1, *[path] * (1 if self.is_3 else 2)))
        self.pdb("gimp-image-clean-all", image)
        return image

    def save(self, image: int, path: Path) -> None:
        target = [path, -1] if self.is_3 else [self.layers(image)[0], path, path]
        self.pdb("gimp-file-save", 1, image, *target)

    def open(self, image: xcf.Image | np.ndarray) -> int:
        path = self.folder / "in.xcf"
        xcf.write(path, image if isinstance(image, xcf.Image) else xcf.Image([xcf.Layer(image)]))
        return self.load(path)

    def read(self, image: int) -> xcf.Image:
        path = self.folder / "out.xcf"
        self.save(image, path)
        return xcf.read(path)

    def layers(self, image: int) -> list[int]:
        return list(self.eval(f"(gimp-image-get-layers {image})")[-1])

    def call_text(
        self,
        name: str,
        image: int,
        drawables: Sequence[int],
        arguments: Arguments,
        run_mode: str = "RUN-NONINTERACTIVE",
    ) -> str:
        """GIMP 3 gets only the arguments given, by name; 2.10 gets the contract's whole list."""
        ids = " ".join(map(str, drawables))
        if self.is_3:
            words = [f"#:run-mode {run_mode} #:image {image} #:drawables (vector {ids})"]
            words += [f"#:{key} {scheme.literal(value)}" for key, value in arguments.items()]
        else:
            declared = contract.FILTERS[name]
            assert set(arguments) <= set(declared)
            words = [f"{run_mode} {image} {ids}"]
            for key, argument in declared.items():
                value = arguments.get(key, contract.default(argument))
                if isinstance(argument, list) and isinstance(value, str):
                    value = argument.index(value)
                words.append(scheme.literal(value))
        return f"(plug-in-gpu-{name} {' '.join(words)})"

    def call(self, name: str, image: int, drawables: Sequence[int], arguments: Arguments) -> None:
        self.eval(self.call_text(name, image, drawables, arguments))

    def filter_image(self, name: str, source: xcf.Image, arguments: Arguments) -> xcf.Image:
        """Filters the top layer."""
        image = self.open(source)
        self.call(name, image, self.layers(image)[:1], arguments)
        result = self.read(image)
        self.pdb("gimp-image-delete", image)
        return result

    def filter(self, name: str, pixels: np.ndarray, arguments: Arguments) -> np.ndarray:
        return self.filter_image(name, xcf.Image([xcf.Layer(pixels)]), arguments).pixels

    def plug_in_process(self) -> int | None:
        """The id of the plug-in that this GIMP is running now."""
        if WINE_HOME:
            return next(iter(find_wine_processes("gpu-filters.exe", "-gimp")), None)
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                session = int(stat.read_bytes().rpartition(b")")[2].split()[3])
                words = stat.with_name("cmdline").read_bytes().split(b"\0")
            except OSError:
                continue
            if session == self.process.pid and any(w.endswith(b"/gpu-filters") for w in words):
                return int(stat.parent.name)
        return None
