"""The system's own programs, which are not on every root shell's PATH."""

import os
import shutil
from typing import Optional

from .._base.errors import Refusal, last_lines
from .._base.guarded_paths import exposed_at
from .child import Finished, run_command

_SYSTEM_FOLDERS = ("/usr/sbin", "/usr/bin", "/sbin", "/bin")


def find_tool(name: str) -> Optional[str]:
    """Where sudo keeps the login's PATH, the user's environment comes first in it."""
    for folder in [*filter(os.path.isabs, os.get_exec_path()), *_SYSTEM_FOLDERS]:
        path = shutil.which(name, path=folder)
        if path and (folder in _SYSTEM_FOLDERS or os.getuid() != 0 or not exposed_at(folder)):
            return path
    return None


def require_tool(name: str) -> str:
    path = find_tool(name)
    if path is None:
        package = "the package e2fsprogs" if name == "mkfs.ext4" else "it"
        raise Refusal(f"The board has no {name}. Install {package} with apt and run again.")
    return path


def try_tool(name: str, *arguments: str) -> Finished:
    return run_command([require_tool(name), *arguments])


def run_tool(name: str, *arguments: str) -> None:
    finished = try_tool(name, *arguments)
    if finished.status:
        command = " ".join([name, *arguments])
        raise Refusal(f"{command} failed:\n{last_lines(finished.output)}\nPut that right and run again.")
