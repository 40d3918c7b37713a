"""The fan's profile: nvfancontrol's from JetPack 5 on, and before that nvpmodel's, on a Xavier."""

import contextlib
import json
import re
from typing import List, NamedTuple, Optional

from .._base.changes import RECORD, Changes, read_text
from .._base.errors import Refusal
from .._base.root import Root
from .._facts.power import STATUS, TABLE
from .._process.tools import run_tool, try_tool
from .._system.units import Unit

ORIGINAL = "default"
CONTROL = Unit("nvfancontrol.service")
SETTINGS = "/etc/nvfancontrol.conf"
FORMER, FORMER_FORMAT = "/var/lib/edgeml-jetson/fan.json", 1
_CHOSEN = re.compile(r"^([ \t]*FAN_DEFAULT_PROFILE[ \t]+)(\S+)", re.MULTILINE)
# One command, which outlives a dropped connection: nothing else would start the fan's control again.
_RESTART = "systemctl stop $0; rm -f /var/lib/nvfancontrol/status; systemctl reset-failed $0; systemctl start $0"


class Fan(NamedTuple):
    profiles: List[str]
    chosen: List[str]  # For each fan.
    has_control: bool


def read_fan() -> Fan:
    settings = Root().text(SETTINGS)
    if _CHOSEN.search(settings):
        profiles = re.findall(r"^[ \t]*FAN_PROFILE[ \t]+([^\s{]+)", settings, re.MULTILINE)
        return Fan(list(dict.fromkeys(profiles)), [name for _, name in _CHOSEN.findall(settings)], True)
    usual = re.findall(r"^<\s*FAN_CONFIG\s+DEFAULT=(\w+)", Root().text(TABLE), re.MULTILINE)
    return Fan(["quiet", "cool"] if usual else [], re.findall(r"fmode:(\w+)", Root().text(STATUS)) or usual, False)


def _original() -> Optional[str]:
    with contextlib.suppress(ValueError, KeyError, TypeError):
        record = json.loads(read_text(FORMER) or "")
        if record["format"] > FORMER_FORMAT:
            raise Refusal(f"{FORMER} was written by a newer edgeml.jetson. Upgrade the collection.")
        return str(record["profile"])
    return None


def vetted_profile(name: str) -> Optional[str]:
    """None where there is nothing to go back to."""
    fan, meant = read_fan(), _original() if name.lower() == ORIGINAL else name
    if meant is None:
        return None
    if not fan.profiles:
        raise Refusal("This board has no fan profiles. Leave jetson_power_fan unset for it.")
    profile = next((each for each in fan.profiles if each.lower() == meant.lower()), None)
    if profile is None:
        choices = ", ".join(fan.profiles)
        raise Refusal(f"This board has no fan profile {meant[:80]!r}. Set jetson_power_fan to one of: {choices}.")
    if fan.has_control and not CONTROL.starts_at_boot():
        raise Refusal(
            f"{CONTROL.name} does not start at boot, so something else may drive the fan. Run 'sudo systemctl enable "
            "nvfancontrol', or leave jetson_power_fan unset."
        )
    return profile


def is_in_force(profile: str) -> bool:
    """Where nvfancontrol does not tell this user, its settings count."""
    fan = read_fan()
    said = re.findall(r"FAN_PROFILE:(\S+)", try_tool("nvfancontrol", "-q").output) if fan.has_control else []
    return {*fan.chosen, *said} == {profile} and (CONTROL.is_active() or not fan.has_control)


def converge_fan(name: str, changes: Changes) -> None:
    profile, fan, goes_back = vetted_profile(name), read_fan(), name.lower() == ORIGINAL
    if profile and not is_in_force(profile):
        if not (goes_back or _original()):
            changes.write(FORMER, json.dumps({"format": FORMER_FORMAT, "profile": fan.chosen[0]}) + "\n", kind=RECORD)
        if fan.has_control:
            changes.edit(SETTINGS, _CHOSEN.sub(lambda line: line.group(1) + str(profile), read_text(SETTINGS) or ""))
        found = "not in force" if set(fan.chosen) == {profile} else ", ".join(fan.chosen)
        if changes.begin(f"set the fan's profile to {profile}", "the fan's profile", profile, found):
            run_tool(*(("sh", "-c", _RESTART, CONTROL.name) if fan.has_control else ("nvpmodel", "-d", profile)))
            if not is_in_force(profile):
                raise Refusal(f"The fan did not take the profile {profile}:\n{CONTROL.last_words()}\nCheck {SETTINGS}.")
    if goes_back:
        changes.write(FORMER, None, kind=RECORD)
