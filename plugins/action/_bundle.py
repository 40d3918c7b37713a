"""Adds to the bundle all that a freshly flashed board of this kind needs."""

from typing import Any

from ..module_utils._base.errors import Refusal
from ..module_utils._formats.wheel_size import megabytes
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._plan.knowledge import Knowledge
from ..plugin_utils._plan.planner import Planner
from ..plugin_utils._run.bundle import Bundler
from ..plugin_utils._run.fetching import fresh_planners
from ..plugin_utils._run.plan_result import plan_result
from ..plugin_utils._store.store import Store


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        settings, key = self.read_settings()
        if settings.network.is_offline:
            raise Refusal("A bundle is made with the network. Run this with -e jetson_offline=false.")
        planner = Planner(settings, Knowledge(**self.registered("__jetson")["knowledge"]))
        store = settings.store(planner.knowledge.facts)
        bundler, planners = Bundler(self, store, Store(settings.bundle_dir)), fresh_planners(planner, store)
        if self._task.check_mode:
            planners[-1].torch_plan()
            note = f"Check mode downloads nothing, and has left {settings.bundle_dir} as it is."
        else:
            for fresh in planners:
                bundler.take_plan(fresh)
            size = f"{len(bundler.sizes)} files, {megabytes(sum(bundler.sizes.values()))}"
            note = f"{size}. Install with -e jetson_offline=true -e jetson_cache_dir={settings.bundle_dir}"
        report = plan_result(planners[-1], key)["jetson_report"]
        return {
            "changed": self.result["changed"] or bundler.has_grown,
            "jetson_report": {**report, "builds": [], "notes": [*report["notes"], note], "replaces_notes": True},
        }
