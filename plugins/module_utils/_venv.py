"""The target environment: where its parts lie, and our record of what we put there."""

import contextlib
import fcntl
import glob
import hashlib
import json
import os
import re
import shlex
import shutil
from typing import Any, Dict, Iterator, Optional

from ._account import Account
from ._addresses import public_requirement
from ._changes import read_text, write_atomically
from ._child import run_command
from ._distributions import Distribution, fingerprint, installed
from ._errors import Refusal, last_lines
from ._gpu_code import torch_cuda_release
from ._versions import leading

STATE_FORMAT = 1
STATE_FILE = "jetson/state.json"
# An environment in this folder is a link into the data folder.
LINK_FOLDER = "/opt/jetson"


def storage_for(path: str, data_dir: str) -> str:
    """Where the files of the environment at this path lie, or will."""
    if os.path.lexists(path) or os.path.dirname(path) != LINK_FOLDER:
        return os.path.realpath(path)
    return os.path.join(data_dir, "envs", os.path.basename(path))


def read_state(path: str) -> Dict[str, Any]:
    file = os.path.join(path, STATE_FILE)
    try:
        state = dict(json.loads(read_text(file) or "{}"))
    except (ValueError, TypeError):
        raise Refusal(f"{file} is damaged. Delete it and run again; the packages stay as they are.") from None
    if state.get("format", STATE_FORMAT) != STATE_FORMAT:
        raise Refusal(f"{file} was written by a newer edgeml.jetson. Upgrade the collection.")
    state["requirements"] = list(map(public_requirement, state.get("requirements", [])))  # Older ones have secrets.
    return {"format": STATE_FORMAT, "owned": False, "installing": False, "packages": {}, **state}


@contextlib.contextmanager
def holding(path: str) -> Iterator[None]:
    """An install outlives a dropped connection. The next run waits here for it to end."""
    descriptor = os.open(path, os.O_RDONLY) if os.path.isdir(path) else None
    try:
        if descriptor is not None:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)


class Environment:
    def __init__(self, path: str, python_version: str) -> None:
        self.path = path
        self.python = os.path.join(path, "bin", "python")
        self.site_packages = os.path.join(path, "lib", f"python{leading(python_version, 2)}", "site-packages")
        self.own_folder = os.path.join(path, "jetson")
        self.state = read_state(path)
        base = re.sub(r"[^A-Za-z0-9_-]", "_", os.path.basename(path))
        is_linked = path == f"{LINK_FOLDER}/{base}"
        self.name = base if is_linked else f"{base}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}"

    def state_text(self) -> str:
        return json.dumps(self.state, indent=2, sort_keys=True) + "\n"

    def save_state(self, folder: Optional[str] = None) -> None:
        write_atomically(os.path.join(folder or self.path, STATE_FILE), self.state_text())

    def distributions(self) -> Dict[str, Distribution]:
        return installed(self.site_packages)

    def is_intact(self, distribution: Optional[Distribution]) -> bool:
        """Whether this is still the very package that we installed."""
        if distribution is None:
            return False
        recorded = self.state["packages"].get(distribution.name, {}).get("fingerprint")
        return recorded is not None and recorded == fingerprint(distribution)

    def torch_identity(self, is_intact: bool) -> Optional[str]:
        """The same on every board with the same build of torch. What is compiled against it is keyed by this."""
        torch = self.distributions().get("torch")
        if is_intact:
            record = self.state["packages"]["torch"]
            return str(record["origin"] if "built_for" in record else record["sha256"])
        folder = glob.escape(os.path.join(self.site_packages, "torch"))
        sizes = sorted((os.path.basename(path), os.path.getsize(path)) for path in glob.glob(f"{folder}/lib/*.so"))
        return hashlib.sha256(ascii((torch.version, sizes)).encode()).hexdigest() if torch else None

    def torch_cuda(self) -> Optional[str]:
        return torch_cuda_release(read_text(os.path.join(self.site_packages, "torch", "version.py")) or "")

    def create(self, storage: str, base_python: str, account: Account) -> None:
        """Without pip: Ubuntu's python3-venv would upgrade the system's Python along with itself."""
        account.make_folder(storage)
        self.state.update(owned=True, creating=True)
        with account.acting():
            self.save_state(storage)
        made = run_command([base_python, "-m", "venv", "--without-pip", "--system-site-packages", storage], account)
        if made.status:
            raise Refusal(f"{base_python} cannot make a virtual environment:\n{last_lines(made.output)}")
        with account.acting():
            self._point_activation_scripts_at_path(storage)
            del self.state["creating"]
            self.save_state(storage)
        if not os.path.lexists(self.path):
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            os.symlink(storage, self.path)

    def _point_activation_scripts_at_path(self, storage: str) -> None:
        if os.path.dirname(self.path) != LINK_FOLDER or storage == self.path:
            return
        for name in ("activate", "activate.csh", "activate.fish"):
            file = os.path.join(storage, "bin", name)
            text = read_text(file) or ""
            for spelling in (f'"{storage}"', shlex.quote(storage)):
                text = text.replace(spelling, shlex.quote(self.path))
            write_atomically(file, text)

    def clear_debris(self) -> None:
        """Remove what a killed pip leaves: renamed folders, and packages that it never recorded."""
        for name in os.listdir(self.site_packages):
            path = os.path.join(self.site_packages, name)
            if name.startswith("~") or (name.endswith(".dist-info") and not os.path.exists(f"{path}/RECORD")):
                shutil.rmtree(path, ignore_errors=True)
