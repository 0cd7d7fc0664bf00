#!/usr/bin/python3
"""Check which way includes point, how full the engine's folders are, and the documents' links.

check-structure.py FILE...   from the root of the sources
"""

import graphlib
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

MOST_FILES = 25
GENERATED = ("gpu/filters/names.h",)
INTERFACE = ("gpu/include",)
CORE = ("gpu/core", *INTERFACE)

# What a folder may include besides its own files. A filter may not include its neighbour.
MAY_INCLUDE = {
    "gpu/include": (),
    "gpu/core": INTERFACE,
    "gpu/backends": CORE,
    "gpu/primitives": ("gpu/primitives", *CORE),
    "gpu/filters": ("gpu/primitives", *CORE),
    "gpu/engine": ("gpu/primitives", *CORE),
    "common": INTERFACE,
    "ui": ("common", *INTERFACE),
    "plugin": ("plugin", "ui", "common", *INTERFACE),
    "cli": ("cli", "common", *INTERFACE),
}


def check_includes(files: list[Path]) -> Iterator[str]:
    uses: dict[Path, set[Path]] = {}
    for path in files:
        if path.suffix not in (".c", ".h", ".cu", ".cuh") or path.parts[0] == "tests":
            continue
        allowed = next((to for top, to in MAY_INCLUDE.items() if path.is_relative_to(top)), ())
        for name in re.findall(r'^\s*#\s*include "(.*)"', path.read_text("utf-8"), re.M):
            header = Path(name)
            if name in GENERATED:
                continue
            if ".." in header.parts or not header.exists():
                yield f"{path}: name {name} from the root of the sources"
            elif header.parent != path.parent and not any(map(header.is_relative_to, allowed)):
                yield f"{path} includes {name}, but may use only: {', '.join(allowed)}"
            uses.setdefault(path, set()).add(header)
            # Nothing includes a program's main.c, so it stands above its own folder.
            if header.parent != path.parent and path.name != "main.c":
                uses.setdefault(path.parent / "*", set()).add(header.parent / "*")
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield "includes go in a circle: " + " ← ".join(map(str, error.args[1]))


def check_folders(files: list[Path]) -> Iterator[str]:
    for folder, count in Counter(path.parent for path in files).items():
        if folder.is_relative_to("gpu") and count > MOST_FILES:
            yield f"{folder} holds {count} files; divide it into folders of at most {MOST_FILES}"


def read_prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.M | re.S)


def list_anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def check_links(files: list[Path]) -> Iterator[str]:
    for page in (path for path in files if path.suffix == ".md"):
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub("`.*?`", "", read_prose(page))):
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists():
                yield f"{page}: the link {link} leads to no file"
            elif anchor and target.suffix == ".md" and anchor not in list_anchors(target):
                yield f"{page}: the link {link} leads to no heading"


if __name__ == "__main__":
    paths = list(map(Path, sys.argv[1:]))
    faults = [*check_includes(paths), *check_folders(paths), *check_links(paths)]
    sys.exit("\n".join(faults) or None)
