"""Brings the plan's files into the store, looks inside them, and completes the plan with what they hold."""

from typing import Any

from ..module_utils._errors import Refusal
from ..plugin_utils._action import BoardAction
from ..plugin_utils._build_inspection import check_source, inspect_archive
from ..plugin_utils._files import File
from ..plugin_utils._inspection import check_gpu_code, inspector
from ..plugin_utils._plan_result import plan_result
from ..plugin_utils._planner import Knowledge, Planner
from ..plugin_utils._resolve import Board
from ..plugin_utils._store import Store


class ActionModule(BoardAction):
    def _obtain(self, file: File, planner: Planner, store: Store) -> str | None:
        """Returns a note, if there is one."""
        facts, entry, expected = planner.knowledge.facts, planner.entry, planner.sha256_of(file)
        builds = [build for build in planner.pending if build.recipe.source == file]
        board = Board(facts["l4t"], facts["soc"], facts["machine"], planner.python)
        inspect = inspect_archive if builds else inspector(file, entry, board, store)
        contents = planner.knowledge.files[file.origin] = store.obtain(file, expected, inspect, self.say)
        for build in builds:
            check_source(build, contents["sha256"], store)
        capability = facts["gpu"]["compute_capability"]
        for wheel in entry.wheels if entry and entry.cuda != "none" and capability else []:
            if wheel.file == file:
                return check_gpu_code(wheel.name, store.path_of(contents["sha256"]), capability, store)
        return None

    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        if earlier["refusal"]:
            raise Refusal(earlier["refusal"])
        settings, key = self.read_settings()
        planner, store = Planner(settings, Knowledge(**earlier["knowledge"])), settings.store()
        seen, unopened, notes = set(), [], []
        # What a file turns out to be decides what is compiled against it, and so which sources are needed.
        while file := next((file for file in planner.needed_files(store.built) if file.origin not in seen), None):
            seen.add(file.origin)
            expected = planner.sha256_of(file)
            if file.build:
                if expected and not store.holds(expected):  # Damaged, so it is built again.
                    store.path_of(expected).unlink(missing_ok=True)
            elif self._task.check_mode and not (expected and store.holds(expected)):
                unopened.append(file.filename)
            else:
                notes.append(self._obtain(file, planner, store))
        result = plan_result(planner, key)
        if result["refusal"]:
            raise Refusal(result["refusal"])
        result["jetson_report"]["notes"].extend(filter(None, notes))
        if unopened:
            result["jetson_report"]["notes"].append(
                f"Check mode downloads nothing, so these were not inspected or counted: {', '.join(unopened)}."
            )
        return {**result, "privileged": earlier["privileged"]}
