"""What the checks find out about Docker, and inside its images."""

import os
import secrets
from functools import partial
from typing import List, Optional, Sequence

from .._base.errors import Refusal, last_lines
from .._base.root import Root
from .._base.typed import TypedDict
from .._checks.session import Computed, check_in, chosen_checks
from .._checks.table import CHECKS, VISION
from .._docker import daemon, journal
from .._docker.config import read_config
from .._docker.faults import faults_of, risks_of
from .._docker.guard import is_guarded, stale_links
from .._docker.images import image_id
from .._docker.kernel import raw_table_problem
from .._docker.placement import is_our_link, places_of
from .._facts.docker import DAEMON_FILE, RUNTIME, RUNTIME_PROGRAM, Config, DockerFacts, has_program, runtime_path
from .._model.system import Image, SystemWishes
from .._system.filesystems import room_at
from .._system.groups import is_member

_FIND = """
for python in python3 python; do
    command -v $python >/dev/null && exec $python -c "
import sys
find = __import__('importlib.util').util.find_spec if sys.version_info[0] > 2 else lambda name: None
print(' '.join(['jetson: $python'] + [name for name in ('torch', 'torchvision') if find(name)]))"
done
echo jetson: none
"""


class FoundImage(TypedDict):
    name: str
    has_torch: bool  # By its name.
    doubt: Optional[str]
    has_shell: bool
    is_there: bool
    problem: Optional[str]  # Why it, or its Python, does not start.
    computed: Optional[Computed]


class FoundDocker(TypedDict):
    is_asked: bool  # The daemon itself has answered.
    faults: List[str]  # Each with its way out.
    differences: List[str]  # What the step would mend.
    risks: List[str]
    raw_table: Optional[str]
    images: List[FoundImage]


def needs_root(wishes: SystemWishes) -> bool:
    if os.geteuid() == 0 or not wishes.docker:
        return False
    return Root().is_closed(DAEMON_FILE) or (daemon.SERVICE.is_active() and not daemon.may_ask())


def _container(name: str, image: str) -> List[str]:
    """By its id, so that nothing is pulled. Its own entry point is not run: that may start the robot."""
    options = ["--rm", "--interactive", f"--name={name}", "--network=none", f"--runtime={RUNTIME}", "--log-driver=none"]
    return ["run", *options, "--no-healthcheck", "--entrypoint=sh", image]


def _check_image(image: Image, checks: Sequence[str], timeout: float) -> FoundImage:
    found, name = image_id(image), f"jetson-check-{secrets.token_hex(6)}"
    result: FoundImage = {
        "name": image.name,
        "has_torch": image.has_torch,
        "doubt": image.doubt,
        "has_shell": True,
        "is_there": bool(found),
        "problem": None,
        "computed": None,
    }
    if found is None:
        return result
    remove = partial(daemon.try_docker, "rm", "--force", "--volumes", name)
    looked = daemon.try_docker(*_container(name, found), "-c", _FIND, seconds=timeout)
    remove()
    answers = [line.split()[1:] for line in looked.output.splitlines() if line.startswith("jetson: ")]
    result["has_shell"] = '"sh": executable file not found' not in looked.output
    if not answers and result["has_shell"]:
        result["problem"] = last_lines(looked.output, 4) or f"it did not start in {timeout:g} seconds"
    elif answers and "torch" in answers[-1]:
        python, *packages = answers[-1]
        names = chosen_checks(checks, [])
        names = [each for each in names if "torchvision" in packages or VISION not in (each, *CHECKS[each].needs)]
        result["computed"] = check_in([*daemon.client(), *_container(name, found)], remove, python, timeout, names)
    return result


def _differences(wishes: SystemWishes, config: Config, info: daemon.Info, user: str) -> List[str]:
    places, wanted = places_of(config, info), os.path.realpath(wishes.data_dir) if wishes.data_dir else None
    faults = {
        f"its default runtime is {info.default_runtime}, not {RUNTIME}": info.default_runtime != RUNTIME,
        f"after a restart its default runtime would not be {RUNTIME}": (
            info.default_runtime == RUNTIME and config.get("default-runtime") != RUNTIME
        ),
        f"its data is in {places.root}, not {wishes.data_dir}": (
            wanted not in (None, places.root) or is_our_link(wishes.data_dir, config)
        ),
        f"its images are in {places.store}, not on the drive of {wanted}": (
            wanted == places.root and room_at(places.store).device != room_at(places.root).device
        ),
        "nothing keeps it from starting afresh without its drive": (
            any(room_at(folder).mount != "/" for folder in places) and not is_guarded(*places)
        ),
        **{f"the link {link} leads nowhere": True for link in stale_links(places.root)},
        "a move of its data was cut off": journal.is_open(),
        "it does not start at boot": not daemon.SERVICE.starts_at_boot(),
        f"{user} is not in the group {daemon.GROUP}": not is_member(user, daemon.GROUP),
    }
    return [text for text, is_so in faults.items() if is_so]


def examine_docker(
    facts: DockerFacts, wishes: SystemWishes, user: str, checks: Sequence[str], timeout: float
) -> FoundDocker:
    found: FoundDocker = {
        "is_asked": False,
        "faults": [],
        "differences": [],
        "risks": [],
        "raw_table": None,
        "images": [],
    }
    try:
        config, info = read_config(), daemon.info()
        found["faults"] += faults_of(config, info)
        program = runtime_path(config) or RUNTIME_PROGRAM
        if (wishes.docker or runtime_path(config)) and not has_program(Root(), program):
            found["differences"].append(f"NVIDIA's runtime {program} is not installed")
        if config.get("iptables") is not False and not (info and info.skips_raw_table):
            found["raw_table"] = raw_table_problem(info.version if info else facts["version"])
        if info:
            found["is_asked"] = True
            found["differences"] += _differences(wishes, config, info, user) if wishes.docker else []
            found["risks"] = risks_of(places_of(config, info)) if wishes.docker else []
            found["images"] = [_check_image(image, checks, timeout) for image in wishes.images]
    except Refusal as refusal:
        found["faults"].append(str(refusal))
    return found
