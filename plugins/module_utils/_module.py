"""What every module does around its one call."""

import json
import os
import traceback
from typing import Any, Callable, Dict, Mapping

from ansible.module_utils.basic import AnsibleModule

from ._base.changes import Changes
from ._base.errors import Refusal, unforeseen
from ._base.names import readable
from ._model.wire import to_data
from ._process.turn import REQUEST_VARIABLE, in_turn


def _answer(work: Callable[[], Dict[str, Any]]) -> Dict[str, Any]:
    try:
        return work()
    except Refusal as refusal:
        return {"failed": True, "msg": str(refusal)}
    except OSError as error:
        return {"failed": True, "msg": f"{error}. Put that right on the board and run again."}
    except Exception as error:
        return {"failed": True, "msg": unforeseen(error), "exception": traceback.format_exc()}


def run_module(
    module: AnsibleModule, work: Callable[[Dict[str, Any], Changes], Mapping[str, object]], describes: bool = False
) -> None:
    """With describes, the changes are also returned as data."""
    os.umask(0o022)
    changes, request = Changes(module.check_mode), os.environ.pop(REQUEST_VARIABLE, None)

    def attempt() -> Dict[str, Any]:
        return _answer(lambda: dict(work(module.params, changes)))

    result = _answer(lambda: in_turn(json.loads(bytes.fromhex(request).decode()), attempt)) if request else attempt()
    for warning in changes.warnings:
        module.warn(readable(warning))
    if changes.made:
        result.update(changed=True, changes=[change.text for change in changes.made])
        result.update({"described": to_data(changes.made)} if describes else {})
    if module._diff and changes.made:
        result["diff"] = changes.diffs
    if result.get("failed"):
        module.fail_json(**readable(result))
    module.exit_json(**readable(result))
