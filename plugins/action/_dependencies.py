"""Refuses a board whose Python dependencies cannot be had, or whose packages a new torch would break."""

from typing import Any

from ..module_utils._base.errors import Refusal
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._plan.dependencies import defaults_in, dependency_kind, refuse_conflicts, unmet_by
from ..plugin_utils._run.plan_result import handed_on
from ..plugin_utils._store.lock_file import TO_UPDATE
from ..plugin_utils._store.records import Files
from ..plugin_utils._store.store import Store, digest_of

_PATIENCE_SECONDS = 20


class ActionModule(BoardAction):
    def _known_set(self, store: Store, kind: list[Any]) -> Files | None:
        """Raises where a bundle or a lock file must have it, and does not."""
        if self._task.check_mode and not store.network.is_offline:
            return store.locked_set(kind) or (store.read("sets", digest_of(kind)) or {}).get("files")
        return store.ready_set(kind, self.say) or store.locked_set(kind)

    def _refuse_without_source(self, store: Store, plan: dict[str, Any], kind: list[Any]) -> None:
        if self._known_set(store, kind) is not None:
            return
        options = {"python": plan["python"]["executable"], "user": plan["user"], "seconds": _PATIENCE_SECONDS}
        if problem := self.run_module("_look", step="index", options=options)["problem"]:
            raise Refusal(
                f"{problem} This run needs Python packages that the store does not have yet. A board of the same kind "
                "that is online can also fetch them, for this one to get on the next run."
            )

    def _skipped_defaults(
        self, store: Store, plan: dict[str, Any], facts: Any, seen: dict[str, Any]
    ) -> list[str] | None:
        """None where they can be had. Otherwise the dependencies that were resolved without them will do."""
        defaults = defaults_in(seen)
        try:
            self._refuse_without_source(store, plan, dependency_kind(plan, facts, seen["asked"]))
        except Refusal as refusal:
            if not defaults:
                raise
            if not seen["lacks_essentials"]:
                return defaults
            files = self._known_set(store, dependency_kind(plan, facts, seen["essentials"]))
            if files is None:
                raise refusal from None
            return unmet_by(files, defaults)
        return None

    def act(self) -> dict[str, Any]:
        earlier = handed_on(self.registered("__jetson"))
        plan, knowledge = earlier["plan"], earlier["knowledge"]
        is_opened = all("requires" in knowledge["files"].get(each["origin"], {}) for each in plan["install"].values())
        seen = self.run_module("_look", step="dependencies", options=plan)
        if seen["inventory"]:
            refuse_conflicts(plan, seen["inventory"], {}, spared=seen["needed"])
        if not (seen["is_lacking"] and (is_opened or not self._task.check_mode)):
            return earlier
        store = self.read_settings()[0].store(knowledge["facts"], self._task.check_mode)
        skipped = self._skipped_defaults(store, plan, knowledge["facts"], seen)
        plan["skipped_defaults"] = knowledge["survey"]["skipped_defaults"] = skipped
        if not skipped:
            return earlier
        warning = (
            f"Left out, since this run has no way to get them: {', '.join(skipped)}. They follow your own pip "
            "constraints, or keep the board's pandas, SciPy and matplotlib working. Go online, or make the bundle "
            f"again. With a lock file, {TO_UPDATE}."
        )
        self.warn(warning)
        return {**earlier, "jetson_report": {"notes": [warning]}}
