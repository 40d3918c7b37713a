"""The step doctor. Its file is no download, so a driver of its own on the controller brings it."""

import base64
import contextlib
import os
import stat

from .._base.changes import ABSENT, Changes
from .._base.errors import Refusal
from .._base.guarded_paths import holding_file, holding_folder, remove_entry
from .._base.root import Root
from .._doctor.archive import MOST_BYTES, digest_in, is_a_doctor
from .._model.plan import Plan
from .step import Outcome, Step

FOLDER, NAME = "/usr/local/bin", "jetson-doctor"
PATH = f"{FOLDER}/{NAME}"
# Not the python3 on the PATH, which may be the broken one, nor with the user's own modules.
INTERPRETER = "/usr/bin/python3 -I"
LACKS_FILE = "lacks its file"
_MODE = 0o755


def _is_ours() -> bool:
    is_plain = os.path.lexists(PATH) and stat.S_ISREG(os.lstat(PATH).st_mode)
    return is_plain and (is_a_doctor(Root().data(PATH, MOST_BYTES)) or not os.path.getsize(PATH))


def _remove(_: object, changes: Changes) -> None:
    if _is_ours() and changes.begin_removal(PATH):
        with holding_folder(FOLDER) as folder:
            remove_entry(folder, NAME)


def _begin_install(changes: Changes) -> bool:
    return changes.begin(f"install {PATH}", PATH, "this release's", "another" if os.path.lexists(PATH) else ABSENT)


def _converge(plan: Plan, _: bool, changes: Changes) -> Outcome:
    data = Root().data(PATH, MOST_BYTES)
    if os.path.lexists(PATH) and not _is_ours():
        if plan.doctor:
            way_out = "Remove it, or set jetson_doctor_enabled: false."
            changes.warnings.append(f"{PATH} is yours, so the collection's doctor is not installed. {way_out}")
    elif plan.doctor is None:
        _remove(plan, changes)
    elif digest_in(data, INTERPRETER) != plan.doctor or os.lstat(PATH).st_mode & 0o7777 != _MODE:
        if os.path.isdir(FOLDER) and os.statvfs(FOLDER).f_flag & os.ST_RDONLY:
            changes.warnings.append(f"{FOLDER} is read-only, so {NAME} is not installed.")
        elif not changes.check_mode or _begin_install(changes):
            return Outcome(flag=LACKS_FILE)
    return Outcome()


def install_doctor(changes: Changes, digest: str, sent: str) -> None:
    """sent is the SSH user's file, so only what has been read from it and checked is used."""
    with holding_file(sent) as held, open(held, "rb") as file:
        data = base64.b64decode(file.read(MOST_BYTES))
    if digest_in(data, INTERPRETER) != digest:
        raise Refusal(f"{NAME} was damaged on its way to the board. Run again to send it anew.")
    _begin_install(changes)
    with holding_folder(FOLDER, create=True) as folder:
        new = folder.entry(f".{NAME}.new")
        with contextlib.suppress(FileNotFoundError):
            os.unlink(new)
        with open(new, "xb") as copy:
            copy.write(data)
            copy.flush()
            os.fchmod(copy.fileno(), _MODE)
            os.fsync(copy.fileno())
        os.rename(new, folder.entry(NAME))


STEP = Step(
    name="doctor",
    title="Set up the doctor",
    summary="Leave jetson-doctor on the board's PATH",
    converge=_converge,
    remove=_remove,
    task="Install jetson-doctor",
)
