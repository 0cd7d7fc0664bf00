#!/usr/bin/python3
"""Count the single cases in Meson's testlog.json files or in .tap files, and fail if any failed."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

CASE = re.compile(r"^(not )?ok\b(.*)$", re.MULTILINE)
EXCUSED = re.compile(r"#\s*(skip|todo)", re.IGNORECASE)


def count_program(name: str, result: str, output: str) -> Counter[str]:
    """Count one test program, given Meson's verdict on it and its TAP output, if any."""
    counts: Counter[str] = Counter()
    for negated, description in CASE.findall(output):
        if EXCUSED.search(description):
            counts["skipped"] += 1
        elif negated:
            counts["failed"] += 1
            print(f"FAILED {name}:{description}")
        else:
            counts["passed"] += 1

    if result not in ("OK", "SKIP", "EXPECTEDFAIL"):
        if not counts["failed"]:
            counts["failed"] = 1
            print(f"FAILED {name}: it crashed, timed out or stopped early ({result})")
    elif not counts:
        counts["passed" if result == "OK" else "skipped"] = 1
    return counts


def main() -> int:
    total: Counter[str] = Counter()
    for log in map(Path, sys.argv[1:]):
        lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
        if not lines:
            total["failed"] += 1
            print(f"FAILED: no test ran, so there is nothing in {log}")
        elif log.suffix == ".tap":
            stopped = any(line.startswith("Bail out!") for line in lines)
            total += count_program(log.stem, "FAIL" if stopped else "OK", "\n".join(lines))
            continue
        for program in map(json.loads, lines):
            total += count_program(program["name"], program["result"], program.get("stdout") or "")

    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
