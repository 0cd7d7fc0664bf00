"""Presets and their files, and opacity and blend mode."""

import re
import shlex

import cv2
import numpy as np
import pictures as p
from arguments import LATE
from contract import NEED_GUIDES, PIXEL_FILTERS
from samples import assert_same_bits, photo
from tap import cases, skip_on_windows
from test_cases import german_environment
from user import ROOT

HEADER = "[gpu-filters presets]\nversion=1\n"
DUST = "[median: Dust]\nradius=2\n"

# Soft, so that sharpen finds a blur to undo.
PORTRAIT = cv2.GaussianBlur(photo("astronaut")[40:200, 140:300], (0, 0), 1)

VERSION_1 = p.sample("presets-version-1.ini").decode().replace("\r\n", "\n")
IN_VERSION_1 = {
    ("median", "My dust"): "--radius 2 --window square --percentile 40 --threshold 12.5"
    " --border mirror",
    ("unsharp-mask", "Schärfe für Abzüge: 13 × 18 [matt]"): "--sigma 1.25 --amount 0.75"
    " --threshold 2 --edge-aware true --smoothness 20 --encoding linear --opacity 80"
    " --blend-mode brightness",
    ("sobel", "My dust"): "--component signed-y --gain 0.5 --grayscale true --border wrap"
    " --encoding stored --opacity 62.5",
    ("integral-image", "Only the sums"): '--sum-file "{}-sum.npy"',
}


def parse_list(text):
    """The options of each filter and preset."""
    return {
        (name, preset): options
        for name, lines in re.findall(r"^([\w-]+)\r?\n((?:    .*\n)+)", text, re.M)
        for preset, options in re.findall(r"^    (.*?): ?(--.*?|)\r?$", lines, re.M)
    }


SUPPLIED = parse_list(p.sample("supplied-presets.txt").decode())


def listed(user, *words, **variables):
    return parse_list(user.run("list", "--presets", *words, **variables).stdout)


