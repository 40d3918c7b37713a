"""Takes the collection out of its environments. One that it made goes, as far as nothing of the owner's needs it."""

import glob
import os
import re
from typing import Dict, List, Set

from .._base.changes import CODE, RECORD, Changes, read_text
from .._base.errors import Refusal
from .._base.guarded_paths import holding_folder, remove_entry, remove_if_empty, remove_users_folder
from .._environment.guard import constraints_file, unguard, unguarded_settings
from .._environment.in_use import programs_in
from .._environment.libraries import library_files
from .._environment.local_fact import LOCAL_FACT, listed_environments, record_environment
from .._environment.move import finish_earlier_move, unfinished_copy
from .._environment.place import storage_for
from .._environment.record import LINK_FOLDER, RECORDS, read_record, record_file, update_record
from .._environment.restore_point import RestorePoint, is_cut_off
from .._environment.state import STARTUP_MODULE, STATE_FILE, empty_state, startup_file
from .._environment.venv import Environment
from .._formats.distributions import edited_files
from .._install.files import KERNELS, kernel_file
from .._install.listing import package_change
from .._install.stand_ins import declare, is_stand_in
from .._model.removal import Removal
from .._system.filesystems import refuse_unmounted
from .._system.shell import activation_file, remove_profile
from . import ownership
from .data_folder import remove_work
from .sweeping import IsOurs, remove_empty, remove_folder, some_of, sweep
from .system import warn_of_units

_HELPS_TORCH = re.compile(
    r"^    ((driver|libraries)=\[.+\]|openblas_core='.*'),$|^os\.environ\.setdefault", re.MULTILINE
)


def _environment_at(path: str, storage: str) -> Environment:
    folders = sorted(glob.glob(os.path.join(glob.escape(storage), "lib", "python3.*")))
    return Environment(path, os.path.basename(folders[0])[len("python") :] if folders else "3", storage)


def _refuse_unless_at_rest(environment: Environment) -> None:
    programs = programs_in(environment.folder)
    if programs:
        raise Refusal(f"{environment.path} is in use by {some_of(programs)}. Stop that, and run again.")
    if not environment.state["owned"] and is_cut_off(environment):
        raise Refusal(f"A change to your {environment.path} was cut off. Run site.yml to mend it, and then this again.")


def _kept_points(environment: Environment, changes: Changes) -> Dict[str, List[str]]:
    points = ownership.points_with_owners_packages(environment)
    for name, packages in points.items():
        changes.left[RestorePoint(environment, name).folder] = f"it has your earlier {some_of(packages)}"
    return points


def _is_package_file(environment: Environment, leaving: Set[str]) -> IsOurs:
    files = ownership.files_of(environment, leaving)
    return lambda path: path in files or re.sub(r"__pycache__/([^/]*?)\.cpython-[^/]*\.pyc$", r"\1.py", path) in files


def _is_record(environment: Environment, leaving: Set[str]) -> IsOurs:
    present = environment.distributions()
    folders = tuple(os.path.relpath(present[name].folder, environment.folder) + "/" for name in leaving)
    return lambda path: path.startswith(folders)


def _remove_startup(environment: Environment, keeps_torch: bool, changes: Changes) -> None:
    """A torch that stays may not import, or compute wrongly, without it."""
    file, libraries = startup_file(environment.folder), os.path.join(environment.own_folder, "libraries")
    text = (read_text(file) if file else None) or ""
    if file and keeps_torch and _HELPS_TORCH.search(text):
        changes.write(file, re.sub(r"(?m)^    guarded=.*$", "    guarded={},", text), kind=CODE)
        for path in filter(os.path.exists, (file, f"{file[:-3]}.pth", libraries)):
            changes.left[path] = "the torch that stays needs it"
        return
    unpacked = library_files(environment)
    remove_folder(libraries, lambda path: f"jetson/libraries/{path}" in unpacked, changes)
    stem = os.path.join(environment.site_packages, STARTUP_MODULE)
    for path in [f"{stem}.pth", f"{stem}.py"]:
        changes.write(path, None, kind=CODE)
    for path in glob.glob(f"{glob.escape(environment.site_packages)}/__pycache__/{STARTUP_MODULE}.*"):
        changes.write(path, None, kind=RECORD)


def _remove_point(point: RestorePoint, changes: Changes) -> None:
    remove_folder(point.folder, lambda path: ownership.is_own_file(f"jetson/restore/{point.name}/{path}", {}), changes)


def _release(environment: Environment, keeps_torch: bool, changes: Changes) -> None:
    """Leaves a plain virtual environment."""
    kept = _kept_points(environment, changes)
    unguard(environment, changes)
    declare(environment, {}, changes)
    _remove_startup(environment, keeps_torch, changes)
    for name in (name for name in ownership.POINTS if name not in kept):
        _remove_point(RestorePoint(environment, name), changes)
    changes.write(os.path.join(environment.own_folder, "service.env"), None)
    changes.write(os.path.join(environment.folder, STATE_FILE), None, kind=RECORD)
    remove_empty(changes, os.path.join(environment.own_folder, "restore"), environment.own_folder)


def _thin_out(environment: Environment, ours: Set[str], staying: Set[str], changes: Changes) -> None:
    """A package's record goes after its files, since it is how a later run knows them."""
    present = environment.distributions()
    leaving = {name for name in ours - staying if not is_stand_in(present[name])}
    for name in sorted(leaving):
        changes.add(package_change(name, None, present[name].version, environment.path))
        edited = edited_files(present[name])
        if edited:
            changes.left[f"{some_of(edited)} in {environment.site_packages}"] = "you have edited that"
    if leaving and not changes.check_mode:
        for is_ours in (_is_package_file(environment, leaving), _is_record(environment, leaving)):
            sweep(environment.folder, is_ours, deletes=True)
    _release(environment, "torch" in staying, changes)
    theirs = some_of(sorted(staying - ours))
    changes.left[environment.path] = f"you installed {theirs} there, so it stays, with just what that needs"


