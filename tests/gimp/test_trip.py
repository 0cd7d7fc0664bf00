"""A layer so large that its tiles are fetched and sent while others are being filtered."""

import cv2
import numpy as np
from samples import assert_same_bits, mirrored_photo
from tap import cases

WIDTH, HEIGHT = 5000, 2500


@cases([("whole", (0, 0, WIDTH, HEIGHT)), ("selection", (33, 77, 4900, 2401))])
def test_every_strip_arrives(gimp, _title, box, device):
    source, path = mirrored_photo(WIDTH, HEIGHT), gimp.folder / "large.ppm"
    cv2.imwrite(str(path), source)
    image = gimp.load(path)
    x, y, width, height = box
    if (x, y) != (0, 0):
        gimp.eval(
            f"(gimp-image-select-rectangle {image} CHANNEL-OP-REPLACE {x} {y} {width} {height})"
        )
    gimp.call("box-blur", image, gimp.layers(image), {"radius": 1, "device": device})
    gimp.save(image, path)
    gimp.pdb("gimp-image-delete", image)

    sums = cv2.boxFilter(
        source, cv2.CV_16U, (3, 3), normalize=False, borderType=cv2.BORDER_REPLICATE
    )
    inside = np.s_[y : y + height, x : x + width]
    source[inside] = (2 * sums[inside] + 9) // 18
    assert_same_bits(cv2.imread(str(path)), source)
