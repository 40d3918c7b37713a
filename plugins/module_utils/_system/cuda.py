"""Makes one toolkit the board's own, and lets a user reach the GPU."""

import glob
import os
import re
from typing import List, Optional

from .._base.changes import Changes, read_text
from .._base.errors import Refusal
from .._facts.toolkits import Toolkit, toolkit_named
from .._process.account import Account, gpu_groups
from .._process.tools import run_tool, try_tool
from . import ledger
from .groups import add_member
from .shell import MANAGED, cuda_variables, environment_file, shell_script, write_profile

ENVIRONMENT_FILE = "/etc/jetson/cuda.env"
# Sorts before the toolkits' own 000_cuda.conf in any locale, so that the chosen toolkit wins a shared soname.
LOADER_FILE = "/etc/ld.so.conf.d/000-0-edgeml-jetson.conf"
# A later run may add any of these to a toolkit whose runtime the loader knows already.
_ONE_OF_EACH_PACKAGE = ("libcudart", "libcufft", "libcurand", "libcusparse", "libnvToolsExt", "libcupti")


def chosen_toolkit(version: Optional[str], check_mode: bool) -> Optional[Toolkit]:
    """In check mode, a toolkit that apt has yet to install is taken to be where apt puts it."""
    toolkit = toolkit_named(version)
    if toolkit is None and version and check_mode:
        home = f"/usr/local/cuda-{version}"
        return Toolkit(version, home, True, f"{home}/lib64", None)
    return toolkit


def _is_in_cache(folder: str) -> bool:
    """By what the cache holds. The times of files say nothing on a board whose clock starts at 1970."""
    listed = re.findall(r" => (.*)$", try_tool("ldconfig", "-p").output, re.MULTILINE)
    cached = set(map(os.path.realpath, listed))
    libraries = [glob.glob(f"{glob.escape(folder)}/{name}.so.*") for name in _ONE_OF_EACH_PACKAGE]
    return all(cached.intersection(map(os.path.realpath, files)) for files in libraries if files)


def _register_libraries(toolkit: Optional[Toolkit], changes: Changes) -> None:
    if toolkit is None:
        changes.write(LOADER_FILE, None)
        return
    before, text = read_text(LOADER_FILE), f"{MANAGED}{toolkit.library_folder}\n"
    refreshes = (before != text or not _is_in_cache(toolkit.library_folder)) and changes.begin(
        "refresh the library cache", "the library cache", f"with {toolkit.library_folder}", "out of date"
    )
    if refreshes:  # First, so that a run which is cut off leaves no file that the cache has not caught up with.
        run_tool("ldconfig", toolkit.library_folder)
    changes.write(LOADER_FILE, text)
    if refreshes and before not in (None, text):  # The toolkit that the file used to name.
        run_tool("ldconfig")


def set_up_cuda(version: Optional[str], capability: Optional[str], user: str, changes: Changes) -> List[str]:
    """Returns the groups that the user was added to."""
    toolkit = chosen_toolkit(version, changes.check_mode)
    if version and toolkit is None:
        raise Refusal(
            f"dpkg lists CUDA {version} as installed, but /usr/local/cuda-{version} has neither nvcc nor libcudart. "
            "Reinstall the toolkit's packages on the board and run again."
        )
    if not (changes.check_mode or os.path.exists(ENVIRONMENT_FILE)):
        ledger.note(ledger.WHOLE)
    variables = cuda_variables(toolkit, capability)
    write_profile("cuda", shell_script(variables), changes)
    changes.write(ENVIRONMENT_FILE, environment_file(variables))
    _register_libraries(toolkit, changes)

    account = Account(user)
    lacking = [group.gr_name for group in gpu_groups() if group.gr_gid not in account.groups]
    for group in lacking:
        add_member(user, group, changes)
    return lacking
