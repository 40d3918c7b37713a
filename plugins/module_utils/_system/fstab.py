"""Reads and edits fstab. Our lines carry a mark, and every other byte stays as it is."""

import contextlib
import fcntl
import os
import re
from typing import Callable, Iterator, List, NamedTuple, Optional, Sequence

from .._base.changes import Changes, read_text
from .._base.errors import Refusal
from .._base.names import native
from .systemd import reload_units

FSTAB = "/etc/fstab"
# mount, swapon and systemd ignore an option that starts with x-. Its value is the version of our lines' format.
_MARK_NAME = "x-edgeml.jetson="
MARK = f"{_MARK_NAME}1"


class Entry(NamedTuple):
    source: str
    target: str
    kind: str
    options: List[str]

    @property
    def is_ours(self) -> bool:
        return any(option.startswith(_MARK_NAME) for option in self.options)

    @property
    def is_mount(self) -> bool:
        return self.target.startswith("/") and self.kind != "swap"

    @property
    def starts_at_boot(self) -> bool:
        return "noauto" not in self.options or "x-systemd.automount" in self.options


def fields_of(line: str) -> List[str]:
    """fstab, crypttab and the kernel's tables share this spelling."""
    words = re.findall(r"[^ \t\r\n]+", line)
    if not words or words[0].startswith("#"):
        return []
    return [native(re.sub(r"\\([01][0-7]{2})", lambda code: chr(int(code.group(1), 8)), word)) for word in words]


def public_source(source: str) -> str:
    """That of a network share can hold a login, or a token in its query."""
    return re.sub(r"\?.*", "?...", re.sub(r"^([\w#+.-]*:?//)?.*@", r"\1...@", source, flags=re.DOTALL), flags=re.DOTALL)


def _entry(line: str) -> Optional[Entry]:
    fields = fields_of(line)
    if len(fields) < 2:
        return None
    source, target, kind, options = [*fields, "", ""][:4]
    return Entry(source, os.path.normpath(target), kind, options.split(","))


def parse_fstab(text: str) -> List[Entry]:
    entries = [entry for entry in map(_entry, text.split("\n")) if entry]
    if any(entry.is_ours and MARK not in entry.options for entry in entries):
        raise Refusal(f"{FSTAB} has a line that a newer edgeml.jetson wrote. Upgrade the collection.")
    return entries


def read_fstab() -> List[Entry]:
    return parse_fstab(read_text(FSTAB) or "")


def our_line(source: str, target: str, kind: str, options: Sequence[str]) -> str:
    """With no check at boot: until systemd 250, a failed fsck ends in emergency mode even with nofail."""
    fields = [source, target, kind, ",".join([*options, "nofail", MARK]), "0", "0"]
    return " ".join(re.sub(r"[\x00-\x20\\]", lambda char: f"\\{ord(char.group()):03o}", field) for field in fields)


def with_line(text: str, replaces: Callable[[Entry], bool], line: Optional[str]) -> str:
    """Put the line in place of those of ours that it replaces, or at the end. None only removes."""
    kept, pending = [], [f"{line}\n"] if line else []
    for old in re.findall(r"[^\n]*\n|[^\n]+", text):
        entry = _entry(old)
        if not (entry and entry.is_ours and replaces(entry)):
            kept.append(old)
        elif pending:
            kept.append(pending.pop())
    if pending and kept and not kept[-1].endswith("\n"):
        kept.append("\n")
    return "".join(kept + pending)


def write_fstab(text: str, changes: Changes) -> None:
    if text == (read_text(FSTAB) or ""):
        return
    changes.edit(FSTAB, text)
    if not changes.check_mode:
        reload_units()


def set_line(replaces: Callable[[Entry], bool], line: Optional[str], changes: Changes) -> None:
    write_fstab(with_line(read_text(FSTAB) or "", replaces, line), changes)


@contextlib.contextmanager
def storage_lock() -> Iterator[None]:
    """One run at a time looks at disks and swap and acts on what it saw. Locking the folder leaves no file behind."""
    if os.geteuid() != 0:
        raise Refusal("Only root can read disks and swap files. Run this task with become.")
    descriptor = os.open(os.path.dirname(FSTAB), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
