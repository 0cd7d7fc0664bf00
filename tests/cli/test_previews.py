"""No preview inside a result shows the picture as it was, and all that points to one stays true."""

import base64
import io
import struct

import exif_tool
import numpy as np
import pictures as p
from PIL import Image
from samples import photo
from tap import cases

PHOTO = Image.fromarray(photo("coffee"))
PREVIEW = p.encode("jpeg", PHOTO.resize((150, 100)), quality=90)
DEPTH_MAP = p.encode("jpeg", PHOTO.resize((150, 100)).convert("L"))
BLUR = "gaussian-blur --sigma 20"


def segment(number, data):
    return bytes([0xFF, 0xE0 + number]) + struct.pack(">H", len(data) + 2) + data


def jpeg(*segments, trailer=b""):
    plain = p.encode("jpeg", PHOTO)
    return plain[:20] + b"".join(segments) + plain[20:] + trailer


def directory(*tags, after=0):
    return (
        struct.pack(">H", len(tags))
        + b"".join(struct.pack(">2H2I", *tag) for tag in tags)
        + struct.pack(">I", after)
    )


def exif():
    second = directory((513, 4, 1, 56), (514, 4, 1, len(PREVIEW)))
    return b"MM\0*\0\0\0\x08" + directory((274, 3, 1, 1 << 16), after=26) + second + PREVIEW


def resources():
    header = struct.pack(">6I2H", 1, 150, 100, 452, 45200, len(PREVIEW), 24, 1)
    return (
        b"8BIM\x04\x0c\0\0"
        + struct.pack(">I", 28 + len(PREVIEW))
        + header
        + PREVIEW
        + b"\0" * (len(PREVIEW) % 2)
    )


def indexed():
    """A large preview and a depth map after the picture, as the index (MPF) lists them."""

    def make(end):
        entries = struct.pack(">4I", 0x030000, end, 0, 0)
        entries += struct.pack(">4I", 0x010001, len(PREVIEW), max(end - 28, 0), 0)
        entries += struct.pack(">4I", 0, len(DEPTH_MAP), end - 28 + len(PREVIEW), 0)
        tags = directory((0xB001, 4, 1, 3), (0xB002, 7, 48, 38))
        return jpeg(segment(2, b"MPF\0MM\0*\0\0\0\x08" + tags + entries))

    return make(len(make(0))) + PREVIEW + DEPTH_MAP


def after_maker_note():
    def make(end):
        note = b"OLYMP\0\1\0" + directory(
            (0x88, 4, 1, max(end - 30, 0)), (0x89, 4, 1, len(PREVIEW))
        )
        tags = directory((34665, 4, 1, 26)) + directory((37500, 7, len(note), 44))
        return jpeg(segment(1, b"Exif\0\0MM\0*\0\0\0\x08" + tags + note))

    return make(len(make(0))) + PREVIEW


def raw_profile():
    digits = (b"Exif\0\0" + exif()).hex()
    text = f"Raw profile type exif\0\nexif\n{len(digits) // 2:8}\n{digits}\n"
    plain = p.encode("png", PHOTO)
    return plain[:33] + p.png_chunk(b"tEXt", text.encode()) + plain[33:]


FILES = {
    "exif.jpg": jpeg(segment(1, b"Exif\0\0" + exif())),
    "xmp.jpg": p.sample("xmp-preview.jpg"),
    "jfxx.jpg": jpeg(segment(0, b"JFXX\0\x10" + PREVIEW)),
    "split.jpg": jpeg(
        *(
            segment(13, b"Photoshop 3.0\0" + part)
            for part in (resources()[:3000], resources()[3000:])
        )
    ),
    "index.jpg": indexed(),
    "maker.jpg": after_maker_note(),
    "exif.png": p.encode("png", PHOTO, exif=b"Exif\0\0" + exif()),
    "raw.png": raw_profile(),
    "exif.webp": p.encode("webp", PHOTO, exif=exif()),
    "photoshop.tif": p.tiff(
        np.array(PHOTO), extratags=[(34377, "B", len(resources()), resources())]
    ),
}


def check_previews(path):
    [tags] = exif_tool.read(path)
    previews = exif_tool.get_previews(tags).values()
    assert previews and not [name for name in tags if name.endswith("Warning")]
    for data in previews:
        preview = Image.open(io.BytesIO(data))
        wanted = np.array(Image.open(path).resize(preview.size), float)
        assert np.abs(np.array(preview) - wanted).mean() < 3


@cases(FILES)
def test_remade(user, name):
    out, _ = user.filter_files(f"preview {name}", {name: FILES[name]}, BLUR)
    check_previews(out / name)
    assert exif_tool.find_changes(*exif_tool.read(out.parent / name, out / name)) == []
    assert PREVIEW[1000:1100] not in (out / name).read_bytes()


@cases(["exif.jpg", "xmp.jpg", "split.jpg"])
def test_remade_in_another_format(user, name):
    out, _ = user.filter_files(f"converted {name}", {name: FILES[name]}, f"{BLUR} --format png")
    check_previews((out / name).with_suffix(".png"))


def test_depth_map_is_no_preview(user):
    xmp = b'http://ns.adobe.com/xap/1.0/\0<x GDepth:Data="' + base64.b64encode(PREVIEW) + b'"/>'
    files = {"a.jpg": indexed(), "b.jpg": jpeg(segment(1, xmp)), "c.jpg": jpeg(trailer=DEPTH_MAP)}
    out, notes = user.filter_files("depth", files, BLUR)

    listed = exif_tool.read(out / "a.jpg")[0]["MPImage3:MPImage3"]
    assert base64.b64decode(listed.removeprefix("base64:")) == DEPTH_MAP
    assert xmp in (out / "b.jpg").read_bytes() and (out / "c.jpg").read_bytes().endswith(DEPTH_MAP)
    assert notes.count("is kept unfiltered") == 3


def test_unlisted_picture_is_a_preview_only_if_alike(user):
    barred = Image.new("RGB", (160, 160))
    barred.paste(PHOTO.resize((160, 106)), (0, 27))
    alike = {
        "a.jpg": PREVIEW,
        "turned.jpg": p.encode("jpeg", PHOTO.resize((150, 100)).rotate(90, expand=True)),
        "barred.jpg": p.encode("jpeg", barred),
    }
    other = p.encode("jpeg", p.picture(p.RGB).resize((150, 100)))
    files = {name: jpeg(trailer=data) for name, data in {**alike, "other.jpg": other}.items()}
    out, notes = user.filter_files("unlisted", files, BLUR)

    for name, data in alike.items():
        assert data[1000:1100] not in (out / name).read_bytes()
    assert (out / "other.jpg").read_bytes().endswith(other)
    assert "other.jpg: Note: The video" in notes and notes.count("Note") == 1

    _, notes = user.filter_files("unlisted png", files, f"{BLUR} --format png")
    assert "other.jpg: Note: Only the main picture" in notes and notes.count("Note") == 1


def test_frames_are_no_previews(user):
    video = b"RIFF\0\0\0\0AVI LIST" + PREVIEW * 2
    out, notes = user.filter_files("frames", {"a.jpg": jpeg(trailer=video)}, BLUR)
    assert (out / "a.jpg").read_bytes().endswith(video) and "is kept unfiltered" in notes
