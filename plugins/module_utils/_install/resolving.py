"""Has pip download or build a wheel for everything that the requirements need, installed or not."""

import hashlib
import os
import re
import shutil
import tempfile
import zipfile
from typing import Container, Dict, List, NamedTuple, Optional, Sequence
from urllib.parse import quote

from .._base.addresses import ON_THE_CONTROLLER, address_of, without_secrets
from .._base.errors import Refusal, last_lines
from .._base.hashes import file_sha256
from .._base.network_faults import network_advice
from .._base.versions import released
from .._environment.pip import Pip, take_secrets, without_address
from .._formats.distributions import is_unnamed, requirement_name, wheel_identity
from .._model.places import FileRef
from .._pip.downloads import Downloading
from .._pip.hooked import Hooks
from .._process.child import Finished
from .._process.retries import is_broken_transfer, with_retries
from .._system.staging import Staging
from .target import Target

_EMPTY = "+jetson"  # No index has such a version, so pip can take nothing but the empty wheel for it.
_OFTEN_NEEDED = ("cublas", "cuda-nvrtc", "cuda-runtime", "cudnn", "cufft", "curand", "cusolver", "cusparse")


class StoredWheel(NamedTuple):
    """One that the store has, so that pip need only be told what it requires."""

    file: FileRef
    metadata: List[str]
    marks: List[str]


class Resolving(NamedTuple):
    asked: Dict[str, List[str]]  # The requirements and the constraints.
    locked: List[str]
    secrets_file: Optional[str]
    timeout: int
    retries: int
    stored: List[StoredWheel]
    unpacks: bool


class Resolved(NamedTuple):
    folder: str
    files: List[FileRef]
    sizes: Dict[str, int]  # By name, of those that are in the folder. The store has the others.
    marks: Dict[str, str]  # The hashes of files for which the index gave none.


