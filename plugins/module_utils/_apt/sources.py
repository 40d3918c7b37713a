"""Which of apt's sources are out of reach, and whether an install depends on one."""

import os
import re
from typing import Dict, List

from .._base.addresses import public_address

LISTS = "/var/lib/apt/lists"
ARCHIVES = "/var/cache/apt/archives"
# Only a source's first file counts. One that is missing or badly signed does not keep packages from coming.
_UNREACHED = re.compile(
    r"^[EW]: Failed to fetch ((?:https?|ftp)://\S+?/)(?:dists/\S+/|\./)?(?:InRelease|Release)  (?!404 )(.*)",
    re.MULTILINE,
)
_COMPRESSED = re.compile(r"\.(gz|lz4|xz|zst)$")


def unreached(update_output: str) -> Dict[str, str]:
    """Each source's address, with what apt said first about it."""
    return {public_address(address): said for address, said in reversed(_UNREACHED.findall(update_output))}


def downloads(printed_uris: str) -> List[str]:
    """From --print-uris, without what is in the board's own cache."""
    addresses = []
    for address, name, size in re.findall(r"^'(\S+)' (\S+) (\d+)", printed_uris, re.MULTILINE):
        cached = os.path.join(ARCHIVES, name)
        if not (os.path.isfile(cached) and os.path.getsize(cached) == int(size)):
            addresses.append(public_address(address))
    return addresses


def borrow_lists(folder: str) -> None:
    """For a source that an update could not renew, an install would go by the lists that the board already has."""
    fresh = {_COMPRESSED.sub("", name) for name in os.listdir(folder)}
    for name in os.listdir(LISTS) if os.path.isdir(LISTS) else ():
        if _COMPRESSED.sub("", name) not in fresh and os.path.isfile(os.path.join(LISTS, name)):
            os.symlink(os.path.join(LISTS, name), os.path.join(folder, name))
