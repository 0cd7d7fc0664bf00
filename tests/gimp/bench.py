"""Times the operations and procedures in GIMP 3, on a 24-megapixel photo, against their targets.

Each case's result is checked against the oracle before it is timed: all of it for 8-bit
operations, else a strip down and a strip across. A time is the median of its runs, from the
script's call to its return. Without a GPU, set GPUF_TEST_DEVICES=cpu.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import effects
import numpy as np
import oracle
import samples
import tap
from harness import Arguments, Gimp, gimp_version

# The photo is a small one, mirrored over and over, so the oracle need only do one period of it.
PERIOD = (800, 1200)
MARGIN = 16

STRIP = 64
LOOP_LAYERS = 20

SETTINGS: dict[str, Arguments] = {
    "bilateral": {"radius": 7, "window": "square"},
    "box-blur": {"radius": 3},
    "sobel": {},
}
RIVALS: dict[str, tuple[str, Arguments, float]] = {
    "bilateral": ("gegl:bilateral-filter", {"blur-radius": 7.0}, 150),
    "box-blur": ("gegl:box-blur", {"radius": 3}, 12),
    "sobel": ("gegl:edge-sobel", {}, 25),
}
DEPTHS = {"u16": ("PRECISION-U16-NON-LINEAR", 2), "float": ("PRECISION-FLOAT-NON-LINEAR", 4)}


def expect(name: str, photo: np.ndarray) -> np.ndarray:
    def compute(part: np.ndarray, border: str) -> np.ndarray:
        values = oracle.compute(name, part, {**SETTINGS[name], "border": border})
        return samples.from_unit(values / 255, "uint8")

    repeats = (photo.shape[0] // PERIOD[0], photo.shape[1] // PERIOD[1], 1)
    result = np.tile(compute(photo[: PERIOD[0], : PERIOD[1]], "wrap"), repeats)
    result[:MARGIN] = compute(photo[: 2 * MARGIN], "clamp")[:MARGIN]
    result[-MARGIN:] = compute(photo[-2 * MARGIN :], "clamp")[-MARGIN:]
    result[:, :MARGIN] = compute(photo[:, : 2 * MARGIN], "clamp")[:, :MARGIN]
    result[:, -MARGIN:] = compute(photo[:, -2 * MARGIN :], "clamp")[:, -MARGIN:]
    return result


@dataclass(frozen=True)
class Case:
    kind: str  # operation, procedure, loop, rival or baseline
    name: str
    device: str = "cpu"
    depth: str = "u8"

    def __str__(self) -> str:
        if self.kind in ("rival", "baseline"):
            return f"{RIVALS[self.name][0] if self.kind == 'rival' else self.name}, {self.depth}"
        return f"{self.name} {self.kind}, {self.device}, {self.depth}"


@dataclass
class Bench:
    photo: np.ndarray
    runs: int
    pattern: str
    expected: dict[str, Future[np.ndarray]]
    times: dict[Case, float] = field(default_factory=dict)

    def load(self, gimp: Gimp, depth: str = "u8") -> int:
        path = gimp.folder / "photo.ppm"
        if not path.exists():
            cv2.imwrite(str(path), self.photo[..., ::-1])
        image = gimp.load(path)
        if depth != "u8":
            gimp.eval(f"(gimp-image-convert-precision {image} {DEPTHS[depth][0]})")
        return image

    def check_part(self, gimp: Gimp, case: Case, image: int, box: tuple[int, ...]) -> None:
        x, y, width, height = box
        wanted = self.photo if case.kind == "baseline" else self.expected[case.name].result()
        path = gimp.folder / "result.ppm"

        part = gimp.pdb("gimp-image-duplicate", image)
        gimp.pdb("gimp-image-crop", part, width, height, x, y)
        if case.kind == "loop":
            gimp.pdb("gimp-image-flatten", part)
        if case.depth != "u8":
            gimp.eval(f"(gimp-image-convert-precision {part} PRECISION-U8-NON-LINEAR)")
        gimp.save(part, path)
        gimp.pdb("gimp-image-delete", part)

        got = cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB)
        difference = cv2.absdiff(got, wanted[y : y + height, x : x + width])
        assert difference.max() <= 1, f"{case}: {difference.max()} levels from the oracle"
        unequal = np.count_nonzero(difference) / difference.size
        assert case.depth != "u8" or unequal <= 0.01, f"{case}: {unequal:.1%} of samples differ"

    def check(self, gimp: Gimp, case: Case, image: int) -> None:
        height, width = self.photo.shape[:2]
        if (case.kind, case.depth) == ("operation", "u8"):
            self.check_part(gimp, case, image, (0, 0, width, height))
        else:
            self.check_part(gimp, case, image, (width - STRIP, 0, STRIP, height))
            self.check_part(gimp, case, image, (0, height // 2, width, STRIP))

    def run_once(self, gimp: Gimp, case: Case, original: int, check: bool) -> tuple[float, str]:
        image = gimp.pdb("gimp-image-duplicate", original)
        [layer] = gimp.layers(image)
        for _ in range(LOOP_LAYERS - 1 if case.kind == "loop" else 0):
            gimp.pdb("gimp-image-insert-layer", image, gimp.pdb("gimp-layer-copy", layer), -1, 0)
        gimp.new_output()

        start = time.monotonic()
        if case.kind == "operation":
            effects.merge(gimp, case.name, layer, SETTINGS[case.name])
        elif case.kind == "procedure":
            gimp.call(case.name, image, [layer], {**SETTINGS[case.name], "device": case.device})
        elif case.kind == "loop":
            call = gimp.call_text(case.name, image, [0], {**SETTINGS[case.name], "device": "auto"})
            each = f"(lambda (layer) {call.replace('(vector 0)', '(vector layer)')})"
            gimp.eval(f"(for-each {each} (vector->list (car (gimp-image-get-layers {image}))))")
        elif case.kind == "rival":
            effects.merge(gimp, RIVALS[case.name][0], layer, RIVALS[case.name][1])
        else:
            gimp.eval(f"(plug-in-{case.name} RUN-NONINTERACTIVE {image} (vector {layer}))")
        seconds = time.monotonic() - start

        breakdown = break_down(case, gimp.new_output(), start)
        if check:
            self.check(gimp, case, image)
        gimp.pdb("gimp-image-delete", image)
        return seconds, breakdown

    def measure(self, gimp: Gimp, cases: list[Case]) -> None:
        originals: dict[str, int] = {}
        for case in cases:
            if not re.search(self.pattern, str(case)):
                continue
            if case.depth not in originals:
                originals[case.depth] = self.load(gimp, case.depth)

            # No oracle may be running beside what is timed.
            for expected in self.expected.values():
                expected.result()

            original = originals[case.depth]
            results = [self.run_once(gimp, case, original, check=case.kind != "rival")]
            first = results[0][0]
            if first < 2:
                runs = self.runs if first < 0.5 else min(self.runs, 3)
                results = [self.run_once(gimp, case, original, check=False) for _ in range(runs)]

            seconds, breakdown = sorted(results)[len(results) // 2]
            self.times[case] = seconds
            each = " ".join(f"{1000 * result[0]:.0f}" for result in results)
            print(f"{case!s:38}{1000 * seconds:8.1f} ms (first {1000 * first:.0f}, then {each})")
            if breakdown:
                print(f"    {breakdown}")


def break_down(case: Case, output: str, start: float) -> str:
    """Also makes sure of the device."""
    if case.kind == "procedure":
        [device] = re.findall(r"ran on (.*) in ", output)
        assert case.device == "auto" or device.startswith("CPU") == (case.device == "cpu"), output
        stages = f"{device}: " + ", ".join(re.findall(r"trip: (.*)", output))
        return re.sub(r"(\d+) us", lambda at: f"{int(at[1]) / 1000 - 1000 * start:.0f}", stages)

    if case.kind != "operation":
        return ""

    chunks = effects.chunks(output)
    on_gpu = sum(chunk.on_gpu for chunk in chunks)
    assert chunks, output
    assert case.device == "auto" or on_gpu == (len(chunks) if case.device == "gpu" else 0), output
    parts = [[chunk.seconds, chunk.reading, chunk.writing] for chunk in chunks]
    seconds, reading, writing = 1000 * np.sum(parts, axis=0)
    return (
        f"{len(chunks)} chunks, {on_gpu} on the GPU; the module took {seconds:.1f} ms, "
        f"of which reading {reading:.1f} and writing {writing:.1f}"
    )


def list_targets() -> list[tuple[Case, Case, str, float]]:
    """Each is a ratio of two cases' times, and its bound."""
    targets = [
        (Case("rival", name), Case("operation", name, "gpu"), ">=", factor)
        for name, (_, _, factor) in RIVALS.items()
    ]
    targets.append(
        (Case("procedure", "bilateral", "gpu"), Case("baseline", "round-trip"), "<=", 1.3)
    )
    targets.append(
        (Case("baseline", "round-trip"), Case("procedure", "bilateral", "auto"), ">=", 2.2)
    )
    targets.append((Case("rival", "bilateral"), Case("operation", "bilateral"), ">=", 10))
    for depth, (_, size) in DEPTHS.items():
        for kind, name in [*(("operation", name) for name in SETTINGS), ("procedure", "bilateral")]:
            targets.append((Case(kind, name, "gpu", depth), Case(kind, name, "gpu"), "<=", size))
        for name in SETTINGS:
            deep = Case("operation", name, "cpu", depth)
            targets.append((deep, Case("operation", name), "<=", size))
    return targets


