# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: _due
short_description: Whether this board needs some tasks, by what this run has found (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils._ansible.calls import run_folder
from ..plugin_utils._run.due import DUE, ONLY_LOOKING, Asker
from ..plugin_utils._run.record import load


class LookupModule(LookupBase):
    def run(self, terms: Any, variables: Any = None, **_: Any) -> list[bool]:
        board = str(variables["inventory_hostname"])
        check_mode = variables["ansible_check_mode"] or variables.get("__jetson_playbook") in ONLY_LOOKING
        gone = set(variables["ansible_play_hosts_all"]) - set(variables["ansible_play_hosts"])
        dropped_out = (load(run_folder(), str(name)) for name in gone)
        has_login = not str(variables.get("ansible_connection")).endswith(("local", "chroot"))
        asker = Asker(board, load(run_folder(), board), bool(check_mode), dropped_out, has_login)
        return [DUE[term](asker) for term in terms]
