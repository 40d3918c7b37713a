"""Makes a board's plan. One that is refused is still identified, for its row in the report."""

import contextlib
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..module_utils._base.errors import Refusal
from ..module_utils._model.wire import to_data
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._catalog.values import nested, plain
from ..plugin_utils._run.planning import accept, ensure_plan


class ActionModule(BoardAction):
    def _identify(self) -> None:
        """Without sudo, which may be what failed."""
        self._connection.become = None
        with contextlib.suppress(AnsibleError):
            self._add_facts(self.call_module("jetson_facts", {}, None))
        accept(self, plain(nested(self.result, "ansible_facts.jetson")))

    def act(self) -> dict[str, Any]:
        # Before sudo, which another kind of machine may lack.
        accept(self, nested(self.registered("__jetson_detected"), "ansible_facts.jetson"))
        try:
            ensure_plan(self, **self._task.args)
        except (AnsibleError, Refusal) as error:
            if not (isinstance(error, AnsibleConnectionFailure) or nested(self.result, "ansible_facts.jetson")):
                self._identify()
            raise
        return {"plan": to_data(self.record.current.plan)}  # For -v.
