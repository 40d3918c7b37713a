"""What an uninstall is told. It needs no plan: it goes by what it finds on the board."""

from typing import List, NamedTuple, Optional


class RemovalOrder(NamedTuple):
    steps: List[str]
    # Where to look, besides the places that the board's own records name.
    user: str
    venv: str
    data_dir: Optional[str]
    nvme_mount: str
    apt_lock_timeout: int


class Removal(NamedTuple):
    environments: List[str]
    data_folders: List[str]
    apt_lock_timeout: int
