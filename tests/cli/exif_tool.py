"""What ExifTool reads in files, and what it should read alike in a file and its result.

As a script, it compares two folders: exif_tool.py BEFORE AFTER
"""

from __future__ import annotations

import base64
import json
import subprocess
import sys
from pathlib import Path

# They tell of the file itself, or of where its parts lie.
PLACES = (
    "Offsets",
    "ThumbnailOffset",
    "ByteCounts",
    "ImageStart",
    "MPImageLength",
    "SourceFile",
    "RowsPerStrip",
)
DEFAULTS = ("SamplesPerPixel", "PlanarConfiguration", "FillOrder", "SampleFormat", "Predictor")
PREVIEWS = ("ThumbnailImage", "ThumbnailTIFF", "PhotoshopThumbnail", "PreviewImage", "ScreenNail")

Tags = dict[str, object]


def read(*paths: Path) -> list[Tags]:
    options = ["-json", "-a", "-u", "-b", "-n", "-G1:4", "-q", "-q", "--System:all"]
    command = ["exiftool", *options, "--Composite:all", "-all", "-PhotoshopThumbnail", "--", *paths]
    output = subprocess.run(command, capture_output=True, check=False).stdout
    return json.loads(output.decode("utf-8", "replace"), strict=False)


def get_previews(tags: Tags) -> dict[str, bytes]:
    return {
        name: base64.b64decode(value[7:])
        for name, value in tags.items()
        if name.endswith(PREVIEWS) and str(value).startswith("base64:")
    }


def find_changes(before: Tags, after: Tags) -> list[str]:
    """A preview must differ, and all else be equal."""
    previews = get_previews(before)
    changes = [f"{name} is the old one" for name in previews if after.get(name) == before[name]]
    for name in sorted({*before, *after}):
        if name.endswith(PLACES) or (
            name.endswith(DEFAULTS) and (name in before) != (name in after)
        ):
            continue
        if (name in previews and name in after) or (name.endswith("Warning") and name not in after):
            continue
        if before.get(name) != after.get(name):
            changes.append(f"{name}: {before.get(name)!r:.60} became {after.get(name)!r:.60}")
    return changes


def main(before: Path, after: Path) -> int:
    names = sorted(path.name for path in after.iterdir())
    pairs = zip(
        *(read(*(folder / name for name in names)) for folder in (before, after)), strict=True
    )
    changed = {name: find_changes(*pair) for name, pair in zip(names, pairs, strict=True)}
    for name, changes in changed.items():
        for change in changes:
            print(f"{name}: {change}")
    print(f"{sum(not changes for changes in changed.values())} of {len(names)} files read alike")
    return int(any(changed.values()))


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
