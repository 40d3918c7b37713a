"""What is found in a file once it is opened. Which keys it has depends on what kind of file it is."""

from typing import TypedDict


class FileContents(TypedDict, total=False):
    bytes: int
    installed_bytes: int
    # A wheel, and with the last two, torch's:
    version: str
    requires: list[str]
    cuda: str
    built_with: str | None
    # The private interpreter:
    machine: str
    unpacked_bytes: int
    # What a build made:
    filename: str
    name: str
    cautions: list[str]
    # Why a prebuilt torchvision is passed over:
    problem: str | None


class StoredFile(FileContents):
    sha256: str
