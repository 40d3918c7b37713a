"""Runs the pair in an environment, as its user, and reports what happened."""

import glob
import os
from typing import NamedTuple, Optional

from .._checks.import_results import ImportStatus
from .._checks.imports import import_status
from .._environment.venv import Environment
from .._formats.binaries import are_cpu_only, read_file
from .._formats.gpu_code import TORCHVISION_OPERATORS
from .._process import probes
from .._process.account import Account, gpu_groups
from .._process.child import run_probe
from .._process.probe_answers import TorchTrial

# The first CUDA call on a Nano with a slow card takes minutes.
TIMEOUT_SECONDS = 600


class Trial(NamedTuple):
    """What the probes of each said."""

    torch: TorchTrial
    torchvision: ImportStatus


def _gpu_product(environment: Environment, account: Account) -> TorchTrial:
    outcome = run_probe(environment.python, probes.torch_product, "cuda", account=account, timeout=TIMEOUT_SECONDS)
    cut_off = outcome.timed_out or outcome.signal == "SIGKILL"
    return outcome.answer or {"imports": False, "result": "failed", "reason": outcome.problem, "cut_off": cut_off}


def _is_cpu_only(package_file: str) -> bool:
    site_packages = os.path.dirname(os.path.dirname(package_file))
    operators = glob.glob(os.path.join(glob.escape(site_packages), TORCHVISION_OPERATORS))
    return are_cpu_only([read_file(path, path) for path in operators])


def torchvision_problem(environment: Environment, account: Account) -> Optional[str]:
    """Why torchvision does not work with this torch. None where it does, or where that cannot be told."""
    outcome = run_probe(environment.python, probes.torchvision_operators, account=account, timeout=TIMEOUT_SECONDS)
    if outcome.answer or outcome.timed_out or outcome.signal == "SIGKILL":
        return (outcome.answer or {}).get("problem")
    return (
        outcome.problem
        if import_status(environment.python, "torch", TIMEOUT_SECONDS, account)["status"] == "ok"
        else None
    )


def judge_pair(venv: str, python_version: str, user: str) -> Trial:
    """For the choice between keeping and replacing, so with the groups that the user is about to get."""
    environment, account = Environment(venv, python_version), Account(user)
    account.groups += [group.gr_gid for group in gpu_groups()]
    vision = import_status(environment.python, "torchvision", TIMEOUT_SECONDS, account)
    vision["cpu_only"] = bool(vision["path"] and _is_cpu_only(vision["path"]))
    problem = torchvision_problem(environment, account) if vision["status"] == "ok" else None
    vision.update({"status": "error", "error": problem} if problem else {})
    torch: TorchTrial = {**_gpu_product(environment, account), "built_with_cuda": bool(environment.torch_cuda())}
    return Trial(torch, vision)
