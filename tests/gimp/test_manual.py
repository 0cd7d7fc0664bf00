"""The manual's scripts work, and its tables give every argument as the contract does."""

import re
import shutil

import cv2
import numpy as np
import oracle
import scheme
from arguments import COMMON, NO_DRAWABLE
from contract import FILTERS, OWN_LATE
from harness import HERE
from samples import PHOTOS, photo

MANUAL = (HERE.parent.parent / "docs" / "manual.md").read_text(encoding="utf-8")


def test_script(gimp):
    version = "3" if gimp.is_3 else "2.10"
    [script] = re.findall(f"```scheme\n; GIMP {version}\n(.*?)```", MANUAL, re.DOTALL)
    shutil.copy(PHOTOS / "coffee.png", gimp.folder / "in.png")
    gimp.eval(re.sub(r'"(\w+\.\w+)"', lambda m: scheme.literal(gimp.folder / m[1]), script))

    result = np.ascontiguousarray(cv2.imread(str(gimp.folder / "out.png"))[..., ::-1])
    oracle.check("bilateral", photo("coffee"), {"sigma-range": 40, "border": "mirror"}, result)
    oracle.check_files("integral-image", result, {"sum-file": gimp.folder / "sums.npy"})


def describe(argument):
    """Its cells under Values and Default."""
    if isinstance(argument, tuple):
        return "{:g}..{:g}".format(*argument[:2]), f"{argument[2]:g}"
    if isinstance(argument, list):
        return ", ".join(f"`{choice}`" for choice in argument), f"`{argument[0]}`"
    if isinstance(argument, bool):
        return "boolean", str(argument).lower()
    return {NO_DRAWABLE: "a drawable", None: "a file"}[argument], "none"


def test_tables(_gimp):
    for name, arguments in FILTERS.items():
        section = MANUAL.split(f"### {name}\n")[1].split("\n#")[0]
        unlabelled = re.sub(" “.*?”", "", section)
        listed = re.findall(r"^\| `([\w-]+)` \| .+? \| (.*?) \| (.*?) \|", unlabelled, re.MULTILINE)
        every = {**arguments, **OWN_LATE[name]}
        own = [(key, *describe(value)) for key, value in every.items() if key not in COMMON]
        assert listed == own, name
