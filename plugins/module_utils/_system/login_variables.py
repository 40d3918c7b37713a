"""The variables that a user has after logging in, found without running the user's start-up files.

On a robot, those can start its motors.
"""

import contextlib
import os
import re
from typing import Dict, List

from .._base.changes import read_text
from .._base.root import Root
from .._process.account import Account
from .._process.child import run_command

STARTUP_FILES = (".profile", ".bash_profile", ".bashrc")
_VALUE = r"""(?:[\w/.:,+~=${}%-]|"[^"`\\(\[]*"|'[^']*')*"""
_ENDS_IN_ACTIVATE = r"(?:(?<=/bin/activate)|(?<=/bin/activate[\"']))"
_HARMLESS = re.compile(
    rf"(?:(?:export +)?[A-Za-z_]\w*={_VALUE}|(?:export|unset) +\w+|(?:source|\.) +{_VALUE}{_ENDS_IN_ACTIVATE})"
    r";?(?:[ \t]+#.*|\s*)$"
)
_OPENS = re.compile(r"(?:^|;)\s*(?:if|case|for|while|until)\s|(?:^|[\s)])\{(?=\s|$)")
_CLOSES = re.compile(r"(?:^|;)\s*(?:fi|esac|done|\})(?=[\s;]|$)")


def harmless_lines(text: str) -> List[str]:
    """Plain assignments and the activation of an environment, outside any condition, loop or function."""
    lines, depth = [], 0
    for line in (line for line in text.split("\n") if len(line) < 4096 and not line.lstrip().startswith("#")):
        if depth == 0 and _HARMLESS.match(line):
            lines.append(line)
        depth = max(depth + len(_OPENS.findall(line)) - len(_CLOSES.findall(line)), 0)
    return lines


def for_every_login(text: str) -> Dict[str, str]:
    """As pam_env reads /etc/environment: it takes quotes off, and expands nothing."""
    return dict(re.findall(r"(?m)^[ \t]*(?:export )?([A-Za-z_]\w*)=[\"']?([^#\n\0]{0,4096}?)[\"']?(?:#.*)?$", text))


def _of_the_session(account: Account) -> Dict[str, str]:
    """What sudo has taken away, if this very user has started it."""
    process = os.getppid()
    with contextlib.suppress(OSError, IndexError):
        while process > 1:
            status = read_text(f"/proc/{process}/status") or ""
            if re.search(rf"(?m)^Uid:\s+{account.uid}\s+{account.uid}\s", status):
                return parse_environ(read_text(f"/proc/{process}/environ") or "")
            process = int(re.findall(r"(?m)^PPid:\s+(\d+)", status)[0])
    return {}


def _lacking_under_root(account: Account) -> Dict[str, str]:
    """Root, acting as the user, has not logged in, and has sudo's PATH."""
    if os.getuid() == account.uid:
        return {}
    with account.acting():
        shared = for_every_login(Root().text("/etc/environment"))
    found = {**shared, **_of_the_session(account)}
    # The other two are names of run_command's own parameters.
    names = sorted(found.keys() - (os.environ.keys() - {"PATH"}) - {"argv", "account"})
    return {name: found[name] for name in names[:500]}


def login_variables(account: Account) -> Dict[str, str]:
    with account.acting():
        text = "\n".join(Root().text(os.path.join(account.home, name)) for name in STARTUP_FILES)
    # eval keeps a line that bash cannot parse from ending the rest.
    script = '{ . /etc/profile; for line; do eval "$line"; done; } >/dev/null 2>&1; exec /usr/bin/env -0'
    bash = ["/bin/bash", "--norc", "-c", script, "bash", *harmless_lines(text)[:500]]
    shell = run_command(["/usr/bin/timeout", "60", *bash], account, **_lacking_under_root(account))
    found = parse_environ(shell.output) if shell.status == 0 else {}
    return {**account.environment(), **{name: found[name] for name in set(found) - {"LC_ALL", "LANGUAGE"}}}


def parse_environ(text: str) -> Dict[str, str]:
    return dict(re.findall(r"(?:^|\0)([A-Za-z_]\w*)=([^\0]*)", text))
