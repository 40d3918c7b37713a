"""Changes to a board: atomic, reported, and only predicted in check mode."""

import contextlib
import glob
import os
import stat
import tempfile
from typing import Dict, List, NamedTuple, Optional, Set

FILE_MODE = 0o644
BLOCK_START = "# BEGIN edgeml.jetson\n"
BLOCK_END = "# END edgeml.jetson\n"
# The kinds of change. Our own code and records have no diff, and records are not listed one by one.
SETTING, FILE, CODE, RECORD, APT, PACKAGE, BUILD = "setting", "file", "code", "record", "apt", "package", "build"
PRESENT, ABSENT = "present", "absent"


def read_text(path: str) -> Optional[str]:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def sync_folder(folder: str) -> None:
    """Makes a rename in it survive a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_atomically(path: str, text: str, is_ours: bool = False, mode: int = FILE_MODE) -> None:
    """A file that is not ours keeps its mode and owner."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    prefix = f".jetson-{os.path.basename(path)[:50]}-"
    for left_by_a_cut in glob.glob(glob.escape(os.path.join(os.path.dirname(path), prefix)) + "?" * 8):
        os.unlink(left_by_a_cut)
    descriptor, temporary = tempfile.mkstemp(prefix=prefix, dir=os.path.dirname(path))
    try:
        with open(descriptor, "w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.write(text)
            file.flush()
            old = os.stat(path) if os.path.exists(path) and not is_ours else None
            if old and os.geteuid() == 0:
                os.fchown(descriptor, old.st_uid, old.st_gid)
            os.fchmod(descriptor, stat.S_IMODE(old.st_mode) if old else mode)
            os.fsync(descriptor)
        os.replace(temporary, path)
        sync_folder(os.path.dirname(path))
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)


def with_block(text: str, block: str, at_top: bool = False) -> str:
    """The text with our marked block in it once; every other line stays as it is."""
    marked = BLOCK_START + block + BLOCK_END
    before, _, rest = text.partition(BLOCK_START)
    if BLOCK_END in rest:
        return before + marked + rest.partition(BLOCK_END)[2]
    if at_top:
        return marked + text
    return text + ("\n" if text and not text.endswith("\n") else "") + marked


def without_block(text: str) -> str:
    before, _, rest = text.partition(BLOCK_START)
    return before + rest.partition(BLOCK_END)[2] if BLOCK_END in rest else text


def _lines_only_in(text: str, other: str) -> str:
    shared = {line.strip() for line in other.splitlines()}
    return "".join(f"{line}\n" for line in text.splitlines() if line.strip() not in shared)


class Change(NamedTuple):
    step: str
    text: str
    kind: str = SETTING
    subject: str = ""  # What differs. A change without one only follows from others, as a reload does.
    wanted: str = ""
    found: str = ""
    place: str = ""  # A package's environment.
    size: Optional[int] = None  # Of its download, where that is known.
    is_estimate: bool = False


class Changes:
    def __init__(self, check_mode: bool) -> None:
        self.check_mode = check_mode
        self.step = ""  # The one that is at work.
        self.made: List[Change] = []
        self.diffs: List[Dict[str, str]] = []
        self.warnings: List[str] = []
        self.gone: Set[str] = set()  # Paths that are removed, or in check mode would be.
        self.left: Dict[str, str] = {}  # What an uninstall does not remove, and why.

    def add(self, change: Change) -> bool:
        """Report a change, and say whether to carry it out."""
        self.made.append(change._replace(step=self.step))
        return not self.check_mode

    def begin(self, text: str, subject: str = "", wanted: str = "", found: str = "", kind: str = SETTING) -> bool:
        return self.add(Change(self.step, text, kind, subject, wanted, found))

    def begin_removal(self, path: str, kind: str = FILE) -> bool:
        self.gone.add(path)
        return self.begin(f"remove {path}", path, ABSENT, PRESENT, kind)

    def put(
        self, path: str, text: Optional[str], before: str, after: str, mode: int = FILE_MODE, kind: str = FILE
    ) -> None:
        """The diff shows only before and after."""
        if kind == FILE:
            self.diffs.append({"before_header": path, "after_header": path, "before": before, "after": after})
        if text is None:
            if self.begin_removal(path, kind):
                os.unlink(path)
            return
        states = ("as planned", "other contents") if os.path.lexists(path) else (PRESENT, ABSENT)
        if self.begin(f"write {path}", path, *states, kind):
            write_atomically(path, text, mode=mode)

    def write(self, path: str, text: Optional[str], mode: int = FILE_MODE, kind: str = FILE) -> None:
        """Make a file of ours hold this text, with our mode and owner, or remove it for None."""
        before = read_text(path) if os.access(path, os.R_OK, effective_ids=True) else None
        if before != text or (text is None and os.path.lexists(path)):
            self.put(path, text, before or "", text or "", mode, kind)
        if text is None or not os.path.exists(path):
            return
        status = os.stat(path)
        owner = os.geteuid() if os.getuid() == 0 else status.st_uid  # Without sudo, we are not who writes it.
        wanted, found = (
            f"mode {each:o} and uid {uid}"
            for each, uid in ((mode, owner), (stat.S_IMODE(status.st_mode), status.st_uid))
        )
        if wanted != found and self.begin(f"put the mode and owner of {path} right", path, wanted, found):
            write_atomically(path, text, is_ours=True, mode=mode)

    def edit(self, path: str, text: str) -> None:
        """For someone else's file. It may hold a password, so the diff has no line that stays."""
        before = read_text(path) or ""
        if before != text:
            self.put(path, text, _lines_only_in(before, text), _lines_only_in(text, before))
