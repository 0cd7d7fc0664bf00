"""GIMP's own window on a virtual screen, worked with keys. GPUF_TEST_GIMP_WINDOW starts it."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import xcf
from harness import Gimp, gimp_version, profile, wait_for
from samples import assert_same_image

COMMAND = shlex.split(os.environ.get("GPUF_TEST_GIMP_WINDOW", "gimp"))
IMAGE_WINDOW = r"\.xcf.*GIMP"
SETTINGS = {
    3: '(show-welcome-dialog no) (check-updates no) (config-version "{version}")',
    2: "(check-updates no)",
}


def missing_programs() -> list[str]:
    needed = ("Xvfb", "openbox", "xclip", "xdotool", COMMAND[0])
    return [name for name in needed if not shutil.which(name)]


class Desktop(Gimp):
    browser_log: Path

    def __init__(self, environment: Mapping[str, str], screen: Path, gimprc: str) -> None:
        version = gimp_version()
        settings = SETTINGS[version[0]].format(version=".".join(map(str, version)))
        (profile() / "gimprc").write_text(settings + gimprc)
        self._screen = screen
        self.environment = {**environment, "NO_AT_BRIDGE": "1", "GDK_BACKEND": "x11"}
        super().__init__(self.environment, [*COMMAND, "--new-instance", "--no-splash"])

    def xdotool(self, *words: str) -> str:
        environment = {**os.environ, **self.environment}
        done = subprocess.run(
            ["xdotool", *words], env=environment, capture_output=True, text=True, timeout=60
        )
        return done.stdout.strip()

    def paste(self) -> str:
        command = ["xclip", "-out", "-selection", "clipboard"]
        environment = {**os.environ, **self.environment}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def screenshot(self) -> np.ndarray:
        """RGB, from the XWD file that Xvfb draws in. It holds the pointer too."""
        data = self._screen.read_bytes()
        header = struct.unpack_from(">25I", data)
        start, width, height = header[0] + 12 * header[19], header[4], header[5]
        pixels = np.frombuffer(data, np.uint8, offset=start).reshape(height, width, 4)
        return np.ascontiguousarray(pixels[..., 2::-1])

    @contextmanager
    def shown(self, source: xcf.Image | np.ndarray) -> Iterator[int]:
        """The image, in the window that has the keys."""
        image = self.open(source)
        display = self.pdb("gimp-display-new", image)
        self.focus(IMAGE_WINDOW)
        try:
            yield image
        finally:
            self.pdb("gimp-display-delete", display)

    def undo_once(self, image: int, before: xcf.Image) -> None:
        self.focus(IMAGE_WINDOW)
        self.press("ctrl+z")
        wait_for(lambda: (self.read(image).pixels == before.pixels).all(), "the undo", 15)
        assert_same_image(self.read(image), before)

    def find(self, title: str) -> str:
        """The id of a window whose title matches, or "" if there is none."""
        return self.xdotool("search", "--onlyvisible", "--limit", "1", "--name", title)

    def focus(self, title: str) -> None:
        window = wait_for(lambda: self.find(title), f"a window named {title}")
        self.xdotool("windowactivate", "--sync", window, "sleep", "0.3")

    def press(self, *keys: str) -> None:
        self.xdotool("key", "--delay", "60", *keys)

    def type(self, text: str) -> None:
        """Letters that the keyboard lacks go by number, through GTK. xdotool would lend each a key
        for a few milliseconds, and a busy program would read the key after its return.
        """
        for plain, other in re.findall(r"([\x00-\x7f]+)|(.)", text):
            if plain:
                self.xdotool("type", "--", plain)
            else:
                self.press("ctrl+shift+u", *f"{ord(other):x}", "space")

    def answer(self, pattern: str, confirm: bool) -> None:
        """A question from the plug-in."""
        self.wait_for_output(f"message: .*{pattern}")
        self.focus("^GPU Filters$")
        self.press(*(["Tab", "space"] if confirm else ["Return"]))

    def dismiss_message(self) -> None:
        """Waits for one, and also closes any that follow it."""

        def is_gone() -> bool:
            if window := self.find("GIMP Message"):
                self.xdotool("windowactivate", window, "sleep", "0.3", "key", "Escape")
            return not window

        wait_for(lambda: self.find("GIMP Message"), "a message")
        wait_for(is_gone, "the message to go")

    def choose_from_menu(self, label: str) -> None:
        """Through GIMP's search, which lists only the items that are not greyed out."""
        self.press("slash")
        self.focus("Search Actions|Aktionen")
        self.type(label)
        self.xdotool("sleep", "1")
        self.press("Return")

    def wait_for_plug_in(self) -> None:
        """Until it has run a filter and quit."""
        wait_for(lambda: "ran on" in self.new_output(), "the filter", 20)
        wait_for(lambda: not self.plug_in_process(), "the plug-in to quit")


@contextmanager
def start(
    environment: Mapping[str, str] | None = None, gimprc: str = "", size: str = "1280x900"
) -> Iterator[Desktop]:
    quiet = subprocess.DEVNULL
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{size}x24"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [*screen, "-fbdir", folder], stdout=subprocess.PIPE, stderr=quiet, text=True
        ) as server,
    ):
        try:
            assert server.stdout
            display = ":" + server.stdout.readline().strip()
            plain = {**os.environ, "DISPLAY": display, "HOME": str(profile().parent)}

            # Keys go astray without a window manager. It ends with the screen.
            subprocess.Popen(["openbox"], env=plain, stdout=quiet, stderr=quiet)
            environment = {**(environment or {}), "DISPLAY": display}
            with Desktop(environment, Path(folder, "Xvfb_screen0"), gimprc) as desktop:
                yield desktop
        finally:
            server.terminate()
