"""Runs the checks on a board, for verify and around an upgrade."""

import time
from typing import Any

from .._ansible.action import BoardAction
from .._settings.read import DEFAULTS, Settings
from .._verdict.conformity import Wishes
from .._verdict.verdict import Examination


def wishes_of(action: BoardAction) -> Wishes:
    """What the variables name, and in site.yml what its plan made of them."""
    settings, key = action.read_settings()
    earlier = action.registered("__jetson")
    if action.variables.get("__jetson_has_gone_back") and not earlier:
        return Wishes()
    is_this_runs = action.variables.get("__jetson_rehearses") and earlier.get("key") == key and not earlier["refusal"]
    plan = earlier["plan"] if is_this_runs else {"keep": {}, "install": {}}
    planned = {**{name: {"version": version} for name, version in plan["keep"].items()}, **plan["install"]}
    return Wishes(
        version=settings.version,
        requirements=[*settings.packages, *(["ipykernel"] if settings.jupyter else [])],
        activate=settings.activate,
        planned=planned,
        extensions=len(settings.extensions),
        python=settings.python,
        cuda=settings.cuda_version,
    )


def examine(
    action: BoardAction, settings: Settings, wishes: Wishes | None = None, **subject: Any
) -> tuple[dict[str, Any], Examination | None]:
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
        "requirements": list(wishes.requirements) if wishes else [],
        "wanted_python": wishes.python if wishes else None,
        "compares": wishes is not None,
        "import_first": settings.verify_import_first,
        "timeout": settings.verify_timeout,
    }
    before = time.time()
    answer = action.run_module("_look", step="examine", options=options)
    if "found" not in answer:
        return answer, None
    facts, imports = (answer["ansible_facts"][name] for name in ("jetson", "jetson_imports"))
    return answer, Examination(facts, imports, answer["found"], (before, time.time()), settings.require_gpu, wishes)
