"""The target environment: where its parts lie, and what we put there."""

import glob
import hashlib
import json
import os
import pwd
import shlex
import shutil
from typing import Any, Container, Dict, Mapping, Optional

from .._base.changes import Changes, read_text, write_atomically
from .._base.errors import Refusal, last_lines
from .._base.guarded_paths import make_link
from .._base.versions import leading
from .._formats.distributions import Distribution, canonical, fingerprint, installed, is_unnamed, requirement_name
from .._formats.gpu_code import torch_cuda_release
from .._process.account import Account
from .._process.child import run_command
from .record import LINK_FOLDER, NEEDS, environment_name, read_record, update_record
from .state import STATE_FILE, checked_state, empty_state, rebuilt_state, saved_state, stored_form, was_set_up

ACTIVATION_SCRIPTS = ("bin/activate", "bin/activate.csh", "bin/activate.fish")


def owner_of(folder: str) -> Account:
    """Whose rights its files are read with, so that a link among them shows nothing that its owner may not see."""
    uid = os.stat(folder).st_uid if os.path.exists(folder) else os.getuid()
    return Account(next((entry.pw_name for entry in pwd.getpwall() if entry.pw_uid == uid), "nobody"))


def _needs_key(state: Dict[str, Any]) -> str:
    return str(state["packages"].get("torch", {}).get("sha256"))


def read_state(path: str, folder: Optional[str] = None) -> Dict[str, Any]:
    """folder is where the files lie, if the path does not lead there."""
    folder, record = folder or path, read_record(path)
    with owner_of(folder).acting():
        state = saved_state(folder)
        if state is None and not was_set_up(folder):
            return empty_state()  # Any record is of an environment that was here before.
        state = state or checked_state(record.get("state")) or rebuilt_state(folder)
    needs = record.get("needs", {}).get(_needs_key(state))
    if "recipe" in state and isinstance(needs, dict) and set(needs) == set(NEEDS):
        state["recipe"].update(needs)
    return dict(state, owned=record.get("owned", state["owned"]))


def make_venv(base_python: str, folder: str, account: Account) -> None:
    """Without pip: Ubuntu's python3-venv would upgrade the system's Python along with itself."""
    made = run_command([base_python, "-m", "venv", "--without-pip", "--system-site-packages", folder], account)
    if made.status:
        raise Refusal(f"{base_python} cannot make a virtual environment:\n{last_lines(made.output)}")


def pointed_at(script: str, folder: str, path: str) -> str:
    """The script of an environment that was made in the folder, for use at the path."""
    for spelling in (f'"{folder}"', shlex.quote(folder)):
        script = script.replace(spelling, shlex.quote(path))
    return script


class Environment:
    def __init__(self, path: str, python_version: str, storage: Optional[str] = None) -> None:
        """With storage, an environment that has lost its link can still be read."""
        self.path, self.name = path, environment_name(path)
        self.folder = storage if storage and not os.path.lexists(path) else path
        self.python = os.path.join(self.folder, "bin", "python")
        self.site_packages = os.path.join(self.folder, "lib", f"python{leading(python_version, 2)}", "site-packages")
        self.own_folder = os.path.join(self.folder, "jetson")
        self.state = read_state(path, self.folder)

    @property
    def owner(self) -> Account:
        return owner_of(self.folder)

    def state_text(self) -> str:
        return json.dumps(stored_form(self.state), indent=2, sort_keys=True) + "\n"

    def save_state(self, folder: Optional[str] = None) -> None:
        write_atomically(os.path.join(folder or self.path, STATE_FILE), self.state_text())

    def update_record(self, changes: Changes, **news: Any) -> None:
        """The needs of earlier torches stay, for going back. The copy of the state stands in for a lost one."""
        needs, recipe = read_record(self.path).get("needs", {}), self.state.get("recipe", {})
        if set(NEEDS) <= set(recipe):
            needs[_needs_key(self.state)] = {key: recipe[key] for key in NEEDS}
        place = {"owned": self.state["owned"], "storage": os.path.realpath(self.path)}
        update_record(self.path, changes, needs=needs, state=stored_form(self.state), **place, **news)

    def distributions(self) -> Dict[str, Distribution]:
        with self.owner.acting():
            return installed(self.site_packages)

    def fingerprint(self, distribution: Optional[Distribution]) -> Optional[str]:
        with self.owner.acting():
            return fingerprint(distribution) if distribution else None

    def listed_fingerprint(self, name: str, present: Mapping[str, Distribution]) -> Optional[str]:
        """For an address or folder with no name, also of the package that it built."""
        built = map(requirement_name, present[name].requires) if is_unnamed(name) and name in present else []
        marks = [self.fingerprint(present.get(each)) for each in (name, *built)]
        return "".join(filter(None, marks)) if all(marks) else None

    def is_intact(self, distribution: Optional[Distribution]) -> bool:
        """Whether this is still the very package that we installed."""
        recorded = self.state["packages"].get(distribution.name, {}).get("fingerprint") if distribution else None
        return recorded is not None and recorded == self.fingerprint(distribution)

    def torch_identity(self, is_intact: bool) -> Optional[str]:
        """The same on every board with the same build of torch. What is compiled against it is keyed by this."""
        torch, record = self.distributions().get("torch"), self.state["packages"].get("torch")
        if is_intact and record["sha256"]:
            return str(record["origin"] if "built_for" in record else record["sha256"])
        folder = glob.escape(os.path.join(self.site_packages, "torch"))
        with self.owner.acting():
            sizes = sorted((os.path.basename(path), os.path.getsize(path)) for path in glob.glob(f"{folder}/lib/*.so"))
        return hashlib.sha256(ascii((torch.version, sizes)).encode()).hexdigest() if torch else None

    def torch_cuda(self) -> Optional[str]:
        with self.owner.acting():
            return torch_cuda_release(read_text(os.path.join(self.site_packages, "torch", "version.py")) or "")

    def create(self, storage: str, base_python: str, account: Account) -> None:
        account.make_folder(storage)
        self.state = dict(empty_state(), owned=True, creating=True)
        with account.acting():
            self.save_state(storage)
            make_venv(base_python, storage, account)
            if os.path.dirname(self.path) == LINK_FOLDER and storage != self.path:
                for file in (os.path.join(storage, script) for script in ACTIVATION_SCRIPTS):
                    write_atomically(file, pointed_at(read_text(file) or "", storage, self.path))
            del self.state["creating"]
            self.save_state(storage)
        if not os.path.lexists(self.path):
            make_link(storage, self.path)

    def clear_debris(self, packages: Container[str]) -> None:
        """Remove what a killed pip leaves: renamed folders, and those of these packages that it never recorded."""
        for name in os.listdir(self.site_packages):
            path = os.path.join(self.site_packages, name)
            is_record = name.endswith(".dist-info") and canonical(name.split("-")[0]) in packages
            if name.startswith("~") or (is_record and not os.path.exists(f"{path}/RECORD")):
                shutil.rmtree(path, ignore_errors=True)
