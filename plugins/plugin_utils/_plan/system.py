"""The parts of a plan for Docker, power and jtop."""

import posixpath

from ...module_utils._base.versions import numbers
from ...module_utils._facts.detect import Facts
from ...module_utils._model.places import FileRef
from ...module_utils._model.system import Docker, Image, Jtop, Power
from .._catalog.images import Reference, images_for, misfit_of
from .._catalog.system_map import jtop_files
from .._settings.variables import Settings
from .knowledge import Knowledge


def wanted_images(settings: Settings, facts: Facts) -> list[Reference]:
    return images_for(settings.docker_images, facts["l4t"]) if settings.docker else []


def docker_packages(l4t: str | None, lacks_docker: bool, lacks_toolkit: bool = True) -> list[str]:
    """Never nvidia-container, which replaces Docker, nor nvidia-docker2, which brings a daemon.json of its own."""
    release = numbers(l4t or "")[:1]
    toolkit = ["nvidia-container-runtime" if () < release < (36,) else "nvidia-container-toolkit"] * lacks_toolkit
    # On JetPack 4, a container gets CUDA and cuDNN from the board.
    mounts = ["nvidia-container-csv-cuda", "nvidia-container-csv-cudnn"] * (release == (32,))
    return [*["docker.io"] * lacks_docker, *toolkit, *mounts]


def plan_docker(settings: Settings, knowledge: Knowledge) -> Docker | None:
    if not settings.docker:
        return None
    facts, survey = knowledge.facts, knowledge.survey
    room = survey.room["docker"]
    return Docker(
        data_dir=posixpath.normpath(settings.docker_dir or posixpath.join(survey.data_dir, "docker")),
        is_named=bool(settings.docker_dir),
        awaited_room=room if room.mount == survey.storage.awaited else None,
        apt=docker_packages(facts["l4t"], not facts["docker"]["is_installed"], not facts["docker"]["has_toolkit"]),
        images=[Image(each.name, each.has_torch) for each in wanted_images(settings, facts)],
        staging=posixpath.join(survey.data_dir, "staging", ".docker"),
    )


def plan_jtop(settings: Settings, knowledge: Knowledge) -> Jtop | None:
    if not settings.jtop:
        return None
    files = [FileRef(file.filename, file.sha256) for file in jtop_files(knowledge.facts["python"]["version"])]
    apt = [] if knowledge.survey.system_has_venv else ["python3-venv"]
    return Jtop(files, apt, posixpath.join(knowledge.survey.data_dir, "staging", ".jtop"))


def plan_power(settings: Settings) -> Power:
    return Power(
        settings.power_mode, settings.power_clocks, settings.power_fan, settings.power_desktop, settings.reboot
    )


def system_cautions(settings: Settings, facts: Facts) -> list[str]:
    if not settings.docker and (settings.docker_images or settings.docker_dir):
        name = "jetson_docker_images" if settings.docker_images else "jetson_docker_data_dir"
        return [f"{name} has no effect, since jetson_docker_enabled is off."]
    return [misfit for image in wanted_images(settings, facts) if (misfit := misfit_of(image, facts["l4t"]))]
