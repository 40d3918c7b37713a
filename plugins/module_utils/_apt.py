"""Installs with apt, always simulated first."""

import contextlib
import json
import os
import re
import tempfile
from typing import Any, Dict, List, Sequence, Tuple

from . import _apt_rules as rules
from ._apt_lock import Patience
from ._changes import Changes, read_text, write_atomically
from ._child import Finished, run_command
from ._errors import Refusal, last_lines
from ._filesystems import room_at
from ._wheel_size import megabytes

# What an install was asked for, for as long as it runs.
JOURNAL = "/var/lib/dpkg/edgeml-jetson-unfinished.json"
JOURNAL_FORMAT = 1
LISTS_BYTES = 150_000_000
INSTALL = ("install", "--yes", "--no-install-recommends", "--no-upgrade")
KEEP_CONFIGURATION = ("--force-confdef", "--force-confold")

_PRIVATE_LISTS = """
Dir::State::lists "{folder}/lists";
Dir::Cache "{folder}/cache";
Acquire::Languages "none";
Acquire::GzipIndexes "true";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""


def _run(*argv: str) -> Finished:
    # needrestart would restart a robot's services.
    return run_command(argv, DEBIAN_FRONTEND="noninteractive", NEEDRESTART_SUSPEND="1", APT_LISTCHANGES_FRONTEND="none")


def _states() -> Dict[str, str]:
    listing = _run("dpkg-query", "--show", "--showformat=${db:Status-Status}\t${Package}\t${Provides}\n")
    if listing.status:
        raise Refusal(f"dpkg cannot list the board's packages:\n{last_lines(listing.output)}\nRepair it and run again.")
    return rules.parse_states(listing.output)


def _journal() -> List[str]:
    text = read_text(JOURNAL)
    return list(json.loads(text)["packages"]) if text else []


class _Apt:
    def __init__(
        self, patience: Patience, options: Sequence[str] = ("-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache=")
    ) -> None:
        self.patience = patience
        self.options = options
        self.update_errors = ""

    def update(self) -> None:
        """A source that is down is no reason to stop, as long as the packages can still be found."""
        while True:
            output = _run("apt-get", *self.options, "update").output
            if "Could not get lock" not in output:
                break
            self.patience.spend(last_lines(output, 2))
        self.update_errors = "\n".join(re.findall(r"^(?:E: |W: Failed).*", output, re.MULTILINE)[:5])

    def offered(self, names: Sequence[str]) -> List[str]:
        # For a name that it does not know, apt would try a regular expression.
        listing = _run("apt-cache", *self.options, "showpkg", *names).output if names else ""
        known = re.findall(r"^Package: (\S+)$", listing, re.MULTILINE)
        return [name for name in names if name in known]

    def simulate(self, names: Sequence[str], optional: Sequence[str]) -> Tuple[List[str], List[rules.Step]]:
        """The arguments for apt-get, and the steps that it would take."""
        states = _states()
        rules.refuse_unfinished_l4t(states)
        offered = self.offered([*names, *optional])
        absent = [name for name in names if name not in offered]
        if absent:
            raise Refusal(
                f"The board's apt sources do not offer {', '.join(absent)}. Check its network and clock, and that "
                "Ubuntu's universe and NVIDIA's sources (/etc/apt/sources.list.d/nvidia-l4t-apt-source.list) are "
                f"enabled.\n{self.update_errors}".strip()
            )
        half_unpacked = [name for name, state in states.items() if state == "half-installed"]
        arguments = [*INSTALL, *offered, *half_unpacked]
        if rules.unfinished(states):
            arguments.append("--fix-broken")
        if half_unpacked:
            arguments.remove("--no-upgrade")
            arguments.append("--reinstall")
        simulation = _run("apt-get", *self.options, "--simulate", *arguments)
        if simulation.status:
            raise Refusal(
                f"apt cannot install {', '.join(offered)}:\n{last_lines(simulation.output, 8)}\n"
                "Put the board's apt sources or held packages right and run again."
            )
        steps = rules.parse_simulation(simulation.output)
        rules.refuse_harmful(steps, offered)
        return arguments, steps

    def sizes(self, steps: Sequence[rules.Step]) -> Dict[str, int]:
        exact = [f"{step.package}={step.version}" for step in steps if step.verb != "configure"]
        records = _run("apt-cache", *self.options, "show", *exact).output if exact else ""
        return {
            key: unit * sum(int(size) for size in re.findall(rf"^{field}: (\d+)$", records, re.MULTILINE))
            for key, field, unit in (("download_bytes", "Size", 1), ("installed_bytes", "Installed-Size", 1024))
        }


def _predict(
    names: Sequence[str], optional: Sequence[str], patience: Patience
) -> Tuple[List[rules.Step], Dict[str, int]]:
    """Simulate against fresh package lists in a temporary folder, so that not even the lists change."""
    room = room_at(tempfile.gettempdir())
    if room["free"] < LISTS_BYTES:
        raise Refusal(
            f"Too little space on {room['mount']}: {megabytes(LISTS_BYTES)} is needed for apt's package lists alone, "
            f"and {megabytes(room['free'])} is free. Free some space and run again."
        )
    with tempfile.TemporaryDirectory(prefix="jetson-apt-") as folder:
        os.chmod(folder, 0o755)  # apt downloads as a user of its own.
        for subfolder in ("lists/partial", "cache/archives/partial"):
            os.makedirs(os.path.join(folder, subfolder))
        write_atomically(f"{folder}/apt.conf", _PRIVATE_LISTS.format(folder=folder))
        apt = _Apt(patience, ["--config-file", f"{folder}/apt.conf"])
        apt.update()
        errors = apt.update_errors
        if errors and len(apt.offered(names)) < len(names):
            # The install would fall back on the lists that the board already has.
            apt = _Apt(patience)
            apt.update_errors = errors
        _, steps = apt.simulate(names, optional)
        return steps, apt.sizes(steps)


def _install(names: Sequence[str], optional: Sequence[str], patience: Patience) -> List[rules.Step]:
    apt = _Apt(patience, ())
    apt.update()
    while True:
        patience.wait_for_locks()
        if any(name.isdigit() for name in os.listdir("/var/lib/dpkg/updates")):
            # dpkg was cut off, and apt will not start until this has run. What it leaves undone, apt finishes.
            rules.refuse_unfinished_l4t(_states())
            _run("dpkg", *KEEP_CONFIGURATION, "--configure", "--pending")
        arguments, steps = apt.simulate(names, optional)
        write_atomically(JOURNAL, json.dumps({"format": JOURNAL_FORMAT, "packages": names}))
        dpkg_options = [f"-oDpkg::Options::={option}" for option in KEEP_CONFIGURATION]
        installed = _run("apt-get", *dpkg_options, "-oAPT::Keep-Downloaded-Packages=false", "--no-remove", *arguments)
        if installed.status == 0 or not rules.unfinished(_states()):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(JOURNAL)
        if installed.status == 0:
            return steps
        if "Could not get lock" not in installed.output:
            raise Refusal(f"apt failed:\n{last_lines(installed.output)}\nPut that right and run again to resume.")
        patience.spend(last_lines(installed.output, 2))


def ensure_packages(
    names: Sequence[str], optional: Sequence[str], lock_timeout: float, changes: Changes
) -> Dict[str, Any]:
    rules.check_names([*names, *optional])
    result: Dict[str, Any] = {"packages": [], "download_bytes": 0, "installed_bytes": 0}
    interrupted = os.path.exists(JOURNAL)
    if not (names or optional or interrupted):
        return result
    states = _states()
    missing = [name for name in dict.fromkeys([*names, *_journal()]) if states.get(name) != "installed"]
    optional = [name for name in optional if states.get(name) != "installed"]
    if not (missing or optional or interrupted):
        return result

    patience = Patience(lock_timeout)
    patience.wait_for_locks()
    rules.refuse_unfinished_l4t(_states())
    if changes.check_mode:
        steps, sizes = _predict(missing, optional, patience)
        result.update(sizes)
    else:
        steps = _install(missing, optional, patience)
    result["packages"] = sorted({step.package for step in steps})
    if steps or interrupted:
        changes.begin(f"install with apt: {' '.join(result['packages'])}" if steps else "finish an apt install")
    for name in optional:
        if name not in result["packages"]:
            changes.warnings.append(f"The board's apt sources do not offer {name}, which torch may need.")
    return result
