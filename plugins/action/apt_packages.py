"""Runs the module, unless jetson_offline says that the packages must come from the store."""

from typing import Any

from ..module_utils._errors import Refusal
from ..plugin_utils import _values as values
from ..plugin_utils._action import BoardAction
from ..plugin_utils._apt_bundle import ensure_apt


class ActionModule(BoardAction):
    _supports_async = True

    def act(self) -> dict[str, Any]:
        given = str(self._templar.template(self.variables.get("jetson_offline")) or "").strip()
        if given and values.flag("jetson_offline", given):
            if self._task.async_val:
                raise Refusal("With jetson_offline the controller sends the packages, so this task cannot be async.")
            return ensure_apt(self, **values.plain(self._task.args))
        wrap_async = bool(self._task.async_val) and not self._connection.has_native_async
        answer = self._execute_module("edgeml.jetson.apt_packages", task_vars=self.variables, wrap_async=wrap_async)
        if wrap_async:
            self._connection._shell.tmpdir = None  # The job removes it when it is done.
        return dict(answer)
