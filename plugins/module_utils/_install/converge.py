"""The steps that bring an environment to its plan. Between them the controller sends files and judges the result."""

import copy
import os
import re
from typing import Dict, List, Mapping, NamedTuple, Optional

from .._base.addresses import address_of
from .._base.changes import ABSENT, PRESENT, RECORD, Changes, read_text, write_atomically
from .._base.errors import Refusal
from .._base.versions import numbers
from .._environment.in_use import programs_using, refuse_in_use
from .._environment.inventory import Described, needed_by
from .._environment.libraries import library_folder, library_folders, unpack
from .._environment.move import finish_earlier_move, move_environment
from .._environment.pip import Pip
from .._formats.distributions import Distribution, fingerprint, requirement_name, wheel_identity, wheel_metadata
from .._model.places import FileRef, Need
from .._model.plan import Plan
from .._process.account import Account
from .._system.filesystems import refuse_unmounted
from .._system.staging import Staging, refuse_without_room
from .files import Settings
from .gaps import Gaps, Inventory
from .listing import list_install
from .pause import Pause
from .pruning import unneeded
from .record import foresee_records, note_dependencies, publish, record_state
from .relaxing import relax_needs
from .resolving import Resolved, Resolver, Resolving
from .stand_ins import is_stand_in
from .target import Target
from .undo import WayBack, make_point


class Lack(NamedTuple):
    need: Need
    inventory: Optional[Inventory]  # None where no dependency is lacking.
    asked: Dict[str, List[str]]
    essentials: Dict[str, List[str]]


class Prepared(NamedTuple):
    lack: Optional[Lack] = None
    unfit_torchvision: Optional[str] = None  # Why the prebuilt one does not work, if that has just been found.


def _finish(target: Target, changes: Changes) -> None:
    plan, staging = target.plan, Staging(target.plan.place.staging)
    if not plan.options.is_for_a_build:
        Settings(target, changes).write_outside()
        target.environment.state["recipe"] = plan.pytorch.runtime.record()
        publish(target.environment, plan.place.python.version, changes, activates=target.activates)
        Pause(plan, changes).end()
    if os.path.exists(staging.folder) and changes.begin_removal(staging.folder, RECORD):
        staging.close()


def finish(changes: Changes, plan: Plan) -> None:
    """For an environment that holds what it should."""
    _finish(Target(plan), changes)


def _follow_data_folder(target: Target, changes: Changes) -> None:
    venv = target.plan.place
    if not changes.check_mode:
        for place in (venv.path, target.plan.place.staging):
            refuse_unmounted(place)  # The drive may have dropped out since preflight.
    finish_earlier_move(venv.path, changes)
    if venv.move:
        move_environment(venv.path, venv.move.to, target.account, changes)


def _lack(target: Target, need: Need, lacks_dependencies: bool) -> Lack:
    return Lack(need, Gaps(target).inventory() if lacks_dependencies else None, target.asked(), target.essentials())


