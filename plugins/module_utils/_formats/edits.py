"""Edits to a source tree. The controller tries them on the archive, and the builder makes them."""

import re
from typing import NamedTuple

from .._base.errors import Refusal


class Edit(NamedTuple):
    file: str  # From the top of the source.
    pattern: str  # A regular expression, in which ^ and $ match at each line. It must match at least once.
    replacement: str
    purpose: str  # Completes "the edit that ...".

    def misfit(self, problem: str) -> Refusal:
        return Refusal(f"the edit that {self.purpose} does not apply: {problem}")

    def applied_to(self, text: str) -> str:
        edited = re.sub(self.pattern, self.replacement, text, flags=re.MULTILINE)
        if edited == text:
            raise self.misfit(f"{self.file} is not as it expects")
        return edited
