"""The variables that a user has after logging in, found without running the user's start-up files.

On a robot, those can start its motors.
"""

import os
import re
from typing import Dict, List

from ._account import Account
from ._child import run_command
from ._root import Root

STARTUP_FILES = (".profile", ".bash_profile", ".bashrc")
_VALUE = r"""(?:[\w/.:,+~=${}%-]|"[^"`\\(\[]*"|'[^']*')*"""
_ENDS_IN_ACTIVATE = r"(?:(?<=/bin/activate)|(?<=/bin/activate[\"']))"
_HARMLESS = re.compile(
    rf"(?:(?:export +)?[A-Za-z_]\w*={_VALUE}|export +\w+|(?:source|\.) +{_VALUE}{_ENDS_IN_ACTIVATE})(?:[ \t]+#.*|\s*)$"
)


def harmless_lines(text: str) -> List[str]:
    """Plain assignments and the activation of an environment. An indented line may hang on a condition."""
    return [line for line in text.split("\n") if len(line) < 4096 and _HARMLESS.match(line)]


def login_variables(account: Account) -> Dict[str, str]:
    with account.acting():
        text = "\n".join(Root().text(os.path.join(account.home, name)) for name in STARTUP_FILES)
    # eval keeps a line that bash cannot parse from ending the rest.
    script = '{ . /etc/profile; for line; do eval "$line"; done; } >/dev/null 2>&1; exec /usr/bin/env -0'
    shell = run_command(["timeout", "60", "bash", "--norc", "-c", script, "bash", *harmless_lines(text)[:500]], account)
    found = parse_environ(shell.output) if shell.status == 0 else {}
    return {**account.environment(), **{name: found[name] for name in set(found) - {"LC_ALL", "LANGUAGE"}}}


def parse_environ(text: str) -> Dict[str, str]:
    return dict(re.findall(r"(?:^|\0)([A-Za-z_]\w*)=([^\0]*)", text))
