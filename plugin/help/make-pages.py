#!/usr/bin/env python3
"""Turn the README and docs/ into a folder of web pages, with one more for each filter.

Each page holds its own style and pictures, since a sandboxed browser may be shown only that file.
A filter needs a page because systems drop the #fragment of a file's address.
"""

import argparse
import base64
import html
import mimetypes
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

STYLE = Path(__file__).with_name("style.css")
NAVIGATION = {
    "index.html": "GPU Filters",
    "manual.html": "Manual",
    "dialog.html": "The dialog",
    "presets.html": "Presets",
    "layer-effects.html": "Layer effects",
    "command.html": "The command",
}

# What a filter's page repeats from the manual, after its own entry.
SHARED_SECTIONS = ("common-arguments", "rules-for-every-filter")


def get_text(markup: str) -> str:
    return html.unescape(re.sub("<.*?>", "", markup))


def add_anchor(heading: re.Match[str]) -> str:
    """The one that GitHub gives it, which the documents' links use."""
    anchor = re.sub(r"[^\w -]", "", get_text(heading[2]).lower()).replace(" ", "-")
    return f'<h{heading[1]} id="{anchor}">{heading[2]}</h{heading[1]}>'


def name_page(source: Path) -> str:
    if source.suffix != ".md":
        return f"{source.name}.txt"
    return "index.html" if source.stem == "README" else f"{source.stem}.html"


def find_section(body: str, anchor: str) -> str:
    """A heading and all that is under it, or nothing."""
    if not (heading := re.search(rf'<h(\d) id="{re.escape(anchor)}">', body)):
        return ""
    return heading[0] + re.split(f"<h[1-{heading[1]}] ", body[heading.end() :])[0]


class Site:
    def __init__(self, converter: str, folder: Path) -> None:
        self.converter = converter
        self.folder = folder
        self.sources = {STYLE}

    def read(self, source: Path) -> bytes:
        self.sources.add(source)
        return source.read_bytes()

    def adapt_address(self, page: Path, attribute: re.Match[str]) -> str:
        source = page.parent / unquote(attribute[2])
        if not source.is_file():
            # No error, since a new filter's picture is made by the finished build.
            print(f"{page}: there is no file {attribute[2]}", file=sys.stderr)
            return attribute[0]
        if attribute[1] == "src":
            content = base64.b64encode(self.read(source)).decode()
            return f'src="data:{mimetypes.guess_type(source)[0]};base64,{content}'
        if source.suffix != ".md":
            (self.folder / name_page(source)).write_bytes(self.read(source))
        return f'href="{name_page(source)}'

    def convert(self, page: Path) -> str:
        command = [self.converter, "--unsafe", "--extension", "table"]
        body = subprocess.check_output(command, input=self.read(page)).decode()
        body = re.sub(r"<h(\d)>(.*?)</h\1>", add_anchor, body)
        return re.sub(r'(href|src)="([^":#]+)(?=["#])', lambda m: self.adapt_address(page, m), body)

    def write_page(self, name: str, body: str) -> None:
        title = html.escape(get_text(body.partition("\n")[0]))
        links = " ".join(f'<a href="{page}">{label}</a>' for page, label in NAVIGATION.items())
        (self.folder / name).write_text(
            f'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
            '<meta name="viewport" content="width=device-width">\n'
            f"<style>\n{STYLE.read_text('utf-8')}</style>\n<nav>{links}</nav>\n{body}</html>\n",
            "utf-8",
        )

    def write_filter_page(self, name: str, entry: str, manual: str) -> None:
        body = re.sub(r"^<h\d(.*?)</h\d>", r"<h1\1</h1>", entry)
        body += "".join(find_section(manual, anchor) for anchor in SHARED_SECTIONS)
        for anchor in re.findall('href="#(.*?)"', body):
            if f'id="{anchor}"' not in body:
                body = body.replace(f'href="#{anchor}"', f'href="manual.html#{anchor}"')
        self.write_page(name, body)

    def write_index_for_gimp(self, procedures: list[str]) -> None:
        items = "".join(f'  <help-item id="{name}" ref="{name}.html"/>\n' for name in procedures)
        (self.folder / "gimp-help.xml").write_text(
            f'<gimp-help>\n{items}  <help-missing ref="manual.html"/>\n</gimp-help>\n', "utf-8"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("converter", help="cmark-gfm")
    parser.add_argument("root", type=Path, help="the folder of the sources")
    parser.add_argument("folder", type=Path, help="the result, which is replaced")
    parser.add_argument("depfile", type=Path, help="gets the files that were read, for Ninja")
    parser.add_argument("filters", nargs="+")
    args = parser.parse_args()

    shutil.rmtree(args.folder, ignore_errors=True)
    args.folder.mkdir()
    site = Site(args.converter, args.folder)
    docs = args.root / "docs"

    bodies = {page: site.convert(page) for page in [args.root / "README.md", *docs.glob("*.md")]}
    for page, body in bodies.items():
        site.write_page(name_page(page), body)

    manual = bodies[docs / "manual.md"]
    entries = {f"plug-in-gpu-{name}": find_section(manual, name) for name in args.filters}
    procedures = [procedure for procedure, entry in entries.items() if entry]
    for procedure in procedures:
        site.write_filter_page(f"{procedure}.html", entries[procedure], manual)
    site.write_index_for_gimp(procedures)

    # A folder changes when it gets a new page or picture.
    paths = [args.folder, *sorted(site.sources), docs, docs / "pictures"]
    target, *needs = (re.sub("([ #])", r"\\\1", str(path)).replace("$", "$$") for path in paths)
    args.depfile.write_text(f"{target}: {' '.join(needs)}\n", "utf-8")


if __name__ == "__main__":
    main()
