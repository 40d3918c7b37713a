"""Tells the callback where the report goes and who is in it, before any board can fail or be out of reach."""

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._catalog.values import plain
from ..plugin_utils._report.artifacts import artifact_of
from ..plugin_utils._run.record import Record
from ..plugin_utils._settings.play_variables import refuse_unheeded


class ActionModule(BoardAction):
    _requires_connection = False

    def _name_the_boards(self, batch: list[str], boards: list[str]) -> None:
        """No task runs for a board that is out of reach, so that is its result until it has a better one."""
        self.report(boards=boards)
        waiting = dict.fromkeys(boards if boards[0] == self.name else [], artifact_of({}))
        self.hand_to_awx(waiting | dict.fromkeys(batch, artifact_of({"unreachable": True})))

    def act(self) -> None:
        batch, boards = plain([self.variables["ansible_play_batch"], self.variables["ansible_play_hosts_all"]])
        # What an earlier play of this run found may no longer hold.
        self.record = Record(last_change=self.record.last_change, resolved=self.record.resolved)
        if self.name == batch[0]:
            self._name_the_boards(batch, boards)
        self.report(folder=str(self.report_folder()), check_mode=self.check_mode)
        serial = None if self.playbook == "drift" else self.given("jetson_serial")
        refuse_unheeded(self._task.get_play(), self.given("jetson_hosts"), serial)
