"""Runs swap_file with the plan's options."""

from typing import Any

from ..module_utils._swap.plan import plan_swap
from ..module_utils._swap.scan import Swap
from ..module_utils._swap.size import size_text
from ..plugin_utils._ansible.action import BoardAction


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan, seen = earlier["plan"], earlier["knowledge"]["survey"]["storage"]["swap"]
        swap = Swap.from_data(seen) if seen else None
        if swap is None or plan["awaited_mount"] != swap.room["mount"]:
            done = self.run_module("swap_file", **plan["swap"], reserve=earlier["reserve"])
            self.result.pop("warnings", None)  # The same as the notes, but without the board's name.
            for note in done["notes"]:
                self.warn(note)
            return {key: done[key] for key in ("path", "size_bytes", "short_of_space")}
        # Check mode: the module would look at the empty mount point, and not at the drive.
        predicted = plan_swap(swap, self.read_settings()[0].swap_wish(earlier["reserve"], plan["swap"]["build"]))
        for warning in predicted.warnings:
            self.warn(warning)
        changes = [f"make {swap.file.path} with {size_text(predicted.size)}"] if predicted.size else []
        changes += [f"remove {file.path}" for file in swap.former if not predicted.leaves_as_is]
        changes += ["switch zram off"] if plan["swap"]["zram"] == "disable" else []
        return {"changed": bool(changes), "changes": changes, "diff": [{"prepared": change} for change in changes]}
