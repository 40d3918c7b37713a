"""Runs the module, unless jetson_offline says that the packages must come from the store."""

from typing import Any

from ..module_utils._base.errors import Refusal
from ..plugin_utils._ansible.module_action import ModuleAction
from ..plugin_utils._catalog import values
from ..plugin_utils._run.apt_bundle import ensure_apt


class ActionModule(ModuleAction):
    module = "apt_packages"

    def act(self) -> dict[str, Any]:
        given = str(self._templar.template(self.variables.get("jetson_offline")) or "").strip()
        if given and values.flag("jetson_offline", given):
            if self._task.async_val:
                raise Refusal("With jetson_offline the controller sends the packages, so this task cannot be async.")
            return ensure_apt(self, **values.plain(self._task.args))
        return super().act()
