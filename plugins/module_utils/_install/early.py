"""Room for wheels that arrive before preflight has cleared the board. A refusal takes them away again."""

import os
from typing import List, NamedTuple, Optional

from .._base.changes import Changes
from .._base.guarded_paths import remove_if_empty
from .._process.account import Account
from .._system.filesystems import bytes_under, refuse_unmounted
from .._system.staging import Staging


class Opened(NamedTuple):
    staging: str
    inbox: str
    new_folders: List[str]  # Above the staging folder, the innermost first.
    resumes: bool  # An earlier run has left files there.


def open_early(_: Changes, folder: str, login: str, user: str) -> Optional[Opened]:
    """None below a folder of a user's, where the install gives the new folders to that user."""
    refuse_unmounted(folder)
    new, parent = [], os.path.dirname(folder)
    while not os.path.exists(parent):
        new.append(parent)
        parent = os.path.dirname(parent)
    if new[1:] and os.stat(parent).st_uid != 0:
        return None
    staging, resumes = Staging(folder), bytes_under(folder) > 0
    staging.open(Account(login), Account(user))
    return Opened(folder, staging.inbox, new, resumes)


def close_early(_: Changes, opened: Opened) -> None:
    if opened.resumes:
        Staging(opened.staging).drop_inbox()
        return
    Staging(opened.staging).close()
    for folder in opened.new_folders:
        remove_if_empty(folder)
