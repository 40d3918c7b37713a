"""What is wrong with a Docker, and is not for the collection to mend. The step refuses it, and the checks name it."""

import os
from typing import Iterator, List, Optional

from .._base.changes import read_text
from .._base.errors import last_lines
from .._base.root import Root
from .._base.versions import numbers
from .._facts.docker import DAEMON_FILE, RUNTIME_PROGRAM, USUAL_ROOT, Config, has_program, named_root
from .._facts.dpkg import package_versions
from .._process.child import run_command
from .._process.tools import find_tool
from .._system.filesystems import outlasts_a_reboot, room_at
from .._system.shell import SERVICE_PATH
from . import daemon
from .config import CONTAINERD_FILE
from .placement import ROOT_FLAGS, Places, unused_store

_TOOLKIT = "nvidia-container-toolkit"
_WITH_THE_RUNTIME = ("nvidia-container-toolkit-base", "nvidia-container-runtime")


def _complaint() -> str:
    """Before 23 there is no --validate. An unknown log level ends it as surely, once it has read the file."""
    dockerd, path = find_tool("dockerd"), ":".join(SERVICE_PATH)
    if not (dockerd and (read_text(DAEMON_FILE) or "").lstrip().startswith("{")):
        return ""
    said = run_command([dockerd, "--validate"], PATH=path).output
    said = run_command([dockerd, "--log-level=none"], PATH=path).output if "unknown flag" in said else said
    is_about_the_file = "unable to configure the Docker daemon" in said and "from flag: none" not in said
    return last_lines(said, 2) if is_about_the_file and "default runtime" not in said else ""


def faults_of(config: Config, info: Optional[daemon.Info]) -> Iterator[str]:
    if Root().is_closed(DAEMON_FILE):
        return
    complaint = _complaint()
    if complaint:
        yield f"Docker would not start with {DAEMON_FILE}: {complaint}\nCorrect that."
    named = os.path.realpath(named_root(config) or USUAL_ROOT)
    if info and info.root != named and not daemon.flags() & ROOT_FLAGS:
        yield (
            f"Docker runs from {info.root}, but by {DAEMON_FILE} its next start is from {named}. If you mean that, run "
            f"'sudo systemctl restart docker'. Otherwise name {info.root} as \"data-root\" in that file."
        )
    packages = {} if has_program(Root(), RUNTIME_PROGRAM) else package_versions(Root())
    holders = [name for name in _WITH_THE_RUNTIME if name in packages]
    if numbers(packages.get(_TOOLKIT, "")) >= (1, 6):  # Before that, the runtime had a package of its own.
        holders.append(_TOOLKIT)
    if holders:
        yield f"{RUNTIME_PROGRAM} is gone. Run 'sudo apt-get install --reinstall {' '.join(holders)}'."
    if info and info.uses_apparmor and not find_tool("apparmor_parser"):
        yield "No container can start without AppArmor's tools. Run 'sudo apt-get install apparmor'."


def risks_of(places: Places) -> List[str]:
    """Docker works today, in spite of these."""
    risks = [
        f"Docker's data is on {room_at(folder).mount}, which /etc/fstab does not mount at boot. "
        "Docker does not start without it."
        for folder in {room_at(each).mount: each for each in places}.values()
        if not outlasts_a_reboot(folder)
    ]
    unused = unused_store(places)
    if unused:
        risks.append(
            f"Docker does not use the images and containers in {unused}. Name that folder as root in {CONTAINERD_FILE} "
            "and run 'sudo systemctl restart containerd docker', or delete it."
        )
    return risks
