"""Python values as Script-Fu text, and back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|#?\(|\)|[^\s()"]+', re.DOTALL)


def literal(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str | Path):
        return '"' + re.sub(r'(["\\])', r"\\\1", str(value)) + '"'
    return str(value)


def _parse(token: str, rest: Iterator[str]) -> Any:
    if token in ("(", "#("):
        return [_parse(item, rest) for item in iter(rest.__next__, ")")]
    if token.startswith('"'):
        return re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], token[1:-1])
    for kind in (int, float):
        try:
            return kind(token)
        except ValueError:
            continue
    return {"#t": True, "#f": False}.get(token, token)


def parse(text: str) -> Any:
    """Lists and vectors both become lists."""
    tokens = iter(TOKEN.findall(text))
    return _parse(next(tokens), tokens)
