"""Tells the callback where the report goes and who is in it, before any board can fail or be out of reach."""

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._settings.play_variables import refuse_unheeded


class ActionModule(BoardAction):
    _requires_connection = False

    def act(self) -> None:
        is_first = self.name == self.variables["ansible_play_batch"][0]
        self.record.planning = None  # What an earlier play of this run found may no longer hold.
        self.report(boards=list(self.variables["ansible_play_hosts_all"]) if is_first else [])
        self.report(folder=str(self.report_folder()))
        refuse_unheeded(self._task.get_play(), self.given("jetson_hosts"), self.given("jetson_serial"))
