"""Installs with apt, always simulated first."""

import contextlib
import json
import os
import re
import shutil
import tempfile
from typing import Any, Dict, Iterator, List, Optional, Sequence, Tuple
from urllib.parse import quote

from .._base.addresses import without_secrets
from .._base.changes import Changes, read_text, write_atomically
from .._base.errors import Refusal, last_lines
from .._base.network_faults import clock_advice, network_advice
from .._base.typed import TypedDict
from .._formats.wheel_size import megabytes
from .._process.child import Finished, run_command
from .._system.filesystems import room_at
from . import rules, sources
from .lock import Patience

# What an install was asked for, for as long as it runs.
JOURNAL = "/var/lib/dpkg/edgeml-jetson-unfinished.json"
JOURNAL_FORMAT = 1
# Where a bundle's packages arrive.
INBOX = "/var/cache/apt/edgeml-jetson"
LISTS_BYTES = 150_000_000
INSTALL = ("install", "--yes", "--no-install-recommends", "--no-upgrade")
KEEP_CONFIGURATION = ("--force-confdef", "--force-confold")
OPTIONS: Dict[str, Dict[str, Any]] = {
    "names": {"type": "list", "elements": "str", "default": []},
    "optional": {"type": "list", "elements": "str", "default": []},
    "lock_timeout": {"type": "float", "default": 600},
    "hold_l4t": {"type": "bool"},
}

_PRIVATE_LISTS = """
Dir::State::lists "{folder}/lists";
Dir::Cache "{folder}/cache";
Acquire::Languages "none";
Acquire::GzipIndexes "true";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""
_ONLY_SOURCE = """
Dir::Etc::sourcelist "{folder}/sources.list";
Dir::Etc::sourceparts "{folder}/nothing";
"""
# apt's own patience adds up to minutes for a source that is silent.
_BRISK = {"Acquire::http::Timeout": 10, "Acquire::Retries": 1}
_CHECK_THE_SOURCES = (
    "Check its network and clock, and that Ubuntu's universe and NVIDIA's sources "
    "(/etc/apt/sources.list.d/nvidia-l4t-apt-source.list) are enabled."
)


def run(*argv: str) -> Finished:
    # needrestart would restart a robot's services.
    return run_command(argv, DEBIAN_FRONTEND="noninteractive", NEEDRESTART_SUSPEND="1", APT_LISTCHANGES_FRONTEND="none")


def _listing(fields: Sequence[str]) -> str:
    listing = run("dpkg-query", "--show", "--showformat=" + "\t".join(f"${{{field}}}" for field in fields) + "\n")
    if listing.status:
        raise Refusal(f"dpkg cannot list the board's packages:\n{last_lines(listing.output)}\nRepair it and run again.")
    return listing.output


def dpkg_rows(*fields: str) -> List[List[str]]:
    return [line.split("\t") for line in _listing(fields).splitlines() if line.count("\t") == len(fields) - 1]


def _states() -> Dict[str, str]:
    return rules.parse_states(_listing(("db:Status-Status", "Package", "Provides")))


def _journal() -> List[str]:
    text = read_text(JOURNAL)
    return list(json.loads(text)["packages"]) if text else []


class Apt:
    """With the board's own sources."""

    lacks = "The board's apt sources do not offer"
    to_get = _CHECK_THE_SOURCES
    to_mend = "Put the board's apt sources or held packages right and run again."

    def __init__(
        self, patience: Patience, options: Sequence[str] = ("-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache=")
    ) -> None:
        self.patience = patience
        self.options = options
        self.update_errors = ""
        self.unreached: Dict[str, str] = {}

    def update(self, *options: str) -> None:
        """A source that is down is no reason to stop, as long as the packages can still be found."""
        while True:
            output = run("apt-get", *self.options, *options, "update").output
            if "Could not get lock" not in output:
                break
            self.patience.spend(last_lines(output, 2))
        errors = re.findall(r"^(?:E: |W: Failed|W: .*(?:GPG|OpenPGP)).*", without_secrets(output), re.MULTILINE)
        self.update_errors = "\n".join(line[:500] for line in errors[:5])
        self.unreached = sources.unreached(without_secrets(output))

    def _out_of_reach(self, names: Sequence[str], addresses: Sequence[str]) -> Refusal:
        said = "\n".join(f"{address}: {self.unreached[address][:300]}" for address in sorted(addresses)[:5])
        advice = network_advice(said) or "Check the board's network, and apt's proxy."
        return Refusal(
            f"The board needs {', '.join(names)} from apt, and cannot reach these sources:\n{said}\n{advice} "
            "A board without a network can be served from a bundle, with jetson_offline."
        )

    def lacking(self, names: Sequence[str]) -> Refusal:
        if self.unreached:
            return self._out_of_reach(names, list(self.unreached))
        advice = clock_advice(self.update_errors) or self.to_get
        return Refusal(f"{self.lacks} {', '.join(names)}. {advice}\n{self.update_errors}".strip())

    def _require_reach(self, names: Sequence[str], arguments: Sequence[str]) -> None:
        """Old lists let a simulation pass where no download can."""
        if not self.unreached:
            return
        wanted = sources.downloads(run("apt-get", *self.options, "--print-uris", *arguments).output)
        needed = [source for source in self.unreached if any(address.startswith(source) for address in wanted)]
        if needed:
            raise self._out_of_reach(names, needed)

    def offered(self, names: Sequence[str]) -> List[str]:
        # For a name that it does not know, apt would try a regular expression.
        listing = run("apt-cache", *self.options, "showpkg", *names).output if names else ""
        known = re.findall(r"^Package: (\S+)$", listing, re.MULTILINE)
        return [name for name in names if name in known]

    def simulate(self, names: Sequence[str], optional: Sequence[str]) -> Tuple[List[str], List[rules.Operation]]:
        """The arguments for apt-get, and the steps that it would take."""
        states = _states()
        rules.refuse_unfinished_l4t(states)
        offered = self.offered([*names, *optional])
        absent = [name for name in names if name not in offered]
        if absent:
            raise self.lacking(absent)
        half_unpacked = [name for name, state in states.items() if state == "half-installed"]
        arguments = [*INSTALL, *offered, *half_unpacked]
        if rules.unfinished(states):
            arguments.append("--fix-broken")
        if half_unpacked:
            arguments.remove("--no-upgrade")
            arguments.append("--reinstall")
        simulation = run("apt-get", *self.options, "--simulate", *arguments)
        if simulation.status:
            said = last_lines(simulation.output, 8)
            advice = [self.update_errors, network_advice(self.update_errors), self.to_mend]
            raise Refusal("\n".join([f"apt cannot install {', '.join(offered)}:", said, *filter(None, advice)]))
        steps = rules.parse_simulation(simulation.output)
        rules.refuse_harmful(steps, offered)
        self._require_reach(offered, arguments)
        return arguments, steps

    def sizes(self, steps: Sequence[rules.Operation]) -> Tuple[int, int]:
        """The bytes to download, and those installed."""
        exact = [f"{step.package}={step.version}" for step in steps if step.verb != "configure"]
        records = run("apt-cache", *self.options, "show", *exact).output if exact else ""
        download, installed_kib = (
            sum(int(size) for size in re.findall(rf"^{field}: (\d+)$", records, re.MULTILINE))
            for field in ("Size", "Installed-Size")
        )
        return download, installed_kib * 1024


