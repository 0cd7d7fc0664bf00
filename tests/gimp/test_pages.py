"""clean-scan and the method "document", on pictures of pages, with nothing set.

The JPEG files are drawings that were made for these tests.
"""

import cv2
import numpy as np
from denoise_quality import add_noise
from samples import photo
from test_finishing import read

FILLS = [
    (205, 50, 45),
    (45, 95, 190),
    (70, 160, 80),
    (255, 235, 60),
    (189, 215, 238),
    (198, 224, 180),
    (248, 203, 173),
    (166, 166, 166),
]


def find_ink(gimp, pixels, device):
    arguments = {"method": "document", "device": device}
    return gimp.filter("adaptive-threshold", pixels, arguments)[..., 0] == 0


def f_measure(found, true):
    return 2 * (found & true).sum() / (found.sum() + true.sum())


def write_lines(thickness=2):
    """How much ink each pixel has."""
    ink = np.zeros((360, 480), np.uint8)
    for y in range(30, 356, 27):
        cv2.putText(
            ink,
            "seven ferries cross the narrow sound",
            (12, y),
            0,
            0.75,
            255,
            thickness,
            cv2.LINE_AA,
        )
    return ink[..., None] / 255


def photograph(page, light=(225, 215, 195)):
    return add_noise(np.uint8(page * light + 0.5), 1.5)


def cast_shadow(height=360, width=480):
    """Warm light, and a deep brown shadow with a soft edge."""
    y, x = np.mgrid[:height, :width]
    depth = np.clip((y + x / 3 - 230) / 60, 0, 1)[..., None]
    return np.array([215, 185, 130]) ** (1 - depth) * np.array([40, 22, 9]) ** depth


