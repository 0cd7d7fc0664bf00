#!/usr/bin/python3
"""Print adaptive-threshold's mean F-measure on pages whose truth is known, such as DIBCO's.

The folder holds pairs called SET_NAME_source.png and SET_NAME_target.png, with black writing.
"""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np


def read_ink(path):
    return cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) < 128


def f_measure(found, true):
    return 200 * (found & true).sum() / (found.sum() + true.sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="gpu-filters")
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", default=[""], help="how their names begin")
    parser.add_argument("--method", default="document")
    args = parser.parse_args()

    truths = {
        source: truth
        for name in args.sets
        for source in sorted(args.folder.resolve().glob(f"{name}*_source.png"))
        if (truth := source.with_name(source.name.replace("_source", "_target"))).exists()
    }
    if not truths:
        raise SystemExit(f"{args.folder} holds no such pairs; see --help")

    scores = defaultdict(list)
    with tempfile.TemporaryDirectory() as results:
        words = ["apply", "adaptive-threshold", "--method", args.method, "--quiet"]
        subprocess.run([args.command.resolve(), *words, "-o", results, *truths], check=True)
        for source, truth in truths.items():
            score = f_measure(read_ink(Path(results, source.name)), read_ink(truth))
            scores[source.name.split("_")[0]].append(score)

    scores["all"] = sum(scores.values(), [])
    print("set\tpages\tmean\tworst")
    for name, values in scores.items():
        print(f"{name}\t{len(values)}\t{np.mean(values):.1f}\t{min(values):.1f}")


if __name__ == "__main__":
    main()
