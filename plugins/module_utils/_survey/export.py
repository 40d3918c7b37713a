"""What a board does for a bundle. It all happens in one temporary folder."""

import glob
import os
import shutil
import tempfile
import time
from typing import Dict, List, NamedTuple

from .._apt.export import BundledPackage, export_packages
from .._apt.offline import platform
from .._environment.pip import Pip
from .._install.resolving import Resolved, Resolver, Resolving
from .._install.target import Target
from .._model.places import FileRef, Need
from .._model.plan import AptWish, Plan
from .._process.account import Account
from .._system.staging import Staging

_PARENT, _PREFIX = "/var/tmp", "edgeml-jetson-bundle-"
_ABANDONED_SECONDS = 86400


class Described(NamedTuple):
    asked: Dict[str, List[str]]
    platform: str


class Workplace(NamedTuple):
    folder: str
    need: Need


class Gathered(NamedTuple):
    folder: str
    packages: List[BundledPackage]  # As the bundle records them.
    cautions: List[str]


def describe(plan: Plan) -> Described:
    return Described(Target(plan).asked(), platform())


def open_folder(plan: Plan) -> Workplace:
    for old in glob.glob(f"{_PARENT}/{_PREFIX}*"):
        status = os.lstat(old)
        if status.st_uid == os.geteuid() and status.st_mtime < time.time() - _ABANDONED_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    staging = Staging(tempfile.mkdtemp(prefix=_PREFIX, dir=_PARENT))
    os.chmod(staging.folder, 0o755)
    staged = staging.open(Account(plan.login), Account(plan.user))
    return Workplace(staging.folder, Need([], staging.inbox, staged))


def resolve(plan: Plan, folder: str, pip_file: FileRef, order: Resolving) -> Resolved:
    """pip runs from its wheel, so no environment is made."""
    target, staging = Target(plan), Staging(folder)
    pip = Pip(target.environment, target.account, staging.scratch, plan.place.python.executable)
    return Resolver(target, staging, pip, staging.checked(pip_file), order).resolve()


def gather_apt(parent: str, wish: AptWish, held: List[str]) -> Gathered:
    """held has the hashes of the packages that the bundle has already."""
    folder = os.path.join(parent, "apt")
    os.makedirs(folder)
    shutil.chown(folder, "_apt")  # apt downloads as this user.
    cautions: List[str] = []
    return Gathered(folder, export_packages(wish, held, folder, cautions), cautions)


def close(folder: str) -> None:
    Staging(folder).close()
