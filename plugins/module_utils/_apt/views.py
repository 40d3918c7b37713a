"""apt as it sees the board's own sources, a bundle, or NVIDIA's CUDA source too. Nothing here installs."""

import contextlib
import os
import re
import tempfile
from typing import Dict, Iterator, List, Optional, Sequence, Tuple
from urllib.parse import quote

from .._base.addresses import without_secrets
from .._base.changes import write_atomically
from .._base.errors import Refusal, last_lines
from .._base.network_faults import clock_advice, network_advice
from .._formats.wheel_size import megabytes
from .._model.plan import AptWish
from .._system.filesystems import room_at
from . import cuda_source, rules, sources
from .commands import run, run_fetching
from .lock import Patience

# Where a bundle's packages arrive.
INBOX = "/var/cache/apt/edgeml-jetson"
LISTS_BYTES = 150_000_000
INSTALL = ("install", "--yes", "--no-install-recommends", "--no-upgrade")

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


def _listing(fields: Sequence[str]) -> str:
    listing = run("dpkg-query", "--show", "--showformat=" + "\t".join(f"${{{field}}}" for field in fields) + "\n")
    if listing.status:
        raise Refusal(f"dpkg cannot list the board's packages:\n{last_lines(listing.output)}\nRepair it and run again.")
    return listing.output


def dpkg_rows(*fields: str) -> List[List[str]]:
    return [line.split("\t") for line in _listing(fields).splitlines() if line.count("\t") == len(fields) - 1]


def package_states() -> Dict[str, str]:
    return rules.parse_states(_listing(("db:Status-Status", "Package", "Provides")))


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
        self.spared: List[str] = []
        self.banned: List[str] = []
        self.update_errors = ""
        self.unreached: Dict[str, str] = {}

    def update(self, *options: str) -> None:
        """A source that is down is no reason to stop, as long as the packages can still be found."""
        while True:
            output = run_fetching([*self.options, *options], ["update"]).output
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
        states = package_states()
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
        rules.refuse_unwanted(steps, offered, self.spared, self.banned)
        self._require_reach(offered, arguments)
        return arguments, steps

    def sizes(self, steps: Sequence[rules.Operation]) -> Tuple[Dict[str, int], int]:
        """The bytes to download for each package, and those installed in all."""
        exact = [f"{step.package}={step.version}" for step in steps if step.verb != "configure"]
        records = run("apt-cache", *self.options, "show", *exact).output if exact else ""
        controls = [dict(re.findall(r"^([\w-]+): (.*)$", text, re.MULTILINE)) for text in records.split("\n\n")]
        downloads = {each["Package"]: int(each["Size"]) for each in controls if "Size" in each}
        return downloads, 1024 * sum(int(each.get("Installed-Size", 0)) for each in controls)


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
def with_cuda_source(own: Apt, wish: AptWish, installs: bool = False) -> Iterator[Apt]:
    """The board's own sources, and NVIDIA's too if they lack a part of the toolkit."""
    parts = list(filter(cuda_source.is_from_it, [*wish.names, *wish.optional]))
    if wish.source is None or own.offered(parts) == parts:
        yield own
        return
    with private_lists(cuda_source.SETTINGS) as (folder, options):
        cuda_source.write_source(wish.source, folder)
        apt = Apt(own.patience, [*options, f"-oDir::Cache::archives={sources.ARCHIVES}"] if installs else options)
        apt.to_get = "Check the board's network and clock, and the address and fingerprint in jetson_cuda_source."
        apt.spared = cuda_source.SPARED
        apt.update()
        yield apt


@contextlib.contextmanager
def apt_for(wish: AptWish, index: Optional[str], patience: Patience, check_mode: bool) -> Iterator[Apt]:
    lacking = wish._replace(source=None) if index is not None else wish
    with _usual_apt(index, patience, check_mode) as own, with_cuda_source(own, lacking, not check_mode) as apt:
        apt.spared, apt.banned = [*apt.spared, *wish.spared], wish.banned
        yield apt


@contextlib.contextmanager
def _usual_apt(index: Optional[str], patience: Patience, check_mode: bool) -> Iterator[Apt]:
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
