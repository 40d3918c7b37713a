"""What becomes known about an import, from the probes' answers to the report of import_facts."""

from typing import List, Optional

from .._base.typed import TypedDict


class Places(TypedDict, total=False):
    copies: List[str]
    namespace: List[str]


class Absent(TypedDict):
    absent: List[str]


class _Particulars(TypedDict, total=False):
    brings: List[str]
    metadata_version: str
    cpu_only: bool  # Only a trial of torchvision looks for this.


class ImportAnswer(_Particulars, total=False):
    status: str
    error: str
    path: str
    version: str
    gpu_archs: List[str]


class ImportEnding(TypedDict):
    status: str  # ok, missing, error, crashed or timeout
    error: Optional[str]
    signal: Optional[str]


class ImportStatus(ImportEnding, _Particulars):
    version: Optional[str]
    path: Optional[str]
    gpu_archs: Optional[List[str]]


class OrderFinding(ImportEnding):
    after: List[str]


class PackageCopy(TypedDict):
    path: str
    version: Optional[str]
    wins: bool


class ImportReport(ImportEnding):
    version: Optional[str]
    path: Optional[str]
    gpu_archs: Optional[List[str]]
    gpu_verdict: Optional[str]
    unreadable: List[str]
    duplicates: List[PackageCopy]
    import_order: List[OrderFinding]


def ending_of(tried: ImportEnding) -> ImportEnding:
    return {"status": tried["status"], "error": tried["error"], "signal": tried["signal"]}