def _empty_wheel(folder: str, name: str, version: str, metadata: Sequence[str] = ()) -> str:
    stem = f"{name.replace('-', '_')}-{version}"
    path = os.path.join(folder, f"{stem}-py3-none-any.whl")
    files = {
        "METADATA": "\n".join(["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *metadata, ""]),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(path, "w") as wheel:
        for member, text in files.items():  # With no date: a zip file cannot hold that of a clock that was never set.
            wheel.writestr(zipfile.ZipInfo(f"{stem}.dist-info/{member}"), text)
    return path


def _wheels_in(folder: str) -> Dict[str, str]:
    return {wheel_identity(name)[0]: os.path.join(folder, name) for name in sorted(os.listdir(folder))}


def _way_out(finished: Finished, said: str, order: Resolving) -> str:
    if "Cannot find command 'git'" in said:
        return "A git+ address needs git on the board: run 'sudo apt install git' there, and then this again."
    if "is not a trusted or secure host" in said:
        return "pip passes over an index without https. If you trust it, add --trusted-host and its name to your file."
    if "HASHES FROM THE REQUIREMENTS FILE" in finished.output:
        return "If that file's hashes are for a PC alone, add those of the aarch64 wheels. Otherwise run again."
    if is_broken_transfer(finished):
        return (
            "A download stalled, was cut short or arrived damaged. Run again. "
            "On a poor link, raise jetson_download_timeout or jetson_download_retries."
        )
    fits = (
        f"Your packages must fit {', '.join(order.asked['constraints'][:20])}. Naming numpy in "
        "jetson_pytorch_packages lifts the bounds that only the board's own packages need. For one that asks too "
        "much, there is jetson_pytorch_no_deps."
    )
    if "ResolutionImpossible" in finished.output and not order.locked:
        return f"Loosen one of the versions that conflict. {fits}"
    offers = ", which must still offer the lock file's versions" if order.locked else ""
    return f"The board must reach its package index{offers}. {fits}"


class Resolver:
    def __init__(self, target: Target, staging: Staging, pip: Pip, pip_wheel: str, order: Resolving) -> None:
        self._target, self._pip, self._pip_wheel, self._order = target, pip, pip_wheel, order
        self._application, self._into = target.plan.application, staging.resolved
        self._secrets = take_secrets(order.secrets_file)
        self._sent = {str(file.sha256): staging.checked(file) for file in self._application.files}
        self._links, self._downloads = self._new_folder(), staging.kept
        self._stands_for: Dict[str, FileRef] = {}  # By the hash of an empty wheel.
        self._hooks = Hooks({}, Downloading(staging.kept, order.unpacks, self._empty_stored_wheels()))

    def _empty_stored_wheels(self) -> Dict[str, List[str]]:
        folder, by_mark = self._new_folder(), {}
        with self._target.account.acting():
            for file, metadata, marks in self._order.stored:
                name, version = wheel_identity(file.filename)
                about = f"Summary: Stands for {file.sha256}"
                path = os.path.join(folder, str(file.sha256))
                os.rename(_empty_wheel(folder, name, version, [about, *metadata]), path)
                self._stands_for[file_sha256(path)] = file
                by_mark.update({mark: [str(file.sha256), path] for mark in marks})
        return by_mark

    def _new_folder(self) -> str:
        with self._target.account.acting():
            return tempfile.mkdtemp(dir=self._pip.scratch)

    def _for_pip(self, line: str) -> str:
        """With its secret, and with the place where a file of the controller's has arrived."""
        sent = re.search(rf"{ON_THE_CONTROLLER}(\w+)/\S+", line)
        if not sent:
            return self._secrets.get(line, line)
        path = self._sent[sent.group(1)]
        address = f"file://{quote(os.fsencode(os.path.dirname(path) if line.startswith('-') else path))}"
        return line.replace(sent.group(), address)

    def _wheel(self, lines: Sequence[str], constraints: Sequence[str], into: str, *options: str) -> Finished:
        # pip fills these in from its environment, so a secret is neither in a file nor in the list of processes.
        hidden = {line: f"JETSON_LINE_{number}" for number, line in enumerate(lines) if "\0" in line}
        variables = {name: line.replace("\0", "") for line, name in hidden.items()}
        variables["PIP_TIMEOUT"] = str(self._order.timeout)  # Unlike an option, this reaches the pips of builds too.
        listing = os.path.join(self._pip.scratch, "requirements.txt")
        with self._target.account.acting(), open(listing, "w", encoding="utf-8") as file:
            file.writelines(f"${{{hidden[line]}}}\n" if line in hidden else f"{line}\n" for line in lines)
        arguments = [
            "wheel",
            "--prefer-binary",
            "--use-pep517",
            "--wheel-dir",
            into,
            *options,
            "--requirement",
            listing,
        ]
        return with_retries(
            lambda: self._pip.run(arguments, constraints, True, self._pip_wheel, self._hooks, **variables),
            self._order.retries,
        )

    def _lines(self, requirements: Sequence[str], with_hashes: bool = False) -> List[str]:
        """A NUL marks those with a secret."""
        hashes, for_build = self._application.hashes if with_hashes else {}, self._application.build_options
        return [
            self._for_pip(line)
            + "".join(f" --hash={each}" for each in hashes.get(line, []))
            + f" {for_build.get(line, '')}".rstrip()
            + "\0" * (line in self._secrets)
            for line in [*self._application.options, *requirements]
        ]

    def _refuse_failure(self, finished: Finished) -> None:
        if finished.status:
            said = last_lines(without_secrets(finished.output)).replace(_EMPTY, "")
            for public, given in self._secrets.items():
                for hidden, part in zip(*(without_secrets(line).split("/") for line in (public, given))):
                    said = said.replace(f"/{part}/", f"/{hidden}/")
            way_out = network_advice(said) or _way_out(finished, said, self._order)
            raise Refusal(f"pip could not fetch the Python dependencies:\n{said}\n{way_out}")

    def _alone(self, lines: List[str], constraints: Sequence[str] = ()) -> Dict[str, str]:
        """The wheels of just these, by name."""
        folder = self._new_folder()
        self._refuse_failure(self._wheel(lines, constraints, folder, "--no-deps"))
        with self._target.account.acting():
            return _wheels_in(folder)

    def _name_unnamed(self, line: str) -> Dict[str, str]:
        """Its wheel, and an empty one under the line's name that requires it."""
        *options, given = self._lines([line], with_hashes=True)
        built, folder = self._alone([*options, re.sub(r"^[^@]*@\s*", "", given)]), self._new_folder()
        extras = re.findall(r"[\w.-]+", "".join(re.findall(r"^[^@]*\[(.*?)\]", line)))
        needs = [f"Requires-Dist: {name}{'[' + ','.join(extras) + ']' if extras else ''}" for name in built]
        about = f"Summary: From {hashlib.sha256(str(address_of(line)).encode()).hexdigest()}"
        metadata = [about, *needs, *(f"Provides-Extra: {extra}" for extra in extras)]
        with self._target.account.acting():
            return {**built, requirement_name(line): _empty_wheel(folder, requirement_name(line), "0", metadata)}

    def _fetch_hashed(self, names: Container[str]) -> Dict[str, str]:
        hashed = [line for line in self._application.hashes if requirement_name(line) in names]
        return self._alone(self._lines(hashed, with_hashes=True)) if hashed else {}

    def _fetch_singly(self, constraints: Sequence[str]) -> Dict[str, str]:
        """What one call cannot do: pip checks hashes or skips dependencies for all of its packages, or for none."""
        wheels: Dict[str, str] = {}
        for line in (line for line in self._target.plan.requirements if is_unnamed(requirement_name(line))):
            wheels.update(self._name_unnamed(line))
        wheels.update(self._fetch_hashed(set(map(requirement_name, self._target.plan.requirements)) - set(wheels)))
        bare = set(self._application.no_deps) - set(wheels)
        lines = [line for line in self._target.plan.requirements if requirement_name(line) in bare]
        return {**wheels, **(self._alone(self._lines(lines), constraints) if lines else {})}

    def _offer_empty_wheels(self) -> List[str]:
        """For what the map provides, should a package turn out to need it. Returns the constraints that bind pip."""
        reserved = self._target.plan.pytorch.reserved
        libraries = [f"nvidia-{name}{cuda}" for name in _OFTEN_NEEDED for cuda in ("", "-cu11", "-cu12")]
        for name, version in [*reserved.items(), *((name, "9999") for name in libraries if self._target.shuns(name))]:
            _empty_wheel(self._links, name, version + _EMPTY)
        return [f"{name}=={version}{_EMPTY}" for name, version in reserved.items()]

    def _fetch_all(self, single: Dict[str, str], own: Dict[str, str], constraints: Sequence[str]) -> Finished:
        """own are there already: empty wheels stand in for them, so that pip resolves against them and fetches none."""
        bare = set(self._application.no_deps) & set(single)
        versions = {**own, **{name: wheel_identity(os.path.basename(single[name]))[1] for name in bare}}
        folder = self._new_folder()
        with self._target.account.acting():
            bounds = [*constraints, *self._offer_empty_wheels()]
            paths = [_empty_wheel(folder, name, version) for name, version in versions.items()]
        paths += [path for name, path in single.items() if name not in versions]
        lines = (line for line in self._order.asked["requirements"] if requirement_name(line) not in bare)
        lines = (without_address(line) if requirement_name(line) in single else line for line in lines)
        return self._wheel(self._lines(list(lines)), bounds, self._into, "--find-links", self._links, *paths)

    def resolve(self) -> Resolved:
        own, order = self._target.own_versions(), self._order
        planned = {*own, *self._target.plan.pytorch.reserved}
        bounds = [
            line for line in [*order.asked["constraints"], *order.locked] if requirement_name(line) not in planned
        ]
        single = self._fetch_singly(bounds)
        finished = self._fetch_all(single, {name: released(version) for name, version in own.items()}, bounds)
        if finished.status and re.search(rf"({'|'.join(map(re.escape, own))}) ?\(?===?[\d.]+a0", finished.output):
            finished = self._fetch_all(single, own, bounds)  # A wheel that was built here pins the snapshot itself.
        self._refuse_failure(finished)
        with self._target.account.acting():
            came_along = set(_wheels_in(self._into)) - planned - set(single)
        single.update(self._fetch_hashed(came_along))  # A constraint has their hashes.
        with self._target.account.acting():
            for name, path in _wheels_in(self._into).items():
                if name in planned or name in single or self._target.shuns(name):
                    os.unlink(path)
            for path in (path for name, path in single.items() if name not in planned):
                shutil.move(path, self._into)
            return self._result()

    def _result(self) -> Resolved:
        files, sizes = [], {}
        for name in sorted(os.listdir(self._into)):
            path = os.path.join(self._into, name)
            sha256 = file_sha256(path)
            if sha256 in self._stands_for:
                files.append(FileRef(name, self._stands_for[sha256].sha256))
                os.unlink(path)
            else:
                files.append(FileRef(name, sha256))
                sizes[name] = os.path.getsize(path)
        downloaded, hashes = (name.partition(".") for name in os.listdir(self._downloads)), {f.sha256 for f in files}
        marks = {mark: sha256 for mark, _, sha256 in downloaded if sha256 in hashes and mark != sha256}
        return Resolved(self._into, files, sizes, marks)
