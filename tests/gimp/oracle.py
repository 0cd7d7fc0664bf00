"""Asks oracle-check, which GPUF_TEST_ORACLE names, about NumPy arrays."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

COMMAND = shlex.split(os.environ.get("GPUF_TEST_ORACLE", "oracle-check"))
TYPES = {"uint8": "u8", "uint16": "u16", "uint32": "u32", "float16": "half", "float32": "float"}

Arguments = Mapping[str, object]


def _run(folder: Path, name: str, source: np.ndarray, arguments: Arguments, *options: str) -> None:
    height, width, channels = source.shape
    source.tofile(folder / "input")
    command = [*COMMAND, f"--type={TYPES[source.dtype.name]}", f"--channels={channels}"]
    command += [f"--size={width}x{height}", f"--input={folder / 'input'}", *options, name]
    for key, value in arguments.items():
        command.append(f"{key}={str(value).lower() if isinstance(value, bool) else value}")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{name} {dict(arguments)}: {done.stdout}{done.stderr}"


def check(name: str, source: np.ndarray, arguments: Arguments, result: np.ndarray) -> None:
    """Fails unless the result keeps the accuracy rules."""
    assert (result.shape, result.dtype) == (source.shape, source.dtype)
    with tempfile.TemporaryDirectory() as folder:
        result.tofile(Path(folder, "result"))
        _run(Path(folder), name, source, arguments, f"--result={folder}/result")


def check_files(name: str, source: np.ndarray, arguments: Arguments) -> None:
    """Fails unless the files that the arguments name are right."""
    with tempfile.TemporaryDirectory() as folder:
        _run(Path(folder), name, source, arguments)


def compute(name: str, source: np.ndarray, arguments: Arguments) -> np.ndarray:
    """The result in float64, unrounded and unclipped."""
    with tempfile.TemporaryDirectory() as folder:
        _run(Path(folder), name, source, arguments, f"--write={folder}/values")
        return np.fromfile(Path(folder, "values")).reshape(source.shape)
