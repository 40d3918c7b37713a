#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _restore
short_description: Go back to a restore point, or accept an upgrade (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  plan: {description: The board's plan., type: dict, required: true}
  point: {description: Which restore point., type: str, required: true, choices: [pending, previous]}
  accept: {description: Keep the upgrade instead of undoing it., type: bool, default: false}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._account import Account
from ..module_utils._changes import Changes
from ..module_utils._local_fact import record_environment
from ..module_utils._module import run_module
from ..module_utils._restore_point import RestorePoint
from ..module_utils._staging import Staging
from ..module_utils._venv import Environment, holding


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    plan, account = params["plan"], Account(params["plan"]["user"])
    with holding(plan["venv"]["path"]):
        environment = Environment(plan["venv"]["path"], plan["python"]["version"])
        place = RestorePoint(environment, params["point"])
        with account.acting():
            point = place.read()
            if point is None:
                return {"versions": None}
            if params["accept"]:
                place.promote(point)
                return {"versions": point["versions"]}
        if changes.begin(f"put torch {point['versions'].get('torch')} back in {environment.path}"):
            Staging(plan["staging"]).close()  # First, since a full disk may be the reason for going back.
            with account.acting():
                place.restore(point)
            record_environment(environment.path, point["fact"], changes)
            with account.acting():
                place.discard()
    return {"versions": point["versions"]}


def main() -> None:
    options = {
        "plan": {"type": "dict", "required": True},
        "point": {"type": "str", "required": True, "choices": ["pending", "previous"]},
        "accept": {"type": "bool", "default": False},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()
