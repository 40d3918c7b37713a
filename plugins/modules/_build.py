#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _build
short_description: Start, watch or clear away a source build (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  job: {description: The build., type: dict, required: true}
  step: {description: Set by the action plugin., type: str, required: true, choices: [open, start, wait, spoil, remove]}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._builder.folder import BuildFolder, kin_of
from ..module_utils._builder.start import open_folder, start
from ..module_utils._module import run_module
from ..module_utils._process.account import Account


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    job, step = params["job"], params["step"]
    if step == "open":
        return open_folder(job, changes)
    if step == "start":
        changes.begin(f"start a build in {job['folder']}")
        return start(job)
    folder = BuildFolder(job["folder"])
    if step == "remove":
        for each in (folder, *(other for other in kin_of(folder) if other.status()["state"] == "failed")):
            each.remove()
        return {}
    with Account(job["user"]).acting():
        if step == "wait":
            return {"status": folder.wait(job["seconds"], job["result"])}
        folder.spoil("its result was refused")
    return {}


def main() -> None:
    options = {
        "job": {"type": "dict", "required": True},
        "step": {"type": "str", "required": True, "choices": ["open", "start", "wait", "spoil", "remove"]},
    }
    run_module(AnsibleModule(argument_spec=options), _work)


if __name__ == "__main__":
    main()
