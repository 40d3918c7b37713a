"""Looks, before any change, for what the steps would refuse to follow in the environment's path and the data folder."""

import contextlib
import glob
import os

from .._base.errors import Refusal
from .._base.guarded_paths import exposed_at, holding_folder, refuse_planted_link, user_name
from .._process.account import Account, refuse_stray_folder_of_roots
from .staging import refuse_stray_folder


def _refuse_root_as_the_user(path: str, variable: str, account: Account) -> None:
    """With any other jetson_user, what lies there is only ever run with that user's rights."""
    place = exposed_at(path) if account.uid == 0 else None
    if place:
        owner = os.stat(place).st_uid
        raise Refusal(
            f"jetson_user is root, and root would run programs from {path}, which whoever writes to {place} can "
            f"replace. Set jetson_user to {user_name(owner) if owner else 'another user'}, or {variable} to a place "
            "that only root can write."
        )


def _refuse_unsafe_folder_for_the_user(path: str) -> None:
    with contextlib.suppress(OSError), holding_folder(path) as folder:
        refuse_stray_folder_of_roots(path, folder)


def refuse_unsafe_environment(path: str, account: Account) -> None:
    _refuse_unsafe_folder_for_the_user(path)
    _refuse_root_as_the_user(path, "jetson_pytorch_venv", account)


def refuse_unsafe_data_dir(data_dir: str, environment_name: str, account: Account) -> None:
    for name in ("", "envs", "staging", "builds", "builds/.environments", "magma"):
        refuse_planted_link(os.path.join(data_dir, name))
    for name in ("envs", "staging", "builds"):
        _refuse_root_as_the_user(os.path.join(data_dir, name), "jetson_data_dir", account)
    data, environment = glob.escape(data_dir), glob.escape(environment_name)
    for pattern in (f"envs/{environment}", f"envs/{environment}.unfinished", "builds/*-*", "builds/.environments/*"):
        for path in glob.glob(f"{data}/{pattern}"):
            _refuse_unsafe_folder_for_the_user(path)
    for path in glob.glob(f"{data}/staging/*"):
        with contextlib.suppress(OSError), holding_folder(path) as folder:
            refuse_stray_folder(path, folder)
