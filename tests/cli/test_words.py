"""What needs no GIMP: help, the list of filters, and mistakes in the command line."""

import re

from arguments import LATE
from contract import FILTERS, OWN_LATE
from harness import WINE_HOME
from tap import cases
from user import ROOT


def test_version(user):
    [version] = re.findall(r"^  version: '(.*)'", (ROOT / "meson.build").read_text(), re.M)
    assert user.run("--version").stdout.startswith(f"gpu-filters {version} (GIMP ")


def test_every_option_is_documented(user):
    options = set(re.findall(r"--[a-z][a-z-]+", user.run("--help").stdout)) - {"--sigma-range"}
    folder = ROOT / "cli" if WINE_HOME else user.home / ".local/share/man/man1"
    page = (folder / "gpu-filters.1").read_text().replace("\\-", "-")
    assert len(options) == 18
    for text in (page, (ROOT / "docs/command.md").read_text("utf-8")):
        assert [option for option in options if option not in text] == []

    # Such a parameter could never be set.
    assert {f"--{key}" for keys in FILTERS.values() for key in keys} & options == {"--device"}


def test_list(user):
    assert {line.split()[0] for line in user.run("list").stdout.splitlines()} >= set(FILTERS)
    for name, arguments in FILTERS.items():
        listed = re.findall(r"^  --([\w-]+) ", user.run("list", name).stdout, re.M)
        released = [key for key in listed if key not in OWN_LATE[name]]
        assert released == [*arguments, *([] if name == "integral-image" else LATE)]
        assert set(OWN_LATE[name]) <= set(listed)
    text = user.run("apply", "bilateral", "--help").stdout
    assert "--sigma-spatial 0.1..100 (default 3)" in text
    assert "--window disc|square (default disc)" in text


def test_manual_tables_are_fresh(user):
    user.call(ROOT / "tools/manual-tables", "--check", "gpu-filters")


@cases(
    [
        ("", "Start with apply"),
        ("list blur", "no filter “blur”"),
        ("doctor --fix", "only option"),
        ("apply sobel a.png", "--output-dir"),
        ("apply sobel -o never", "at least one file"),
        ("apply a.png -o never", "no filter “a.png”"),
        ("apply --gain 1 sobel", "Name a filter before --gain"),
        ("apply sobel --then canny --gain 1", "canny has no option --gain"),
        ("apply sobel -o never a.png --gain", "--gain needs a value"),
        ("apply sobel --gain 1001", "--gain takes 0..1000, not “1001”"),
        ("apply sobel --gain nan", "not “nan”"),
        ("apply sobel --gain 1,5x", "not “1,5x”"),
        ("apply sobel --gain 1,000", "two ways"),
        ("apply box-blur --radius 1.000", "two ways"),
        ("apply box-blur --radius 0,5", "a whole number, 0..1500"),
        ("apply sobel --border edge", "clamp|mirror|wrap"),
        ("apply sobel --grayscale=perhaps", "true|false"),
        ("apply sobel --quality 0", "1..100"),
        ("apply sobel --format ../png", "--format takes"),
        ("apply bilatral", "Did you mean bilateral?"),
        ("apply blur", "Did you mean box-blur, gaussian-blur, surface-blur, lens-blur?"),
        ("apply median --raduis 2", "Did you mean --radius?"),
        ("apply median --overwirte", "Did you mean --overwrite?"),
        ("apply sobel --border miror", "Did you mean mirror?"),
        ("apply sobel --jobs 0", "1..512"),
        ("apply sobel --depth 2", "1|8|16"),
        ("apply sobel --overwrite --skip-existing", "either"),
        ("apply sobel --output-file never/a.png a.png b.png", "one file"),
        ("apply sobel --output-file never/a.png -o never a.png", "one file"),
        ("apply integral-image --sum-file ../a.npy", "inside the output folder"),
    ]
)
def test_mistake(user, words, complaint):
    assert complaint in user.run(*words.split(), status=2).stderr
    assert not (user.folder / "never").exists()
