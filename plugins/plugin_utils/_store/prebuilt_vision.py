"""Tells a prebuilt torchvision that is gone or changed from one that this controller cannot reach just now."""

import re

from ...module_utils._base.addresses import public_address
from ...module_utils._base.errors import Refusal
from .._catalog.files import File

# As the store words them. Some hosts answer 403 for a file that they do not have.
_FINAL_ANSWER = r"(the server answered (?:403|404|410)|it has the wrong hash|it has changed|it is an HTML page)"
# pip says "from versions: none" without a network too.
_FINAL_FROM_INDEX = r"^the package index - .*(from versions: \d|\bGot +[0-9a-f]{64}|it offers )"


def why_lost(file: File, refusal: Refusal) -> str | None:
    """None unless each of its own addresses has answered. A mirror need not have it."""
    said = str(refusal)
    answers = [re.search(f"^{re.escape(public_address(url))} - {_FINAL_ANSWER}", said, re.M) for url in file.urls]
    if file.index and not re.search(_FINAL_FROM_INDEX, said, re.M | re.S):
        return None
    if file.path or not all(answers):
        return None
    return next((answer[1] for answer in answers if answer), "the package index no longer has it")
