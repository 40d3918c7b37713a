"""The system's own programs, which are not on every root shell's PATH."""

import os
import shutil
from typing import Optional

from ._child import Finished, run_command
from ._errors import Refusal, last_lines


def find_tool(name: str) -> Optional[str]:
    return shutil.which(name, path=f"{os.environ.get('PATH', '')}:/usr/sbin:/usr/bin:/sbin:/bin".lstrip(":"))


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
