"""The three steps that bring an environment to its plan. Between them the controller sends files."""

import copy
import os
import re
import tempfile
from typing import Any, Dict, List, Optional, Sequence

from ._account import Account
from ._changes import Changes, read_text, write_atomically
from ._distributions import PAIR, fingerprint, requirement_name, wheel_identity
from ._errors import Refusal
from ._filesystems import refuse_unmounted
from ._in_use import programs_using, refuse_in_use
from ._libraries import library_folder, unpack
from ._local_fact import record_environment, recorded_environment
from ._pip import Pip, take_secrets, without_address
from ._restore_point import PENDING, RestorePoint
from ._staging import Staging, refuse_without_room
from ._torch_probe import torchvision_problem
from ._torch_settings import write_settings
from ._torch_target import Target
from ._venv import STATE_FILE
from ._venv_move import finish_earlier_move, move_environment
from ._versions import numbers


def _try_prebuilt_torchvision(target: Target, changes: Changes) -> Optional[str]:
    """Once per pair, and only where there is a source to fall back on. The record tells the next plan."""
    environment = target.environment
    record = environment.state["packages"].get("torchvision")
    if not (target.plan["may_build_torchvision"] and record and "built_for" not in record):
        return None
    identity = environment.torch_identity(environment.is_intact(environment.distributions().get("torch")))
    pair = [identity, record["origin"], record["sha256"]]
    if environment.state.get("trial", {}).get("pair") == pair or not changes.begin("try the prebuilt torchvision"):
        return None
    problem = torchvision_problem(environment, target.account)
    environment.state["trial"] = {"pair": pair, "problem": problem}
    return problem


def _record(target: Target, changes: Changes) -> Dict[str, Any]:
    plan, environment, own = target.plan, target.environment, target.own_versions()
    problem = _try_prebuilt_torchvision(target, changes)
    environment.state.update(recipe=plan["recipe"], without_torchvision="torchvision" not in own)
    environment.state.pop("extensions", None)
    environment.state.update({"extensions": sorted(set(own) - set(PAIR))} if set(own) - set(PAIR) else {})
    with target.account.acting():
        changes.write(os.path.join(environment.path, STATE_FILE), environment.state_text())
    versions = {name: own.get(name) for name in PAIR}
    used = {"python": plan["python"]["version"], "cuda": plan["recipe"]["cuda"], "user": plan["user"]}
    if not plan["is_for_a_build"]:
        record_environment(environment.path, {**versions, **used, "interpreter": environment.python}, changes)
    return {"pending": False, "unfit_torchvision": problem}


def _is_satisfied(target: Target) -> bool:
    state = target.environment.state
    new_addresses = [line for line in target.plan["requirements"] if "@" in line and line not in state["requirements"]]
    if state["installing"] or new_addresses:
        return False
    return Pip(target.environment, target.account, tempfile.gettempdir()).is_satisfied(**target.asked())


def _needs_pip(target: Target) -> bool:
    pip, wanted = target.environment.distributions().get("pip"), target.plan["pip"]
    return bool(wanted) and not (pip and pip.version == wanted["version"] and fingerprint(pip))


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
    if exists and target.owned and os.stat(environment.path).st_uid != account.uid:
        if not changes.begin(f"give {environment.path} to {account.name}"):
            return {"pending": False}
        account.take_over(environment.path)

    wheels = target.pending_wheels()
    files = [*wheels.values(), *target.pending_libraries(), *([plan["pip"]] if _needs_pip(target) else [])]
    if not files:
        write_settings(target, changes)
        if _is_satisfied(target):
            environment.state["requirements"] = plan["requirements"]
            recorded = _record(target, changes)
            if os.path.exists(staging.folder) and changes.begin(f"remove {staging.folder}"):
                staging.close()
            return recorded

    names = [file["filename"] for file in files]
    if not changes.begin(f"install {', '.join([*names, 'Python dependencies'])} in {environment.path}"):
        if files:
            write_settings(target, changes)
        return {"pending": False}
    if target.owned:
        account.take_over(environment.path)  # "sudo pip" leaves files that the user cannot replace.
    with account.acting():
        if environment.state["installing"]:
            environment.clear_debris()
    return {
        "pending": True,
        "files": [{"filename": file["filename"], "sha256": file["sha256"]} for file in files],
        "inbox": staging.inbox,
        "staged": staging.open(Account(plan["login"]), account),
        "present": {name: found.version for name, found in environment.distributions().items()},
        "kind": target.asked(),
    }


def _mark_installing(target: Target) -> None:
    target.environment.state["installing"] = True
    with target.account.acting():
        target.environment.save_state()


