"""Writes down what an environment holds: in its state, in root's record and in the local fact."""

import os
from typing import Any, Container, Optional, Sequence

from .._base.changes import RECORD, Changes
from .._environment.inventory import needed_by, version_in
from .._environment.local_fact import LOCAL_FACT, record_environment
from .._environment.record import read_record, record_file
from .._environment.state import STATE_FILE
from .._environment.venv import Environment
from .._formats.distributions import PAIR, requirement_name, wheel_identity
from .._model.places import FileRef
from .target import Target
from .trial import torchvision_problem


def _try_prebuilt_torchvision(target: Target, changes: Changes) -> Optional[str]:
    """Once per pair, and only where there is a source to fall back on. The record tells the next plan."""
    environment = target.environment
    record = environment.state["packages"].get("torchvision")
    if not (target.plan.pytorch.may_build_torchvision and record and record["origin"] and "built_for" not in record):
        return None
    identity = environment.torch_identity(environment.is_intact(environment.distributions().get("torch")))
    pair = [identity, record["origin"], record["sha256"]]
    trial, has_gpu = environment.state.get("trial", {}), target.plan.has_gpu
    is_done = trial.get("pair") == pair and (trial.get("on_gpu") or not has_gpu)
    if is_done or not changes.begin("try the prebuilt torchvision", kind=RECORD):
        return None
    problem = torchvision_problem(environment, target.account)
    environment.state["trial"] = {"pair": pair, "problem": problem, **({"on_gpu": True} if has_gpu else {})}
    return problem


def note_dependencies(target: Target, files: Sequence[FileRef], had: Container[str]) -> None:
    """files are those that were installed, and had the packages from before.

    Whatever has an origin of its own has been compared with its file by now.
    """
    environment = target.environment
    present, records = environment.distributions(), environment.state["installed"]
    for file in files:
        name = wheel_identity(file.filename)[0]
        was_users = records[name].get("was_users") if name in records else name in had
        records[name] = {"version": version_in(present, name), "sha256": file.sha256}
        records[name].update({"was_users": True} if was_users else {})
    origins, needed = target.origins(), needed_by(target.asked()["requirements"], present)
    for name in sorted({*map(requirement_name, target.plan.requirements), *(needed & set(origins))}):
        if name in origins and name in present:
            record = {"version": present[name].version, "fingerprint": environment.listed_fingerprint(name, present)}
            records[name] = {**records.get(name, {}), **record, "address": origins[name]}
        elif name in records:
            records[name] = {
                key: value for key, value in records[name].items() if key in ("version", "sha256", "was_users")
            }
    environment.state.pop("no_deps", None)
    environment.state.update({"no_deps": target.plan.application.no_deps} if target.plan.application.no_deps else {})


def record_state(target: Target, changes: Changes) -> Optional[str]:
    """Returns why the prebuilt torchvision does not work, if that has just been found."""
    plan, environment, own = target.plan, target.environment, target.own_versions()
    state, present = environment.state, environment.distributions()
    problem = _try_prebuilt_torchvision(target, changes)
    for name, record in state["packages"].items():
        if name in own and environment.is_intact(present.get(name)):
            record["version"] = present[name].version
    state["kept"] = {
        name: {"version": version, "fingerprint": environment.fingerprint(present.get(name))}
        for name, version in plan.pytorch.keep.items()
        if not environment.is_intact(present.get(name))
    }
    # What the user has since removed or chosen another version of is theirs from now on.
    ours = {name: each for name, each in state["installed"].items() if each["version"] == version_in(present, name)}
    state.update(installed=ours, requirements=plan.requirements, recipe=plan.pytorch.runtime.record())
    state.update(without_torchvision="torchvision" not in own, extensions=sorted(set(own) - set(PAIR)))
    state.update(skipped=plan.skipped_defaults or [])
    with target.account.acting():
        changes.write(os.path.join(environment.path, STATE_FILE), environment.state_text(), kind=RECORD)
    return problem


def foresee_records(target: Target, changes: Changes) -> None:
    """For check mode. They describe what is yet to be installed, so it can only name them."""
    environment, planned = target.environment, target.own_versions()
    fact = read_record(environment.path).get("fact", {})
    paths = [os.path.join(environment.path, STATE_FILE), record_file(environment.path)]
    for path in paths + [LOCAL_FACT] * any(fact.get(name) != planned.get(name) for name in PAIR):
        changes.begin(f"write {path}", kind=RECORD)


def publish(environment: Environment, python: str, changes: Changes, **news: Any) -> None:
    present, state = environment.distributions(), environment.state
    versions = {name: version_in(present, name) or state["kept"].get(name, {}).get("version") for name in PAIR}
    used = {"python": python, "cuda": state.get("recipe", {}).get("cuda"), "user": environment.owner.name}
    fact = {**versions, **used, "interpreter": environment.python} if versions["torch"] and "recipe" in state else {}
    environment.update_record(changes, fact=fact, **news)
    record_environment(environment.path, fact, changes)
