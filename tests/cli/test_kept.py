"""What a filter does not change comes out as it went in, or a note names the loss."""

import io
import struct
import subprocess
from functools import cache

import cv2
import exif_tool
import numpy as np
import pictures as p
import tifffile
import xcf
from PIL import Image
from samples import gamma_profile
from tap import Skip, cases, skip_on_windows

NOTHING = "box-blur --radius 0"
EXACT = [
    "alpha.bmp",
    "extra-channel.tif",
    "fax.tif",
    "lossless.webp",
    "offset.png",
    "photoshop-layers.tif",
    "planar-premultiplied.tif",
    "radiance.hdr",
    "text-chunk.png",
    "thumbnail.tif",
    "twelve-bit.tif",
    "white-is-zero.tif",
    "paintbrush.pcx",
]
SAMPLES = [*EXACT, "caption.jpg", "motion-photo.jpg"]


@cache
def batch(user):
    return user.filter_files("kept", {name: p.sample(name) for name in SAMPLES}, NOTHING)


def pair(user, name):
    folder, _ = batch(user)
    return folder.parent / name, folder / name


def decode(path):
    if path.suffix == ".tif" and path.stem not in ("fax", "twelve-bit"):
        return tifffile.imread(path, key=0)
    if path.suffix == ".pcx":
        return np.array(Image.open(path))
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)


@cases(EXACT)
def test_same_pixels(user, name):
    before, after = map(decode, pair(user, name))
    assert before.dtype == after.dtype and before.any() and np.array_equal(before, after)


@cases(name for name in SAMPLES if name.endswith(("jpg", "png", "webp", "hdr", "tif")))
def test_same_metadata(user, name):
    before, after = exif_tool.read(*pair(user, name))
    if name == "thumbnail.tif":
        assert len(tifffile.TiffFile(pair(user, name)[1]).pages) == 1
        assert after["IFD0:Software"] == "tifffile.py"
    elif name == "photoshop-layers.tif":
        assert f"{name}: Note: The result is the merged picture" in batch(user)[1]
    else:
        assert exif_tool.find_changes(before, after) == []


def test_lossless_stays_so_unless_asked(user):
    assert b"VP8L" in pair(user, "lossless.webp")[1].read_bytes()
    out, _ = user.filter_files(
        "asked", {"a.webp": p.sample("lossless.webp")}, f"{NOTHING} --quality 80"
    )
    assert b"VP8 " in (out / "a.webp").read_bytes()


def test_motion_photo(user):
    before, after = (path.read_bytes() for path in pair(user, "motion-photo.jpg"))
    assert after.endswith(before[before.index(b"\xff\xd9") :])
    assert "motion-photo.jpg: Note: The video" in batch(user)[1]

    _, notes = user.filter_files("still", {"a.jpg": before}, f"{NOTHING} --format png")
    assert "Note: Only the main picture is kept" in notes


def test_fax(user):
    out, notes = user.filter_files("fax", {"a.tif": p.sample("fax.tif")}, "median --radius 1")
    image = Image.open(out / "a.tif")
    assert (image.mode, image.info["compression"], image.info["dpi"]) == ("1", "group4", (204, 196))
    assert (out / "a.tif").stat().st_size <= len(p.sample("fax.tif")) and notes == ""

    before = np.array(Image.open(out.parent / "a.tif"), np.uint8)
    disc = cv2.filter2D(
        before,
        -1,
        cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)),
        borderType=cv2.BORDER_REPLICATE,
    )
    assert np.array_equal(np.array(image), disc >= 3)


def test_extra_channel_is_no_alpha(user):
    out, notes = user.filter_files(
        "extra", {"a.tif": p.sample("extra-channel.tif")}, "box-blur --radius 1"
    )
    assert "Note: Its extra channels are kept unfiltered." in notes
    before, after = tifffile.imread(out.parent / "a.tif"), tifffile.imread(out / "a.tif")
    assert np.array_equal(before[..., 3], after[..., 3])
    assert (
        np.abs(
            cv2.blur(before[..., :3], (3, 3), borderType=cv2.BORDER_REPLICATE).astype(int)
            - after[..., :3]
        ).max()
        <= 1
    )


def test_misread_files_in_another_format(user):
    names = [
        "white-is-zero.tif",
        "adjustment-layer.psd",
        "planar-premultiplied.tif",
        "extra-channel.tif",
    ]
    out, notes = user.filter_files(
        "other", {name: p.sample(name) for name in names}, f"{NOTHING} --format png"
    )

    assert np.array_equal(
        p.read(out / "white-is-zero.png")[0], 65535 - p.read(out.parent / names[0])[0]
    )
    assert np.array_equal(
        p.read(out / "adjustment-layer.png")[0], np.array(Image.open(out.parent / names[1]))
    )
    assert "extra-channel.tif: Note: The result lacks the extra channels" in notes

    [straight] = p.read(out / "planar-premultiplied.png")
    stored = np.moveaxis(tifffile.imread(out.parent / names[2]), 0, 2)
    assert np.abs(straight[..., :3] * (straight[..., 3:] / 255) - stored[..., :3]).max() <= 0.5


