"""A board's plan: a pure function of the variables, the version map and what is known of the board and the files."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import numbers
from ...module_utils._environment.in_use import refuse_in_use
from ...module_utils._facts.l4t import cudnn_package, stock_of, toolkit_package
from ...module_utils._formats.distributions import PAIR
from ...module_utils._model.plan import Contents, Cuda, Package, Plan, Runtime
from .._builds.builds import Build
from .._catalog.entries import Entry, Wheel, pip_for
from .._catalog.files import File
from .._catalog.wishes import pair_fits
from .._requirements.listing import Line
from .._settings.variables import Settings
from .application import plan_application
from .board import board_plan
from .choice import Chosen
from .cuda import plan_cuda
from .gpu_packages import GpuPlan, plan_gpu_packages
from .job import build_line
from .knowledge import Knowledge
from .wanted_builds import Extensions, builds_behind, plan_built, plan_magma

OLDEST_USABLE_PIP = [21, 3]


@dataclass(frozen=True)
class Planned:
    plan: Plan
    chosen: Chosen
    refusal: str | None = None  # Why it can have no torch. Its plan then serves the other roles.
    files: Sequence[File] = ()  # What the plan needs from the store.
    pending: Sequence[Build] = ()  # What is yet to be compiled.
    from_entry: bool = False  # False where a torch other than the entry's stays.
    is_new_torch: bool = False
    gpu: GpuPlan = field(default_factory=GpuPlan)
    cautions: Sequence[str] = ()
    met_by_jetpack: Sequence[Line] = ()


def package_of(wheel: Wheel, chosen: Chosen) -> Package:
    glibc = chosen.knowledge.survey.python.glibc
    if glibc and wheel.name.glibc > numbers(glibc):
        raise Refusal(
            f"{wheel.file.filename} needs a newer C library than this board's {glibc}. "
            "Choose a wheel that was built for this JetPack."
        )
    opened, build = chosen.knowledge.files.get(wheel.file.origin, {}), chosen.builds.by_key.get(wheel.file.origin)
    version = opened.get("version", wheel.version)
    # pip and uv reject a name whose version differs from the metadata's, so it is sent under one that agrees.
    tags = opened.get("filename", wheel.file.filename).split("-")[-3:]
    file = chosen.file_ref(wheel.file)._replace(
        filename="-".join([wheel.name.project.replace("-", "_"), version, *tags])
    )
    built_for = build.torch.identity if build and build.torch else None
    return Package(version, file, opened.get("requires", []), build is not None, built_for)


def _new_pip(chosen: Chosen) -> Wheel | None:
    pip, venv = pip_for(chosen.python), chosen.venv
    is_ours = venv.state["owned"] or not venv.exists
    return pip if venv.pip < (list(pip.name.version.release) if is_ours else OLDEST_USABLE_PIP) else None


def _python_packages(plan: Plan, version: str) -> list[str]:
    python, venv = plan.place.python, "python3-venv" if plan.place.is_system_python else f"python{version}-venv"
    lacks = {venv: not (python.has_venv or plan.place.exists), "python3-distutils": python.lacks_distutils}
    return [package for package, is_lacking in lacks.items() if is_lacking]


def _kept_versions(names: Sequence[str], knowledge: Knowledge) -> dict[str, str]:
    tried = knowledge.trial._asdict() if knowledge.trial else {}
    found = {name: knowledge.survey.venv.packages[name].version or tried.get(name, {}).get("version") for name in names}
    return {name: version for name, version in found.items() if version}


def _refuse_other_owner(settings: Settings, knowledge: Knowledge) -> None:
    """One that we made can be handed over, but not by a colleague who merely runs the playbook."""
    venv, user = knowledge.survey.venv, knowledge.survey.user
    if venv.owner != user and not (venv.state["owned"] and settings.user):
        hand_over = f", or to {user} to hand it over" if venv.state["owned"] else ""
        raise Refusal(f"{venv.path} belongs to {venv.owner}. Set jetson_user to {venv.owner}{hand_over}.")


def _with_builds(plan: Plan, files: Sequence[File], chosen: Chosen) -> tuple[Plan, list[Build], list[File]]:
    """The plan with what is yet to be compiled, those builds, and the further files that they take."""
    builds = builds_behind(chosen.builds, files, chosen.knowledge.files)
    apt = dict.fromkeys([*plan.pytorch.apt, *(name for build in builds for name in build.recipe.runtime_apt)])
    plan = plan._replace(pytorch=plan.pytorch._replace(apt=list(apt)))
    pending = [build for build in builds if not chosen.knowledge.files.get(build.key)]
    if not pending:
        return plan, [], []
    # A private environment needs pip, and with a new torch all of its libraries.
    libraries = chosen.entry.libraries if chosen.entry and "torch" in plan.pytorch.install else []
    inputs = [build.magma.file for build in pending if build.magma]
    more = [*inputs, *(build.recipe.source for build in pending), *libraries, pip_for(chosen.python).file]
    return plan._replace(builds=[build_line(build, chosen.knowledge, plan) for build in pending]), pending, more


def _gpu_packages(chosen: Chosen, entry: Entry | None, runtime: Runtime, extensions: Extensions) -> GpuPlan:
    opened = chosen.knowledge.files.get(entry.torch.file.origin, {}) if entry else {}
    torchs_needs = [*opened.get("requires", []), *(["triton"] if runtime.cuda == "bundled" else [])]
    names = [*extensions.install, *extensions.keep]
    return plan_gpu_packages(chosen, entry, runtime.cuda, names, torchs_needs)


def _cuda(chosen: Chosen, runtime: Runtime, gpu: GpuPlan) -> tuple[Cuda, list[str]]:
    """With the apt packages that the GPU packages need of it, even where torch brings a CUDA of its own."""
    facts, toolkits, stock = (
        chosen.knowledge.facts,
        chosen.knowledge.survey.toolkits,
        stock_of(chosen.knowledge.facts["l4t"]),
    )
    packages = [row.package for row in gpu.rows]
    needs_nvcc = any(row.package.uses_nvcc or row.environment for row in gpu.rows)
    needs_toolkit = needs_nvcc or any(package.uses_toolkit for package in packages)
    asked = chosen.settings.cuda_version or (
        stock.cuda if stock and needs_toolkit and not numbers(runtime.cuda) else None
    )
    cuda = plan_cuda(runtime.cuda, runtime.cudnn, asked, facts, toolkits)
    version = cuda.version or ""
    apt = [toolkit_package(version)] if needs_nvcc and not (version in toolkits and toolkits[version].nvcc) else []
    if stock and not (facts["cudnn"] or runtime.cudnn) and any(package.uses_cudnn for package in packages):
        apt.append(cudnn_package(stock.cudnn, version))
    return cuda, apt


def _misfits(contents: Contents, chosen: Chosen) -> list[str]:
    """The lines that the pair does not fit, where a variable or a build has chosen it."""
    versions, tag = contents.versions, chosen.entry.torchvision_tag if chosen.entry else None
    misfits = [
        wish.where
        for wish in chosen.lines.on(*PAIR)
        if not pair_fits([wish], versions.get("torch"), [versions.get("torchvision"), tag])
    ]
    return [f"{where} is overruled: the board gets torch {versions.get('torch')}." for where in misfits]


def _with_torch(plan: Plan, chosen: Chosen) -> Planned:
    settings, knowledge, venv = chosen.settings, chosen.knowledge, chosen.venv
    _refuse_other_owner(settings, knowledge)
    decision = chosen.pair.decide(knowledge.trial, knowledge.facts)
    if decision is None:
        raise Refusal("\n".join([chosen.why_none, *chosen.lines.problems]))
    from_entry, pair, keep = decision
    entry = chosen.entry if from_entry else None
    own_builds = [chosen.builds.extension(extension, chosen.torch(entry)) for extension in settings.extensions]
    extensions, runtime, pip = (
        plan_built(chosen.builds, own_builds, knowledge.files),
        chosen.runtime(entry),
        _new_pip(chosen),
    )
    gpu, magma, magma_files = _gpu_packages(chosen, entry, runtime, extensions), None, list[File]()
    install = {**pair, **gpu.install, **extensions.install}
    if not settings.replace_in_use:
        refuse_in_use(list(install), venv.in_use)
    if settings.magma:
        magma, magma_files = plan_magma(chosen.builds, chosen.torch(entry), knowledge.files, knowledge.login)
    cuda, cuda_apt = _cuda(chosen, runtime, gpu)
    home = f"/usr/local/cuda-{cuda.version}"
    contents = Contents(
        install={name: package_of(wheel, chosen) for name, wheel in install.items()},
        keep=_kept_versions([*keep, *gpu.keep, *extensions.keep], knowledge),
        pip=package_of(pip, chosen) if pip else None,
        runtime=runtime,
        apt=[
            *_python_packages(plan, chosen.python),
            *runtime.apt,
            *cuda_apt,
            *(name for row in gpu.rows for name in row.apt),
        ],
        may_build_torchvision=bool(chosen.entry and chosen.entry.torchvision_tag),
        provided=gpu.provided,
        reserved=gpu.reserved,
        displaced=gpu.displaced,
        variables={name: value.replace("{cuda}", home) for row in gpu.rows for name, value in row.environment.items()},
    )
    options = plan.options._replace(tensorrt=plan.options.tensorrt or gpu.provided.get("tensorrt"))
    for_pip = plan_application(plan._replace(pytorch=contents, cuda=cuda, magma=magma, options=options), chosen, gpu)
    if problems := [*chosen.lines.problems, *gpu.problems, *for_pip.problems]:
        raise Refusal("\n".join(problems))
    libraries = [file for file in (entry.libraries if entry else []) if chosen.sha256_of(file) not in venv.libraries]
    files = [*(wheel.file for wheel in pair.values()), *libraries, *([pip.file] if pip else [])]
    files += [*magma_files, *gpu.files, *extensions.files, *for_pip.files]
    plan, pending, more = _with_builds(for_pip.plan, files, chosen)
    is_new_torch = "torch" in pair and not chosen.pair.was_installed(pair["torch"])
    cautions = [*chosen.lines.cautions, *_misfits(contents, chosen), *for_pip.cautions]
    needed = list(dict.fromkeys([*files, *more]))
    return Planned(plan, chosen, None, needed, pending, from_entry, is_new_torch, gpu, cautions, for_pip.met_by_jetpack)


def make_plan(settings: Settings, knowledge: Knowledge) -> Planned:
    plan, chosen = board_plan(settings, knowledge), Chosen(settings, knowledge)
    try:
        return _with_torch(plan, chosen)
    except Refusal as refusal:
        return Planned(plan, chosen, str(refusal))
