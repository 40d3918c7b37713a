"""Looks at a board and makes its plan, unless this run already has one for the same variables."""

from dataclasses import replace

from ...module_utils._base.errors import Refusal
from ...module_utils._facts.detect import Facts
from ...module_utils._install.trial import judge_pair
from ...module_utils._model.gpu_packages import is_opencv
from ...module_utils._model.wire import to_data
from ...module_utils._steps.nvme import MOUNTED
from ...module_utils._survey.board import survey
from ...module_utils._survey.model import Asked
from .._catalog.private_python import refuse_for_torch
from .._plan.board import volume_of
from .._plan.choice import Chosen
from .._plan.knowledge import Knowledge, require_jetson
from .._plan.planner import Planned
from .._plan.text import Told, board_cells, package_lines, told
from .board import Board
from .fetching import Fetcher
from .learning import plan_with_builds, with_hashes
from .record import Foreseen, Planning
from .rerun import survey_ahead


def accept(board: Board, facts: Facts | None) -> None:
    """Gives the board its row in the report, and refuses what is no Jetson."""
    if facts:
        board.report(cells=board_cells(facts), record={"facts": facts})
        require_jetson(facts)


def _told(board: Board, planned: Planned) -> Told:
    """A rollback does not carry the plan out, and nor do tags that leave torch out."""
    words = told(planned)
    if board.playbook == "rollback":
        return words._replace(notes=[], cautions=list(planned.chosen.knowledge.facts["warnings"]))
    if board.playbook == "site" and board.tags.leave_out("pytorch"):
        return words._replace(notes=list(planned.chosen.knowledge.survey.storage.notes))
    return words


def show(board: Board, planned: Planned, *more_notes: str) -> Told:
    words, facts = _told(board, planned), planned.chosen.knowledge.facts
    listed = package_lines(planned) if board.playbook == "plan" and not planned.refusal else []
    notes = [*listed, *words.notes, *words.cautions, *more_notes]
    board.report(cells=words.cells, notes=notes, record={"facts": facts}, builds=to_data(planned.plan.builds))
    return words


def planning_of(board: Board, planned: Planned, is_privileged: bool) -> Planning:
    knowledge = planned.chosen.knowledge
    refusal = knowledge.survey.storage.refusal or planned.refusal
    return Planning(
        board.settings_key, knowledge, planned.plan, refusal, planned.is_new_torch, is_privileged, planned.files
    )


def _survey(board: Board, is_first: bool) -> tuple[Knowledge, Foreseen | None]:
    """The facts come with it. Those in ansible_facts may be from a cache, and older than the board's last flash."""
    settings, login = board.settings, board.login()
    asked = Asked(
        user=settings.user or login,
        soc=settings.soc,
        venv=settings.venv,
        data_dir=settings.data_dir,
        python=settings.python,
        nvme=volume_of(settings),
        swap_path=settings.swap_path,
        has_swap=settings.swap_size != 0,
        units=settings.restart,
        docker_dir=settings.docker_dir,
        wants_jtop=settings.jtop,
        needs_system_versions=any(
            line.is_from_file and (line.name == "numpy" or is_opencv(line.name)) for line in settings.listing.lines
        ),
    )
    sight, foreseen = survey_ahead(board, asked) if is_first else (board.look(survey, asked), None)
    accept(board, sight.ansible_facts["jetson"])
    if sight.survey is None:
        raise Refusal(str(sight.refusal))
    return Knowledge(sight.ansible_facts["jetson"], login, sight.survey, resolved=board.record.resolved), foreseen


def _plan_for(board: Board, knowledge: Knowledge) -> Planning:
    settings, unreadable = board.settings, None
    try:
        knowledge = with_hashes(settings, knowledge, settings.store().known_hash)
    except Refusal as refusal:  # A lock file in conflict stops an install, but must not stop going back.
        unreadable = str(refusal)
    chosen = Chosen(settings, knowledge)
    if chosen.pair.needs_trial():
        knowledge = replace(
            knowledge, trial=board.look(judge_pair, chosen.venv.path, chosen.python, knowledge.survey.user)
        )
    if board.playbook in ("plan", "bundle"):  # The others find this out when they fetch.
        fetcher = Fetcher(board, settings.store(knowledge.facts, True), knowledge)
        fetcher.foresee()
        knowledge = fetcher.chosen.knowledge
    planned = plan_with_builds(settings, knowledge, settings.store())
    for caution in show(board, planned).cautions:
        board.warn(caution)
    planning = planning_of(board, planned, board.is_privileged)
    return replace(planning, refusal=unreadable or planning.refusal)


def _keep_preflights_decisions(planning: Planning, earlier: Planning, has_new_drive: bool) -> None:
    old, new = earlier.plan, planning.plan
    swap = new.swap._replace(reserve=old.swap.reserve, is_for_a_build=old.swap.is_for_a_build)
    # The drive adds no room for a toolkit.
    planning.plan = new._replace(swap=swap, cuda=old.cuda if has_new_drive and old.cuda.is_runtime_alone else new.cuda)


def ensure_plan(board: Board, looks_again: bool = False) -> None:
    """looks_again is for someone else's play, where a task between two of our roles may change the environment."""
    record, earlier = board.record, board.record.planning
    refuse_for_torch(board.settings.python)
    if earlier and (earlier.key, earlier.knowledge.login) != (board.settings_key, board.login()):
        earlier = None
    has_new_drive = bool(earlier and earlier.plan.awaited_mount and record.flags.get("nvme") == MOUNTED)
    current = earlier if earlier and earlier.is_privileged >= board.is_privileged and not has_new_drive else None
    if current and (board.playbook or not looks_again):
        return
    knowledge, foreseen = _survey(board, is_first=not (record.planning or record.changes or record.flags))
    record.last_change = knowledge.survey.venv.state.get("last_change")
    if current and knowledge.survey.venv == current.knowledge.survey.venv:
        return
    record.planning, record.has_gone_back = _plan_for(board, knowledge), False
    record.planning.foreseen = foreseen
    if earlier:
        _keep_preflights_decisions(record.planning, earlier, has_new_drive)