def prepare(changes: Changes, plan: Plan) -> Prepared:
    """Make the environment and say what it lacks. Where it lacks nothing, this is the only step."""
    target = Target(plan)
    environment, account = target.environment, target.account
    staging = Staging(plan.place.staging)
    _follow_data_folder(target, changes)
    exists = os.path.exists(environment.python) and not environment.state.get("creating")
    if not exists and changes.begin(f"create the environment {environment.path}", environment.path, PRESENT, ABSENT):
        environment.create(plan.place.storage, plan.place.python.executable, account)
        if not plan.options.is_for_a_build:
            environment.update_record(changes, lists_dependencies=True)
    if exists and target.owned and os.stat(environment.path).st_uid != account.uid:
        owners = (f"the owner of {environment.path}", account.name, environment.owner.name)
        if not changes.begin(f"give {environment.path} to {account.name}", *owners):
            Settings(target, changes).write_outside()
            return Prepared()
        account.take_over(environment.path)

    uncompiled = target.foresee_extensions() if changes.check_mode else []
    wheels, gaps = target.pending_wheels(), Gaps(target)
    files = [*(wheel.file for wheel in wheels.values()), *target.pending_libraries(), *target.pending_pip()]
    lacks_dependencies = bool(wheels or target.pending_pip()) or gaps.exist()
    drops_a_library = set(library_folders(environment)) - set(target.library_folders())
    leaving = [*target.displaced(), *unneeded(target, {})]
    if not (files or uncompiled or lacks_dependencies or drops_a_library or leaving):
        Settings(target, changes).write_inside()
        problem = record_state(target, changes)
        _finish(target, changes)
        return Prepared(unfit_torchvision=problem)

    if changes.check_mode:
        return Prepared(_lack(target, Need(files, "", {}), lacks_dependencies))
    if target.owned:
        account.take_over(environment.path)  # "sudo pip" leaves files that the user cannot replace.
    if environment.state["installing"]:
        wanted = ["pip", *target.own_versions(), *target.asked()["requirements"]]
        needed = needed_by(wanted, environment.distributions())
        with account.acting():
            environment.clear_debris(needed)
    return Prepared(
        _lack(target, Need(files, staging.inbox, staging.open(Account(plan.login), account, files)), lacks_dependencies)
    )


def _mark_installing(target: Target) -> None:
    target.environment.state["installing"] = True
    with target.account.acting():
        target.environment.save_state()


def resolve(_: Changes, plan: Plan, order: Resolving) -> Resolved:
    """A pip that is yet to be installed runs from its wheel, so that nothing changes before the restore point."""
    target, staging = Target(plan), Staging(plan.place.staging)
    pip, wheel = Pip(target.environment, target.account, staging.scratch), _checked(staging, target.pending_pip())
    return Resolver(target, staging, pip, "".join(wheel), order).resolve()


def _unpin_torch(target: Target, name: str) -> None:
    """A package may pin the release that our torch is a snapshot of. pip would then fetch that release."""
    path = os.path.join(target.environment.distributions()[name].folder, "METADATA")
    pin = r"^Requires-Dist: torch(?![\w.-])[^;\n]*$"
    write_atomically(path, re.sub(pin, "Requires-Dist: torch", read_text(path) or "", flags=re.MULTILINE))


def _install_wheel(target: Target, pip: Pip, name: str, path: str, unpacked: Mapping[str, str]) -> None:
    environment, record = target.environment, target.plan.pytorch.install[name].record()
    before = copy.deepcopy(environment.state)
    environment.state["packages"][name] = record
    if name == "torch":
        environment.state["recipe"] = target.plan.pytorch.runtime.record()
    _mark_installing(target)
    try:
        pip.install([path], unpacked=unpacked)
        with target.account.acting():
            if name != "torch":
                _unpin_torch(target, name)
            record["fingerprint"] = fingerprint(environment.distributions()[name])
    except Refusal:
        environment.state = before  # pip has put the old package back.
        raise
    finally:
        _mark_installing(target)


def _cuda_wheels_of_old_torch(target: Target) -> List[str]:
    """The index's torch brings CUDA libraries, which a Jetson build would then load in place of JetPack's."""
    present = target.environment.distributions()
    if "torch" not in present or not numbers(target.plan.pytorch.runtime.cuda):
        return []
    others = [found for name, found in present.items() if name != "torch" and not name.startswith("nvidia-")]
    needed = set(
        map(requirement_name, [*target.asked()["requirements"], *(line for found in others for line in found.requires)])
    )
    brought = set(map(requirement_name, present["torch"].requires)) & set(present)
    return sorted(name for name in brought - needed if name.startswith("nvidia-"))


def _leaving(target: Target, coming: Mapping[str, Distribution]) -> List[str]:
    strays = _cuda_wheels_of_old_torch(target) if "torch" in target.pending_wheels() else []
    return sorted({*strays, *target.displaced(), *unneeded(target, coming)})


