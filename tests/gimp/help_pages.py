"""What an installed manual must hold, and a browser that only notes what it is given."""

import base64
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from contract import FILTERS

ROOT = Path(__file__).resolve().parent.parent.parent


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.anchors, self.links, self.embedded, self.words = [], [], [], set()
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name == "id":
                self.anchors.append(value)
            elif name in ("href", "src"):
                (self.links if tag == "a" else self.embedded).append(value)

    def handle_data(self, data):
        self.words.add(data)


def check_filter_page(name, page):
    """It needs no other file, and holds no other filter's entry."""
    assert page.anchors[0] == name and set(page.anchors) & set(FILTERS) == {name}, name
    assert set(FILTERS[name]) <= page.words, name
    assert "rules-for-every-filter" in page.anchors and "manual.html" in page.links, name

    picture = ROOT / f"docs/pictures/{name}.jpg"
    if picture.exists():
        content = base64.b64encode(picture.read_bytes()).decode()
        assert f"data:image/jpeg;base64,{content}" in page.embedded, name


def check_help(home):
    """HOME is a folder that holds help/, as the plug-in's does."""
    folder = home / "help/en"
    pages = {path.name: Page(path) for path in folder.glob("*.html")}
    procedures = {f"plug-in-gpu-{name}": f"plug-in-gpu-{name}.html" for name in FILTERS}
    documents = [f"{path.stem}.html" for path in ROOT.glob("docs/*.md")]
    wanted = {"index.html", *documents, *procedures.values()}
    assert set(pages) == wanted, (folder, set(pages) ^ wanted)

    for name in FILTERS:
        check_filter_page(name, pages[f"plug-in-gpu-{name}.html"])

    for name, page in pages.items():
        assert all(address.startswith("data:image/") for address in page.embedded), name
        for link in page.links:
            if not re.match("https?:", link):
                target, _, anchor = link.partition("#")
                assert (folder / (target or name)).is_file(), (name, link)
                assert not anchor or anchor in pages[target or name].anchors, (name, link)

    index = ElementTree.parse(folder / "gimp-help.xml")
    assert {item.get("id"): item.get("ref") for item in index.iter("help-item")} == procedures
    assert index.find("help-missing").get("ref") in pages


def install_browser(folder):
    """Returns the variables that make it GIO's choice, and the file that gets a line for each page.

    The line is the page's path. Call it before GIMP starts.
    """
    opened = folder / "opened"
    program = folder / "browser"
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$1" >>"${0%/*}/opened"\n')
    program.chmod(0o755)
    opened.touch()

    applications = folder / "applications"
    applications.mkdir()
    (applications / "browser.desktop").write_text(
        f'[Desktop Entry]\nType=Application\nName=Browser\nExec="{program}" %f\n'
    )
    (applications / "mimeapps.list").write_text(
        "[Default Applications]\ntext/html=browser.desktop\n"
    )
    return {"XDG_DATA_DIRS": f"{folder}:/usr/local/share:/usr/share"}, opened
