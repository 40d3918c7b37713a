"""The part of a board's plan that holds even where no torch can be planned."""

from typing import Any

from ...module_utils._base.versions import leading, numbers
from .._catalog.requirements import is_for_other_boards
from .._settings.read import Settings
from .cuda import plan_cuda
from .knowledge import Knowledge


def is_system_python(knowledge: Knowledge) -> bool:
    return leading(knowledge.survey["python"]["version"], 2) == leading(knowledge.facts["python"]["version"] or "", 2)


def board_plan(settings: Settings, knowledge: Knowledge) -> dict[str, Any]:
    facts, survey = knowledge.facts, knowledge.survey
    faulty_openblas = numbers(facts["l4t"] or "")[:1] in ((34,), (35,)) or survey["is_ubuntu_20_04"]
    lines = [*settings.packages, *(["ipykernel"] if settings.jupyter else [])]
    for_others = [line for line in lines if is_for_other_boards(line, survey["markers"])]
    return {
        "user": survey["user"],
        "login": knowledge.login,
        "venv": {key: survey["venv"][key] for key in ("path", "storage", "exists", "move", "is_unsettled")},
        "nvme": settings.nvme,
        "awaited_mount": survey["storage"]["awaited"],
        "swap": {
            "size": "auto" if settings.swap_size is None else f"{settings.swap_size}B",
            "path": survey["storage"]["swap_path"],
            "zram": settings.zram,
            "build": False,  # Until preflight elects this board to compile torch.
        },
        "staging": survey["staging"],
        "python": {key: survey["python"][key] for key in ("executable", "base_executable", "version", "glibc")},
        "is_system_python": is_system_python(knowledge),
        "capability": facts["gpu"]["compute_capability"],
        "tensorrt": facts["tensorrt"],
        "cuda": plan_cuda(None, None, settings.cuda_version, facts, survey["toolkits"]),
        "openblas_core": "CORTEXA57" if faulty_openblas else None,
        "activate": settings.activate,
        "jupyter": settings.jupyter,
        "requirements": [line for line in lines if line not in for_others],
        "for_other_boards": for_others,
        "apt_lock_timeout": settings.apt_lock_timeout,
        "l4t_hold": settings.l4t_hold,
        "replace_in_use": settings.replace_in_use,
        "is_for_a_build": False,
        "borrows": None,
        "undo": None,  # What the restore point needs to know, once a change is certain.
        "skipped_defaults": survey.get("skipped_defaults"),  # A list where the dependencies were resolved without them.
    }
