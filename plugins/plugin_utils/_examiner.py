"""Runs the checks on a board, for verify and around an upgrade."""

import time
from typing import Any

from ._action import BoardAction
from ._settings import DEFAULTS, Settings
from ._verdict import Examination


def examine(action: BoardAction, settings: Settings, **subject: Any) -> tuple[dict[str, Any], Examination | None]:
    """The board's answer, and its meaning unless the checks could not start. subject is user, python and service."""
    proof_of_gpu = ["matmul_gpu"] if settings.require_gpu else ["start_gpu"]
    is_settled = action._templar.template(action.variables.get("__jetson_is_settled")) is True
    has_fresh_facts = is_settled and not action.registered("__jetson_cuda_apt").get("changed")
    options = {
        **subject,
        "facts": action.registered("__jetson")["knowledge"]["facts"] if has_fresh_facts else None,
        "venv": settings.venv,
        "venv_is_named": settings.venv != DEFAULTS["jetson_pytorch_venv"],
        "packages": settings.verify_packages,
        "checks": [*settings.verify_checks, "import_torchvision", *proof_of_gpu] if settings.verify_checks else [],
        "import_first": settings.verify_import_first,
        "timeout": settings.verify_timeout,
    }
    before = time.time()
    answer = action.run_module("_look", step="examine", options=options)
    if "found" not in answer:
        return answer, None
    facts, imports = (answer["ansible_facts"][name] for name in ("jetson", "jetson_imports"))
    return answer, Examination(facts, imports, answer["found"], (before, time.time()), settings.require_gpu)
