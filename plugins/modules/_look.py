#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _look
short_description: Survey, rehearse or check a board, and change nothing (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  step: {description: What to find out., type: str, required: true, choices: [survey, simulate_apt, rehearse, examine]}
  options: {description: Set by the action plugin., type: dict, required: true}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._changes import Changes
from ..module_utils._module import run_module


def _work(params: Dict[str, Any], _: Changes) -> Dict[str, Any]:
    """One module, because Ansible packs each anew in every run. Late imports, because a board compiles each anew."""
    if params["step"] == "survey":
        from ..module_utils._survey import facts_and_survey

        return facts_and_survey(params["options"])
    if params["step"] == "simulate_apt":
        from ..module_utils._apt import try_simulating

        return {"apt": try_simulating(**params["options"])}
    if params["step"] == "rehearse":
        from ..module_utils._rehearsal import rehearse

        return rehearse(params["options"])
    from ..module_utils._examination import examine

    return examine(params["options"])


def main() -> None:
    options = {
        "step": {"type": "str", "required": True, "choices": ["survey", "simulate_apt", "rehearse", "examine"]},
        "options": {"type": "dict", "required": True},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()