def _working_pip(target: Target, staging: Staging) -> Pip:
    pip = Pip(target.environment, target.account, staging.scratch)
    if _needs_pip(target):
        wheel = staging.checked(target.plan["pip"])
        _mark_installing(target)
        pip.install(["--force-reinstall", wheel], wheel=wheel)
    return pip


def resolve(target: Target) -> Dict[str, Any]:
    plan = target.plan
    staging, secrets = Staging(plan["staging"]), take_secrets(plan["secrets_file"])
    pip, pair = _working_pip(target, staging), target.own_versions()
    return pip.resolve(target.asked(), pair, staging.resolved, plan["locked"], secrets, plan["network"])


def _unpin_torch(target: Target, name: str) -> None:
    """A package may pin the release that our torch is a snapshot of. pip would then fetch that release."""
    path = os.path.join(target.environment.distributions()[name].folder, "METADATA")
    pin = r"^Requires-Dist: torch(?![\w.-])[^;\n]*$"
    write_atomically(path, re.sub(pin, "Requires-Dist: torch", read_text(path) or "", flags=re.MULTILINE))


def _install_wheel(target: Target, pip: Pip, name: str, path: str) -> None:
    environment, wheel = target.environment, target.plan["install"][name]
    record = {"sha256": wheel["sha256"], "origin": wheel["origin"], "fingerprint": None}
    record.update({"built_for": wheel["built_for"]} if "built_for" in wheel else {})
    before = copy.deepcopy(environment.state)
    environment.state["packages"][name] = record
    if name == "torch":
        environment.state["recipe"] = target.plan["recipe"]
    _mark_installing(target)
    try:
        pip.install(["--force-reinstall", "--no-deps", path])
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
        map(requirement_name, [*target.requirements(), *(line for found in others for line in found.requires)])
    )
    brought = set(map(requirement_name, present["torch"].requires)) & set(present)
    return sorted(name for name in brought - needed if name.startswith("nvidia-"))


def _install_dependencies(target: Target, pip: Pip, paths: Sequence[str]) -> None:
    environment = target.environment
    by_name = {wheel_identity(os.path.basename(path))[0]: path for path in paths}
    fresh = set(target.plan["requirements"]) - set(environment.state["requirements"])
    addressed = [
        by_name[name] for name in map(requirement_name, filter(lambda line: "@" in line, fresh)) if name in by_name
    ]
    if addressed:
        pip.install(["--force-reinstall", "--no-deps", *addressed])
    folders = [f"--find-links={folder}" for folder in sorted({os.path.dirname(path) for path in paths})]
    # Ubuntu's own numpy and Pillow would satisfy pip, but are older than what the pair was built against.
    present = environment.distributions()
    absent = [wheel_identity(os.path.basename(path)) for name, path in by_name.items() if name not in present]
    if target.owned and absent:
        # By name, so that "pip freeze" does not list files that are about to be deleted.
        pip.install([*folders, "--ignore-installed", "--no-deps", *(f"{name}=={version}" for name, version in absent)])
    if not pip.is_plainly_satisfied(**target.asked()):
        pip.install([*folders, *map(without_address, target.requirements())], target.constraints())


def install(target: Target, dependencies: List[Dict[str, Any]], changes: Changes) -> Dict[str, Any]:
    plan, environment = target.plan, target.environment
    staging = Staging(plan["staging"])
    wheels = {name: staging.checked(wheel) for name, wheel in target.pending_wheels().items()}
    paths = [staging.checked(file) for file in dependencies]
    pip = _working_pip(target, staging)
    for library in target.pending_libraries():
        archive = staging.checked(library)
        with target.account.acting():
            unpack(archive, library_folder(environment, library["sha256"]))
    if not plan["replace_in_use"]:  # Again, since a build may have taken hours.
        refuse_in_use(list(wheels), programs_using(environment.site_packages))
    refuse_without_room([*wheels.values(), *paths], environment.path)

    strays = _cuda_wheels_of_old_torch(target) if "torch" in wheels else []
    _mark_installing(target)
    if plan["passed_before"] and wheels:
        names = [*wheels, *strays, *(wheel_identity(file["filename"])[0] for file in dependencies)]
        about = {"passed": plan["passed_before"], "fact": recorded_environment(environment.path)}
        with target.account.acting():
            RestorePoint(environment, PENDING).make(names, about)
    for name, path in wheels.items():
        _install_wheel(target, pip, name, path)
    if strays:
        pip.uninstall(strays)
    write_settings(target, changes)
    _install_dependencies(target, pip, paths)
    os.sync()  # The record must not reach the card before the files that it vouches for.
    environment.state.update(installing=False, requirements=plan["requirements"])
    recorded = _record(target, changes)
    staging.close()
    return recorded
