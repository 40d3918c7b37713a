# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: jetson_summary
type: aggregate
short_description: Close this collection's playbooks with a row per board, and write the report
author: The edgeml.jetson maintainers
description: [It is a callback because no task runs once every board has failed or is unreachable.]
"""

import os
from typing import Any

from ansible import constants
from ansible.plugins.callback import CallbackBase
from ansible_collections.edgeml.jetson.plugins.module_utils._base.names import printable
from ansible_collections.edgeml.jetson.plugins.module_utils._verdict.findings import Finding
from ansible_collections.edgeml.jetson.plugins.plugin_utils._ansible.calls import run_folder
from ansible_collections.edgeml.jetson.plugins.plugin_utils._ansible.events import parts_of
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.values import plain
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.election import announcements
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.mail import reports_of
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.ssh_output import last_words
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.summary import Summary


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "jetson_summary"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self._summary, self._is_our_play = Summary(), False

    def _record(self, event: Any, ending: str | None = None) -> None:
        if not self._is_our_play:
            return
        board, _, result = parts_of(event)
        reports = reports_of(run_folder(), board).take()
        self._summary.add(board, reports)
        if ending and not any(report.get("is_recorded") for report in reports):
            said = "\n".join(str(result[key]) for key in ("msg", "module_stderr") if result.get(key))
            said = plain(said).removeprefix(f"{board}: ")
            if ending == "unreachable":
                finding = Finding("connection", "failed", last_words(said))
            else:
                finding = Finding(plain(event.task_name).rpartition(" : ")[2], "failed", said)
            self._summary.end(board, finding, ending == "unreachable")

    def v2_playbook_on_play_start(self, play: Any) -> None:
        kind = play.get_vars().get("__jetson_playbook")
        self._is_our_play = kind is not None
        self._summary.playbook = plain(kind) or self._summary.playbook

    def v2_runner_on_ok(self, result: Any) -> None:
        self._record(result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._record(result, "refused")

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._record(result, "unreachable")

    def v2_playbook_on_stats(self, stats: Any) -> None:
        if not self._summary.rows:
            return
        table, last = self._summary.close(os.environ.get("AWX_ISOLATED_DATA_DIR"))  # ansible-runner's artifacts.
        paragraphs = [table, *map(printable, announcements(self._summary.builds)), last]
        is_for_a_program = "json" in str(constants.config.get_config_value("DEFAULT_STDOUT_CALLBACK"))
        self._display.display("\n\n".join(filter(None, paragraphs)), stderr=is_for_a_program)
