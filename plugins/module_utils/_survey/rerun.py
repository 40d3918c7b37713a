"""A whole run with nothing to do, in one visit. The controller takes each answer only for a question that it asks."""

from typing import Dict, NamedTuple, Optional

from .._base.errors import Refusal
from .._examination.examination import Scope, Visit, examine
from .._facts.detect import Facts
from .._model.plan import Plan
from .._process.meanwhile import meanwhile
from .._steps.table import Prediction, predict
from .board import survey
from .model import Asked, Sight


class Revisit(NamedTuple):
    ansible_facts: Dict[str, Facts]
    sight: Sight
    prediction: Optional[Prediction] = None
    visit: Optional[Visit] = None


def _is_for_this_board(plan: Plan, sight: Sight) -> bool:
    """A stored plan is tried only with the user, the environment and the Python that the survey has found."""
    found = sight.survey
    if found is None or not found.venv.exists or found.venv.is_unsettled:
        return False
    return (plan.user, plan.place.path, plan.place.python) == (found.user, found.venv.path, found.python)


def _examined(scope: Scope) -> Optional[Visit]:
    try:
        return examine(scope)
    except (Refusal, OSError):  # verify will say it, in its turn.
        return None


def revisit(asked: Asked, plan: Plan, scope: Optional[Scope]) -> Revisit:
    """The plan is that of an earlier run."""
    sight = survey(asked)
    found = Revisit(sight.ansible_facts, sight)
    if not _is_for_this_board(plan, sight):
        return found
    with meanwhile(lambda: predict(plan)) as predicted:
        visit = _examined(scope._replace(facts=sight.ansible_facts["jetson"])) if scope else None
        return found._replace(prediction=predicted(), visit=visit)
