"""What a released fat binary was made from, so that none is used with sources that have changed.

NAME.sources lies beside NAME.fatbin. Each line has a digest and a path from the sources' root.
"""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|/\*.*?\*/|//[^\n]*', re.S)


def digest(path: Path) -> str:
    """Ignore comments and indentation, since compiling a module again takes minutes."""
    code = STRING_OR_COMMENT.sub(lambda match: match[1] or " ", path.read_text("utf-8"))
    lines = (" ".join(line.split()) for line in code.replace("\\\n", "").splitlines())
    return hashlib.sha256("\n".join(filter(None, lines)).encode()).hexdigest()


def describe(root: Path, names: Iterable[str]) -> str:
    return "".join(f"{digest(root / name)} {name}\n" for name in sorted(set(names)))


def read(fatbin: Path) -> dict[str, str]:
    """Return the digest of each source, by its path."""
    lines = fatbin.with_suffix(".sources").read_text("utf-8").splitlines()
    return {name: value for value, _, name in (line.partition(" ") for line in lines)}


def find_changed(fatbin: Path, root: Path) -> str | None:
    """Return a source that is no longer what the fat binary was made from."""
    for name, value in read(fatbin).items():
        if not (root / name).is_file() or digest(root / name) != value:
            return name
    return None
