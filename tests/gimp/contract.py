"""Gathers tests/filters/NAME/contract.py, which is written by hand and never derived from the code.

ARGUMENTS  every argument of the procedure, in order, as arguments.py describes them
LATE       optional: those of its own that came later, and follow the common late ones
UNUSUAL    a value for each that is not its default, so that one in the wrong place shows
SAVED      what saved.xcf holds. Neither may ever change: users have files like it

A filter that changes no pixel has only the first. One that sets NEEDS_GUIDE has no operation, and
is left to tests of its own.
"""

from __future__ import annotations

import runpy
from pathlib import Path
from typing import Any

from arguments import Argument

FOLDER = Path(__file__).resolve().parent.parent / "filters"
CONTRACTS = {
    path.parent.name: runpy.run_path(str(path)) for path in sorted(FOLDER.glob("*/contract.py"))
}

FILTERS: dict[str, dict[str, Argument]] = {
    name: parts["ARGUMENTS"] for name, parts in CONTRACTS.items()
}
OWN_LATE: dict[str, dict[str, Argument]] = {
    name: parts.get("LATE", {}) for name, parts in CONTRACTS.items()
}
NEED_GUIDES = [name for name, parts in CONTRACTS.items() if parts.get("NEEDS_GUIDE")]
PIXEL_FILTERS = [name for name in FILTERS if "SAVED" in CONTRACTS[name]]
UNUSUAL: dict[str, list[Any]] = {name: CONTRACTS[name]["UNUSUAL"] for name in PIXEL_FILTERS}
SAVED: dict[str, dict[str, Any]] = {name: CONTRACTS[name]["SAVED"] for name in PIXEL_FILTERS}


def default(argument: Argument) -> float | str | bool:
    if isinstance(argument, tuple):
        return argument[2]
    if isinstance(argument, list):
        return argument[0]
    return "" if argument is None else argument
