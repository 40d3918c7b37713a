"""Brings the plan's files into the store, looks inside them, and completes the plan with what they hold."""

from typing import Any

from ..module_utils._errors import Refusal
from ..plugin_utils._action import BoardAction
from ..plugin_utils._inspection import check_gpu_code, inspector
from ..plugin_utils._plan_result import plan_result
from ..plugin_utils._planner import Knowledge, Planner
from ..plugin_utils._resolve import Board


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        if earlier["refusal"]:
            raise Refusal(earlier["refusal"])
        settings, key = self.read_settings()
        planner, store = Planner(settings, Knowledge(**earlier["knowledge"])), settings.store()
        facts, entry = planner.knowledge.facts, planner.entry
        board = Board(facts["l4t"], facts["soc"], facts["machine"], planner.python)
        capability = facts["gpu"]["compute_capability"]
        for_the_gpu = (
            {wheel.file.origin: wheel.name for wheel in entry.wheels} if entry and entry.cuda != "none" else {}
        )
        unopened, notes = [], []
        for file in planner.torch_plan()[1]:
            expected = planner.sha256_of(file)
            if self._task.check_mode and not (expected and store.holds(expected)):
                unopened.append(file.filename)
                continue
            contents = store.obtain(file, expected, inspector(file, entry, board, store), self.say)
            planner.knowledge.files[file.origin] = contents
            if capability and (name := for_the_gpu.get(file.origin)):
                notes.append(check_gpu_code(name, store.path_of(contents["sha256"]), capability, store))
        result = plan_result(planner, key)
        if result["refusal"]:
            raise Refusal(result["refusal"])
        result["jetson_report"]["notes"].extend(filter(None, notes))
        if unopened:
            result["jetson_report"]["notes"].append(
                f"Check mode downloads nothing, so these were not inspected or counted: {', '.join(unopened)}."
            )
        return {**result, "privileged": earlier["privileged"]}
