"""What every module does around its one call."""

import os
from typing import Any, Callable, Dict

from ansible.module_utils.basic import AnsibleModule

from ._changes import Changes
from ._errors import Refusal
from ._names import readable


def run_module(module: AnsibleModule, work: Callable[[Dict[str, Any], Changes], Dict[str, Any]]) -> None:
    os.umask(0o022)
    changes = Changes(module.check_mode)
    try:
        result = work(module.params, changes)
    except Refusal as refusal:
        result = {"failed": True, "msg": str(refusal)}
    except OSError as error:
        result = {"failed": True, "msg": f"{error}. Put that right on the board and run again."}
    for warning in changes.warnings:
        module.warn(readable(warning))
    if changes.made:
        result.update(changed=True, changes=changes.made)
    if module._diff and changes.diffs:
        result["diff"] = changes.diffs
    if result.get("failed"):
        module.fail_json(**readable(result))
    module.exit_json(**readable(result))
