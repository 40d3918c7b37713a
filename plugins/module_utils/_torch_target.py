"""What one environment should hold, worked out from the plan and the board."""

import os
from typing import Any, Dict, List, Optional

from . import _probes
from ._account import Account
from ._child import run_probe
from ._detect import SYSTEM_PYTHON
from ._distributions import PAIR, requirement_name
from ._libraries import unpacked_libraries
from ._venv import Environment
from ._versions import leading, numbers


class Target:
    def __init__(self, plan: Dict[str, Any]) -> None:
        self.plan = plan
        self.account = Account(plan["user"])
        self.environment = Environment(plan["venv"]["path"], plan["python"]["version"])
        self.owned = bool(self.environment.state["owned"] or not plan["venv"]["exists"])
        self.system = self._system_packages() if self.owned else {}

    def _system_packages(self) -> Dict[str, Any]:
        """JetPack's packages are for the system's Python, and are of no use to another version."""
        outcome = run_probe(SYSTEM_PYTHON, _probes.system_packages, account=self.account)
        found = outcome.answer or {}
        same_python = leading(self.plan["system_python"] or "", 2) == leading(self.plan["python"]["version"], 2)
        return found if same_python else {"has_torch": found.get("has_torch")}

    def _asks_for(self, prefix: str) -> bool:
        return any(requirement_name(line).startswith(prefix) for line in self.plan["requirements"])

    @property
    def opencv(self) -> Optional[Dict[str, str]]:
        """JetPack's cv2, unless the user asked for another."""
        found: Optional[Dict[str, str]] = self.system.get("cv2")
        return found if found and numbers(found["version"]) and not self._asks_for("opencv-") else None

    @property
    def activates(self) -> bool:
        if self.plan["activate"] != "auto":
            return bool(self.plan["activate"])
        return self.owned and not os.path.isdir("/opt/ros") and not self.system.get("has_torch")

    def pending_wheels(self) -> Dict[str, Dict[str, Any]]:
        """The planned wheels that are not installed yet."""
        present, recorded = self.environment.distributions(), self.environment.state["packages"]
        return {
            name: wheel
            for name, wheel in self.plan["install"].items()
            if not (self.environment.is_intact(present.get(name)) and recorded[name]["sha256"] == wheel["sha256"])
        }

    def pending_libraries(self) -> List[Dict[str, Any]]:
        unpacked = unpacked_libraries(self.environment)
        return [library for library in self.plan["recipe"]["libraries"] if library["sha256"] not in unpacked]

    def pair_versions(self) -> Dict[str, str]:
        versions = {**self.plan["keep"], **{name: wheel["version"] for name, wheel in self.plan["install"].items()}}
        return {name: versions[name] for name in PAIR if name in versions}

    def constraints(self) -> List[str]:
        lines = [f"{name}=={version}" for name, version in self.pair_versions().items()]
        lines += self.plan["recipe"]["constraints"]
        # A cv2 that was built against numpy 1 does not import under numpy 2.
        system_numpy = numbers((self.system.get("numpy") or {}).get("version", "1"))
        if self.opencv and system_numpy < (2,) and not self._asks_for("numpy"):
            lines.append("numpy<2")
        return list(dict.fromkeys(lines))

    def requirements(self) -> List[str]:
        """Everything but the pair itself."""
        present = self.environment.distributions()
        lines = [line for wheel in self.plan["install"].values() for line in wheel.get("requires", [])]
        lines += [line for name in self.plan["keep"] if name in present for line in present[name].requires]
        # Older torch uses both without declaring them.
        lines += ["numpy", "setuptools"] if self.owned else ["numpy"]
        lines += self.plan["requirements"]
        return sorted({line for line in lines if requirement_name(line) not in PAIR})
