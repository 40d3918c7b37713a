"""One build, as its builder gets it."""

from typing import Any, Dict, List, NamedTuple, Optional

from .places import FileRef


class Job(NamedTuple):
    folder: str
    user: str
    login: str
    result: str  # A pattern for its files, within the folder.
    cuda: str
    capability: str
    least_gcc: Optional[str]
    least_memory_bytes: int
    job_bytes: int
    disk_bytes: int
    jobs: Optional[int]  # None for auto.
    inputs: Dict[str, FileRef]  # Archives, by the folder that each is unpacked into.
    files: Dict[str, str]
    hidden_programs: List[str]
    # The rest is a recipe's, with its tuples as lists, which is how the runner reads them from order.json.
    edits: List[List[str]]
    steps: List[List[Any]]
    variables: Dict[str, str]
    verbatim_variables: Dict[str, str]
    bad_signs: List[List[str]]
    good_signs: List[List[str]]
    signs_end: Optional[str]
