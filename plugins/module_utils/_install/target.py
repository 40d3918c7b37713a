"""What one environment should hold, worked out from the plan and the board."""

import hashlib
import os
import re
from typing import Dict, List, NamedTuple, Optional

from .._base.addresses import ON_THE_CONTROLLER, address_of
from .._base.versions import leading, numbers
from .._environment.guard import OPENCV_PACKAGES, users_pins
from .._environment.import_watch import SYSTEM_SCIENCE
from .._environment.libraries import library_folder, unpacked_libraries
from .._environment.system_science import science_defaults
from .._environment.venv import Environment
from .._facts.detect import SYSTEM_PYTHON
from .._formats.distributions import PAIR, canonical, fingerprint, is_whole, requirement_name
from .._model.gpu_packages import GPU_PACKAGES, is_jetpacks_library, is_opencv, sharing_a_folder_with
from .._model.places import FileRef
from .._model.plan import Package, Plan
from .._process import probes
from .._process.account import Account
from .._process.child import run_probe
from .stand_ins import is_stand_in


def tools_of_our_own(python: str) -> List[str]:
    """For an environment that we made. Older torch uses setuptools without saying so, and Ubuntu's copies of the
    other two are too old for it."""
    return ["setuptools", "packaging", *(["importlib-metadata>=6"] if (3, 8) <= numbers(python) < (3, 10) else [])]


def _names_a_version(line: str) -> bool:
    return any(sign in line.partition(";")[0] for sign in "<>=@")


class OpenCV(NamedTuple):
    """JetPack's cv2."""

    folder: str
    version: Optional[str]
    built_for_numpy_1: bool


