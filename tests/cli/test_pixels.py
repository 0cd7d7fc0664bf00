"""The command's pixels are the procedures': with profiles, turned pictures, guides and depths."""

import os

import numpy as np
import oracle
import pictures as p
import xcf
from PIL import Image, ImageOps
from samples import from_unit, gamma_profile, linear_to_srgb, noise, srgb_to_linear, to_unit
from tap import Skip, cases, skip_on_windows
from user import write_program

GAMMA = 1.796875

# For a profile's gamma and an encoding: into the numbers that are filtered, and back.
CURVES = {
    (None, "linear"): (srgb_to_linear, linear_to_srgb),
    (GAMMA, "linear"): (lambda v: v**GAMMA, lambda v: v ** (1 / GAMMA)),
    (1, "perceptual"): (linear_to_srgb, srgb_to_linear),
    (GAMMA, "perceptual"): (np.copy, np.copy),
    (1, "linear"): (np.copy, np.copy),
    (1, "stored"): (np.copy, np.copy),
}
TOLERANCES = {"uint8": 1 / 255, "uint16": 1e-4, "float16": 1e-3, "float32": 1e-4, "float64": 1e-4}


def blur_through(pixels, into, back):
    colors = slice(0, 1 if pixels.shape[2] < 3 else 3)
    values = to_unit(pixels)
    values[..., colors] = into(values[..., colors])
    values = oracle.compute("box-blur", values.astype(np.float32), {"radius": 2})
    values[..., colors] = back(values[..., colors])
    return values


@cases((str(gamma), gamma, encoding) for gamma, encoding in CURVES)
def test_profile(user, _title, gamma, encoding):
    sources, files = {}, {}
    for channels, dtype in zip((3, 4, 1, 2, 3), TOLERANCES, strict=True):
        profile = gamma_profile(gamma, channels) if gamma else None
        sources[f"{dtype}.tif"] = pixels = noise(dtype, channels, p.SIZE)
        files[f"{dtype}.tif"] = p.tiff(
            pixels,
            photometric="rgb" if channels > 2 else "minisblack",
            extrasamples=["unassalpha"] * (1 - channels % 2),
            extratags=[(34675, 7, len(profile), profile)] if profile else [],
        )

    out, _ = user.filter_files(
        f"{gamma} {encoding}", files, f"box-blur --radius 2 --encoding {encoding}"
    )
    same, _ = user.filter_files(
        f"same {gamma} {encoding}", files, f"box-blur --radius 0 --encoding {encoding}"
    )
    for name, pixels in sources.items():
        [result] = p.read(out / name)
        wanted = blur_through(pixels, *CURVES[gamma, encoding])
        assert np.abs(to_unit(result) - wanted).max() <= TOLERANCES[pixels.dtype.name], name
        assert result.dtype != np.uint8 or (result == from_unit(wanted, "uint8")).mean() > 0.99
        assert np.array_equal(p.read(same / name)[0], pixels)


@cases([("linear", None), ("linear", p.PROFILE), ("non-linear", None)])
def test_layers_in_their_own_curve(user, curve, profile):
    if profile and not user.is_3:
        raise Skip("in GIMP 2.10, the profile alone says what the numbers mean")

    name = f"{curve} {bool(profile)}"
    pixels = noise("uint16", 4, p.SIZE)
    user.make_files(name, {})
    xcf.write(
        user.folder / name / "a.xcf", xcf.Image([xcf.Layer(pixels)], curve=curve, profile=profile)
    )
    encoding = "perceptual" if curve == "linear" else "linear"
    user.run("apply", "box-blur", "--radius=2", "--encoding", encoding, "-o", f"{name}/out", name)

    curves = CURVES[GAMMA if profile else None, "linear"]
    wanted = blur_through(pixels, *(curves[::-1] if curve == "linear" else curves))
    assert np.abs(to_unit(xcf.read(user.folder / name / "out/a.xcf").pixels) - wanted).max() < 1e-4


@cases(["png", "tif"])
def test_turned_pictures_are_filtered_as_they_are_seen(user, extension):
    files = {f"{orientation}.png": p.tagged("png", orientation) for orientation in range(1, 9)}
    out, _ = user.filter_files(
        f"seen {extension}", files, f"sobel --component signed-x --format {extension}"
    )

    for orientation in range(1, 9):
        seen = np.array(ImageOps.exif_transpose(Image.open(out.parent / f"{orientation}.png")))
        result = Image.open(out / f"{orientation}.{extension}")
        assert result.getexif()[p.ORIENTATION] == (orientation if extension == "png" else 1)
        oracle.check(
            "sobel", seen, {"component": "signed-x"}, np.array(ImageOps.exif_transpose(result))
        )


