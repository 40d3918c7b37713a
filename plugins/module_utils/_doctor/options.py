"""What the doctor was asked, and whom and which Python that means."""

import os
import pwd
import shutil
import sys
from typing import NamedTuple, Optional, Sequence

from .._base.errors import Refusal
from .._base.guarded_paths import user_name
from .._environment.record import DEFAULT_ENVIRONMENT, all_records
from .._examination.subject import NeedsRoot, Subject, find_subject


class Options(NamedTuple):
    python: Optional[str] = None
    service: Optional[str] = None
    user: Optional[str] = None
    packages: Sequence[str] = ()
    checks: Sequence[str] = ()
    import_first: Sequence[str] = ()
    images: Sequence[str] = ()
    command: Optional[str] = None
    require_gpu: bool = True
    timeout: int = 600
    json: bool = False
    file: Optional[str] = None
    root: str = "/"
    model: str = "resnet18"
    batch: int = 8
    seconds: int = 10


def _active_environment() -> Optional[str]:
    """conda's base is active in every shell, whether or not the user means it."""
    conda = os.environ.get("CONDA_PREFIX") if os.environ.get("CONDA_DEFAULT_ENV") != "base" else None
    started_in = sys.prefix if sys.prefix != sys.base_prefix else None
    folders = filter(None, (started_in, os.environ.get("VIRTUAL_ENV"), conda))
    return next((folder for folder in folders if os.path.lexists(os.path.join(folder, "bin", "python"))), None)


def environment_of(options: Options) -> str:
    """What jetson_pytorch_venv is to verify: the one that is named or active, or else one that site.yml has set up."""
    records = sorted(all_records(), key=lambda each: (not each.get("activates"), each["path"] != DEFAULT_ENVIRONMENT))
    ours = {os.path.realpath(record["path"]): str(record["path"]) for record in records}
    named = os.path.abspath(os.path.expanduser(options.python)) if options.python else None
    active = None if options.python or options.service else _active_environment()
    for folder in filter(None, (named, named and os.path.dirname(os.path.dirname(named)), active)):
        if os.path.realpath(folder) in ours:
            return ours[os.path.realpath(folder)]
    return active or next(iter(ours.values()), DEFAULT_ENVIRONMENT)


def _user(options: Options, venv: str) -> str:
    """Root runs no Python that a user can write, unless it is asked to."""
    if options.user or os.getuid() != 0:
        return options.user or user_name(os.getuid())
    owner = os.stat(venv).st_uid if os.path.exists(venv) and not options.python else 0
    caller = os.environ.get("SUDO_USER", "root")
    return (
        caller if caller != "root" else next((each.pw_name for each in pwd.getpwall() if each.pw_uid == owner), "root")
    )


def subject_of(options: Options, venv: str) -> Subject:
    # Children start in /, and some login files set the PATH anew.
    if os.environ.get("PYTHONPATH"):
        os.environ["PYTHONPATH"] = ":".join(map(os.path.abspath, os.environ["PYTHONPATH"].split(":")))
    is_path = options.python and ("/" in options.python or os.path.isdir(options.python))
    python = os.path.abspath(os.path.expanduser(str(options.python))) if is_path else None
    python = python or (options.python and (shutil.which(options.python) or options.python))
    here = list(filter(None, (shutil.which("python3"), sys.executable)))
    try:
        return find_subject(_user(options, venv), python, options.service, venv, False, here)
    except NeedsRoot:
        raise Refusal("Only root can check as that user or service. Run the same command with sudo.") from None