class Target:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.account = Account(plan.user)
        self.environment = Environment(plan.place.path, plan.place.python.version)
        self.owned = bool(self.environment.state["owned"] or not plan.place.exists)
        self.has_other_torch = True
        self._rebuilt: Dict[str, str] = {}
        self.opencv: Optional[OpenCV] = None
        self.defaults: Dict[str, List[str]] = {"requirements": [], "constraints": []}
        self._sees_jetpack = self.owned and plan.place.is_system_python
        if self.owned and not plan.options.is_for_a_build:
            self._look_at_system_python()
        self.pins = [] if plan.options.is_for_a_build else self._users_pins()
        self.defaults["constraints"] += self.pins

    def _users_pins(self) -> List[str]:
        """The variables come first, where they name a version too."""
        with self.environment.owner.acting():
            lines = users_pins(self.environment)
        named = {
            *self.own_versions(),
            *self.plan.pytorch.provided,
            *map(requirement_name, filter(_names_a_version, self.plan.requirements)),
        }
        return [line for line in lines if requirement_name(line) not in named]

    def _look_at_system_python(self) -> None:
        plan, account = self.plan, self.account
        found = run_probe(SYSTEM_PYTHON, probes.system_packages, ["numpy", *SYSTEM_SCIENCE], account=account).answer
        self.has_other_torch = not found or found["has_torch"]
        if not self._sees_jetpack:
            self._look_at_other_python()
        if not (found and self._sees_jetpack):
            return
        uses_cv2 = found["cv2_folder"] and not any(
            map(is_opencv, map(requirement_name, self._lifting(plan.requirements)))
        )
        has_numpy = "numpy" in found["present"]
        names = [*(["cv2"] if uses_cv2 else []), *(["numpy"] if has_numpy else [])]
        versions = run_probe(SYSTEM_PYTHON, probes.system_versions, names, account=account).answer if names else None
        numpy, cv2 = (versions or {}).get("numpy", "1.26"), (versions or {}).get("cv2", "")
        if uses_cv2 and found["cv2_folder"]:
            self.opencv = OpenCV(found["cv2_folder"], leading(cv2, 3) or None, numbers(numpy) < (2,))
        if has_numpy:
            self._protect_science(numpy, found["present"])

    def _look_at_other_python(self) -> None:
        """The environment sees that Python's own packages, in place of JetPack's."""
        python, account = self.plan.place.python.base_executable, self.account
        found = run_probe(python, probes.system_packages, ["numpy", *SYSTEM_SCIENCE], account=account).answer
        if found and "numpy" in found["present"]:
            versions = run_probe(python, probes.system_versions, ["numpy"], account=account).answer or {}
            if "numpy" in versions:
                self._protect_science(versions["numpy"], found["present"])

    def _protect_science(self, numpy: str, present: List[str]) -> None:
        wishes = (self.plan.place.python.version, self._lifting(self.plan.requirements), self._firm_bounds())
        self.defaults = science_defaults(numpy, present, *wishes)

    def _lifting(self, lines: List[str]) -> List[str]:
        return [line for line in lines if line not in self.plan.application.yielding]

    def _firm_bounds(self) -> List[str]:
        return [*self.plan.pytorch.runtime.constraints, *self.plan.application.constraints]

    def shuns(self, name: str) -> bool:
        """Beside a torch that uses JetPack's CUDA, the index's copy of one of its libraries."""
        return is_jetpacks_library(name) and bool(numbers(self.plan.pytorch.runtime.cuda))

    def provided(self) -> Dict[str, str]:
        """A GPU build that is not asked for stands for the CPU's only until it is pruned."""
        there = {*self.own_versions(), *self.environment.distributions(), *map(requirement_name, self._all_listed())}
        gone = [name for each in GPU_PACKAGES.values() if each.name not in there for name in each.stands_for]
        return {name: version for name, version in self.plan.pytorch.provided.items() if name not in gone}

    def stand_ins(self) -> Dict[str, str]:
        cv2 = self.opencv.version if self.opencv else None
        return {**(dict.fromkeys(OPENCV_PACKAGES, cv2) if cv2 else {}), **self.provided()}

    def origins(self) -> Dict[str, str]:
        """By name, what decides a package's file besides its version: an address, hashes or a folder of wheels."""
        application, ours = self.plan.application, self.environment.state["installed"]
        links = (line.split()[1] for line in application.options if ON_THE_CONTROLLER in line)
        found = {canonical(re.split(r"-\d", os.path.basename(link))[0]): link for link in links}
        found = {name: link for name, link in found.items() if name in ours}
        for line, hashes in application.hashes.items():
            found[requirement_name(line)] = "hashes:" + hashlib.sha256(" ".join(hashes).encode()).hexdigest()[:16]
        found.update(
            {requirement_name(line): str(address_of(line)) for line in self.plan.requirements if address_of(line)}
        )
        planned = {*self.own_versions(), *self.stand_ins()}
        return {name: origin for name, origin in found.items() if name not in planned}

    def displaced(self) -> List[str]:
        """The installed packages that must go: rivals of a GPU package, and our own copies of JetPack's libraries."""
        present, ours = self.environment.distributions(), self.environment.state["installed"]
        names = (name for name in present if name in self.plan.pytorch.displaced or (name in ours and self.shuns(name)))
        with self.environment.owner.acting():
            return sorted(name for name in names if not is_stand_in(present[name]))

    def loses_files(self, name: str) -> bool:
        """To a rival, whose removal takes away the files that both have."""
        package = sharing_a_folder_with(name)
        return package is not None and package in map(sharing_a_folder_with, self.displaced())

    def _all_listed(self) -> List[str]:
        """A stored set is known by all of them, also by those whose marker rules this board out."""
        return [*self.plan.requirements, *self.plan.for_other_boards]

    @property
    def activates(self) -> bool:
        if self.plan.options.activate is not None:
            return self.plan.options.activate
        return self.owned and not os.path.isdir("/opt/ros") and not self.has_other_torch

    def essentials(self) -> Dict[str, List[str]]:
        """Without the defaults, which a bundle or a lock file may lack."""
        application = self.plan.application
        hashes = sorted(each for of_one in application.hashes.values() for each in of_one)
        # A stored set is known by all of this. What is not used has no key, as in the sets of earlier releases.
        options = [*application.options, *map(" ".join, application.build_options.items())]
        manner = {"no_deps": application.no_deps, "options": options, "hashes": hashes}
        used = {key: lines for key, lines in manner.items() if lines}
        return {"requirements": self._requirements(), "constraints": self._constraints(), **used}

    def asked(self) -> Dict[str, List[str]]:
        skipped = self.plan.skipped_defaults or []
        return {
            key: list(dict.fromkeys([*lines, *(line for line in self.defaults.get(key, []) if line not in skipped)]))
            for key, lines in self.essentials().items()
        }

    def pending_wheels(self) -> Dict[str, Package]:
        """The planned wheels that are not installed yet."""
        present, recorded = self.environment.distributions(), self.environment.state["packages"]
        return {
            name: wheel
            for name, wheel in self.plan.pytorch.install.items()
            if not (self.environment.is_intact(present.get(name)) and recorded[name]["sha256"] == wheel.file.sha256)
            or self.loses_files(name)
        }

    def pending_pip(self) -> List[FileRef]:
        """The planned one, unless it is there."""
        pip, wanted = self.environment.distributions().get("pip"), self.plan.pytorch.pip
        with self.environment.owner.acting():
            is_there = pip and wanted and pip.version == wanted.version and fingerprint(pip) and is_whole(pip)
        return [wanted.file] if wanted and not is_there else []

    def pending_libraries(self) -> List[FileRef]:
        unpacked = unpacked_libraries(self.environment)
        return [library for library in self.plan.pytorch.runtime.libraries if library.sha256 not in unpacked]

    def library_folders(self) -> List[str]:
        hashes = [library.sha256 for library in self.plan.pytorch.runtime.libraries]
        return [library_folder(self.environment, sha256) for sha256 in hashes if sha256]

    def foresee_extensions(self) -> List[str]:
        """For check mode, which compiles none and so cannot name their packages: those of today stay guarded."""
        titles = [line.title for line in self.plan.builds if line.kind == "extension"]
        if titles:
            present, names = self.environment.distributions(), self.environment.state.get("extensions", [])
            self._rebuilt = {name: str(present[name].version) for name in names if name in present}
        return titles

    def own_versions(self) -> Dict[str, str]:
        """The pair and the extensions, which must never come from an index."""
        versions = {**self._rebuilt, **self.plan.pytorch.versions}
        return {name: versions[name] for name in dict.fromkeys([*PAIR, *sorted(versions)]) if name in versions}

    def _constraints(self) -> List[str]:
        lines = [f"{name}=={version}" for name, version in self.own_versions().items()]
        lines += self._firm_bounds()
        if self._sees_jetpack and "numpy" not in map(requirement_name, self._lifting(self._all_listed())):
            if self.opencv and self.opencv.built_for_numpy_1:
                lines.append("numpy<2")
            if self.plan.options.tensorrt and numbers(self.plan.options.tensorrt) < (8, 6):
                lines.append("numpy<1.24")  # Its bindings use numpy.bool.
        return list(dict.fromkeys(lines))

    def _requirements(self) -> List[str]:
        """Everything but the pair and the extensions themselves."""
        present = self.environment.distributions()
        lines = [line for wheel in self.plan.pytorch.install.values() for line in wheel.requires]
        lines += [line for name in self.plan.pytorch.keep if name in present for line in present[name].requires]
        lines += ["numpy", *(tools_of_our_own(self.plan.place.python.version) if self.owned else [])]
        lines += self._all_listed()
        planned = {*PAIR, *self.own_versions(), *self.plan.pytorch.provided}
        names = {line: requirement_name(line) for line in lines}
        return sorted(line for line, name in names.items() if name not in planned and not self.shuns(name))
