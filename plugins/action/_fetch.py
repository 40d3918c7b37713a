"""Brings the plan's files into the store, looks inside them, and completes the plan with what they hold."""

from concurrent.futures import wait
from typing import Any

from ..module_utils._base.errors import Refusal
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._plan.knowledge import Knowledge
from ..plugin_utils._plan.planner import Planner
from ..plugin_utils._run.background import in_background
from ..plugin_utils._run.fetching import Fetched, Fetcher, fresh_planners
from ..plugin_utils._run.plan_result import plan_result
from ..plugin_utils._store.lock_file import LockFile

LONG_FETCH_SECONDS = 3


def _apt_wishes(plan: dict[str, Any]) -> dict[str, list[str]]:
    return {"names": [*plan["cuda"]["apt"], *plan["apt"], *plan["build_apt"]], "optional": plan["cuda"]["optional_apt"]}


class ActionModule(BoardAction):
    def _fetch(self, fetcher: Fetcher, planner: Planner, plan: dict[str, Any]) -> tuple[Fetched, Any]:
        """During a long download the board has time to simulate its apt installs, which takes new package lists."""
        with in_background(fetcher.fetch, planner) as fetching:
            is_long = wait([fetching], LONG_FETCH_SECONDS).not_done and not fetcher.store.network.is_offline
            apt = self.run_module("_look", step="simulate_apt", options=_apt_wishes(plan))["apt"] if is_long else None
        return fetching.result(), apt

    def _lock_what_is_in_place(self, fetcher: Fetcher, lock: LockFile, planner: Planner, own: dict[str, Any]) -> None:
        """An install records what it fetches, but a board does not fetch what it has."""
        fetcher.interpreter(planner.knowledge.facts)
        for fresh in fresh_planners(planner, fetcher.store):
            fetcher.fetch(fresh, may_compile=False)
            plan, facts = {**fresh.board_plan(), **fresh.torch_plan()[0]}, fresh.knowledge.facts
            if "torch" not in own["keep"]:
                continue  # The install records its dependencies.
            if planner.venv["exists"] and not planner.venv["state"]["owned"]:
                plan["venv"] = own["venv"]  # The user's environment asks for less than ours.
            kind = None if fresh.pending else fetcher.describe(plan, facts)[0]
            if kind and (files := fetcher.store.ready_set(kind, self.say)) is not None:
                lock.record_dependencies(kind, files)
            elif not planner.pending and plan["requirements"] == planner.venv["state"]["requirements"]:
                self.warn(
                    "This store does not know the builds or Python dependencies that the board got, so the lock file "
                    "lacks them. Update it where the board was set up, or while setting up a fresh one."
                )

    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        if earlier["refusal"]:
            raise Refusal(earlier["refusal"])
        settings, key = self.read_settings()
        planner, check_mode = Planner(settings, Knowledge(**earlier["knowledge"])), self._task.check_mode
        fetcher = Fetcher(self, settings.store(planner.knowledge.facts, check_mode))
        fetched, apt = self._fetch(fetcher, planner, earlier["plan"])
        result = plan_result(planner, key)
        if result["refusal"]:
            raise Refusal(result["refusal"])
        plan, lock = result["plan"], fetcher.store.lock
        if lock and lock.is_updating and plan["from_entry"] and not check_mode:
            self._lock_what_is_in_place(fetcher, lock, planner, plan)
        result["jetson_report"]["notes"].extend(fetched.notes)
        if fetched.unopened:
            result["jetson_report"]["notes"].append(
                f"Check mode downloads nothing, so these were not inspected or counted: {', '.join(fetched.unopened)}."
            )
        is_same_for_apt = _apt_wishes(plan) == _apt_wishes(earlier["plan"])
        return {**result, "privileged": earlier["privileged"], "apt": apt if is_same_for_apt else None}
