"""The procedures' names, and their arguments' names, order, types and defaults."""

import re

import numpy as np
import oracle
import scheme
import xcf
from arguments import LATE, NO_DRAWABLE
from contract import FILTERS, NEED_GUIDES, OWN_LATE, PIXEL_FILTERS, UNUSUAL, default
from harness import ScriptError
from samples import assert_same_bits, assert_same_but_for_babl, noise, photo
from tap import cases

INT32, FLOAT, STRING, DRAWABLE = 0, 3, 4, 16
ALL_SYMBOLS = "(map symbol->string (apply append (oblist)))"


def test_procedures(gimp):
    found = [s for s in gimp.eval(ALL_SYMBOLS) if s.startswith("plug-in-gpu-")]
    found = [name for name in found if gimp.eval(f"(defined? '{name})")]
    assert set(found) == {f"plug-in-gpu-{name}" for name in FILTERS}, found


@cases(FILTERS)
def test_names_and_types(gimp, name):
    procedure = f'"plug-in-gpu-{name}"'
    if gimp.is_3:
        # Script-Fu cannot list them, but it echoes a call by position as one by name.
        image = gimp.open(noise())
        values = [default(argument) for argument in FILTERS[name].values()]
        values[0] = gimp.folder / "sums.npy" if values[0] == "" else values[0]
        if name in NEED_GUIDES:
            values[list(FILTERS[name]).index("guide")] = gimp.layers(image)[0]
        late = {**LATE, **OWN_LATE[name]} if "border" in FILTERS[name] else {}
        words = " ".join(map(scheme.literal, [*values, *map(default, late.values())]))
        gimp.eval(f"(plug-in-gpu-{name} 1 {image} (vector {gimp.layers(image)[0]}) {words})")
        names = re.findall(r"#:([a-z-]+)", gimp.new_output())
        assert names == ["run-mode", "image", "drawables", *FILTERS[name], *late]
        return

    count = gimp.eval(f"(gimp-procedural-db-proc-info {procedure})")[6]
    found = [gimp.eval(f"(gimp-procedural-db-proc-arg {procedure} {i})") for i in range(count)]
    assert [row[1] for row in found] == ["run-mode", "image", "drawable", *FILTERS[name]]
    for row, argument in zip(found[3:], FILTERS[name].values(), strict=True):
        number = FLOAT if isinstance(default(argument), float) else INT32
        other = DRAWABLE if argument == NO_DRAWABLE else number
        assert row[0] == (STRING if argument is None else other), row
        if isinstance(argument, list):
            assert re.findall(r"([\w-]+) \((\d)\)", row[2].rpartition("{")[2]) == [
                (nick, str(index)) for index, nick in enumerate(argument)
            ]


@cases(PIXEL_FILTERS)
def test_by_position(gimp, name):
    source = noise()
    arguments = dict(zip(FILTERS[name], UNUSUAL[name], strict=True))
    image = gimp.open(source)
    call = gimp.call_text(name, image, gimp.layers(image), arguments)
    gimp.eval(re.sub(r"#:\S+ ", "", call))
    arguments.pop("guide", None)
    oracle.check(name, source, arguments, gimp.read(image).pixels)


@cases(PIXEL_FILTERS)
def test_defaults(gimp, name):
    """With no last values, repeating a filter gives its defaults in both versions."""
    linear = (photo("coffee")[100:220, 200:360] / 255).astype(np.float32) ** 2
    source = xcf.Image([xcf.Layer(linear)], curve="linear")
    image = gimp.open(source)
    gimp.eval(gimp.call_text(name, image, gimp.layers(image), {}, "RUN-WITH-LAST-VALS"))
    spelled_out = {key: default(argument) for key, argument in FILTERS[name].items()}
    wanted = gimp.filter_image(name, source, spelled_out)
    assert_same_but_for_babl(gimp.read(image).pixels, wanted.pixels)


def test_report_line(gimp, device):
    gimp.filter("sobel", noise(), {"device": device})
    [ran_on] = re.findall(r"sobel ran on (.+) in \d+\.\d{3} s$", gimp.new_output(), re.MULTILINE)
    assert ("CPU" in ran_on) == (device == "cpu"), ran_on


def call_with_late(gimp, name, image, arguments):
    """GIMP 2.10 takes them through one procedure for all filters."""
    [layer] = gimp.layers(image)
    if gimp.is_3:
        gimp.call(name, image, [layer], arguments)
    else:
        settings = " ".join(f"{key}={value}" for key, value in arguments.items())
        gimp.pdb("gpu-filters-apply", 1, image, layer, name, settings, NO_DRAWABLE)


@cases(LATE["blend-mode"])
def test_opacity_and_blend_mode(gimp, mode, device):
    source = noise() // 2 + 64
    change = gimp.filter("box-blur", source, {"radius": 2}) - source.astype(float)
    in_luma = (change @ [0.299, 0.587, 0.114])[..., None]
    wanted = {"normal": change, "color": change - in_luma, "brightness": in_luma}[mode]

    image = gimp.open(source)
    arguments = {"radius": 2, "opacity": 75.0, "blend-mode": mode, "device": device}
    call_with_late(gimp, "box-blur", image, arguments)
    error = np.abs(gimp.read(image).pixels - (source + 0.75 * wanted))

    # A few colours no longer fit at their new brightness.
    assert np.quantile(error, 0.99) <= 0.501


@cases([("blend-mode", "multiply"), ("opacity", 101.0)])
def test_a_bad_late_argument(gimp, key, value):
    image = gimp.open(noise())
    try:
        call_with_late(gimp, "box-blur", image, {key: value})
    except ScriptError:
        assert_same_bits(gimp.read(image).pixels, noise())
    else:
        raise AssertionError("it was accepted")


def test_fast_quality(gimp, device):
    source = photo("coffee")[100:220, 200:360]
    arguments = {"sigma-spatial": 15.0, "quality": "fast", "device": device}
    image = gimp.open(source)
    call_with_late(gimp, "bilateral", image, arguments)
    oracle.check("bilateral", source, arguments, gimp.read(image).pixels)