def _clear(environment: Environment, ours: Set[str], changes: Changes) -> None:
    """What stays is marked as an environment that is not made yet, so that site.yml can make it there again."""
    kept, has_settings = _kept_points(environment, changes), bool(unguarded_settings(environment))
    passes: List[IsOurs] = [
        _is_package_file(environment, ours),
        _is_record(environment, ours),
        library_files(environment).__contains__,
        lambda path: (
            ownership.is_cache(path) or ownership.is_own_file(path, kept) or (path == "pip.conf" and not has_settings)
        ),
        ownership.SKELETON.fullmatch,
    ]
    found, others = sweep(environment.folder, lambda path: any(is_ours(path) for is_ours in passes), deletes=False)
    others = [path for path in others if path != STATE_FILE]
    text = f"remove the environment {environment.path}" + (", apart from your files" if others else "")
    if (found or not others) and changes.begin(text):
        unguard(environment, Changes(check_mode=False))
        for is_ours in passes:
            sweep(environment.folder, is_ours, deletes=True)
        if others:
            environment.state = dict(empty_state(), owned=True, creating=True)
            environment.save_state(environment.folder)
        else:
            sweep(environment.folder, STATE_FILE.__eq__, deletes=True)
    if others:
        changes.left[environment.path] = f"it has files of yours: {some_of(others)}"


def _take_out(environment: Environment, storage: str, changes: Changes) -> None:
    owner, is_owned = environment.owner, environment.state["owned"]
    if not environment.state.get("creating"):
        _refuse_unless_at_rest(environment)
    present = environment.distributions()
    with owner.acting():
        ours = ownership.our_packages(environment)
        staying = ownership.staying_packages(environment, ours)
    if is_owned and not changes.check_mode:
        leaving = [os.path.basename(present[name].folder) for name in sorted(ours - staying)]  # For a second try.
        update_record(environment.path, Changes(check_mode=False), owned=True, storage=storage, leaving=leaving)
        owner.take_over(environment.folder)  # A Python that root has run leaves caches of root's.
    with owner.acting():
        if not is_owned:
            added = sorted(name for name in ours if not is_stand_in(present[name]))
            _release(environment, "torch" in present, changes)
            changes.left.update({environment.path: f"it is your own, and keeps {some_of(added)}"} if added else {})
        elif staying:
            _thin_out(environment, ours, staying, changes)
        else:
            _clear(environment, ours, changes)


def _remove_remains(path: str, storage: str, changes: Changes) -> None:
    """Of one that we made: its empty folder, and then its link."""
    if not changes.check_mode and not os.path.exists(os.path.join(storage, "pyvenv.cfg")):
        sweep(storage, lambda _: False, deletes=True)
        remove_if_empty(storage)
    if path in changes.left or (os.path.exists(storage) and not changes.check_mode):
        changes.left.setdefault(path, "it has files of yours")
        changes.left.update({storage: f"{path} lies there"} if storage != path else {})
        return
    changes.gone.update([path, storage])
    if os.path.dirname(path) == LINK_FOLDER and os.path.islink(path) and not changes.check_mode:
        with holding_folder(LINK_FOLDER) as links:
            remove_entry(links, os.path.basename(path))


def _remove(path: str, data_folders: List[str], changes: Changes) -> None:
    refuse_unmounted(path)
    finish_earlier_move(path, changes)
    storage, record = storage_for(path, data_folders[0]), read_record(path)
    refuse_unmounted(record.get("storage", storage))
    environment = _environment_at(path, storage)
    with environment.owner.acting():
        marks = (os.path.join(environment.folder, STATE_FILE), constraints_file(environment))
        is_set_up = any(map(os.path.exists, marks)) or bool(startup_file(storage))
        is_venv = os.path.exists(os.path.join(storage, "pyvenv.cfg"))
    if is_set_up:
        warn_of_units([path, storage], changes)
    remove_profile(activation_file(environment.name), changes)
    changes.write(kernel_file(environment.name), None)
    remove_empty(changes, os.path.dirname(kernel_file(environment.name)))
    if is_set_up:
        _take_out(environment, storage, changes)
    if environment.state["owned"] or (record.get("owned") and not is_venv):
        for copy in (unfinished_copy(os.path.join(folder, "envs", environment.name)) for folder in data_folders):
            if os.path.isdir(copy) and changes.begin_removal(copy):
                remove_users_folder(copy)
        _remove_remains(path, storage, changes)
    if path in (listed_environments() or {}):
        record_environment(path, {}, changes)
    (changes if record else Changes(changes.check_mode)).write(record_file(path), None, kind=RECORD)  # Else it is new.


def remove_environments(removal: Removal, changes: Changes) -> None:
    remove_work(removal, changes)
    for path in removal.environments:
        _remove(path, removal.data_folders, changes)
    listed = listed_environments()
    if listed is not None and not set(listed) - set(removal.environments):
        changes.write(LOCAL_FACT, None, kind=RECORD)
    facts = os.path.dirname(LOCAL_FACT)
    remove_empty(changes, LINK_FOLDER, KERNELS, os.path.dirname(KERNELS), facts, os.path.dirname(facts), RECORDS)
