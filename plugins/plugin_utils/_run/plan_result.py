"""The plan as the tasks hand it on, in the registered variable __jetson."""

import dataclasses
from typing import Any

from ...module_utils._base.errors import Refusal
from .._plan import text as plan_text
from .._plan.planner import Planner


def handed_on(earlier: dict[str, Any]) -> dict[str, Any]:
    names = ("key", "knowledge", "plan", "refusal", "cleared", "privileged", "reserve", "apt")
    return {name: earlier[name] for name in names}


def plan_result(planner: Planner, key: str) -> dict[str, Any]:
    """A board that can have no torch still has a plan for the other roles, so its refusal is data here."""
    plan, facts = planner.board_plan(), planner.knowledge.facts
    cells, notes, cautions, refusal = plan_text.board_cells(facts), [], list(facts["warnings"]), None
    try:
        files = planner.needed_files(planner.settings.store().built)
        torch_plan = planner.torch_plan()[0]
    except Refusal as error:
        refusal = str(error)
    else:
        plan.update(torch_plan)
        cells.update(plan_text.cells(planner, plan))
        notes = plan_text.notes(planner, plan, files)
        cautions += plan_text.warnings(planner, plan)
    return {
        "key": key,
        "knowledge": dataclasses.asdict(planner.knowledge),
        "plan": plan,
        "refusal": planner.knowledge.survey["storage"]["refusal"] or refusal,
        "cleared": False,
        "reserve": 0,
        "apt": None,  # The simulated install, if it ran during the download.
        "cautions": cautions,
        "jetson_report": {
            "cells": cells,
            "notes": [*notes, *cautions],
            "record": {"facts": facts},
            "builds": plan.get("builds", []),
        },
    }
