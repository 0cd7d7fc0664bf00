"""How a contract writes an argument, and the arguments that filters share.

A number is (minimum, maximum, default), a choice is a list with the default first, a boolean is
its default, a file is None, and a drawable is NO_DRAWABLE.
"""

from __future__ import annotations

Argument = tuple[float, float, float] | list[str] | bool | int | None

NO_DRAWABLE = -1

DEVICE: dict[str, Argument] = {"device": ["auto", "gpu", "cpu"]}
COMMON: dict[str, Argument] = {
    "border": ["clamp", "mirror", "wrap"],
    "encoding": ["perceptual", "linear", "stored"],
    **DEVICE,
}

# These follow in GIMP 3, for a filter that changes pixels. A call may leave them out.
LATE: dict[str, Argument] = {
    "opacity": (0.0, 100.0, 100.0),
    "blend-mode": ["normal", "color", "brightness"],
}