def foresee(changes: Changes, plan: Plan, dependencies: List[FileRef], coming: Dict[str, Described]) -> None:
    """What install and finish would do. coming has what the dependencies need, since their files are not sent."""
    target, pause = Target(plan), Pause(plan, changes)
    target.foresee_extensions()
    needs = {name: Distribution(name, each["version"], [], "", each["requires"]) for name, each in coming.items()}
    list_install(target, dependencies, _leaving(target, needs), changes)
    pause.begin()
    settings = Settings(target, changes)
    settings.write_inside(is_installing=True)
    settings.write_outside()
    foresee_records(target, changes)
    pause.end()


def _install_dependencies(target: Target, pip: Pip, paths: List[str], unpacked: Mapping[str, str]) -> None:
    """By name where that is enough, so that "pip freeze" does not list files that are about to be deleted."""
    addressed = {requirement_name(line) for line in target.plan.requirements if address_of(line)}
    identities = {path: wheel_identity(os.path.basename(path)) for path in paths}
    folders = [f"--find-links={folder}" for folder in sorted({os.path.dirname(path) for path in paths})]
    wanted = [path if each[0] in addressed else "==".join(each) for path, each in identities.items()]
    pip.install([*folders, *wanted], unpacked=unpacked)


def _checked(staging: Staging, files: List[FileRef]) -> Mapping[str, FileRef]:
    return {staging.checked(file): file for file in files}


def install(changes: Changes, plan: Plan, dependencies: List[FileRef], way_back: Optional[WayBack]) -> Optional[str]:
    """Returns why the prebuilt torchvision does not work, if it does not."""
    target = Target(plan)
    environment = target.environment
    staging, pending = Staging(plan.place.staging), target.pending_wheels()
    wheels, others = _checked(staging, [wheel.file for wheel in pending.values()]), _checked(staging, dependencies)
    new_pip = _checked(staging, target.pending_pip())
    libraries = _checked(staging, target.pending_libraries())
    if not plan.options.replace_in_use:  # Again, since a build may have taken hours.
        refuse_in_use(list(pending), programs_using(environment, plan.application.units))
    unpacked = staging.unpacked({**wheels, **others})
    refuse_without_room([*wheels, *others], environment.path, unpacked)

    with target.account.acting():
        had = [name for name, found in environment.distributions().items() if not is_stand_in(found)]
        coming = {found.name: found for found in map(wheel_metadata, [*wheels, *others] * plan.application.prunes)}
    leaving = _leaving(target, coming)
    list_install(target, dependencies, leaving, changes)
    Pause(plan, changes).begin()
    _mark_installing(target)
    if way_back:
        make_point(target, {**new_pip, **wheels, **others}, leaving, way_back)
        _mark_installing(target)
    with target.account.acting():  # pip refuses to replace a package that has no list of files.
        environment.clear_debris([wheel_identity(os.path.basename(path))[0] for path in others])
    pip = Pip(environment, target.account, staging.scratch)
    for path in new_pip:
        pip.install([path], wheel=path)
    for archive, library in libraries.items():
        with target.account.acting():
            unpack(archive, library_folder(environment, str(library.sha256)))
    if leaving:  # First, since a rival takes the files that it shares along.
        pip.uninstall(leaving)
        environment.state["packages"] = {
            k: each for k, each in environment.state["packages"].items() if k not in leaving
        }
    for name, path in zip(pending, wheels):
        _install_wheel(target, pip, name, path, unpacked)
    Settings(target, changes).write_inside(is_installing=True)
    if others:
        _install_dependencies(target, pip, list(others), unpacked)
    with target.account.acting():
        relax_needs(target)
    os.sync()  # The record must not reach the card before the files that it vouches for.
    note_dependencies(target, dependencies, had)
    environment.state["installing"] = False
    problem = record_state(target, changes)
    staging.close()
    return problem
