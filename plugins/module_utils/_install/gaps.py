"""Where an environment's dependencies fall short of its plan. Reads only."""

import os
import tempfile
from typing import Dict, List, NamedTuple, Optional

from .._base.addresses import address_of
from .._environment.import_watch import SYSTEM_SCIENCE
from .._environment.inventory import Described, described, needed_by, python_view, visible
from .._environment.pip import Pip
from .._formats.distributions import Distribution, is_whole, requirement_name, source_of
from .._model.plan import Plan
from .stand_ins import is_stand_in
from .target import Target


class Inventory(NamedTuple):
    """All that the controller needs to work out which packages change."""

    own: Dict[str, Described]
    outside: Dict[str, Described]
    may_use_outside: bool
    markers: Dict[str, str]
    unsound: List[str]
    files: Dict[str, Optional[str]]  # The hashes of the wheels that packages listed by address came from.


class Shortfall(NamedTuple):
    """Whether a run needs a set of dependencies, with the defaults and without them."""

    asked: Dict[str, List[str]]
    essentials: Dict[str, List[str]]
    is_lacking: bool
    lacks_essentials: bool
    inventory: Optional[Inventory]
    needed: List[str]


class Gaps:
    def __init__(self, target: Target) -> None:
        self.target, self.environment, self.state = target, target.environment, target.environment.state
        self.present = self.environment.distributions()
        self.listed = {requirement_name(line): line for line in target.plan.requirements}

    def _is_unsound(self, name: str) -> bool:
        """In an environment of the user's, only what we installed is ours to mend."""
        found, is_recorded, is_owned = self.present.get(name), name in self.state["installed"], self.target.owned
        if found is None:  # The system's older copy may stand in for it, and satisfy pip.
            is_new = name in self.listed and self.listed[name] not in self.state["requirements"]
            is_default = name in map(requirement_name, self.target.asked()["requirements"]) and name not in self.listed
            return is_owned and (is_recorded or (name in SYSTEM_SCIENCE and (is_new or is_default)))
        if is_stand_in(found):
            return name not in self.target.stand_ins() and (name in self.listed or not name.startswith("opencv-"))
        regains_needs = name in self.state.get("no_deps", []) and name not in self.target.plan.application.no_deps
        if regains_needs or self.target.loses_files(name):
            return True
        return (is_owned or is_recorded) and not is_whole(found)

    def unsound(self) -> List[str]:
        """Needed packages that must be installed afresh, whatever their version."""
        needed = needed_by(self.target.asked()["requirements"], self.present) - {
            *self.target.own_versions(),
            *self.target.plan.pytorch.provided,
        }
        with self.environment.owner.acting():
            return sorted(filter(self._is_unsound, needed))

    def _is_as_recorded(self, found: Distribution) -> bool:
        recorded = self.state["installed"].get(found.name, {}).get("fingerprint")
        return recorded is not None and recorded == self.environment.listed_fingerprint(found.name, self.present)

    def of_another_origin(self) -> List[str]:
        """Packages whose origin has changed, or that no longer come from it. Their version cannot tell."""
        origins, needed = self.target.origins(), needed_by(self.target.asked()["requirements"], self.present)

        def differs(name: str) -> bool:
            recorded, line = self.state["installed"].get(name, {}).get("address"), self.listed.get(name, "")
            if name not in self.present:
                return bool(address_of(line)) and line not in self.state["requirements"]
            return recorded != origins.get(name) or bool(recorded and not self._is_as_recorded(self.present[name]))

        return sorted(filter(differs, {*self.listed, *(needed & set(origins))}))

    def _file_of(self, name: str) -> Optional[str]:
        """The hash of the wheel that a package came from, if that is known."""
        found = self.present.get(name)
        if found is None or self._is_as_recorded(found):
            return self.state["installed"].get(name, {}).get("sha256") if found else None
        with self.environment.owner.acting():
            source = source_of(found)
        is_unrecorded = "fingerprint" not in self.state["installed"].get(name, {})
        return source.sha256 if source and is_unrecorded else None

    def exist(self) -> bool:
        if self.state["installing"] or not os.path.exists(self.environment.python):
            return True
        if self.unsound() or self.of_another_origin():
            return True
        pip, asked = Pip(self.environment, self.target.account, tempfile.gettempdir()), self.target.asked()
        return not pip.is_satisfied(asked["requirements"], asked["constraints"])

    def inventory(self) -> Inventory:
        target, exists = self.target, os.path.exists(self.environment.python)
        view = python_view(self.environment.python if exists else target.plan.place.python.executable, target.account)
        with self.environment.owner.acting():
            real = {name: found for name, found in self.present.items() if not is_stand_in(found)}
        own: Dict[str, Described] = {
            name: {"version": each, "requires": []} for name, each in target.stand_ins().items()
        }
        own.update(described({name: real[name] for name in set(real) - set(target.displaced())}))
        outside = {
            name: found for name, found in visible(view["path"], target.account).items() if name not in self.present
        }
        sourced = {*self.of_another_origin(), *(name for name, line in self.listed.items() if address_of(line))}
        return Inventory(
            own=own,
            outside=described(outside) if exists else {},
            # Ubuntu's own numpy and Pillow would satisfy pip, but are older than what the pair was built against.
            may_use_outside=not target.owned,
            markers=view["markers"],
            unsound=self.unsound(),
            files={name: self._file_of(name) for name in sourced},
        )


def look_at_dependencies(plan: Plan) -> Shortfall:
    target = Target(plan._replace(skipped_defaults=None))
    asked, essentials, gaps = target.asked(), target.essentials(), Gaps(target)
    replaces = bool(target.pending_wheels() or target.pending_pip())
    is_lacking = replaces or gaps.exist()
    inventory = gaps.inventory() if replaces and plan.place.exists else None
    target.plan = plan._replace(skipped_defaults=[line for lines in target.defaults.values() for line in lines])
    lacks_essentials = is_lacking and (replaces or asked == essentials or gaps.exist())
    needed = sorted(needed_by(asked["requirements"], gaps.present))
    return Shortfall(asked, essentials, is_lacking, lacks_essentials, inventory, needed)
