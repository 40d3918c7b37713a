"""jetson_hosts and jetson_serial shape the play, so Ansible reads them before it knows any host's variables."""

import re
from typing import Any

from ...module_utils._base.errors import Refusal
from .._catalog.values import plain


def _words(value: Any) -> list[str]:
    """The same for a list, and for its items joined by commas."""
    return re.findall(r"""[^\s,'"\[\]]+""", str(plain(value) or ""))


def refuse_unheeded(play: Any, hosts: Any, serial: Any) -> None:
    """Takes the values that a board has. Going on would change more boards, or more at once, than they allow."""
    is_staged = _words(play.serial) not in ([], ["0"])
    unheeded = {
        "jetson_hosts": _words(hosts) not in ([], _words(play.hosts)),
        "jetson_serial": _words(serial) not in ([], ["0"]) and not is_staged,
    }
    if names := " and ".join(name for name, is_unheeded in unheeded.items() if is_unheeded):
        raise Refusal(
            f"The inventory, group_vars or host_vars set {names}, but Ansible reads those too late for that. "
            "Give the value with -e, or in the vars of a playbook that imports this one."
        )