def guided(mask, guide, radius, smoothness):
    def mean(values):
        padded = np.pad(values, radius, "edge")
        return np.lib.stride_tricks.sliding_window_view(padded, (2 * radius + 1,) * 2).mean((2, 3))

    slope = (mean(guide * mask) - mean(guide) * mean(mask)) / (
        mean(guide**2) - mean(guide) ** 2 + smoothness**2
    )
    return mean(slope) * guide + mean(mean(mask) - slope * mean(guide))


def test_refine_mask_needs_a_guide(user):
    _, complaint = user.filter_files("lone mask", {"mask.png": p.plain()}, "refine-mask", status=2)
    assert "--guide" in complaint


def test_guide(user):
    masks = {f"{i}.png": noise(channels=1, size=p.SIZE, seed=i) for i in (1, 2)}
    guides = {
        "1": noise(channels=1, size=p.SIZE, seed=5),
        "2": noise(channels=2, size=(50, 45), seed=6),
    }
    user.make_files(
        "guides",
        {f"{stem}.tif": p.encode("tiff", p.picture(pixels)) for stem, pixels in guides.items()},
    )
    files = {name: p.encode("png", p.picture(mask)) for name, mask in masks.items()}
    files["3.png"] = p.plain()
    out, notes = user.filter_files("masks", files, "guided --radius 3 --guide guides/{}.tif", 1)

    for stem, guide in guides.items():
        under = np.pad(guide[:40, :, 0], ((0, 0), (0, 60 - guide.shape[1])), "edge").astype(float)
        wanted = guided(masks[f"{stem}.png"][..., 0].astype(float), under, 3, 20)
        assert np.abs(p.read(out / f"{stem}.png")[0][..., 0] - wanted).max() <= 1
    assert "2.png: Note: The guide is 50 × 45 pixels, not 60 × 40" in notes
    assert "3.png: --guide guides/3.tif: " in notes and "No such file" in notes


@cases(["tif", "png", "pbm"])
def test_one_bit(user, extension):
    words = f"adaptive-threshold --radius 5 --depth 1 --format {extension}"
    out, _ = user.filter_files(f"bit {extension}", {"a.png": p.plain(icc_profile=p.PROFILE)}, words)
    image = Image.open(out / f"a.{extension}")
    assert image.mode == "1" and "icc_profile" not in image.info
    assert extension != "tif" or image.info["compression"] == "group4"
    oracle.check("adaptive-threshold", p.RGB, {"radius": 5}, np.array(image.convert("RGB")))


def test_other_depths(user):
    files = {"a.png": p.plain(), "b.jpg": p.plain("jpeg")}
    _, complaints = user.filter_files("not one", files, "sobel --depth 1", 1)
    assert "a.png: The result is not black and white" in complaints
    assert "b.jpg: This format cannot hold --depth 1" in complaints

    out, _ = user.filter_files("deeper", {"a.png": p.plain()}, "box-blur --radius 1 --depth 16")
    p.check_blurred(out / "a.png", p.RGB * np.uint16(257))
    out, notes = user.filter_files(
        "shallower", {"a.png": p.deep_png()}, "box-blur --radius 0 --depth 8"
    )
    assert np.array_equal(p.read(out / "a.png")[0], from_unit(to_unit(p.DEEP), "uint8"))
    assert "8 bits a sample instead of 16" in notes


def test_layers_and_files_share_one_gpu(user):
    """The stand-in driver is only the command's: GIMP would find none."""
    if "GPUF_TEST_STAND_IN" not in os.environ:
        raise Skip("built without CUDA")
    skip_on_windows("its stand-in for GIMP is a shell script")

    paths = user.make_files("one gpu", {"a.png": p.plain()})
    xcf.write(user.folder / "one gpu/b.xcf", xcf.Image(list(map(xcf.Layer, p.PAGES[:2]))))
    gimp = write_program(
        user.folder / "gimp without", f'GPU_FILTERS_DRIVER=/no exec "{user.gimp}" "$@"'
    )
    words = [
        "apply",
        "box-blur",
        "--radius",
        "0",
        "--then",
        "box-blur",
        "--radius",
        "1",
        "--device",
        "gpu",
        "--jobs",
        "1",
        "--gimp",
    ]
    driver = os.environ["GPUF_TEST_STAND_IN"]
    done = user.run(
        *words, gimp, "-o", "one gpu/out", *paths, "one gpu/b.xcf", GPU_FILTERS_DRIVER=driver
    )

    assert done.stdout.count("(Stand-in GPU") == 2
    p.check_blurred(user.folder / "one gpu/out/a.png", p.RGB)
    for source, layer in zip(
        p.PAGES[:2], xcf.read(user.folder / "one gpu/out/b.xcf").layers, strict=True
    ):
        oracle.check("box-blur", source, {"radius": 1}, layer.pixels)
