"""Runs the module, unless jetson_offline says that the packages must come from the store."""

from typing import Any

from ..module_utils._apt.install import OPTIONS
from ..module_utils._base.errors import Refusal
from ..module_utils._model.plan import AptWish
from ..plugin_utils._ansible.module_action import ModuleAction
from ..plugin_utils._catalog import values
from ..plugin_utils._run.apt import ensure_apt


class ActionModule(ModuleAction):
    module = "apt_packages"

    def act(self) -> dict[str, Any]:
        given = str(self.given("jetson_offline") or "").strip()
        if given and values.flag("jetson_offline", given):
            if self._task.async_val:
                raise Refusal("With jetson_offline the controller sends the packages, so this task cannot be async.")
            options = self.validate_argument_spec(OPTIONS)[1]  # type: ignore[no-untyped-call]
            return ensure_apt(self, AptWish(**values.plain(options)))._asdict()
        return super().act()
