"""The parts of a plan that are about the board's own services: Docker, power and jtop."""

from typing import List, NamedTuple, Optional

from .places import FileRef, Room


class Identity(NamedTuple):
    """One build of an image."""

    config: str  # The hash of its configuration.
    layers: List[str]  # The digests of its layers, unpacked.


class Image(NamedTuple):
    name: str  # With its tag, as the board knows it.
    has_torch: bool  # Otherwise the checks look for one.
    identity: Optional[Identity] = None  # Where no other build under that name will do.
    doubt: Optional[str] = None  # Why it is not known which build that is.


class Parcel(NamedTuple):
    """An image as the store has it."""

    name: str
    config: FileRef
    layers: List[FileRef]
    packed_bytes: int
    unpacked_bytes: int


class Docker(NamedTuple):
    data_dir: str
    is_named: bool  # Otherwise that folder is only a proposal.
    awaited_room: Optional[Room]  # What the drive will have, if the folder is on one that is yet to be mounted.
    apt: List[str]
    images: List[Image]
    staging: str


class Power(NamedTuple):
    """None leaves a setting alone."""

    mode: Optional[str] = None
    clocks: Optional[bool] = None
    fan: Optional[str] = None
    desktop: Optional[bool] = None
    may_reboot: bool = False
    is_the_controller: bool = False


class Jtop(NamedTuple):
    files: List[FileRef]  # jetson-stats first.
    apt: List[str]
    staging: str


class Claim(NamedTuple):
    """Space that a step is going to take."""

    purpose: str
    size: int
    room: Room


class SystemWishes(NamedTuple):
    """What the checks compare the board with."""

    docker: bool = False
    data_dir: Optional[str] = None
    images: List[Image] = []  # noqa: RUF012
    power: Power = Power()
    jtop: bool = False
