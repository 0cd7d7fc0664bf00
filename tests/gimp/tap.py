"""Runs the test_ functions of modules against one GIMP, and prints TAP.

A test takes the Gimp, then its case's values. One with a parameter named device runs on each of
GPUF_TEST_DEVICES ("cpu gpu" by default). Without a GPU it is skipped there, or fails if
GPU_FILTERS_REQUIRE_GPU is set.
"""

from __future__ import annotations

import inspect
import os
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from harness import WINE_HOME, Gimp, ScriptError

DEVICES = os.environ.get("GPUF_TEST_DEVICES", "cpu gpu").split()

Test = Callable[..., None]
_cases: dict[Test, list[tuple[Any, ...]]] = {}


class Skip(Exception):
    """Says why a test cannot run here."""


def skip_on_windows(reason: str) -> None:
    if WINE_HOME:
        raise Skip(reason)


def cases(values: Iterable[Any]) -> Callable[[Test], Test]:
    """Runs a test once for each value, or tuple of values."""

    def register(test: Test) -> Test:
        _cases[test] = [value if isinstance(value, tuple) else (value,) for value in values]
        return test

    return register


@cache
def _why_no_gpu(gimp: Gimp) -> str | None:
    try:
        gimp.filter("box-blur", np.zeros((8, 8, 1), np.uint8), {"device": "gpu"})
    except ScriptError as error:
        return str(error).split("failed: ")[-1]
    return None


def _run_on(test: Test, device: str, gimp: Gimp, *values: Any) -> None:
    if device == "gpu" and (reason := _why_no_gpu(gimp)):
        assert os.environ.get("GPU_FILTERS_REQUIRE_GPU", "") in ("", "0"), reason
        raise Skip(reason)
    test(gimp, *values, device=device)


def _collect(modules: Iterable[ModuleType]) -> Iterator[tuple[str, Test, tuple[Any, ...]]]:
    for module in modules:
        module_name = Path(inspect.getfile(module)).stem
        for name, test in vars(module).items():
            if not name.startswith("test_"):
                continue
            for values in _cases.get(test, [()]):
                path = [module_name, name, *(v for v in values if isinstance(v, str | int))]
                title = "/".join(str(part).removeprefix("test_") for part in path)
                if "device" in inspect.signature(test).parameters:
                    for device in DEVICES:
                        yield f"{title}/{device}", partial(_run_on, test, device), values
                else:
                    yield title, test, values


def _comment(text: str) -> None:
    for line in text.splitlines():
        print(f"# {line}", flush=True)


def run(gimp: Gimp, modules: Iterable[ModuleType], patterns: list[str]) -> int:
    """Runs the tests whose titles match a pattern, or all. Returns the exit status."""
    tests = [test for test in _collect(modules) if re.search("|".join(patterns), test[0])]
    status = 0 if tests else 1
    print(f"1..{len(tests)}", flush=True)
    for number, (title, test, values) in enumerate(tests, 1):
        gimp.new_output()
        try:
            test(gimp, *values)
            print(f"ok {number} - {title}", flush=True)
        except Skip as reason:
            print(f"ok {number} - {title} # SKIP {' '.join(str(reason).split())}", flush=True)
        except Exception:  # noqa: BLE001 - one test's fault must not end the run
            status = 1
            print(f"not ok {number} - {title}", flush=True)
            _comment(traceback.format_exc() + gimp.new_output())
    return status
