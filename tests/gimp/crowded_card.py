"""GIMP 3 on a real card that it does not have to itself: crowded_card.py [PATTERN...]

Some tests take nearly all of the card's memory for a few seconds.
"""

import ctypes
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import effects
import numpy as np
import oracle
import tap
from harness import Gimp
from samples import assert_same_bits, noise
from test_bad_input import assert_refused

MEGABYTE = 1 << 20


@cache
def driver():
    cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    assert cuda.cuInit(0) == 0
    assert cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert cuda.cuCtxSetCurrent(context) == 0
    return cuda


def free_on_card():
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    assert driver().cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)) == 0
    return free.value


@contextmanager
def card_filled(spare):
    memory, size = ctypes.c_uint64(), ctypes.c_size_t(free_on_card() - spare)
    assert driver().cuMemAlloc_v2(ctypes.byref(memory), size) == 0
    try:
        yield
    finally:
        driver().cuMemFree_v2(memory)


def test_no_room_to_start(gimp):
    """Dear enough for auto to want the GPU on any CPU."""
    source, arguments = noise(size=(1000, 1000)), {"radius": 200}
    with Gimp({"GPU_FILTERS_THREADS": "16"}) as other, card_filled(64 * MEGABYTE):
        image = gimp.open(source)
        assert_refused(gimp, "bilateral", image, gimp.layers(image), {"device": "gpu"}, "memory")

        result = other.filter("bilateral", source, arguments)
        output = other.new_output()

    assert output.count("out of memory") == 1 and "ran on CPU" in output, output
    on_gpu = gimp.filter("bilateral", source, {**arguments, "device": "gpu"})
    assert np.abs(result.astype(int) - on_gpu).max() <= 1


def test_layer_larger_than_the_room_left(_gimp):
    source = noise("float32", 4, (2000, 1500))
    with Gimp({"GPU_FILTERS_DEVICE": "gpu"}) as gimp:
        small, large = gimp.open(noise()), gimp.open(source)
        effects.merge(gimp, "box-blur", gimp.layers(small)[0], {})
        with card_filled(40 * MEGABYTE):
            gimp.new_output()
            effects.merge(gimp, "box-blur", gimp.layers(large)[0], {"radius": 40})
            assert all(chunk.on_gpu for chunk in effects.chunks(gimp.new_output()))
        oracle.check("box-blur", source, {"radius": 40}, gimp.read(large).pixels)


def test_gimp_alone_lacks_the_card(_gimp):
    """Each plug-in still finds the card working, but long runs need their Cancel button again."""
    arguments = {"radius": 64, "sigma-spatial": 32.0}
    with Gimp({"GPU_FILTERS_THREADS": "1"}) as gimp:
        image = gimp.open(noise(size=(1500, 1000)))

        def is_delegated(**more):
            gimp.new_output()
            gimp.call("bilateral", image, gimp.layers(image), {**arguments, **more})
            return "trip: delegated" in gimp.new_output()

        assert not is_delegated(device="gpu")
        with card_filled(64 * MEGABYTE):
            assert is_delegated()
        assert [is_delegated(), is_delegated()] == [False, False]


def test_two_at_once(gimp):
    source, arguments = noise(size=(1500, 1000)), {"radius": 100, "device": "gpu"}
    alone = gimp.filter("bilateral", source, arguments)
    with Gimp() as other, ThreadPoolExecutor() as pool:
        other.eval("1")
        for result in pool.map(lambda g: g.filter("bilateral", source, arguments), [gimp, other]):
            assert_same_bits(result, alone)


def test_memory_stays_flat(_gimp):
    with Gimp({"GPU_FILTERS_DEVICE": "gpu"}) as gimp:
        image = gimp.open(noise(size=(256, 256)))
        gimp.pdb("gimp-image-undo-disable", image)
        [layer] = gimp.layers(image)

        def run_and_weigh(count):
            for i in range(count):
                effects.merge(gimp, ("bilateral", "median", "guided", "canny")[i % 4], layer, {})
            chunks = effects.chunks(gimp.new_output())
            assert len(chunks) >= count and all(chunk.on_gpu for chunk in chunks)
            status = Path(f"/proc/{gimp.process.pid}/status").read_text()
            return np.array([int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) << 10, -free_on_card()])

        before = run_and_weigh(100)
        growth = run_and_weigh(1000) - before

    print(f"# after 1,000 runs, the host's and the card's memory grew by {growth >> 10} KB")
    assert growth.max() < 16 * MEGABYTE


if __name__ == "__main__":
    with Gimp() as session:
        sys.exit(tap.run(session, [sys.modules[__name__]], sys.argv[1:]))
