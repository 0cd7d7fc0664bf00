"""A filter's open dialog, and what its preview shows on the screen."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import cv2
import numpy as np
from desktop import IMAGE_WINDOW, Desktop
from harness import ScriptError, presets_path, wait_for

# GIMP's usual checks.
CHECKS = (102, 153)


def _locate(screen: np.ndarray, picture: np.ndarray) -> tuple[int, int]:
    """The best place for the picture, as x and y."""
    grey = [
        cv2.cvtColor(pixels.astype(np.float32), cv2.COLOR_RGB2GRAY) for pixels in (screen, picture)
    ]
    return cv2.minMaxLoc(cv2.matchTemplate(*grey, cv2.TM_SQDIFF))[2]


def _over_checks(levels: np.ndarray) -> list[np.ndarray]:
    """Any layout of channels as RGB, over each shade of the checks."""
    has_alpha = levels.shape[2] % 2 == 0
    alpha = levels[..., -1:] / 255 if has_alpha else 1.0
    colors = np.broadcast_to(levels[..., :-1] if has_alpha else levels, (*levels.shape[:2], 3))
    return [colors * alpha + shade * (1 - alpha) for shade in CHECKS]


class Dialog:
    def __init__(self, gimp: Desktop, window: str) -> None:
        self.gimp = gimp
        self.window = window
        self.is_open = True

    def geometry(self) -> dict[str, int]:
        lines = self.gimp.xdotool("getwindowgeometry", "--shell", self.window).split()
        return {name: int(value) for name, value in (line.split("=") for line in lines)}

    def origin(self) -> tuple[int, int]:
        """xdotool's own figure counts the frame twice, so the pointer is asked instead."""
        self.point_at(0, 0)
        words = self.gimp.xdotool("getmouselocation").split()
        return int(words[0][2:]), int(words[1][2:])

    def point_at(self, x: int, y: int) -> None:
        self.gimp.xdotool("mousemove", "--window", self.window, str(x), str(y))

    def settle(self) -> None:
        """Notes where the window is, and takes the pointer off the preview."""
        (x, y), size = self.origin(), self.geometry()
        self._area = slice(y, y + size["HEIGHT"]), slice(x, x + size["WIDTH"])
        self.point_at(size["WIDTH"] - 3, size["HEIGHT"] - 3)

    def screenshot(self) -> np.ndarray:
        return self.gimp.screenshot()[self._area]

    def enter(self, mnemonic: str, text: str) -> None:
        self.gimp.press(f"alt+{mnemonic}", "ctrl+a")
        self.gimp.type(text)
        self.gimp.press("Tab")

    def reset(self) -> None:
        """A button shows itself pressed for a quarter of a second before it acts."""
        self.gimp.press("alt+r")
        self.gimp.xdotool("sleep", "0.5")

    def open_advanced(self) -> None:
        """Its controls take no keys until they have appeared, in the empty part of the column."""

        def column() -> np.ndarray:
            return self.screenshot()[250:550, -300:]

        empty = column()
        self.gimp.press("alt+d")
        wait_for(lambda: (column() != empty).any(), "the advanced controls")

    def find_picture(
        self, levels: np.ndarray, tolerance: float = 0, ignored: np.ndarray | None = None
    ) -> tuple[int, int] | None:
        """Where in the window those pixels are on show, one for one."""
        choices = _over_checks(levels.astype(float))
        screen = self.screenshot()
        x, y = _locate(screen, np.mean(choices, axis=0))
        shown = screen[y : y + levels.shape[0], x : x + levels.shape[1]]
        error = np.min([np.abs(shown - choice).max(axis=2) for choice in choices], axis=0)
        self._worst = (error if ignored is None else error[~ignored]).max()
        return (x, y) if self._worst <= tolerance + 1e-6 else None

    def wait_for_picture(
        self, levels: np.ndarray, tolerance: float = 0, ignored: np.ndarray | None = None
    ) -> tuple[int, int]:
        try:
            return wait_for(lambda: self.find_picture(levels, tolerance, ignored), "the preview")
        except TimeoutError:
            raise AssertionError(f"the preview stays {self._worst:.1f} levels out") from None

    def _take_keys_back(self, title: str) -> None:
        wait_for(lambda: not self.gimp.find(title), f"{title} to close")
        if self.gimp.plug_in_process():
            self.gimp.xdotool("windowactivate", self.window, "sleep", "0.3")

    def type_into(self, title: str, text: str) -> None:
        """Answers a window that asks for a name or a file."""
        self.gimp.focus(title)
        self.gimp.press("ctrl+l" if title.startswith("Import") else "ctrl+a")
        self.gimp.type(text)
        self.gimp.xdotool("sleep", "0.5")
        self.gimp.press("Return")
        self._take_keys_back(title)

    def answer(self, pattern: str, confirm: bool) -> None:
        self.gimp.answer(pattern, confirm)
        self._take_keys_back("^GPU Filters$")

    def name_preset(self, name: str) -> None:
        self.gimp.press("alt+s", "Tab", "space")
        self.type_into("Save Preset", name)

    def save_preset(self, name: str) -> None:
        def read() -> bytes:
            return presets_path().read_bytes() if presets_path().exists() else b""

        before = read()
        self.name_preset(name)
        wait_for(lambda: read() != before, "the preset")

    def choose(self, button: int, item: int) -> None:
        """From the menu of a button under the presets. Items are counted back from the last."""
        self.gimp.press("alt+s", *["Tab"] * button, "space")
        self.gimp.xdotool("sleep", "0.4")
        self.gimp.press("End", *["Up"] * (-1 - item), "Return")

    def copy(self, index: int) -> str:
        """As a command, as Script-Fu or as Python."""
        before = self.gimp.paste()
        self.choose(3, index - 3)
        return wait_for(lambda: (text := self.gimp.paste()) != before and text, "the clipboard")

    def choose_guide(self, drawable: int) -> None:
        """Steps through the chooser, until a copied script names that drawable."""
        for _ in range(8):
            self.gimp.press("alt+g", "Down")
            self.copy(0)
            if re.search(rf"(guide|20) {drawable}\b", self.copy(1)):
                return
        raise AssertionError("the chooser does not list the guide")

    def set_keep_editable(self) -> None:
        """Whatever it was left at."""
        self.copy(0)
        if "append-new-filter" not in self.copy(1):
            self.gimp.press("alt+k")

    def close(self, key: str) -> None:
        self.gimp.press(key)
        wait_for(lambda: not self.gimp.plug_in_process(), "the plug-in to quit")
        self.is_open = False


def wait_for_dialog(gimp: Desktop) -> Dialog:
    def find() -> str:
        process = gimp.plug_in_process()
        return gimp.xdotool("search", "--onlyvisible", "--pid", str(process)) if process else ""

    window = wait_for(find, "the dialog").split()[-1]
    gimp.xdotool("windowactivate", "--sync", window)
    dialog = Dialog(gimp, window)
    dialog.settle()
    return dialog


@contextmanager
def opened(gimp: Desktop, name: str, image: int, drawable: int | None = None) -> Iterator[Dialog]:
    """Opens it from a script, and presses Escape at the end if it is still open."""
    drawables = [drawable] if drawable else gimp.layers(image)[:1]
    gimp.send(gimp.call_text(name, image, drawables, {}, "RUN-INTERACTIVE"))
    dialog = wait_for_dialog(gimp)
    try:
        yield dialog
    finally:
        if dialog.is_open:
            dialog.close("Escape")
        with suppress(ScriptError):  # Script-Fu may take Cancel for one
            gimp.receive()
        gimp.focus(IMAGE_WINDOW)
