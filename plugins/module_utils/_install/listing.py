"""An install as a list of changes: the same whether it is foreseen or carried out."""

from typing import Optional, Sequence

from .._base.changes import ABSENT, PACKAGE, PRESENT, Change, Changes
from .._environment.libraries import library_folders
from .._formats.distributions import wheel_identity
from .._model.places import FileRef
from .stand_ins import is_stand_in
from .target import Target


def package_change(name: str, new: Optional[str], old: Optional[str], place: str) -> Change:
    if new is None:
        text = f"remove {name} {old} from {place}"
    elif old is None:
        text = f"install {name} {new} in {place}"
    else:
        text = (
            f"install {name} {new} anew in {place}" if old == new else f"change {name} from {old} to {new} in {place}"
        )
    found = f"another or a damaged {old}" if old and old == new else old
    return Change("pytorch", text, PACKAGE, name, new or ABSENT, found or ABSENT, place)


def list_install(target: Target, dependencies: Sequence[FileRef], leaving: Sequence[str], changes: Changes) -> None:
    environment, place = target.environment, target.environment.path
    with environment.owner.acting():
        had = {
            name: found.version or "?" for name, found in environment.distributions().items() if not is_stand_in(found)
        }
    planned = [*(wheel.file for wheel in target.pending_wheels().values()), *target.pending_pip()]
    for name, version in (wheel_identity(file.filename) for file in [*planned, *sorted(dependencies)]):
        changes.add(package_change(name, version, had.get(name), place))
    for name in leaving:
        changes.add(package_change(name, None, had.get(name), place))
    for file in target.pending_libraries():
        changes.begin(f"unpack {file.filename} in {place}", file.filename, PRESENT, ABSENT)
    for folder in sorted(set(library_folders(environment)) - set(target.library_folders())):
        changes.begin_removal(folder)
