"""The part of a board's plan that holds even where no torch can be planned."""

from ...module_utils._base.versions import leading, numbers
from ...module_utils._doctor.archive import digest_of, own_files
from ...module_utils._model.places import Place
from ...module_utils._model.plan import NO_APPLICATION, NO_CONTENTS, Options, Plan, SwapWanted, Volume
from .._catalog.system_map import cuda_source_for
from .._settings.variables import Settings
from .cuda import plan_cuda
from .knowledge import Knowledge
from .system import plan_docker, plan_jtop, plan_power


def volume_of(settings: Settings) -> Volume:
    return Volume(settings.nvme_device, settings.nvme_mount, settings.nvme_erase)


def _swap(settings: Settings, knowledge: Knowledge) -> SwapWanted:
    drives = knowledge.survey.storage
    awaited_room = drives.swap.room if drives.swap and drives.swap.room.mount == drives.awaited else None
    return SwapWanted(settings.swap_size, drives.swap_path, settings.zram == "disable", awaited_room)


def _place(knowledge: Knowledge) -> Place:
    survey, venv = knowledge.survey, knowledge.survey.venv
    is_system_python = leading(survey.python.version, 2) == leading(knowledge.facts["python"]["version"] or "", 2)
    return Place(venv.path, venv.storage, venv.exists, venv.move, survey.staging, survey.python, is_system_python)


def _options(settings: Settings, knowledge: Knowledge) -> Options:
    facts = knowledge.facts
    has_faulty_openblas = numbers(facts["l4t"] or "")[:1] in ((34,), (35,)) or knowledge.survey.is_ubuntu_20_04
    core = "CORTEXA57" if has_faulty_openblas else None
    return Options(settings.activate, settings.jupyter, settings.replace_in_use, core, facts["tensorrt"])


def board_plan(settings: Settings, knowledge: Knowledge) -> Plan:
    facts, survey = knowledge.facts, knowledge.survey
    return Plan(
        user=survey.user,
        login=knowledge.login,
        capability=facts["gpu"]["compute_capability"],
        has_gpu=facts["gpu"]["source"] == "driver",
        is_image=facts["is_image"],
        apt_lock_timeout=settings.apt_lock_timeout,
        l4t_hold=settings.l4t_hold,
        nvme=volume_of(settings),
        awaited_mount=survey.storage.awaited,
        swap=_swap(settings, knowledge),
        cuda=plan_cuda(None, None, settings.cuda_version, facts, survey.toolkits),
        magma=None,
        place=_place(knowledge),
        options=_options(settings, knowledge),
        pytorch=NO_CONTENTS,
        requirements=[],
        for_other_boards=[],
        application=NO_APPLICATION._replace(units=[] if facts["is_image"] else settings.restart),
        skipped_defaults=knowledge.skipped_defaults,
        builds=[],
        doctor=digest_of(own_files()) if settings.doctor else None,
        cuda_source=settings.cuda_source or cuda_source_for(facts["l4t"]),
        docker=plan_docker(settings, knowledge),
        jtop=plan_jtop(settings, knowledge),
        power=plan_power(settings),
    )