def report(times: dict[Case, float], table: Path | None) -> None:
    rows = [["case", "against", "ms", "against ms", "ratio", "target", "verdict"]]
    for top, bottom, relation, bound in list_targets():
        if top in times and bottom in times:
            ratio = times[top] / times[bottom]
            met = ratio >= bound if relation == ">=" else ratio <= bound
            ours, other = (bottom, top) if relation == ">=" else (top, bottom)
            figures = [f"{1000 * times[ours]:.1f}", f"{1000 * times[other]:.1f}", f"{ratio:.2f}"]
            verdict = "met" if met else "MISSED"
            rows.append([str(ours), str(other), *figures, f"{relation} {bound:g}", verdict])

    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    if table:
        table.write_text("".join("\t".join(row) + "\n" for row in rows))


def list_sessions(everything: bool) -> list[tuple[dict[str, str], list[Case]]]:
    """An operation has no device of its own, so each gets a GIMP with its environment."""

    def operations(device: str) -> list[Case]:
        depths = ["u8", *DEPTHS]
        return [Case("operation", name, device, depth) for depth in depths for name in SETTINGS]

    baseline = Case("baseline", "round-trip")
    on_cpu = [*operations("cpu"), Case("procedure", "bilateral", "cpu")]
    rivals = [Case("rival", name) for name in RIVALS]
    auto = [Case(kind, "bilateral", "auto") for kind in ("procedure", "loop", "operation")]
    no_gpu = {"GPU_FILTERS_DRIVER": "no-such-driver"}
    if "gpu" not in tap.DEVICES:
        return [(no_gpu, [*on_cpu, *auto[:2], baseline, *rivals])]

    # The procedures go first: CUDA starts sooner while another process holds the card.
    cold = [Case("procedure", "bilateral", "gpu", depth) for depth in ["u8", *DEPTHS]]
    return [
        ({}, auto),
        ({"GPU_FILTERS_DEVICE": "gpu"}, [baseline, *cold, *operations("gpu"), *rivals]),
        (no_gpu, on_cpu if everything else on_cpu[:1]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", help="a regular expression that picks cases")
    parser.add_argument("--all", action="store_true", help="adds more cases on the CPU")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--periods", type=int, default=5, help="a side's length; 5 makes 24 MP")
    parser.add_argument("--tsv", type=Path, help="a file for the table of targets")
    options = parser.parse_args()
    if gimp_version() < (3,):
        sys.exit("The benchmark needs GIMP 3.")

    height, width = (options.periods * side for side in PERIOD)
    photo = samples.mirrored_photo(width, height)
    version = ".".join(map(str, gimp_version()))
    print(f"GIMP {version}, {width} x {height} RGB, {len(os.sched_getaffinity(0))} cores")

    with ThreadPoolExecutor() as pool:
        expected = {name: pool.submit(expect, name, photo) for name in SETTINGS}
        bench = Bench(photo, options.runs, options.match, expected)
        try:
            for environment, cases in list_sessions(options.all):
                if any(re.search(options.match, str(case)) for case in cases):
                    with Gimp(environment) as gimp:
                        bench.measure(gimp, cases)
        finally:
            report(bench.times, options.tsv)


if __name__ == "__main__":
    main()