class _BundleApt(Apt):
    """With a bundle's packages as the only source."""

    lacks = "jetson_offline is set, and the store lacks the apt packages"
    to_get = "Set jetson_cache_dir to a bundle that was made for this kind of board with the same variables."
    to_mend = "The bundle's packages do not fit this board's. Make a new bundle from a board that is like it."


@contextlib.contextmanager
def private_lists(more_settings: str = "") -> Iterator[Tuple[str, List[str]]]:
    """A temporary folder for package lists, so that not even the board's lists change, and apt's options for it."""
    with tempfile.TemporaryDirectory(prefix="jetson-apt-") as folder:
        os.chmod(folder, 0o755)  # apt downloads as a user of its own.
        for subfolder in ("lists/partial", "cache/archives/partial", "nothing"):
            os.makedirs(os.path.join(folder, subfolder))
        write_atomically(f"{folder}/apt.conf", (_PRIVATE_LISTS + more_settings).format(folder=folder))
        yield folder, ["--config-file", f"{folder}/apt.conf"]


@contextlib.contextmanager
def _bundle_apt(index: str, patience: Patience) -> Iterator[Apt]:
    """The index names each file as pool/<sha256>.deb, and apt checks it against that hash."""
    with private_lists(_ONLY_SOURCE) as (folder, options):
        write_atomically(f"{folder}/bundle/Packages", index)
        os.symlink(INBOX, f"{folder}/bundle/pool")
        write_atomically(f"{folder}/sources.list", f"deb [trusted=yes] file:{quote(folder)}/bundle ./\n")
        apt = _BundleApt(patience, options)
        apt.update()
        yield apt


def refuse_without_room_for_lists() -> None:
    room = room_at(tempfile.gettempdir())
    if room.free < LISTS_BYTES:
        raise Refusal(
            f"Too little space on {room.mount}: {megabytes(LISTS_BYTES)} is needed for apt's package lists alone, "
            f"and {megabytes(room.free)} is free. Free some space and run again."
        )


def _brisk_options() -> List[str]:
    """Unless the board has settings of its own for a poor link."""
    own = run("apt-config", "dump").output.lower()
    return [f"-o{name}={value}" for name, value in _BRISK.items() if f"\n{name.lower()} " not in own]