def test_fills_keep_their_colors(gimp, device):
    def to_lab(color):
        return cv2.cvtColor(np.float32([[color]]) / 255, cv2.COLOR_RGB2Lab)

    result = gimp.filter("clean-scan", read("clean-scan/coloured-fills.jpg"), {"device": device})
    for i, color in enumerate(FILLS):
        x, y = 135 + 190 * (i % 4), 460 + 190 * (i // 4)
        box = result[y - 60 : y + 60, x - 60 : x + 60]
        # The plain distance in Lab, which is stricter than that of 2000.
        assert np.linalg.norm(to_lab(box.mean(axis=(0, 1))) - to_lab(color)) < 10
    assert result[540:570].min() > 245


def test_a_photo_on_the_page_stays(gimp, device):
    page = np.repeat(1 - 0.9 * write_lines(), 3, 2)
    page[90:290] = 1
    page[110:270, 120:360] = (
        cv2.resize(photo("coffee"), (240, 160), interpolation=cv2.INTER_AREA) / 255
    )
    result = gimp.filter("clean-scan", photograph(page), {"white-point": 255.0, "device": device})
    assert np.abs(result - 255 * page)[110:270, 120:360].mean() < 4


def test_a_deep_brown_shadow_goes(gimp, device):
    ink = write_lines()
    source = photograph(1 - 0.9 * ink, cast_shadow())
    result = gimp.filter("clean-scan", source, {"device": device})
    is_bare = cv2.dilate(ink, np.ones((3, 3))) == 0
    assert result[is_bare].mean(axis=0).min() > 250
    assert result[270:][is_bare[270:]].mean(axis=0).min() > 245
    assert f_measure(result.mean(axis=2) < 128, ink[..., 0] > 0.5) > 0.95
    assert f_measure(find_ink(gimp, source, device), ink[..., 0] > 0.5) > 0.9


def test_grey_print_comes_out_dark(gimp, device):
    ink = write_lines()
    result = gimp.filter("clean-scan", photograph(1 - 0.55 * ink), {"device": device})
    assert result[ink[..., 0] == 1].mean() < 70


def test_a_dark_panel_is_solid(gimp, device):
    ink = find_ink(gimp, read("adaptive-threshold/dark-panel.jpg"), device)
    assert ink[382:698, 102:748].mean() > 0.99
    assert not ink[706:750].any()


def test_light_writing_comes_out_black(gimp, device):
    source = read("adaptive-threshold/light-on-dark.jpg")
    green = source[..., 1].astype(float)
    true = green > (np.median(green, axis=0) + np.linspace(215, 150, green.shape[1])) / 2
    assert f_measure(find_ink(gimp, source, device), true) > 0.9
    assert gimp.filter("clean-scan", source, {"device": device}).mean() < 1.2 * source.mean()


def test_a_white_edge_row_makes_no_band(gimp, device):
    ink = write_lines()
    source = photograph(1 - 0.9 * ink, np.linspace(210, 60, 360)[:, None, None] * np.ones(3))
    source[-1] = 255
    assert f_measure(find_ink(gimp, source, device)[-40:], ink[-40:, :, 0] > 0.5) > 0.85


def test_stains_and_show_through_go(gimp, device):
    ink = write_lines()
    y, x = np.mgrid[:360, :480]
    stain = 1 - 0.35 * np.exp(-((x - 200) ** 2 + (y - 150) ** 2) / 900)
    behind = 1 - 0.2 * cv2.GaussianBlur(np.roll(ink[:, ::-1], 13, 0), (0, 0), 1.5)
    source = photograph((1 - 0.85 * ink) * (stain * behind)[..., None])
    assert f_measure(find_ink(gimp, source, device), ink[..., 0] > 0.5) > 0.9


def test_a_blank_page_is_white(gimp, device):
    source = add_noise(np.full((300, 300, 3), 190, np.uint8), 5)
    assert find_ink(gimp, source, device).mean() < 0.0005


def test_a_hard_shadow_goes_from_a_page_on_a_table(gimp, device):
    ink = write_lines()
    page = np.pad(1 - 0.9 * ink, ((40, 40), (40, 40), (0, 0)), constant_values=0.25)
    page[220:, 200:360] *= 0.5
    result = gimp.filter("clean-scan", photograph(page), {"device": device})[40:-40, 40:-40]
    assert result[200:340, 180:300][ink[200:340, 180:300, 0] == 0].mean() > 250


def test_a_page_on_a_white_table_is_cleaned(gimp, device):
    ink = write_lines(thickness=1)
    source = np.pad(photograph(1 - 0.9 * ink), ((90, 90), (90, 90), (0, 0)), constant_values=255)
    result = gimp.filter("clean-scan", source, {"device": device})[90:-90, 90:-90]
    assert result[ink[..., 0] == 0].mean() > 250


def test_writing_on_a_fill_stays(gimp, device):
    ink = write_lines()
    page = np.repeat(1 - 0.95 * ink, 3, 2)
    page[120:230, 40:440] *= (0.85, 0.25, 0.25)
    box = np.s_[130:220, 50:430]
    assert f_measure(find_ink(gimp, photograph(page), device)[box], ink[box][..., 0] > 0.5) > 0.85


def test_a_dark_band_at_the_edge_stays(gimp, device):
    page = 1 - 0.9 * write_lines(thickness=1)
    page[:70] = 0.25
    assert gimp.filter("clean-scan", photograph(page), {"device": device})[:70].max() < 90


def test_letters_beside_a_fill_leave_no_streak_in_it(gimp, device):
    page = np.ones((360, 480, 1))
    page[:70] = 0.25
    for i, top in enumerate(range(76, 104, 2)):
        page[top : top + 9, 20 + 32 * i : 29 + 32 * i] = 0.5
    band = gimp.filter("clean-scan", photograph(page), {"device": device})[:70]
    assert np.ptp(band.mean(axis=(0, 2))) < 6


def test_a_board_with_one_word_is_no_page(gimp, device):
    board = np.full((300, 400, 3), 28, np.uint8)
    assert gimp.filter("clean-scan", add_noise(board, 2), {"device": device}).mean() < 35

    cv2.putText(board, "Thanks", (150, 150), 0, 0.8, (240, 240, 240), 2)
    assert gimp.filter("clean-scan", add_noise(board, 2), {"device": device}).mean() < 35
    assert f_measure(find_ink(gimp, add_noise(board, 2), device), board[..., 0] > 128) > 0.85
