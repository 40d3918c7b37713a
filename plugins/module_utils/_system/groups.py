"""The groups that open a service to a user."""

import grp
from typing import List

from .._base.changes import ABSENT, PRESENT, Changes
from .._process.account import Account
from .._process.tools import run_tool
from . import ledger


def is_member(user: str, group: str) -> bool:
    account = Account(user)
    try:
        return account.uid == 0 or grp.getgrnam(group).gr_gid in account.groups
    except KeyError:
        return False


def ensure_group(group: str, changes: Changes) -> None:
    try:
        grp.getgrnam(group)
    except KeyError:
        if changes.begin(f"make the group {group}", f"the group {group}", PRESENT, ABSENT):
            ledger.note(f"group {group}")
            run_tool("groupadd", "--system", group)


def add_member(user: str, group: str, changes: Changes) -> None:
    if changes.begin(f"add {user} to {group}", f"{user} in the group {group}", "a member", "no member"):
        ledger.note(f"member {group} {user}")
        run_tool("usermod", "--append", "--groups", group, "--", user)


def join(user: str, group: str, changes: Changes) -> bool:
    """Returns whether the user is new to it."""
    ensure_group(group, changes)
    is_new = not is_member(user, group)
    if is_new:
        add_member(user, group, changes)
    return is_new


def remove_members(group: str, changes: Changes) -> List[str]:
    """Those that we added. Returns the others."""
    members = [user for each in grp.getgrall() if each.gr_name == group for user in each.gr_mem]
    ours = ledger.named(f"member {group}")
    for user in ours:
        if user in members and changes.begin(f"take {user} out of {group}"):
            run_tool("gpasswd", "--delete", user, group)
        ledger.forget(f"member {group} {user}", changes)
    return [user for user in members if user not in ours]


def remove_group(group: str, changes: Changes) -> None:
    """If we made it, and the owner has put nobody in it."""
    others = remove_members(group, changes)
    if ledger.recall(f"group {group}") and group in [each.gr_name for each in grp.getgrall()]:
        if others:
            changes.left[f"the group {group}"] = f"{', '.join(others)} joined it by hand"
        elif changes.begin(f"remove the group {group}"):
            run_tool("groupdel", group)
    ledger.forget(f"group {group}", changes)
