"""The Python examples in docs/command.md work."""

import re

import oracle
import pictures as p
from tap import Skip
from user import ROOT


def test_python(user):
    version = "3" if user.is_3 else "2.10"
    if b'"python-fu-eval"' not in (user.profile / "pluginrc-gpu-filters").read_bytes():
        raise Skip("this GIMP has no Python")

    text = (ROOT / "docs/command.md").read_text("utf-8")
    [script] = re.findall(f"```python\n# GIMP {version}\n(.*?)```", text, re.DOTALL)
    [line] = re.findall(f"^gimp-console (.*) # GIMP {version}$", text, re.M)

    # With the command's list of plug-ins, GIMP starts seconds sooner.
    preferences = b'(pluginrc-path "${gimp_dir}/pluginrc-gpu-filters") (prev-language "C-C")'
    files = {"script.py": script.encode(), "in.png": p.plain(), "rc": preferences}
    user.make_files("python", files)
    command = f'cd python && "$GPU_FILTERS_GIMP" -d -f --gimprc "$PWD/rc" {line}'
    user.call("sh", "-c", command, LANGUAGE="C", LC_ALL="C")

    [result] = p.read(user.folder / "python/out.png")
    oracle.check("bilateral", p.RGB, {"sigma-range": 40, "border": "mirror"}, result)
