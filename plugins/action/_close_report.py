"""Ends a board's part in one of our playbooks, whether it has failed or not. Only tidying up needs a connection."""

import contextlib

from ansible.errors import AnsibleError

from ..module_utils._base.errors import Refusal
from ..module_utils._explain.board import Board as KnownBoard
from ..module_utils._verdict.findings import Finding
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._report.artifacts import artifact_of
from ..plugin_utils._run.relay import take_back_early_files


class ActionModule(BoardAction):
    def act(self) -> None:
        with contextlib.suppress(AnsibleError, Refusal):
            take_back_early_files(self)
        self.release_board()
        record = self.record
        failures = [Finding("run", "failed", record.failure).explained(KnownBoard())] if record.failure else []
        checks = [*record.examined.get("checks", []), *failures]
        self.hand_to_awx({self.name: artifact_of({**record.examined, "checks": checks, "changes": record.changes})})
