"""Dotted numbers, compared as numbers."""

import re
from typing import Tuple


def numbers(version: str) -> Tuple[int, ...]:
    """The leading numbers: (9, 3, 0, 75) for 9.3.0.75-1."""
    found = re.match(r"\d{1,9}(\.\d{1,9})*", version)
    return tuple(int(part) for part in found.group().split(".")) if found else ()


def leading(version: str, count: int) -> str:
    return ".".join(str(part) for part in numbers(version)[:count])


def released(version: str) -> str:
    """The release that a snapshot such as NVIDIA's 2.5.0a0+872d972e41 passes for. Any other version stays."""
    return re.sub(r"^([\d.]+)a0(?=\+|$).*", r"\1", version)


def is_in_range(version: str, bounds: str) -> bool:
    """For the ranges in our own data, such as ">=32.4,<36" or "!=9.*"."""
    for sign, bound, is_series in re.findall(r"(<|>=|==|!=)([\d.]*\d)(\.\*)?", bounds):
        limit = numbers(bound)
        found = numbers(version)[: len(limit) if is_series else None]
        found, limit = (each + (0,) * (max(len(found), len(limit)) - len(each)) for each in (found, limit))
        if not {"<": found < limit, ">=": found >= limit, "==": found == limit, "!=": found != limit}[sign]:
            return False
    return True
