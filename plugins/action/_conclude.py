"""Fails a board that failed a check. In someone else's play, which lacks our callback, it also writes the report."""

from typing import Any

from ansible.utils.display import Display

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._report.files import write_report
from ..plugin_utils._report.fleet import BoardReport, fleet_report, problems
from ..plugin_utils._report.table import problem_text


class ActionModule(BoardAction):
    def _report_for_foreign_play(self, board: BoardReport) -> None:
        for problem in problems([board]):
            if problem.status == "warning":
                Display().warning(problem_text(problem))
        checked = [name for name, record in self.records().items() if record.awaits_verdict]
        if [self.name] == checked[-1:]:
            records = self.records(of_whole_play=True).items()
            entries = {name: {**record.examined, "changes": record.changes} for name, record in records}
            report = fleet_report(entries, check_mode=self.check_mode)
            Display().display(write_report(report, self.report_folder()))

    def act(self) -> dict[str, Any]:
        (board,) = fleet_report({self.name: self.record.examined})["boards"]
        if not self.playbook:
            self._report_for_foreign_play(board)
        self.record.awaits_verdict = False
        failures = [problem for problem in problems([board]) if problem.status == "failed"]
        verdict = {"failed": True, "msg": "\n".join(map(problem_text, failures))} if failures else {}
        self.report(is_recorded=True)
        return verdict
