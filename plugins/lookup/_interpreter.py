# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: _interpreter
short_description: The Python for a task on a board that has the private interpreter (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils._ansible.board_python import REGISTERED, is_local
from ..plugin_utils._catalog.private_python import EXECUTABLE


class LookupModule(LookupBase):
    def run(self, terms: Any, variables: Any = None, **_: Any) -> list[str]:
        # For a task that is delegated to the board, these are still the variables of the task's own host.
        delegates = variables.get("ansible_delegated_vars", {}).values()
        board = next((delegate for delegate in delegates if REGISTERED in delegate), variables)
        if is_local(board.get("ansible_connection")):
            return [variables["ansible_playbook_python"]]
        copy = board.get(REGISTERED, {}).get("found", {}).get("copy")
        return [f"{copy}/{EXECUTABLE}" if copy else "auto_silent"]
