"""What it takes one board to run a build: its line in the plan, its private environment and the job for the board."""

import posixpath
from collections.abc import Mapping

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import numbers
from ...module_utils._builder.folder import Begun, BuildFolder
from ...module_utils._facts.l4t import toolkit_package
from ...module_utils._model.job import Job
from ...module_utils._model.places import FileRef, Place
from ...module_utils._model.plan import NO_APPLICATION, BuildLine, Contents, Package, Plan
from ...module_utils._survey.model import Survey
from .._builds.builds import Build
from .._builds.recipe import Command
from .budget import MB, RESERVE, USUAL_DEPENDENCIES, dependencies_of
from .cuda import cudnn_headers_package
from .knowledge import Knowledge

# Allowances for a result that is not there yet, as the wheel and the installed files together.
_RESULT_BYTES = {"torch": 2500 * MB, "magma": 1000 * MB, "torchvision": 100 * MB, "extension": 200 * MB}
_TRIAL_KERNEL = "#include <tuple>\n__global__ void trial(float *values) { values[threadIdx.x] = 1; }\n"


def _torch_to_install(build: Build, plan: Plan) -> Package | None:
    """A new torch is compiled against in the private environment, so that the one that works stays until then."""
    return plan.pytorch.install.get("torch") if build.torch else None


def _apt(build: Build, survey: Survey, plan: Plan) -> list[str]:
    tools, cuda = survey.tools, build.platform.cuda
    python = "python3" if plan.place.is_system_python else f"python{build.platform.python}"
    lacks = {
        "build-essential": not (tools.gcc and tools.has_make),
        f"{python}-dev": build.kind != "magma" and not survey.python.has_headers,
        toolkit_package(cuda): cuda and not (cuda in survey.toolkits and survey.toolkits[cuda].nvcc),
    }
    lacking = [name for name, is_lacking in lacks.items() if is_lacking]
    # The private environment needs what the real one does.
    return list(dict.fromkeys([*lacking, *plan.pytorch.apt, *build.recipe.apt, *build.recipe.runtime_apt]))


def _cudnn_headers(build: Build, plan: Plan) -> list[str]:
    major = plan.pytorch.runtime.cudnn
    return [cudnn_headers_package(major, build.platform.cuda)] if build.kind == "torch" and major else []


def build_line(build: Build, knowledge: Knowledge, plan: Plan) -> BuildLine:
    survey, recipe, torch = knowledge.survey, build.recipe, _torch_to_install(build, plan)
    if survey.tools.gcc and numbers(survey.tools.gcc) < numbers(recipe.least_gcc or ""):
        raise Refusal(f"{build.title} needs g++ {recipe.least_gcc}, and this board has {survey.tools.gcc}.")
    opened = knowledge.files.get(torch.file.origin, {}) if torch else {}
    disk = recipe.disk_bytes + sum(dependencies_of(torch) if torch else USUAL_DEPENDENCIES)
    disk += opened.get("bytes", 0) + opened.get("installed_bytes", 0)
    begun = survey.builds.get(build.folder_name, Begun("new", 0))
    lacking = 0 if begun.state in ("running", "done") else max(disk - begun.bytes, 0)
    free = survey.room["builds"].free
    return BuildLine(
        key=build.key,
        kind=build.kind,
        title=build.title,
        folder=posixpath.join(survey.data_dir, "builds", build.folder_name),
        duration=recipe.duration,
        disk_bytes=disk,
        lacking_bytes=lacking,
        result_bytes=_RESULT_BYTES[build.kind],
        least_memory_bytes=recipe.least_memory_bytes,
        apt=_apt(build, survey, plan),
        optional_apt=[*recipe.optional_apt, *_cudnn_headers(build, plan)],
        is_under_way=begun.state in ("running", "done"),
        fits=lacking + RESERVE <= free,
        has_objects=begun.state in ("interrupted", "failed"),
        memory_mb=knowledge.facts["memory_mb"] or 0,
        cores=survey.tools.cores,
        free_bytes=free,
    )


def _cmake(build: Build, present: str | None) -> list[str]:
    least = build.recipe.least_cmake
    return [f"cmake>={least},<4"] if least and not numbers(least) <= numbers(present or "") < (4,) else []


def environment_plan(build: Build, folder: str, survey: Survey, plan: Plan, pip: Package) -> Plan:
    """A plan like the board's own, for the environment in which the build runs."""
    torch, path, own = _torch_to_install(build, plan), BuildFolder(folder).environment, plan.pytorch
    borrows = survey.venv.site_packages if build.torch and not torch else None
    python = survey.python._replace(executable=survey.python.base_executable)
    return plan._replace(
        place=Place(path, path, False, None, f"{plan.place.staging}-build", python, is_system_python=False),
        options=plan.options._replace(activate=False, jupyter=False, is_for_a_build=True, borrows=borrows),
        pytorch=Contents(
            install={"torch": torch} if torch else {},
            keep={"torch": own.keep["torch"]} if borrows and "torch" in own.keep else {},
            pip=pip,
            runtime=own.runtime if torch else own.runtime._replace(libraries=[]),
            apt=own.apt,
        ),
        requirements=["wheel", "ninja", *build.recipe.packages, *_cmake(build, survey.tools.cmake)],
        for_other_boards=[],
        application=NO_APPLICATION,
        skipped_defaults=None,
    )


def job(build: Build, line: BuildLine, plan: Plan, inputs: Mapping[str, FileRef], jobs: int | None) -> Job:
    recipe, platform = build.recipe, build.platform
    trial = Command(f"Try nvcc for {platform.arch}", ["nvcc", f"-arch={platform.arch}", "-c", "trial.cu"], ".")
    pack = Command("Pack", ["tar", "-cf", "result.tar", "-C", "out", "lib", "include"], ".")
    steps = [*([trial] if platform.cuda else []), *recipe.steps, *([pack] if build.kind == "magma" else [])]
    return Job(
        folder=line.folder,
        user=plan.user,
        login=plan.login,
        result="result.tar" if build.kind == "magma" else "out/*.whl",
        cuda=platform.cuda,
        capability=platform.capability,
        least_gcc=recipe.least_gcc,
        least_memory_bytes=recipe.least_memory_bytes,
        job_bytes=recipe.job_bytes,
        disk_bytes=line.disk_bytes,
        jobs=jobs,
        inputs=dict(inputs),
        files={"trial.cu": _TRIAL_KERNEL, **recipe.files},
        hidden_programs=list(recipe.hidden_programs),
        edits=[list(edit) for edit in recipe.edits],
        steps=[[step.title, list(step.argv), step.folder, list(step.verbatim)] for step in steps],
        variables=dict(recipe.variables),
        verbatim_variables=dict(recipe.verbatim_variables),
        bad_signs=[list(sign) for sign in recipe.bad_signs],
        good_signs=[list(sign) for sign in recipe.good_signs],
        signs_end=recipe.signs_end,
    )
