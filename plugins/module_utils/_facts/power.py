"""The power modes of a board, from nvpmodel's files. Its own -q names a pending mode as if it were in force."""

import re
from typing import Dict, List, NamedTuple, Optional

from .._base.root import Root
from .._base.typed import TypedDict

TABLE = "/etc/nvpmodel.conf"
STATUS = "/var/lib/nvpmodel/status"
LAST_TABLE = "/var/lib/nvpmodel/conf_file_path"
# The next boot clears it, as it applies the mode.
PENDING = "/run/edgeml-jetson-power"
PENDING_FORMAT = 1
MODE_LINE = r"^[ \t]*<[ \t]*POWER_MODEL[ \t]+ID=(\d{1,6})[ \t]+NAME=([^\s>]+)[ \t]*>"


class Mode(NamedTuple):
    number: int
    name: str
    settings: Dict[str, str]  # Such as "EMC MAX_FREQ", with its value.


class Numbers(NamedTuple):
    in_force: Optional[int]
    pending: Optional[int]


class PowerFacts(TypedDict):
    mode: Optional[str]
    pending_mode: Optional[str]
    modes: List[str]


def read_modes(root: Root, table: str = TABLE) -> List[Mode]:
    parts = re.split(MODE_LINE, root.text(table), flags=re.MULTILINE)[1:]
    return [
        Mode(int(number), name, dict(re.findall(r"^[ \t]*(\w+ \w+)[ \t]+(\S+)", body, re.MULTILINE)))
        for number, name, body in zip(parts[::3], parts[1::3], parts[2::3])
    ]


def table_in_use(root: Root) -> str:
    """nvpmodel remembers the last that it was given with -f."""
    last = root.text(LAST_TABLE, 4096).strip("\0 \n")
    return last if root.is_file(last) and root.resolve(last) != root.resolve(TABLE) else TABLE


def pending_text(in_force: Optional[int], pending: int) -> str:
    return f"format={PENDING_FORMAT} in_force={'' if in_force is None else in_force} pending={pending}\n"


def mode_numbers(root: Root) -> Numbers:
    """A mode that was set since ours was put off has taken its place."""
    status = re.search(r"pmode:(\d{1,6})", root.text(STATUS))
    number = int(status.group(1)) if status else None
    note = re.match(rf"format={PENDING_FORMAT} in_force=(\d{{0,6}}) pending=(\d{{1,6}})", root.text(PENDING))
    if note and int(note.group(2)) == number:
        return Numbers(int(note.group(1)) if note.group(1) else None, number)
    return Numbers(number, None)


def power_facts(root: Root) -> PowerFacts:
    names = {mode.number: mode.name for mode in read_modes(root, table_in_use(root))}
    mode, pending = (None if each is None else names.get(each, f"mode {each}") for each in mode_numbers(root))
    return {"mode": mode, "pending_mode": pending, "modes": list(names.values())}


def power_text(power: PowerFacts) -> Optional[str]:
    if not power["pending_mode"]:
        return power["mode"]
    return f"{power['mode'] or 'not set'}; {power['pending_mode']} is pending until a reboot"
