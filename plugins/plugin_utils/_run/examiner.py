"""Runs the checks on a board, for verify and around an upgrade."""

import time
from functools import partial
from typing import Any

from packaging.version import InvalidVersion, Version

from ...module_utils._base.errors import Refusal
from ...module_utils._examination import examination
from ...module_utils._explain.board import Board as KnownBoard
from ...module_utils._facts.detect import Facts, fresh_facts
from ...module_utils._formats.distributions import PAIR
from ...module_utils._model.system import SystemWishes
from ...module_utils._verdict.conformity import PlannedWheel, WantedVersion, Wishes
from ...module_utils._verdict.findings import Finding
from ...module_utils._verdict.verdict import Examination
from .._catalog.resolve import is_version
from .._plan.knowledge import require_jetson
from .._plan.system import plan_power
from .._plan.text import board_cells
from .._requirements.sorting import to_verify
from .._settings.variables import DEFAULTS
from .board import Board
from .images import stored_images, to_compare_with

_FRESH_SECONDS = 120  # A board that has waited for the others for longer is checked again.


def _is_wanted(wanted: Version, found: str) -> bool:
    try:
        # A wheel's name and its metadata may spell the part after the + differently.
        return is_version(Version(found), Version(wanted.public))
    except InvalidVersion:
        return False


def _system_wishes(board: Board) -> SystemWishes:
    """Which images a board is to have depends on its facts, and verify.yml has made no plan."""
    settings, images = board.settings, []
    if settings.docker and settings.docker_images:
        planning = board.record.planning
        facts = (
            planning.knowledge.facts if planning else board.look(fresh_facts, settings.soc)["ansible_facts"]["jetson"]
        )
        require_jetson(facts)
        images = [
            to_compare_with(each, not board.check_mode)
            for each in stored_images(board, facts, settings.store(facts, True))
        ]
    return SystemWishes(settings.docker, settings.docker_dir, images, plan_power(settings), settings.jtop)


def _wishes(board: Board) -> Wishes:
    """What the variables name, and in site.yml what its plan made of them."""
    settings, planning, version = board.settings, board.record.planning, board.settings.version
    if board.record.has_gone_back:  # The variables may still name what was undone.
        return Wishes()
    planned = {}
    if planning and board.playbook == "site" and planning.key == board.settings_key and not planning.refusal:
        contents = planning.plan.pytorch
        planned = {name: PlannedWheel(version, None) for name, version in contents.keep.items()}
        planned |= {name: PlannedWheel(each.version, each.file.sha256) for name, each in contents.install.items()}
    return Wishes(
        version=WantedVersion(str(version), partial(_is_wanted, version)) if version else None,
        requirements=to_verify(settings.listing.lines, chooses_torch=bool(version or settings.build_torch)),
        activate=settings.activate,
        planned=planned,
        extensions=len(settings.extensions),
        python=settings.python,
        cuda=settings.cuda_version,
        system=_system_wishes(board),
    )


def _scope(
    board: Board, user: str | None, python: str | None, service: str | None, wishes: Wishes | None
) -> examination.Scope:
    settings, planning = board.settings, board.record.planning
    return examination.Scope(
        user=user,
        python=python,
        service=service,
        facts=planning.knowledge.facts if planning and planning.is_settled and board.playbook == "site" else None,
        venv=settings.venv,
        venv_is_named=settings.venv != DEFAULTS["jetson_pytorch_venv"],
        packages=settings.verify_packages,
        checks=examination.with_essentials(settings.verify_checks, settings.require_gpu),
        import_first=settings.verify_import_first,
        timeout=settings.verify_timeout,
        command=settings.verify_command,
        compares=wishes is not None,
        requirements=list(wishes.requirements) if wishes else [],
        wanted_python=wishes.python if wishes else None,
        system=wishes.system if wishes else None,
        soc=settings.soc,
    )


def scope_ahead(board: Board) -> examination.Scope | None:
    """What verify will ask for, unless that depends on the board's facts. The owner's command may move a robot."""
    settings = board.settings
    if settings.verify_command or (settings.docker and settings.docker_images):
        return None
    return _scope(
        board, settings.user or board.login(), settings.verify_python, settings.verify_service, _wishes(board)
    )


def _visit(board: Board, scope: examination.Scope) -> tuple[examination.Visit, tuple[float, float]]:
    """With the controller's clock around it. One that came with the survey serves once, if it had the same scope."""
    planning = board.record.planning
    if planning and planning.is_settled and (foreseen := planning.foreseen_for_its_plan):
        planning.foreseen, same = None, scope._replace(user=scope.user or board.login(), facts=None)
        if foreseen.found.visit and foreseen.scope == same and time.time() - foreseen.clock[1] < _FRESH_SECONDS:
            board.set_facts(foreseen.found.visit["ansible_facts"])
            return foreseen.found.visit, foreseen.clock
    before = time.time()
    return board.look(examination.examine, scope), (before, time.time())


def examine(
    board: Board, user: str | None, python: str | None = None, service: str | None = None, wishes: Wishes | None = None
) -> tuple[Facts, Examination | None]:
    """The board's facts, and what the checks found unless they could not start."""
    settings = board.settings
    answer, clock = _visit(board, _scope(board, user, python, service, wishes))
    facts = answer["ansible_facts"]["jetson"]
    if "found" not in answer:
        return facts, None
    imports = answer["ansible_facts"]["jetson_imports"]
    require_gpu = settings.require_gpu and not (facts["is_image"] and settings.soc)
    board.record.environments = answer["environments"]
    return facts, Examination(facts, imports, answer["found"], clock, require_gpu, wishes)


def _verify(board: Board, entry: dict[str, Any]) -> dict[str, str | None]:
    """Fills in the board's entry, and returns its cells."""
    settings = board.settings
    user = settings.user or (board.login() if board.is_privileged else None)
    entry["facts"], found = examine(board, user, settings.verify_python, settings.verify_service, _wishes(board))
    require_jetson(entry["facts"])
    if found is None:
        if board.is_privileged:
            raise Refusal("Only root can check as that user or service. Let this task become root.")
        board.record.needs_root = True
        return {}
    imports = found.imports
    entry.update(found.record(), service=settings.verify_service, environments=board.record.environments)
    statuses = ", ".join(f"{name} {each['status']}" for name, each in imports.items())
    board.say(f"{entry['python']['executable']} as {entry['user']}: {statuses}; GPU {entry['gpu']}")

    skipped = [check for check in entry["checks"] if (check["name"], check["status"]) == ("start_gpu", "skipped")]
    notes = [f"The GPU checks were skipped: {check['reason'].split(':')[0]}." for check in skipped]
    board.report(notes=[*entry["notes"], *notes])
    cells = {name: imports[name]["version"] or imports[name]["status"] for name in imports.keys() & PAIR}
    return {**cells, "GPU": entry["gpu"]}


def verify(board: Board) -> None:
    """It does not fail: the report is written first, and a later task gives the verdict."""
    entry: dict[str, Any] = {"facts": None}
    board.record.examined, board.record.needs_root = {}, False
    try:
        cells = _verify(board, entry)
    except Refusal as refusal:
        cells, entry["checks"] = {}, [Finding("verify", "failed", str(refusal)).explained(KnownBoard(entry["facts"]))]
    if not board.record.needs_root:
        board.record.examined, board.record.awaits_verdict = entry, True
        board.report(cells={**(board_cells(entry["facts"]) if entry["facts"] else {}), **cells}, record=entry)
