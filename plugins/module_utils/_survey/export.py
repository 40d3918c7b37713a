"""What a board does for a bundle. It all happens in one temporary folder."""

import glob
import os
import shutil
import tempfile
import time
from typing import Any, Dict, List

from .._apt.export import export_packages
from .._apt.offline import platform
from .._environment.pip import Pip, take_secrets
from .._install.target import Target
from .._process.account import Account
from .._system.staging import Staging

_PARENT, _PREFIX = "/var/tmp", "edgeml-jetson-bundle-"
_ABANDONED_SECONDS = 86400


def describe(plan: Dict[str, Any]) -> Dict[str, Any]:
    return {"asked": Target(plan).asked(), "platform": platform()}


def open_folder(plan: Dict[str, Any]) -> Dict[str, Any]:
    for old in glob.glob(f"{_PARENT}/{_PREFIX}*"):
        status = os.lstat(old)
        if status.st_uid == os.geteuid() and status.st_mtime < time.time() - _ABANDONED_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    staging = Staging(tempfile.mkdtemp(prefix=_PREFIX, dir=_PARENT))
    os.chmod(staging.folder, 0o755)
    staged = staging.open(Account(plan["login"]), Account(plan["user"]))
    return {"folder": staging.folder, "inbox": staging.inbox, "staged": staged}


def resolve(plan: Dict[str, Any]) -> Dict[str, Any]:
    """pip runs from its wheel, so no environment is made."""
    target, staging, secrets = Target(plan), Staging(plan["staging"]), take_secrets(plan["secrets_file"])
    pip = Pip(target.environment, target.account, staging.scratch, plan["python"]["executable"])
    wheel, pair = staging.checked(plan["pip"]), target.own_versions()
    return pip.resolve(plan["asked"], pair, staging.resolved, plan["locked"], secrets, plan["network"], wheel)


def apt(plan: Dict[str, Any]) -> Dict[str, Any]:
    folder = os.path.join(plan["staging"], "apt")
    os.makedirs(folder)
    shutil.chown(folder, "_apt")  # apt downloads as this user.
    cautions: List[str] = []
    packages = export_packages(plan["names"], plan["optional"], plan["held"], folder, cautions)
    return {"folder": folder, "packages": packages, "cautions": cautions}


def close(plan: Dict[str, Any]) -> Dict[str, Any]:
    Staging(plan["staging"]).close()
    return {}
