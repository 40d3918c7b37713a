"""Adds to the bundle all that a freshly flashed board of this kind needs."""

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._upkeep.bundle import fill_bundle


class ActionModule(BoardAction):
    def act(self) -> dict[str, bool]:
        return {"changed": fill_bundle(self) or self.has_changed}
