"""What it takes one board to run a build: its line in the plan, its private environment and the job for the board."""

import posixpath
from collections.abc import Mapping
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import numbers
from ...module_utils._builder.folder import BuildFolder
from .._builds.builds import Build
from .._builds.recipe import Step
from .budget import MB, RESERVE, USUAL_DEPENDENCIES, dependencies_of
from .cuda import cudnn_headers_package, toolkit_package

# Allowances for a result that is not there yet, as the wheel and the installed files together.
_RESULT_BYTES = {"torch": 2500 * MB, "magma": 1000 * MB, "torchvision": 100 * MB, "extension": 200 * MB}
_TRIAL_KERNEL = "#include <tuple>\n__global__ void trial(float *values) { values[threadIdx.x] = 1; }\n"


def _torch_to_install(build: Build, plan: Mapping[str, Any]) -> dict[str, Any] | None:
    """A new torch is compiled against in the private environment, so that the one that works stays until then."""
    return plan["install"].get("torch") if build.torch else None


def _apt(build: Build, survey: Mapping[str, Any], plan: Mapping[str, Any]) -> list[str]:
    tools, cuda = survey["tools"], build.platform.cuda
    python = "python3" if plan["is_system_python"] else f"python{build.platform.python}"
    lacks = {
        "build-essential": not (tools["gcc"] and tools["has_make"]),
        f"{python}-dev": build.kind != "magma" and not survey["python"]["has_headers"],
        toolkit_package(cuda): cuda and not survey["toolkits"].get(cuda, {}).get("nvcc"),
    }
    lacking = [name for name, is_lacking in lacks.items() if is_lacking]
    # The private environment needs what the real one does.
    return list(dict.fromkeys([*lacking, *plan["apt"], *build.recipe.apt, *build.recipe.runtime_apt]))


def _cudnn_headers(build: Build, plan: Mapping[str, Any]) -> list[str]:
    major = plan["recipe"]["cudnn"]
    return [cudnn_headers_package(major, build.platform.cuda)] if build.kind == "torch" and major else []


def summary(build: Build, knowledge: Any, plan: Mapping[str, Any]) -> dict[str, Any]:
    survey, recipe, torch = knowledge.survey, build.recipe, _torch_to_install(build, plan)
    if survey["tools"]["gcc"] and numbers(survey["tools"]["gcc"]) < numbers(recipe.least_gcc or ""):
        raise Refusal(f"{build.title} needs g++ {recipe.least_gcc}, and this board has {survey['tools']['gcc']}.")
    opened = knowledge.files.get(torch["origin"], {}) if torch else {}
    disk = recipe.disk_bytes + sum(dependencies_of(torch) if torch else USUAL_DEPENDENCIES)
    disk += opened.get("bytes", 0) + opened.get("installed_bytes", 0)
    begun = survey["builds"].get(build.folder_name, {"state": "new", "bytes": 0})
    lacking = 0 if begun["state"] in ("running", "done") else max(disk - begun["bytes"], 0)
    free = survey["room"]["builds"]["free"]
    return {
        "key": build.key,
        "kind": build.kind,
        "title": build.title,
        "folder": posixpath.join(survey["data_dir"], "builds", build.folder_name),
        "duration": recipe.duration,
        "disk_bytes": disk,
        "lacking_bytes": lacking,
        "result_bytes": _RESULT_BYTES[build.kind],
        "least_memory_bytes": recipe.least_memory_bytes,
        "apt": _apt(build, survey, plan),
        "optional_apt": [*recipe.optional_apt, *_cudnn_headers(build, plan)],
        "is_under_way": begun["state"] in ("running", "done"),
        "fits": lacking + RESERVE <= free,
        "has_objects": begun["state"] in ("interrupted", "failed"),
        "memory_mb": knowledge.facts["memory_mb"] or 0,
        "cores": survey["tools"]["cores"],
        "free_bytes": free,
    }


def _cmake(build: Build, present: str | None) -> list[str]:
    least = build.recipe.least_cmake
    return [f"cmake>={least},<4"] if least and not numbers(least) <= numbers(present or "") < (4,) else []


def environment_plan(
    build: Build, folder: str, survey: Mapping[str, Any], plan: Mapping[str, Any], pip: Mapping[str, Any]
) -> dict[str, Any]:
    """A plan like the board's own, for the environment in which the build runs."""
    torch, path = _torch_to_install(build, plan), BuildFolder(folder).environment
    kept = {"torch": plan["keep"]["torch"]} if build.torch and not torch and "torch" in plan["keep"] else {}
    return {
        **plan,
        "is_for_a_build": True,
        "venv": {"path": path, "storage": path, "exists": False, "move": None},
        "staging": f"{plan['staging']}-build",
        "python": {**plan["python"], "executable": survey["python"]["base_executable"]},
        "is_system_python": False,
        "activate": False,
        "jupyter": False,
        "install": {"torch": torch} if torch else {},
        "keep": kept,
        "borrows": survey["venv"]["site_packages"] if build.torch and not torch else None,
        "may_build_torchvision": False,
        "pip": pip,
        "requirements": ["wheel", "ninja", *build.recipe.packages, *_cmake(build, survey["tools"]["cmake"])],
        "for_other_boards": [],
        "recipe": {**plan["recipe"], "libraries": plan["recipe"]["libraries"] if torch else []},
    }


def place_of(build: Build, folder: str, plan: Mapping[str, Any]) -> dict[str, Any]:
    """As much of a job as it takes to find it."""
    return {"folder": folder, "user": plan["user"], "result": "result.tar" if build.kind == "magma" else "out/*.whl"}


def job(
    build: Build, line: Mapping[str, Any], plan: Mapping[str, Any], inputs: Mapping[str, Any], jobs: int | None
) -> dict[str, Any]:
    recipe, platform = build.recipe, build.platform
    trial = Step(f"Try nvcc for {platform.arch}", ["nvcc", f"-arch={platform.arch}", "-c", "trial.cu"], ".")
    pack = Step("Pack", ["tar", "-cf", "result.tar", "-C", "out", "lib", "include"], ".")
    steps = [*([trial] if platform.cuda else []), *recipe.steps, *([pack] if build.kind == "magma" else [])]
    as_is = ("least_gcc", "least_memory_bytes", "job_bytes", "signs_end", "hidden_programs")
    as_lists = ("edits", "bad_signs", "good_signs")
    return {
        **place_of(build, line["folder"], plan),
        **{name: getattr(recipe, name) for name in as_is},
        **{name: [list(each) for each in getattr(recipe, name)] for name in as_lists},
        "login": plan["login"],
        "cuda": platform.cuda,
        "capability": platform.capability,
        "disk_bytes": line["disk_bytes"],
        "jobs": jobs,
        "inputs": dict(inputs),
        "steps": [[step.title, list(step.argv), step.folder, list(step.verbatim)] for step in steps],
        "files": {"trial.cu": _TRIAL_KERNEL, **recipe.files},
        "variables": dict(recipe.variables),
        "verbatim_variables": dict(recipe.verbatim_variables),
    }
