"""The steps that bring an environment to its plan. Between them the controller sends files and judges the result."""

import copy
import os
import re
from typing import Any, Dict, List, Mapping

from .._base.addresses import address_of
from .._base.changes import Changes, read_text, write_atomically
from .._base.errors import Refusal
from .._base.versions import numbers
from .._environment.in_use import programs_using, refuse_in_use
from .._environment.inventory import needed_by
from .._environment.libraries import library_folder, library_folders, unpack
from .._environment.move import finish_earlier_move, move_environment
from .._environment.pip import Pip, take_secrets
from .._formats.distributions import fingerprint, requirement_name, wheel_identity
from .._process.account import Account
from .._system.filesystems import refuse_unmounted
from .._system.staging import Staging, refuse_without_room
from .files import Settings
from .gaps import Gaps
from .record import note_dependencies, publish, record_state
from .target import Target
from .undo import make_point


def finish(target: Target, changes: Changes) -> Dict[str, Any]:
    """For an environment that holds what it should."""
    plan, staging = target.plan, Staging(target.plan["staging"])
    if not plan["is_for_a_build"]:
        Settings(target, changes).write_outside()
        target.environment.state["recipe"] = plan["recipe"]
        publish(target.environment, plan["python"]["version"], changes, activates=target.activates)
    if os.path.exists(staging.folder) and changes.begin(f"remove {staging.folder}"):
        staging.close()
    return {"pending": False}


def _follow_data_folder(target: Target, changes: Changes) -> None:
    venv = target.plan["venv"]
    if not changes.check_mode:
        for place in (venv["path"], target.plan["staging"]):
            refuse_unmounted(place)  # The drive may have dropped out since preflight.
    finish_earlier_move(venv["path"], changes)
    if venv["move"]:
        move_environment(venv["path"], venv["move"]["to"], target.account, changes)


def prepare(target: Target, changes: Changes) -> Dict[str, Any]:
    """Make the environment and say what it lacks. Where it lacks nothing, this is the only step."""
    plan, environment, account = target.plan, target.environment, target.account
    staging = Staging(plan["staging"])
    _follow_data_folder(target, changes)
    exists = os.path.exists(environment.python) and not environment.state.get("creating")
    if not exists and changes.begin(f"create the environment {environment.path}"):
        environment.create(plan["venv"]["storage"], plan["python"]["executable"], account)
        if not plan["is_for_a_build"]:
            environment.update_record(changes)
    if exists and target.owned and os.stat(environment.path).st_uid != account.uid:
        if not changes.begin(f"give {environment.path} to {account.name}"):
            return {"pending": False}
        account.take_over(environment.path)

    wheels, gaps = target.pending_wheels(), Gaps(target)
    files = [*wheels.values(), *target.pending_libraries(), *([plan["pip"]] if target.needs_pip() else [])]
    lacks_dependencies = bool(wheels) or target.needs_pip() or gaps.exist()
    if not (files or lacks_dependencies or set(library_folders(environment)) - set(target.library_folders())):
        Settings(target, changes).write_inside()
        problem = record_state(target, changes)
        return {**finish(target, changes), "unfit_torchvision": problem}

    names = [*(file["filename"] for file in files), *(["Python dependencies"] if lacks_dependencies else [])]
    if not changes.begin(f"install {', '.join(names) or 'the planned libraries'} in {environment.path}"):
        settings = Settings(target, changes)
        settings.write_inside()
        settings.write_outside()
        return {"pending": False}
    if target.owned:
        account.take_over(environment.path)  # "sudo pip" leaves files that the user cannot replace.
    if environment.state["installing"]:
        wanted = ["pip", *target.own_versions(), *target.asked()["requirements"]]
        needed = needed_by(wanted, environment.distributions())
        with account.acting():
            environment.clear_debris(needed)
    return {
        "pending": True,
        "files": [{"filename": file["filename"], "sha256": file["sha256"]} for file in files],
        "inbox": staging.inbox,
        "staged": staging.open(Account(plan["login"]), account),
        "inventory": Gaps(target).inventory() if lacks_dependencies else None,
        "asked": target.asked(),
        "essentials": target.essentials(),
    }


def _mark_installing(target: Target) -> None:
    target.environment.state["installing"] = True
    with target.account.acting():
        target.environment.save_state()


