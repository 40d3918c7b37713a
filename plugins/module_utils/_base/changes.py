"""Changes to a board: atomic, reported, and only predicted in check mode."""

import contextlib
import glob
import os
import stat
import tempfile
from typing import Dict, List, NamedTuple, Optional

FILE_MODE = 0o644
BLOCK_START = "# BEGIN edgeml.jetson\n"
BLOCK_END = "# END edgeml.jetson\n"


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


def write_atomically(path: str, text: str, is_ours: bool = False) -> None:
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
            os.fchmod(descriptor, stat.S_IMODE(old.st_mode) if old else FILE_MODE)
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


def _lines_only_in(text: str, other: str) -> str:
    shared = {line.strip() for line in other.splitlines()}
    return "".join(f"{line}\n" for line in text.splitlines() if line.strip() not in shared)


class Change(NamedTuple):
    step: str
    text: str
    path: Optional[str] = None  # Of a file, with its text before and after.
    before: str = ""
    after: str = ""

    def diff(self) -> Dict[str, str]:
        if self.path is None:
            return {"prepared": self.text}
        return {"before_header": self.path, "after_header": self.path, "before": self.before, "after": self.after}


class Changes:
    def __init__(self, check_mode: bool) -> None:
        self.check_mode = check_mode
        self.step = ""  # The one that is at work.
        self.made: List[Change] = []
        self.warnings: List[str] = []

    def begin(self, description: str) -> bool:
        """Report a change, and say whether to carry it out."""
        self.made.append(Change(self.step, description))
        return not self.check_mode

    def _put(self, path: str, text: Optional[str], before: str, after: str) -> None:
        self.made.append(Change(self.step, f"remove {path}" if text is None else f"write {path}", path, before, after))
        if self.check_mode:
            return
        if text is None:
            os.unlink(path)
        else:
            write_atomically(path, text)

    def write(self, path: str, text: Optional[str]) -> None:
        """Make a file of ours hold this text, with our mode and owner, or remove it for None."""
        before = read_text(path) if os.access(path, os.R_OK, effective_ids=True) else None
        if before != text or (text is None and os.path.lexists(path)):
            self._put(path, text, before or "", text or "")
        if text is None or not os.path.exists(path):
            return
        status = os.stat(path)
        is_right = (stat.S_IMODE(status.st_mode), status.st_uid) == (FILE_MODE, os.geteuid())
        if not is_right and self.begin(f"put the mode and owner of {path} right"):
            write_atomically(path, text, is_ours=True)

    def edit(self, path: str, text: str) -> None:
        """For someone else's file. It may hold a password, so the diff has no line that stays."""
        before = read_text(path) or ""
        if before != text:
            self._put(path, text, _lines_only_in(before, text), _lines_only_in(text, before))
