#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _look
short_description: Survey, rehearse or check a board, and change nothing (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  step:
    description: What to find out.
    type: str
    required: true
    choices: [survey, simulate_apt, rehearse, dependencies, index, examine]
  options: {description: Set by the action plugin., type: dict, required: true}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._module import run_module

STEPS = ["survey", "simulate_apt", "rehearse", "dependencies", "index", "examine"]


def _work(params: Dict[str, Any], _: Changes) -> Dict[str, Any]:
    """One module, because Ansible packs each anew in every run. Late imports, because a board compiles each anew."""
    if params["step"] == "survey":
        from ..module_utils._survey.board import facts_and_survey

        return facts_and_survey(params["options"])
    if params["step"] == "simulate_apt":
        from ..module_utils._apt.install import try_simulating

        return {"apt": try_simulating(**params["options"])}
    if params["step"] == "rehearse":
        from ..module_utils._steps.table import rehearse

        return rehearse(params["options"])
    if params["step"] == "dependencies":
        from ..module_utils._install.gaps import look_at_dependencies

        return look_at_dependencies(params["options"])
    if params["step"] == "index":
        from ..module_utils._environment.index import index_problem
        from ..module_utils._process.account import Account

        asked = params["options"]
        return {"problem": index_problem(asked["python"], Account(asked["user"]), asked["seconds"])}
    from ..module_utils._doctor.examination import examine

    return examine(params["options"])


def main() -> None:
    options = {
        "step": {"type": "str", "required": True, "choices": STEPS},
        "options": {"type": "dict", "required": True},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()
