"""The action of a module that tasks name directly."""

from functools import partial
from typing import Any

from ...module_utils._process.turn import CHANGE
from .action import BoardAction
from .calls import failure_reason


class ModuleAction(BoardAction):
    """Runs the module of the same name in its turn, and hands on its answer."""

    _supports_async = True
    module: str

    def _after_failure(self) -> None:
        """The task is the user's own, so the plan and what preflight decided still hold."""

    def act(self) -> dict[str, Any]:
        call = partial(self.call_module, self.module, dict(self._task.args))
        stands_alone = self.record.planning is None
        if self._task.check_mode:
            answer = self.turns.preview(call)
        elif self._task.async_val and not self._connection.has_native_async:
            self.turns.change(partial(self.call_module, "_turn", {}), stands_alone)  # Only the controller can wait.
            answer = call(self.turns.request(CHANGE, is_last=not self.turns.writer.holds), wrap_async=True)
            self._connection._shell.tmpdir = None  # The job removes it when it is done.
        else:
            answer = self.turns.change(call, stands_alone)
        return {**answer, "msg": failure_reason(self.module, answer)} if answer.get("failed") else answer
