# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: jetson_project_vars
short_description: Apply the group_vars and host_vars beside the playbook that was started
author: The edgeml.jetson maintainers
description:
  - For an imported play, Ansible reads those beside the file that holds the play, which is inside this collection.
"""

from pathlib import Path
from typing import Any

from ansible.plugins.loader import vars_loader
from ansible.plugins.vars import BaseVarsPlugin
from ansible_collections.edgeml.jetson.plugins.plugin_utils._ansible.project import project_folder

_PLAYBOOKS = Path(__file__).resolve().parents[1]


class VarsModule(BaseVarsPlugin):
    REQUIRES_ENABLED = False
    is_stateless = True

    def get_vars(self, loader: Any, path: str, entities: Any) -> Any:
        if Path(path).resolve() != _PLAYBOOKS or not (folder := project_folder()):
            return {}
        return vars_loader.get("ansible.builtin.host_group_vars").get_vars(loader, str(folder), entities)
