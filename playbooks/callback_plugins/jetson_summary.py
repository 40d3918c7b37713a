# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: jetson_summary
type: aggregate
short_description: Close this collection's playbooks with a row per board
author: The edgeml.jetson maintainers
description: [It is a callback because no task runs once every board has failed or is unreachable.]
"""

from typing import Any

from ansible import constants
from ansible.plugins.callback import CallbackBase
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report import PLAN_COLUMNS, RESULT_COLUMNS, Row, render


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "jetson_summary"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[str, Row] = {}
        self._columns: tuple[str, ...] = RESULT_COLUMNS
        self._is_our_play = False

    def _record(self, event: Any, ending: str | None = None) -> None:
        if not self._is_our_play:
            return
        # These became public in ansible-core 2.19.
        host, result = (event.host, event.result) if hasattr(event, "result") else (event._host, event._result)
        row, report = self._rows.setdefault(host.get_name(), Row()), result.get("jetson_report", {})
        planned_only = self._columns == RESULT_COLUMNS and "Why" in report.get("cells", {})
        row.cells.update(
            {
                name: cell
                for name, cell in report.get("cells", {}).items()
                if not (planned_only and name.startswith("torch"))
            }
        )
        row.notes += report.get("notes", [])
        if ending:
            row.cells.update(Result=ending, Why=ending)
            row.notes.append(str(result.get("msg", "")).removeprefix(f"{host.get_name()}: "))

    def v2_playbook_on_play_start(self, play: Any) -> None:
        kind = play.get_vars().get("__jetson_summary")
        self._is_our_play = kind is not None
        if self._is_our_play:
            self._columns = PLAN_COLUMNS if kind == "plan" else RESULT_COLUMNS

    def v2_runner_on_ok(self, result: Any) -> None:
        self._record(result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._record(result, "refused" if self._columns == PLAN_COLUMNS else "failed")

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._record(result, "unreachable")

    def v2_playbook_on_stats(self, stats: Any) -> None:
        if not self._rows:
            return
        for row in self._rows.values():
            row.cells.setdefault("Result", "not checked")
        is_for_a_program = "json" in str(constants.config.get_config_value("DEFAULT_STDOUT_CALLBACK"))
        self._display.display(render(dict(sorted(self._rows.items())), self._columns), stderr=is_for_a_program)