@cases(["png", "tif", "webp", "jpg"])
def test_metadata_goes_into_another_format(user, extension):
    """There and back, with a maker note that points into itself."""
    tags = Image.Exif()
    tags.update({271: "Canon", 272: "Canon EOS 30D", 34665: {37500: canon_note(0)}})
    tags[34665] = {37500: canon_note(tags.tobytes().index(canon_note(0)) - 6)}
    caption = p.sample("caption.jpg")
    start = caption.index(b"http://ns.adobe.com/xap") - 4
    xmp = caption[start : start + 2 + int.from_bytes(caption[start + 2 : start + 4], "big")]
    jpeg = p.plain("jpeg", exif=tags, icc_profile=p.PROFILE)

    out, notes = user.filter_files(
        f"to {extension}", {"a.jpg": jpeg[:20] + xmp + jpeg[20:]}, f"{NOTHING} --format {extension}"
    )
    there = out / f"a.{extension}"
    same, _ = user.filter_files(f"in {extension}", {there.name: there.read_bytes()}, "sobel")
    back, more = user.filter_files(
        f"from {extension}", {there.name: there.read_bytes()}, f"{NOTHING} --format jpg"
    )

    assert notes + more == ""
    for read in exif_tool.read(there, same / there.name, back / "a.jpg"):
        assert read["Canon:OwnerName"] == "Ann Other"
        assert read["XMP-dc:Description"] == "Cup, saucer and spoon"
        assert read["ICC_Profile:ProfileDescription"] == "Test"
        assert not [name for name in read if name.endswith("Warning")]


def canon_note(offset):
    return struct.pack(">3H3I", 1, 9, 2, 10, offset + 18, 0) + b"Ann Other\0"


def test_resolution_outside_exif(user):
    tags = Image.Exif()
    tags.update({282: 300, 283: 300})
    files = {
        "a.jpg": p.plain("jpeg", dpi=(300, 300)),
        "b.jpg": p.plain("jpeg", dpi=(300, 300), exif=tags),
        "c.jpg": p.plain("jpeg", dpi=(72, 72)),
    }
    _, notes = user.filter_files("dpi", files, f"{NOTHING} --format webp")
    assert notes == "gpu-filters: dpi/a.jpg: Note: The result lacks this metadata: DPI.\n"


def test_what_another_format_cannot_hold(user):
    files = {"a.png": p.sample("text-chunk.png"), "b.jpg": p.plain("jpeg", comment="Hello")}
    _, notes = user.filter_files("cannot", files, f"{NOTHING} --format webp")
    assert "a.png: Note: The result lacks this metadata: PNG tEXt." in notes
    assert "b.jpg: Note: The result lacks this metadata: comment." in notes


@cases(
    [
        ("tiles", {"tile": (16, 32), "compression": "zlib", "predictor": True}),
        ("planes", {"planarconfig": "separate", "rowsperstrip": 7, "byteorder": ">"}),
        ("planes of tiles", {"planarconfig": "separate", "tile": (32, 16), "bigtiff": True}),
    ]
)
def test_tiff_layout_and_private_tags(user, title, options):
    pixels = np.moveaxis(p.DEEP, 2, 0) if "planarconfig" in options else p.DEEP
    tags = [(33550, "d", 3, (0.5, 0.25, 0.0)), (65000, "s", 0, "mine, all mine")]
    file = p.tiff(pixels, photometric="rgb", extrasamples=["unassalpha"], extratags=tags, **options)
    out, _ = user.filter_files(title, {"a.tif": file}, NOTHING)
    assert np.array_equal(tifffile.imread(out / "a.tif"), pixels)
    assert exif_tool.find_changes(*exif_tool.read(out.parent / "a.tif", out / "a.tif")) == []


def test_jpeg_keeps_its_coding(user):
    files = {
        "a.jpg": p.plain("jpeg", progressive=True, subsampling=1),
        "b.jpg": p.plain("jpeg", "L"),
    }
    out, _ = user.filter_files("coding", files, "median")
    for name in files:
        assert exif_tool.find_changes(*exif_tool.read(out.parent / name, out / name)) == []


