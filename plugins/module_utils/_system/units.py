"""Services that the collection runs or depends on."""

import re
from typing import Dict, Optional

from .._base.addresses import without_secrets
from .._base.changes import Changes
from .._base.errors import Refusal, last_lines
from .._process.tools import find_tool, run_tool, try_tool
from . import ledger
from .shell import MANAGED
from .systemd import UNITS, reload_units


class Unit:
    def __init__(self, name: str) -> None:
        self.name, self.path = name, f"{UNITS}/{name}"

    def _shown(self, *names: str) -> Dict[str, str]:
        shown = (
            try_tool("systemctl", "show", f"--property={','.join(names)}", self.name)
            if find_tool("systemctl")
            else None
        )
        return dict(re.findall(r"^(\w+)=(.*)$", shown.output if shown else "", re.MULTILINE))

    def property(self, name: str) -> str:
        return self._shown(name).get(name, "")

    def exists(self) -> bool:
        return self.property("LoadState") in ("loaded", "masked")

    def is_active(self) -> bool:
        return self.property("ActiveState") in ("active", "reloading")

    def has_failed(self) -> bool:
        return self.property("ActiveState") == "failed"

    def starts_at_boot(self) -> bool:
        return self.property("UnitFileState") in ("enabled", "static", "alias", "generated")

    def last_words(self) -> str:
        journal = try_tool("journalctl", "--no-pager", "--output=cat", "--lines=60", f"--unit={self.name}").output
        lines = list(dict.fromkeys(without_secrets(journal).splitlines()))
        own = [line for line in lines if not re.match(rf"{re.escape(self.name)}:|Start|Stop|Reload|.*level=info", line)]
        return last_lines("\n".join(own or lines), 6)

    def try_starting(self, verb: str = "start") -> bool:
        try_tool("systemctl", "reset-failed", self.name)  # Also forgets the starts that count against its limit.
        return try_tool("systemctl", verb, self.name).status == 0

    def start(self, verb: str = "start") -> None:
        if not self.try_starting(verb):
            raise Refusal(f"{self.name} does not start:\n{self.last_words()}\nPut that right and run again.")

    def stop(self) -> None:
        if self.exists():
            run_tool("systemctl", "stop", self.name)

    def enable(self, changes: Changes) -> None:
        if not self.starts_at_boot() and changes.begin(
            f"start {self.name} at boot", self.name, "enabled", "not enabled"
        ):
            ledger.note(f"enabled {self.name}")
            run_tool("systemctl", "enable", self.name)

    def disable_again(self, changes: Changes) -> None:
        """If it was we who enabled it."""
        key = f"enabled {self.name}"
        if ledger.recall(key) and self.starts_at_boot() and changes.begin(f"no longer start {self.name} at boot"):
            run_tool("systemctl", "disable", self.name)
        ledger.forget(key, changes)

    def write(self, text: Optional[str], changes: Changes) -> bool:
        """Makes it a unit of ours, or removes it for None. Returns whether that was a change."""
        before = len(changes.made)
        changes.write(self.path, text and MANAGED + text)
        is_changed = len(changes.made) > before
        if not changes.check_mode and (is_changed or self.property("NeedDaemonReload") == "yes"):
            reload_units()
        return is_changed
