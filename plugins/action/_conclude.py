"""Fails a board that failed a check. In someone else's play, which lacks our callback, it also writes the report."""

from collections.abc import Mapping
from typing import Any

from ansible.utils.display import Display

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._catalog.values import plain
from ..plugin_utils._report.files import write_report
from ..plugin_utils._report.fleet import fleet_report, problems
from ..plugin_utils._report.table import problem_text


def _record(variables: Mapping[str, Any]) -> dict[str, Any]:
    result = variables.get("__jetson_verify") or {}
    if result.get("needs_root"):
        result = variables.get("__jetson_verify_as_root") or {}
    return dict(plain(result["jetson_report"]["record"])) if "jetson_report" in result else {}


class ActionModule(BoardAction):
    def _report_for_foreign_play(self, board: Mapping[str, Any]) -> None:
        for problem in problems([board]):
            if problem.status == "warning":
                Display().warning(problem_text(problem))
        hosts, variables = self.variables["ansible_play_hosts_all"], self.variables["hostvars"]
        checked = (name for name in reversed(self.variables["ansible_play_batch"]) if _record(variables[name]))
        if self.board == next(checked, None):
            report = fleet_report({str(name): _record(variables[name]) for name in hosts})
            Display().display(write_report(report, self.report_folder()))

    def act(self) -> dict[str, Any]:
        (board,) = fleet_report({self.board: _record(self.variables)})["boards"]
        if not self.is_our_play:
            self._report_for_foreign_play(board)
        failures = [problem for problem in problems([board]) if problem.status == "failed"]
        verdict = {"failed": True, "msg": "\n".join(map(problem_text, failures))} if failures else {}
        return {**verdict, "jetson_report": {"is_recorded": True}}