def write(user, content, name="presets.ini"):
    (user.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def filtered(user, words, source=p.RGB, **variables):
    write(user, p.encode("png", p.picture(source)), "preset-in.png")
    files = ["preset-in.png", "--overwrite", "--output-file", "preset-out.png"]
    user.run("apply", *shlex.split(words), "--device", "cpu", *files, **variables)
    return p.read(user.folder / "preset-out.png")[0]


def check_same(user, words, options, source=p.RGB, **variables):
    result = filtered(user, words, source, **variables)
    assert_same_bits(result, filtered(user, options, source))
    assert not np.array_equal(result, source)


def refusal(user, *words, **variables):
    picture = write(user, p.plain(), "preset-in.png")
    done = user.run("apply", *words, "-o", "never", picture, status=2, **variables)
    assert not (user.folder / "never").exists()
    return done.stderr


def test_supplied_presets_never_change(user):
    done = user.run("list", "--presets")
    assert parse_list(done.stdout) == SUPPLIED and done.stderr == ""
    assert {name for name, _ in SUPPLIED} == {*PIXEL_FILTERS, *NEED_GUIDES}


@cases(SUPPLIED)
def test_supplied_preset_is_its_options(user, name, preset):
    source, command = PORTRAIT.copy(), name
    if name == "median":
        source[::16, ::16] = 255
    if name in NEED_GUIDES:
        command += " --guide " + write(user, p.encode("png", p.picture(source)), "guide.png")
        source = np.zeros_like(source[..., :1])
        source[:, 80:] = 255
    check_same(
        user, f"{command} --preset '{preset}'", f"{command} {SUPPLIED[name, preset]}", source
    )


def test_list_of_one_filter(user):
    text = user.run("list", "median", GPU_FILTERS_PRESETS=write(user, HEADER + DUST)).stdout
    assert "In the dialog: Window (disc = Disc, square = Square)\n" in text
    assert (
        "--preset NAME:\n    Dust: --radius 2\n    Remove dust: --radius 4 --threshold 20\n" in text
    )
    assert "Presets" not in user.run("list", "integral-image").stdout


@cases(
    [
        ("--preset 'Remove dust' --radius 2", "--radius 2 --threshold 20"),
        ("--radius 2 --preset 'Remove dust'", "--radius 2 --threshold 20"),
        ("--threshold 0 --preset=remove-DUST", "--radius 4"),
        (
            "--preset remove_dust --radius 1 --then sobel --preset emboss --then median",
            "--radius 1 --threshold 20 --then sobel --component signed-x --gain 0.7 --grayscale"
            " --then median",
        ),
        (
            "--radius 1 --then median --preset 'Remove dust'",
            "--radius 1 --then median --radius 4 --threshold 20",
        ),
    ]
)
def test_options_go_on_top(user, words, options):
    check_same(user, f"median {words}", f"median {options}")


def test_version_1(user):
    file = write(user, VERSION_1)
    assert listed(user, file) == {**SUPPLIED, **IN_VERSION_1}
    for name in ("median", "sobel"):
        words = f"{name} --preset-file {file} --preset 'My dust'"
        check_same(user, words, f"{name} {IN_VERSION_1[name, 'My dust']}")

    words = f"integral-image --preset only-the-sums --preset-file {file}"
    folder, _ = user.filter_files("preset-sums", {"a.png": p.plain()}, words)
    assert [path.name for path in folder.iterdir()] == ["a-sum.npy"]


def test_the_users_own_file(user):
    path = user.profile.parent / "gpu-filters-presets.ini"
    other = write(user, HEADER + "[median: Other]\nradius=5\n")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(HEADER + DUST)
    try:
        check_same(user, "median --preset dust", "median --radius 2")
        assert listed(user).keys() - SUPPLIED.keys() == {("median", "Dust")}
        for instead in (listed(user, other), listed(user, GPU_FILTERS_PRESETS=other)):
            assert instead.keys() - SUPPLIED.keys() == {("median", "Other")}
        assert listed(user, GPU_FILTERS_PRESETS="missing.ini") == SUPPLIED
    finally:
        path.unlink()


def test_another_config_folder(user):
    skip_on_windows("it has no XDG_CONFIG_HOME")
    (user.folder / "config/GIMP").mkdir(parents=True)
    write(user, HEADER + DUST, "config/GIMP/gpu-filters-presets.ini")
    assert ("median", "Dust") in listed(user, XDG_CONFIG_HOME=str(user.folder / "config"))


def test_own_preset_hides_a_supplied_one(user):
    own = {"GPU_FILTERS_PRESETS": write(user, HEADER + "[median: remove dust]\nradius=1\n")}
    check_same(user, "median --preset 'Remove dust'", "median --radius 1", **own)
    assert listed(user, **own).keys() ^ SUPPLIED.keys() == {
        ("median", "remove dust"),
        ("median", "Remove dust"),
    }


def test_english_names_and_fractions_hold_in_german(user):
    german = german_environment(user.folder, "UTF-8")
    [(_, translated), *_] = (key for key in listed(user, **german) if key[0] == "median")
    options = f"median {SUPPLIED['median', 'Remove dust']}"
    check_same(user, f"median --preset '{translated}'", options, **german)
    check_same(user, "median --preset 'Remove dust'", options, **german)
    assert listed(user, write(user, VERSION_1), **german).items() >= IN_VERSION_1.items()


CRLF = VERSION_1.replace("\n", "\r\n")
SAVED_AS = {
    "crlf": CRLF,
    "cr": VERSION_1.replace("\n", "\r"),
    "bom": "\ufeff" + CRLF,
    "utf-16-le": ("\ufeff" + CRLF).encode("utf-16-le"),
    "utf-16-be": ("\ufeff" + CRLF).encode("utf-16-be"),
    "no-last-newline": VERSION_1.rstrip(),
    "spaces": VERSION_1.replace("=", " = ").replace("\n", " \n\t"),
    "semicolons": VERSION_1.replace("\nradius", "\n; radius=9\nradius"),
    "capitals": VERSION_1.replace("median", "Median").replace("edge-aware=true", "Edge_Aware=Yes"),
    "decimal-comma": VERSION_1.replace("12.5", "12,5"),
    "pasted-together": VERSION_1.replace("[sobel", f"\ufeff{HEADER}[sobel"),
}


@cases(SAVED_AS)
def test_as_editors_save_it(user, form):
    assert listed(user, write(user, SAVED_AS[form])) == {**SUPPLIED, **IN_VERSION_1}


@cases([("empty", b""), ("comment", b"# Nothing yet\n"), ("header", HEADER.encode())])
def test_file_without_presets(user, _, content):
    assert listed(user, write(user, content)) == SUPPLIED


DAMAGED = {
    "ansi": ((HEADER + DUST + "[median: Schärfe]\n").encode("cp1252"), "Save it as UTF-8"),
    "picture": (p.plain(), "not text"),
    "zeros": (HEADER + DUST + "\0" * 9, "not text"),
    "no-header": (DUST, "Line 1: It must begin with the lines [gpu-filters presets] and version=1"),
    "no-version": ("[gpu-filters presets]\n" + DUST, "Line 2: It must begin"),
    "quotes": (HEADER.replace("1", '"1"') + DUST, 'Line 2: version takes 1, not “"1"”'),
    "newer": (HEADER.replace("1", "2") + DUST, "version 2, which needs a newer"),
    "newer-pasted": (HEADER.replace("1", "2") + HEADER + DUST, "version 2, which needs a newer"),
    "heading-twice": (
        HEADER + DUST + HEADER + "[median: Dust]\nthreshold=9\n",
        "Line 7: median has two presets named “Dust”",
    ),
    "name-twice": (HEADER + DUST + "[median: DUST]\n", "Line 5: median has two presets"),
    "key-twice": (HEADER + DUST + "radius=3\n", "Line 5: “Dust” gives radius twice"),
    "key-respelt": (HEADER + DUST + "Radius=3\n", "gives radius twice"),
    "translated-key": (HEADER + DUST + "radius[de]=3\n", "no argument “radius[de]”"),
    "no-heading": (HEADER + "radius=2\n" + DUST, "Line 3: “radius=2” is neither a heading"),
    "cut-short": (HEADER + DUST + "[median: Du", "Line 5: “[median: Du” is neither"),
    "no-name": (HEADER + DUST + "[median]\n", "a filter, a colon and a name"),
    "filter": (HEADER + DUST + "[sobl: Edges]\n", "Did you mean sobel?"),
    "key": (HEADER + DUST + "treshold=3\n", "Did you mean threshold?"),
    "range": (HEADER + DUST + "threshold=300\n", "Line 5: threshold takes 0..255, not “300”"),
    "no-value": (HEADER + DUST + "threshold=\n", "threshold takes 0..255, not “”"),
    "remark": (HEADER + DUST + "threshold=3 ; low\n", "not “3 ; low”"),
    "choice": (HEADER + DUST + "window=1\n", "Line 5: window takes disc|square"),
    "thousands": (HEADER + DUST + "[sobel: Edges]\ngain=1,000\n", "two ways"),
    "device": (HEADER + DUST + "device=gpu\n", "cannot hold “device”"),
    "guide": (HEADER + DUST + "[guided: Mine]\nguide=a.png\n", "cannot hold “guide”"),
}


@cases(DAMAGED)
def test_damaged_file(user, fault):
    content, cause = DAMAGED[fault]
    file = write(user, content)
    before = (user.folder / file).read_bytes()
    message = refusal(user, "median", "--preset", "Dust", "--preset-file", file)
    assert f"“{file}”" in message and cause in message
    assert (user.folder / file).read_bytes() == before


def test_damage_stops_only_presets(user):
    own = {"GPU_FILTERS_PRESETS": write(user, HEADER + DUST + "radius=3\n")}
    assert "twice" in refusal(user, "median", "--preset", "Remove dust", **own)
    check_same(user, "median", "median", **own)
    for words, status in (("median", 0), ("--presets", 1)):
        done = user.run("list", words, status=status, **own)
        assert "twice" in done.stderr and "Remove dust:" in done.stdout


@cases(
    [
        ("median --preset dusty", "no preset “dusty”. It has: “Remove dust”, "),
        ("median --preset emboss", "median has no preset “emboss”"),
        ("--preset emboss sobel", "Name a filter before --preset"),
        ("sobel --preset emboss --preset edge-mask", "takes one --preset"),
        ("sobel --preset-file a.ini", "needs --preset"),
        ("sobel --preset emboss --preset-file missing.ini", "“missing.ini” cannot be read"),
        ("sobel --preset-file a.ini --then median --preset-file b.ini", "Name only one"),
        ("sobel --opacity 101", "--opacity takes 0..100"),
        ("sobel --blend-mode multiply", "--blend-mode takes normal|color|brightness"),
        ("integral-image --opacity 50", "no option --opacity"),
    ]
)
def test_mistake(user, words, complaint):
    assert complaint in refusal(user, *words.split())


def test_list_takes_one_file(user):
    assert "one file" in user.run("list", "--presets", "a.ini", "b.ini", status=2).stderr


def test_the_example_in_the_docs(user):
    [example] = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/presets.md").read_text("utf-8"), re.S)
    assert listed(user, write(user, example))["median", "My dust"] == "--radius 5 --threshold 18"


@cases((mode, opacity) for mode in LATE["blend-mode"] for opacity in (0, 35, 100))
def test_opacity_and_blend_mode(user, mode, opacity):
    source = p.RGB // 4 + 96  # so that every colour fits at its new brightness
    change = filtered(user, "box-blur", source) - source.astype(float)
    in_luma = (change @ [0.299, 0.587, 0.114])[..., None]
    wanted = {"normal": change, "color": change - in_luma, "brightness": in_luma}[mode]

    result = filtered(user, f"box-blur --opacity {opacity} --blend-mode {mode}", source)
    assert np.abs(result - (source + opacity / 100 * wanted)).max() <= 0.501


def test_a_colour_that_no_longer_fits_keeps_its_luma(user):
    luma = np.array([0.299, 0.587, 0.114])
    edges = filtered(user, "sobel --gain 1")
    for mode, light in (("brightness", edges), ("color", p.RGB)):
        result = filtered(user, f"sobel --gain 1 --blend-mode {mode}")
        assert np.abs(result @ luma - light @ luma).max() <= 0.501


def test_a_filters_quality_is_told_from_a_files(user):
    wide = "bilateral --sigma-spatial 15"
    fast = filtered(user, f"{wide} --quality fast", PORTRAIT)
    assert (fast != filtered(user, f"{wide} --quality 80", PORTRAIT)).any()
    assert_same_bits(filtered(user, f"{wide} --quality fast --quality 80", PORTRAIT), fast)
