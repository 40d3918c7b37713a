"""Dotted numbers, compared as numbers."""

import re
from typing import Tuple


def numbers(version: str) -> Tuple[int, ...]:
    """The leading numbers: (9, 3, 0, 75) for 9.3.0.75-1."""
    found = re.match(r"\d{1,9}(\.\d{1,9})*", version)
    return tuple(int(part) for part in found.group().split(".")) if found else ()


def leading(version: str, count: int) -> str:
    return ".".join(str(part) for part in numbers(version)[:count])
