"""The manual that is installed beside the plug-in."""

import re

from harness import profile
from help_pages import check_help
from tap import Skip


def find_home():
    home = profile() / "plug-ins/gpu-filters"
    if not (home / "help").exists():
        raise Skip("this build has no help, which needs cmark-gfm")
    return home


def test_pages(_gimp):
    check_help(find_home())


def test_gimp_knows_where_they_are(gimp):
    """Without that, F1 over a menu item asks for GIMP's own manual."""
    find_home()
    gimp.eval("1")
    known = (profile() / "pluginrc").read_text("utf-8", "replace")
    assert re.search(r'\(help-def "gpu-filters"\s+"file:.*/plug-ins/gpu-filters/help"\)', known)
