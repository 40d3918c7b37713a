"""What a freshly flashed board of the same kind would need, for a bundle and for the lock file."""

from dataclasses import replace
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import numbers
from ...module_utils._environment.state import empty_state
from ...module_utils._facts.detect import Facts
from ...module_utils._model.plan import Plan
from ...module_utils._survey import export
from ...module_utils._survey.model import Venv
from .._catalog import private_python
from .._catalog.files import File
from .._plan.choice import Chosen
from .._plan.dependencies import dependency_kind, offered_in, unplanned_needs
from .._plan.knowledge import Knowledge
from .._plan.planner import Planned
from .._store.records import Files
from .._store.store import Store
from .board import Board
from .learning import passing_over_vision, with_hashes

# An older Python is too old for some ansible-core, or soon will be.
_SAFE_PYTHON = (3, 10)
_NOWHERE = "/dev/null/environment"


def _as_fresh(chosen: Chosen, store: Store, keeps_trial: bool) -> Knowledge:
    """It has no environment yet, and nothing else that we would install."""
    settings, real, trial = chosen.settings, chosen.knowledge, chosen.venv.state.get("trial", {})
    venv = Venv(
        path=_NOWHERE,
        storage=_NOWHERE,
        exists=False,
        move=None,
        owner=real.survey.user,
        site_packages=chosen.venv.site_packages,
        state={**empty_state(), "trial": trial if keeps_trial else {}},
        packages={},
        pip=[],
        libraries=[],
        torch_identity=None,
        torch_cuda=None,
        restore_points={},
        needs_repair=False,
        in_use={},
        sees_system=True,
        gpu_versions={},
        leading_to_gpu={},
    )
    python = real.survey.python._replace(executable=real.survey.python.base_executable)
    fresh = Knowledge(
        real.facts, real.login, real.survey._replace(venv=venv, python=python, toolkits={}, magmas=[], builds={})
    )
    # The board may know the hash of a first download that this store has never seen.
    fresh = with_hashes(settings, fresh, lambda file: store.known_hash(file) or chosen.sha256_of(file))
    fresh = replace(
        fresh, has_tried_vision=chosen.pair.is_in_place(chosen.prebuilt_vision) and not trial.get("problem")
    )
    passed_over = chosen.passed_over()
    return passing_over_vision(Chosen(settings, fresh), passed_over.problem) if passed_over else fresh


def fresh_boards(chosen: Chosen, store: Store) -> list[Knowledge]:
    """Where the prebuilt torchvision failed here, a fresh board tries it too, and then needs the compiled one."""
    has_failed = chosen.venv.state.get("trial", {}).get("problem")
    return [_as_fresh(chosen, store, keeps_trial) for keeps_trial in ([False, True] if has_failed else [False])]


def interpreter(board: Board, facts: Facts) -> tuple[File, str] | None:
    """The private interpreter and its hash, also where only another controller's newer Ansible would need it."""
    file, python = board.python_archive(), numbers(facts["python"]["version"] or "")
    is_default = file.sha256 == private_python.DEFAULT["sha256"]
    if python >= _SAFE_PYTHON or (is_default and facts["machine"] != private_python.DEFAULT_MACHINE):
        return None
    store = board.settings.store()  # As the role bootstrap opens it, which has no facts yet.
    try:
        return file, store.obtain(file, file.sha256, private_python.inspect_archive, board.say)["sha256"]
    except Refusal as refusal:
        if python < numbers(board.oldest_python()):
            raise
        board.warn(f"The private interpreter is left out, and a newer ansible-core will need it. {refusal}")
        return None


def kinds_of(board: Board, plan: Plan, facts: Facts) -> tuple[list[Any], str]:
    """The kind that the plan's Python dependencies are kept under, and the platform of its apt packages."""
    described = board.aside(export.describe, plan)
    return dependency_kind(plan, facts, described.asked), described.platform


def with_needs_of(files: Files, planned: Planned, store: Store) -> Knowledge | None:
    """What a fresh board knows once pip has resolved these, if it must then plan again."""
    knowledge, offered = planned.chosen.knowledge, offered_in(files, store)
    if offered == knowledge.resolved or not unplanned_needs(planned.plan, offered, knowledge.survey.markers):
        return None
    knowing = replace(knowledge, resolved=offered)
    hashes = with_hashes(planned.chosen.settings, knowing, store.known_hash).files
    return replace(knowing, files={**hashes, **knowing.files})
