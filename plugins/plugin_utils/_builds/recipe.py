"""What a recipe is. The recipes themselves are the files beside this one, named for what they build.

A build has a folder of its own on the board, with the edited source in source/. It leaves its result in out/: one
wheel, or lib/ and include/. Its PATH starts with a private virtual environment and the toolkit's bin, and it has
CUDA_HOME, TORCH_CUDA_ARCH_LIST, MAX_JOBS and CMAKE_BUILD_PARALLEL_LEVEL. In a recipe's own commands and variables,
{work} stands for that folder, {cuda} for the toolkit's and {jobs} for the number of jobs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...module_utils._formats.edits import Edit
from .._catalog.files import File

BUILD_WHEEL = ("python", "setup.py", "bdist_wheel", "--dist-dir={work}/out")


class Platform(NamedTuple):
    """What a recipe may depend on. Boards that agree on it get the same bytes."""

    machine: str
    l4t: str  # Such as 36.4.
    glibc: str
    python: str  # Such as 3.10.
    cuda: str  # The toolkit that compiles, such as 12.6. Empty beside a CPU-only torch.
    capability: str  # Such as 8.7.

    @property
    def arch(self) -> str:
        return f"sm_{self.capability.replace('.', '')}"


class Command(NamedTuple):
    """After a reboot or a lack of memory every step runs again, so each must keep what it has already done."""

    title: str
    argv: Sequence[str]
    folder: str = "source"
    verbatim: Sequence[str] = ()  # More arguments, from the user, in which braces mean nothing.


class Sign(NamedTuple):
    pattern: str  # A regular expression, searched for in each line of the log.
    meaning: str  # Completes "The build was stopped because ...".


@dataclass(frozen=True)
class Recipe:
    name: str
    tag: str | None
    source: File
    steps: Sequence[Command]
    disk_bytes: int  # The source and everything compiled from it.
    job_bytes: int  # The memory that one compiler job may take.
    least_memory_bytes: int  # Memory and swap together, with one job.
    duration: str  # Such as "10 to 20 minutes on an Orin, by owners' reports".
    needs_files: Sequence[str | tuple[str, ...]] = ()  # What the source must hold; of a tuple, any one.
    edits: Sequence[Edit] = ()
    files: Mapping[str, str] = field(default_factory=dict)  # Written into the build's folder, by relative path.
    variables: Mapping[str, str] = field(default_factory=dict)
    verbatim_variables: Mapping[str, str] = field(default_factory=dict)
    bad_signs: Sequence[Sign] = ()  # One of these stops the build at once.
    good_signs: Sequence[Sign] = ()  # So does the lack of one of these, once a line matches signs_end.
    signs_end: str | None = None  # Without such a line, they are looked for when the last step ends.
    hidden_programs: Sequence[str] = ()  # Kept off its PATH.
    has_gpu_code: bool = True
    needs_libraries: Sequence[str] = ()  # The result must link each, such as libcudnn.
    apt: Sequence[str] = ()  # For the builder, besides the compiler.
    optional_apt: Sequence[str] = ()
    runtime_apt: Sequence[str] = ()  # For every board that gets the result, the builder too.
    packages: Sequence[str] = ()  # pip requirements of the private environment.
    least_cmake: str | None = None  # None where CMake is not used. CMake 4 is never used: it rejects old projects.
    least_gcc: str | None = None
    revision: int = 1  # Raise it when a change to the recipe should make every board build again.
