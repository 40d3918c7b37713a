"""All that the doctor prints. Text from the board passes through here, and reaches the terminal as text."""

import json
import os
import re
import shutil
from typing import Any, TextIO

from .._base.names import printable, readable
from .._base.wrapping import NARROWEST, WIDEST, lines_of
from .._explain.torch_by_hand import INDENT

_COLOURS = {"passed": "32", "warning": "33", "failed": "1;31", "skipped": "2", "bold": "1"}
_OPTIONS = {
    "jetson_verify_python": "--python",
    "jetson_verify_service": "--service",
    "jetson_user": "--user",
    "import_first": "--import-first",
}


def in_own_words(message: str) -> str:
    """The code that the doctor shares with verify names that role's variables."""
    return re.sub(r"\b(jetson_\w+|import_first)\b", lambda name: _OPTIONS.get(name.group(), name.group()), message)


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._has_colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.width = max(NARROWEST, min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST))

    def _write(self, text: str) -> None:
        self._stream.buffer.write(f"{text}\n".encode())
        self._stream.flush()

    def line(self, text: str = "", label: str = "", style: str = "bold") -> None:
        """One line, whatever the text holds."""
        label, text = (printable(readable(part)).replace("\n", "\\n") for part in (label, text))
        self._write((f"\x1b[{_COLOURS[style]}m{label}\x1b[0m" if label and self._has_colour else label) + text)

    def prose(self, text: str, indent: str = "  ") -> None:
        for paragraph in printable(readable(text)).split("\n"):
            is_code = paragraph.startswith(INDENT)
            for line in [indent + paragraph] if is_code else lines_of(paragraph, self.width, indent, indent):
                self._write(line)

    def complain(self, problem: str) -> None:
        self.line(f"jetson-doctor: {in_own_words(' '.join(problem.split()))}")

    def json(self, value: Any) -> None:
        self._write(json.dumps(readable(value), indent=2))
