"""Breaks text into lines for a person to read."""

import re
import textwrap
from typing import List

from .names import printable

WIDEST, NARROWEST = 120, 40
_COMMAND = re.compile(r"`[^`]+`|(?<!\w)'[^']+'(?!\w)")
_UNBROKEN = "\0"  # printable leaves none in a text.


def lines_of(paragraph: str, width: int, first_indent: str, indent: str) -> List[str]:
    """A quoted command stays on one line, where it can be copied."""
    lines = textwrap.wrap(
        _COMMAND.sub(lambda command: command.group().replace(" ", _UNBROKEN), printable(paragraph)),
        max(NARROWEST, min(width, WIDEST)),
        initial_indent=first_indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace(_UNBROKEN, " ") for line in lines]