def convert(user, *words):
    skip_on_windows("there GIMP takes JPEG XL and HEIF, and the one built for these tests cannot")
    if subprocess.run(words, cwd=user.folder, capture_output=True, check=False).returncode != 0:
        raise Skip(f"{words[0]} cannot make the file")


@cases([("lossless", "0"), ("lossy", "1")])
def test_jpeg_xl(user, title, distance):
    user.make_files(title, {"a.png": p.deep_png()})
    convert(user, "cjxl", "-d", distance, f"{title}/a.png", f"{title}/a.jxl")
    user.call("exiftool", "-m", "-XMP:Description=Cup, saucer", "-Artist=Ann", f"{title}/a.jxl")
    user.run("apply", *NOTHING.split(), "-o", f"{title}/out", f"{title}/a.jxl")
    user.call("djxl", f"{title}/out/a.jxl", f"{title}/b.png")

    [pixels] = p.read(user.folder / title / "b.png")
    opaque = p.DEEP[..., 3] == 65535
    error = np.abs(pixels.astype(int) - p.DEEP)[opaque].mean() / 257
    assert pixels.dtype == np.uint16 and (error == 0 if title == "lossless" else 0 < error < 12)
    [tags] = exif_tool.read(user.folder / title / "out/a.jxl")
    assert (tags["XMP-dc:Description"], tags["IFD0:Artist"]) == ("Cup, saucer", "Ann")


@cases(["heic", "avif"])
def test_ten_bits(user, extension):
    ramp = np.tile(np.linspace(9000, 11000, 128)[None, :, None], (64, 1, 3)).astype(np.uint16)
    name = f"{extension}/a.{extension}"
    user.make_files(extension, {"a.png": cv2.imencode(".png", ramp)[1].tobytes()})
    convert(
        user,
        "heif-enc",
        "-b",
        "10",
        "-q",
        "95",
        *(["-A"] * (extension == "avif")),
        "-o",
        name,
        f"{extension}/a.png",
    )
    user.call("exiftool", "-m", "-XMP:Description=Cup, saucer", name)
    assert user.run("apply", *NOTHING.split(), "-o", f"{extension}/out", name).stderr == ""

    result = f"{extension}/out/a.{extension}"
    [tags] = exif_tool.read(user.folder / result)
    assert (tags["QuickTime:ImagePixelDepth"], tags["XMP-dc:Description"]) == (
        "10 10 10",
        "Cup, saucer",
    )
    user.call("heif-convert", result, f"{extension}/b.png")
    assert np.abs(p.read(user.folder / extension / "b.png")[0].astype(int) - ramp).mean() < 64


@cases(["heic", "avif"])
def test_grey_heif(user, extension):
    name = f"grey {extension}"
    user.make_files(name, {"a.png": p.encode("png", p.picture(p.RGB, "L").resize((64, 64)))})
    path = f"{name}/a.{extension}"
    convert(user, "heif-enc", *(["-A"] * (extension == "avif")), "-o", path, f"{name}/a.png")
    notes = user.run("apply", *NOTHING.split(), "-o", f"{name}/out", path).stderr
    assert "Note: The result is stored as RGB instead of gray." in notes


def test_one_file_does_not_affect_the_next(user):
    linear = p.png_chunk(b"gAMA", struct.pack(">I", 100000))
    kinds = {"a.png": p.plain(), "b.png": p.plain("png", "P"), "c.png": p.plain("png", "L")}
    files = {name: file[:33] + linear + file[33:] for name, file in kinds.items()}
    out, _ = user.filter_files("order", files, f"{NOTHING} --jobs 1")
    for name, file in files.items():
        assert np.array_equal(
            *(Image.open(f).convert("RGB") for f in (out / name, io.BytesIO(file)))
        )


def test_gimp_meets_one_profile(user):
    user.make_files("profiles", {})
    for name, profile in {
        "a": p.PROFILE,
        "b": None,
        "c": p.PROFILE,
        "d": gamma_profile(2.5, 3),
    }.items():
        xcf.write(
            user.folder / f"profiles/{name}.xcf", xcf.Image([xcf.Layer(p.RGB)], profile=profile)
        )

    before = len(user.gimp_starts())
    words = "apply box-blur --radius 1 --jobs 1 --format png -o profiles/out profiles"
    user.run(*words.split())
    assert len(user.gimp_starts()) == before + 2
    for name in "abcd":
        assert ("icc_profile" in Image.open(user.folder / f"profiles/out/{name}.png").info) == (
            name != "b"
        )
        # Merged layers always have alpha.
        merged = np.dstack([p.RGB, np.full(p.RGB.shape[:2], 255, np.uint8)])
        p.check_blurred(user.folder / f"profiles/out/{name}.png", merged)
