"""Where things lie on a board."""

from typing import Dict, List, NamedTuple, Optional, Union


class FileRef(NamedTuple):
    """A file of the store, under the name that it has on a board."""

    filename: str
    sha256: Optional[str]  # None until it is fetched or built.
    origin: str = ""


class Need(NamedTuple):
    """Asks the controller to send these, and to call again."""

    files: List[FileRef]
    inbox: str
    staged: Dict[str, str]  # The hashes of those that are there already, by name.


class Room(NamedTuple):
    """A filesystem, and the bytes that an ordinary user may still write to it."""

    device: Union[int, str]  # The path, for a drive that is yet to be mounted.
    mount: str
    kind: Optional[str]
    free: int


class Python(NamedTuple):
    executable: str
    base_executable: str
    version: str
    glibc: str
    has_venv: bool
    has_headers: bool
    lacks_distutils: bool


class Move(NamedTuple):
    to: str
    bytes: int  # What is left to copy.


class Place(NamedTuple):
    """One environment."""

    path: str
    storage: str  # Where its files lie, if the path is a link.
    exists: bool
    move: Optional[Move]
    staging: str
    python: Python
    is_system_python: bool
