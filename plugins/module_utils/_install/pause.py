"""Stops the application's running units for a change, and starts those again whatever happens."""

import contextlib
import json
import os
import re
import shlex
import time
from typing import Dict, List, Sequence

from .._base.changes import Changes, read_text, write_atomically
from .._base.errors import last_lines
from .._environment.record import environment_name
from .._model.plan import Plan
from .._process import turn
from .._process.tools import run_tool, try_tool

FOLDER, FORMAT = "/run/edgeml-jetson-paused", 1
WATCHED_SECONDS, ABANDONED_SECONDS = 20, 60
# Otherwise systemd would also stop what requires them, and start what they want.
_THESE_ALONE = "--job-mode=ignore-requirements"
_WATCHDOG = """\
idle=0
while [ -e {ledger} ] && [ $idle -lt {seconds} ]; do
    sleep 1
    idle=$((idle + 1))
    while read -r pid _; do [ ! -d "/proc/$pid" ] || idle=0; done < {processes}
done
[ ! -e {ledger} ] || {{ systemctl start --no-block {mode} -- {units}; rm {ledger}; }}
"""


def _state(unit: str) -> Dict[str, str]:
    shown = try_tool("systemctl", "show", "--property=LoadState,ActiveState,InvocationID", "--", unit)
    return dict(re.findall(r"(?m)^(\w+)=(.*)$", shown.output))


def unknown_units(units: Sequence[str]) -> List[str]:
    return [unit for unit in units if _state(unit).get("LoadState") != "loaded"]


class Pause:
    """Its ledger says, for each unit that was stopped, whether it was up and not merely starting."""

    def __init__(self, plan: Plan, changes: Changes) -> None:
        self._units, self._changes, self._name = plan.application.units, changes, environment_name(plan.place.path)
        self._ledger, self._script = f"{FOLDER}/{self._name}.json", f"{FOLDER}/{self._name}.sh"
        self._foreseen: Dict[str, bool] = {}  # What check mode would have stopped.

    def _stopped(self) -> Dict[str, bool]:
        return dict(json.loads(read_text(self._ledger) or '{"units": {}}')["units"])

    def _end_watchdog(self) -> None:
        try_tool("systemctl", "stop", f"edgeml-jetson-resume-{self._name}")

    def _start_watchdog(self, units: Sequence[str]) -> None:
        """For a controller that is killed or cut off: once no run has worked for a while, it starts them itself."""
        values = {"ledger": self._ledger, "processes": f"{turn.FOLDER}/processes", "seconds": ABANDONED_SECONDS}
        write_atomically(
            self._script, _WATCHDOG.format(mode=_THESE_ALONE, units=" ".join(map(shlex.quote, units)), **values)
        )
        run_tool("systemd-run", "--collect", f"--unit=edgeml-jetson-resume-{self._name}", "/bin/sh", self._script)

    def begin(self) -> None:
        states = {unit: _state(unit).get("ActiveState") for unit in self._units}
        running = {
            unit: state != "activating"
            for unit, state in states.items()
            if state in ("active", "activating", "reloading")
        }
        stopped = {**running, **self._stopped()}
        self._foreseen = stopped if self._changes.check_mode else {}
        if running and self._changes.begin(f"stop {', '.join(running)} for the change"):
            self._end_watchdog()
            write_atomically(self._ledger, json.dumps({"format": FORMAT, "units": stopped}))
            self._start_watchdog(list(stopped))
            run_tool("systemctl", "stop", _THESE_ALONE, "--", *running)

    def _start(self, stopped: Dict[str, bool]) -> None:
        try_tool("systemctl", "reset-failed", "--", *stopped)
        for was_up, options in ((False, ["--no-block"]), (True, [])):
            units = [unit for unit in stopped if stopped[unit] == was_up]
            if units:
                try_tool("systemctl", "start", *options, _THESE_ALONE, "--", *units)

    def try_units(self) -> Dict[str, str]:
        """Starts them. Returns the last words of each that was up before, and does not stay up now."""
        stopped = self._stopped()
        if not stopped:
            return {}
        self._start(stopped)
        first = {unit: _state(unit) for unit, was_up in stopped.items() if was_up}
        deadline = time.monotonic() + WATCHED_SECONDS
        lost: List[str] = []
        while first and not lost and time.monotonic() < deadline:
            time.sleep(0.5)
            lost = [
                unit for unit, state in first.items() if state.get("ActiveState") != "active" or _state(unit) != state
            ]
        journal = ("journalctl", "--no-pager", "--output=cat", "--lines=10")
        return {unit: last_lines(try_tool(*journal, f"--unit={unit}").output) for unit in lost}

    def end(self) -> None:
        stopped = self._stopped() or self._foreseen
        if not (stopped and self._changes.begin(f"start {', '.join(stopped)} again")):
            return
        self._start(stopped)
        for unit in (
            unit for unit, was_up in stopped.items() if was_up and _state(unit).get("ActiveState") != "active"
        ):
            self._changes.warnings.append(f"{unit} did not start again. See: journalctl -u {unit}")
        for path in (self._ledger, self._script):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path)
        self._end_watchdog()