@contextlib.contextmanager
def _apt_for(index: Optional[str], patience: Patience, check_mode: bool) -> Iterator[Apt]:
    if index is not None:
        with _bundle_apt(index, patience) as apt:
            yield apt
    elif check_mode:
        refuse_without_room_for_lists()
        with private_lists() as (folder, options):
            apt = Apt(patience, options)
            apt.update(*_brisk_options())
            if apt.update_errors:
                sources.borrow_lists(f"{folder}/lists")
            yield apt
    else:
        apt = Apt(patience, ())
        apt.update()
        yield apt


def _install(apt: Apt, names: Sequence[str], optional: Sequence[str]) -> List[rules.Operation]:
    patience = apt.patience
    while True:
        patience.wait_for_locks()
        if any(name.isdigit() for name in os.listdir("/var/lib/dpkg/updates")):
            # dpkg was cut off, and apt will not start until this has run. What it leaves undone, apt finishes.
            rules.refuse_unfinished_l4t(_states())
            run("dpkg", *KEEP_CONFIGURATION, "--configure", "--pending")
        arguments, steps = apt.simulate(names, optional)
        write_atomically(JOURNAL, json.dumps({"format": JOURNAL_FORMAT, "packages": names}))
        dpkg_options = [f"-oDpkg::Options::={option}" for option in KEEP_CONFIGURATION]
        options = [*apt.options, *dpkg_options, "-oAPT::Keep-Downloaded-Packages=false", "--no-remove"]
        installed = run("apt-get", *options, *arguments)
        if installed.status == 0 or not rules.unfinished(_states()):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(JOURNAL)
        if installed.status == 0:
            return steps
        if "Could not get lock" not in installed.output:
            said = last_lines(without_secrets(installed.output))
            advice = network_advice("\n".join(re.findall(r"^E: Failed to fetch .*", said, re.MULTILINE)))
            raise Refusal(f"apt failed:\n{said}\n{advice or 'Put that right.'} Run again to resume.")
        patience.spend(last_lines(installed.output, 2))


def _steps(apt: Apt, names: Sequence[str], optional: Sequence[str], check_mode: bool) -> List[rules.Operation]:
    return apt.simulate(names, optional)[1] if check_mode else _install(apt, names, optional)


def outstanding(names: Sequence[str], optional: Sequence[str]) -> Optional[Tuple[List[str], List[str]]]:
    """The two lists without what is installed, or None where there is nothing to do."""
    rules.check_names([*names, *optional])
    interrupted = os.path.exists(JOURNAL)
    if not (names or optional or interrupted):
        return None
    states = _states()
    missing = [name for name in dict.fromkeys([*names, *_journal()]) if states.get(name) != "installed"]
    optional = [name for name in optional if states.get(name) != "installed"]
    return (missing, optional) if missing or optional or interrupted else None


class _FromBundle(TypedDict, total=False):
    unpacks: List[str]


class EnsuredPackages(_FromBundle):
    packages: List[str]
    download_bytes: int
    installed_bytes: int


def ensure_packages(
    names: Sequence[str], optional: Sequence[str], lock_timeout: float, changes: Changes, index: Optional[str] = None
) -> EnsuredPackages:
    """With an index, the packages come from a bundle and the board's own sources are not asked."""
    result: EnsuredPackages = {"packages": [], "download_bytes": 0, "installed_bytes": 0}
    interrupted, wanted = os.path.exists(JOURNAL), outstanding(names, optional)
    if wanted is None:
        return result
    missing, optional = wanted

    patience = Patience(lock_timeout)
    patience.wait_for_locks()
    rules.refuse_unfinished_l4t(_states())
    with _apt_for(index, patience, changes.check_mode) as apt:
        try:
            steps = _steps(apt, missing, optional, changes.check_mode)
        except Refusal as refusal:
            if not optional:
                raise
            steps = _steps(apt, missing, [], changes.check_mode) if missing or os.path.exists(JOURNAL) else []
            changes.warnings.append(f"Going on without {', '.join(optional)}, which torch may need. {refusal}")
            optional = []
        if changes.check_mode:
            result["download_bytes"], result["installed_bytes"] = apt.sizes(steps)
    result["packages"] = sorted({step.package for step in steps})
    if index is not None:
        result["unpacks"] = [f"{step.package}={step.version}" for step in steps if step.verb != "configure"]
    if steps or interrupted:
        changes.begin(f"install with apt: {' '.join(result['packages'])}" if steps else "finish an apt install")
    for name in optional:
        if name not in result["packages"]:
            changes.warnings.append(f"{apt.lacks} {name}, which torch may need.")
    return result


def clear_inbox(changes: Changes) -> None:
    if os.path.exists(INBOX) and changes.begin(f"remove {INBOX}"):
        shutil.rmtree(INBOX)