def resolve(target: Target) -> Dict[str, Any]:
    """A pip that is yet to be installed runs from its wheel, so that nothing changes before the restore point."""
    plan = target.plan
    staging, secrets = Staging(plan["staging"]), take_secrets(plan["secrets_file"])
    pip, pair = Pip(target.environment, target.account, staging.scratch), target.own_versions()
    wheel = staging.checked(plan["pip"]) if target.needs_pip() else ""
    return pip.resolve(plan["asked"], pair, staging.resolved, plan["locked"], secrets, plan["network"], wheel)


def _unpin_torch(target: Target, name: str) -> None:
    """A package may pin the release that our torch is a snapshot of. pip would then fetch that release."""
    path = os.path.join(target.environment.distributions()[name].folder, "METADATA")
    pin = r"^Requires-Dist: torch(?![\w.-])[^;\n]*$"
    write_atomically(path, re.sub(pin, "Requires-Dist: torch", read_text(path) or "", flags=re.MULTILINE))


def _install_wheel(target: Target, pip: Pip, name: str, path: str) -> None:
    environment, wheel = target.environment, target.plan["install"][name]
    record = {"sha256": wheel["sha256"], "origin": wheel["origin"], "fingerprint": None, "version": wheel["version"]}
    record.update({"built_for": wheel["built_for"]} if "built_for" in wheel else {})
    before = copy.deepcopy(environment.state)
    environment.state["packages"][name] = record
    if name == "torch":
        environment.state["recipe"] = target.plan["recipe"]
    _mark_installing(target)
    try:
        pip.install([path])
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
    if "torch" not in present or not numbers(target.plan["recipe"]["cuda"]):
        return []
    others = [found for name, found in present.items() if name != "torch" and not name.startswith("nvidia-")]
    needed = set(
        map(requirement_name, [*target.asked()["requirements"], *(line for found in others for line in found.requires)])
    )
    brought = set(map(requirement_name, present["torch"].requires)) & set(present)
    return sorted(name for name in brought - needed if name.startswith("nvidia-"))


def _install_dependencies(target: Target, pip: Pip, paths: List[str]) -> None:
    """By name where that is enough, so that "pip freeze" does not list files that are about to be deleted."""
    addressed = {requirement_name(line) for line in target.plan["requirements"] if address_of(line)}
    identities = {path: wheel_identity(os.path.basename(path)) for path in paths}
    folders = [f"--find-links={folder}" for folder in sorted({os.path.dirname(path) for path in paths})]
    pip.install([*folders, *(path if each[0] in addressed else "==".join(each) for path, each in identities.items())])


def _checked(staging: Staging, files: List[Dict[str, Any]]) -> Mapping[str, Dict[str, Any]]:
    return {staging.checked(file): file for file in files}


def install(target: Target, dependencies: List[Dict[str, Any]], changes: Changes) -> Dict[str, Any]:
    plan, environment = target.plan, target.environment
    staging, pending = Staging(plan["staging"]), target.pending_wheels()
    wheels, others = _checked(staging, list(pending.values())), _checked(staging, dependencies)
    new_pip = _checked(staging, [plan["pip"]] if target.needs_pip() else [])
    libraries = _checked(staging, target.pending_libraries())
    if not plan["replace_in_use"]:  # Again, since a build may have taken hours.
        refuse_in_use(list(pending), programs_using(environment.site_packages))
    refuse_without_room([*wheels, *others], environment.path)

    strays = _cuda_wheels_of_old_torch(target) if "torch" in pending else []
    _mark_installing(target)
    if plan["undo"]:
        make_point(target, {**new_pip, **wheels, **others}, strays)
        _mark_installing(target)
    with target.account.acting():  # pip refuses to replace a package that has no list of files.
        environment.clear_debris([wheel_identity(os.path.basename(path))[0] for path in others])
    pip = Pip(environment, target.account, staging.scratch)
    for path in new_pip:
        pip.install([path], wheel=path)
    for archive, library in libraries.items():
        with target.account.acting():
            unpack(archive, library_folder(environment, library["sha256"]))
    for name, path in zip(pending, wheels):
        _install_wheel(target, pip, name, path)
    if strays:
        pip.uninstall(strays)
    Settings(target, changes).write_inside()
    if others:
        _install_dependencies(target, pip, list(others))
    os.sync()  # The record must not reach the card before the files that it vouches for.
    note_dependencies(target, dependencies)
    environment.state["installing"] = False
    problem = record_state(target, changes)
    staging.close()
    return {"pending": False, "unfit_torchvision": problem}
